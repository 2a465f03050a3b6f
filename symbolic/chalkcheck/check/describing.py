"""From results, which hold terms, to findings, which hold text."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from chalkcheck.check.digests import digest_of_meaning, digest_up_to_renaming
from chalkcheck.check.findings import Finding, Ground
from chalkcheck.check.lock.entries import Pin
from chalkcheck.files import relative
from chalkcheck.steps import Fix, Place, Result, Role, Step
from chalkcheck.terms import Op, Term, unbind
from chalkcheck.terms.printing import latex


class Describer:
    """Describes the steps of one document. These share most of their context, so it is printed once."""

    def __init__(
        self, document: str, steps: Mapping[str, Step], entries: Mapping[str, int] | None = None
    ) -> None:
        self._document, self._steps, self._entries = document, steps, entries or {}
        self._printed: dict[int, tuple[Term, str]] = {}
        self._relative = cache(relative)

    def finding(self, result: Result, pin: Pin | None = None, fix: Fix | None = None) -> Finding:
        step, outcome = result.step, result.outcome
        definitions = definitions_behind(step, *step.assumptions)
        claim = step.claim if step.claim is not None else _squeezed(step)
        context = (
            step.role,
            claim,
            step.assumptions,
            definitions,
            step.reading.guessed,
            step.reading.foreign,
        )
        alarm = step.alarm if step.alarm and step.alarm.rule == outcome.rule else None
        fix = alarm.fix if alarm else fix
        place = self._placed(alarm.place if alarm and step.role is Role.MENTION else step.place)
        return Finding(
            file=place.file,
            line=place.line,
            source=place.source,
            document=self._document,
            origin=step.origin,
            role=step.role,
            label=step.label,
            written=" ".join(step.written.split()),
            claim=self._claim(step),
            assumptions=tuple(map(self._latex, step.assumptions)),
            definitions=tuple(self._definition(*each) for each in definitions),
            outcome=outcome,
            rests_on=tuple(self._ground(self._steps[key]) for key in outcome.rests_on),
            context=digest_up_to_renaming(context),
            meaning=meaning_of(step),
            pin=pin,
            entry=self._entries.get(step.key),
            column=place.column,
            flaw=self._placed(alarm.place) if alarm else None,
            fix=fix and replace(fix, place=self._placed(fix.place)),
        )

    def _placed(self, place: Place) -> Place:
        return replace(place, file=self._relative(place.file) if place.file else "")

    def _claim(self, step: Step) -> str:
        if step.claim is None:
            return " ".join((step.written or step.place.source).split())
        claim = self._latex(step.claim)
        return rf"\neg \left( {claim} \right)" if step.role is Role.DISPROOF else claim

    def _definition(self, symbol: Term, value: Term) -> str:
        while value.op is Op.LAMBDA:
            argument, value = unbind(value, [symbol])
            symbol = symbol(argument)
        return f"{latex(symbol)} := {self._latex(value)}"

    def _ground(self, step: Step) -> Ground:
        return Ground(self._relative(step.place.file), step.place.line, step.label, self._claim(step))

    def _latex(self, term: Term) -> str:
        if id(term) not in self._printed:  # Equal terms may be spelled differently.
            self._printed[id(term)] = (term, latex(term))
        return self._printed[id(term)][1]


def _squeezed(step: Step) -> str:
    return "".join((step.written or step.place.source).split())


def definitions_behind(step: Step, *others: Term) -> list[tuple[Term, Term]]:
    """Those that it takes to write out the claim and some other terms."""
    if step.claim is None:
        return []
    needed = set(step.claim.free).union(*(term.free for term in others))
    found = []
    for symbol, value in reversed(step.definitions):
        if symbol in needed:
            needed |= value.free
            found.append((symbol, value))
    return found[::-1]


def meaning_of(step: Step) -> str:
    if step.claim is None:
        return digest_of_meaning(_squeezed(step))
    definitions = definitions_behind(step)
    symbols = step.claim.free.union(*(value.free for _, value in definitions))
    assumptions = sorted({digest_of_meaning(each) for each in step.assumptions if each.free & symbols})
    return digest_of_meaning((step.claim, definitions, assumptions))
