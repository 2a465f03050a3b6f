"""From results, which hold terms, to findings, which hold text."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache

from chalkcheck.check.digests import digest_of_meaning, digest_up_to_renaming, kept_with_the_step
from chalkcheck.check.findings import Finding, Ground
from chalkcheck.check.lock.entries import Pin
from chalkcheck.files import relative
from chalkcheck.remarks import Fix, Place
from chalkcheck.steps import Result, Role, Step
from chalkcheck.terms import ZERO, Op, Term, unbind
from chalkcheck.terms.opaque import is_a_measure
from chalkcheck.terms.printing import latex


class Describer:
    """Describes the steps of one document."""

    def __init__(
        self, document: str, steps: Mapping[str, Step], entries: Mapping[str, int] | None = None
    ) -> None:
        self._document, self._steps, self._entries = document, steps, entries or {}
        self._relative = cache(relative)

    def finding(self, result: Result, pin: Pin | None = None, fix: Fix | None = None) -> Finding:
        step, outcome = result.step, result.outcome
        claim, assumptions, definitions, context, meaning = wording_of(step)
        alarm = step.alarm if step.alarm and step.alarm.rule == outcome.rule else None
        fix = alarm.fix if alarm else fix
        place = alarm.place if alarm and step.role is Role.MENTION else step.place
        return Finding(
            file=self._file_of(place),
            line=place.line,
            source=place.source,
            document=self._document,
            origin=step.origin,
            role=step.role,
            label=step.label,
            written=" ".join(step.written.split()),
            claim=claim,
            assumptions=assumptions,
            definitions=definitions,
            outcome=outcome,
            rests_on=tuple(self._ground(self._steps[key]) for key in outcome.rests_on),
            context=context,
            meaning=meaning,
            pin=pin,
            entry=self._entries.get(step.key),
            column=place.column,
            span=replace(step.place, file=self._file_of(step.place), source=""),
            flaw=self._placed(alarm.place) if alarm else None,
            fix=fix and replace(fix, place=self._placed(fix.place)),
        )

    def _file_of(self, place: Place) -> str:
        return place.file and self._relative(place.file)

    def _placed(self, place: Place) -> Place:
        return replace(place, file=self._file_of(place))

    def _ground(self, step: Step) -> Ground:
        return Ground(self._relative(step.place.file), step.place.line, step.label, _claim(step))


@kept_with_the_step
def wording_of(step: Step) -> tuple[str, tuple[str, ...], tuple[str, ...], str, str]:
    """Its claim, assumptions and definitions in LaTeX, and the digests of its context and its meaning."""
    definitions, reading = definitions_behind(step, *step.assumptions), step.reading
    claim = step.claim if step.claim is not None else _squeezed(step)
    context = (step.role, claim, step.assumptions, definitions, reading.guessed, reading.foreign)
    return (
        _claim(step),
        tuple(_latex(each) for each in step.assumptions if not _goes_without_saying(each)),
        tuple(_definition(*each) for each in definitions),
        digest_up_to_renaming(context),
        meaning_of(step),
    )


def _goes_without_saying(assumption: Term) -> bool:
    """As it does that |S| ≥ 0, or that a domain of integration is not null."""
    if assumption.op not in (Op.GE, Op.GT) or assumption.args[1] != ZERO:
        return False
    size = assumption.args[0]
    return is_a_measure(size) and (assumption.op is Op.GE or _latex(size).startswith(r"\int"))


def _claim(step: Step) -> str:
    if step.claim is None:
        return " ".join((step.written or step.place.source).split())
    claim = _latex(step.claim)
    return rf"\neg \left( {claim} \right)" if step.role is Role.DISPROOF else claim


def _definition(symbol: Term, value: Term) -> str:
    while value.op is Op.LAMBDA:
        argument, value = unbind(value, [symbol])
        symbol = symbol(argument)
    return f"{latex(symbol)} := {_latex(value)}"


def _latex(term: Term) -> str:
    return _printed(term, id(term))


@lru_cache(maxsize=1024)
def _printed(term: Term, identity: int) -> str:
    """Steps share most of their context, so it is printed once. Equal terms may be spelled differently."""
    return latex(term)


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
