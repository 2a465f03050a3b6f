"""From results, which hold terms, to findings, which hold text."""

from collections.abc import Iterable, Mapping
from functools import cache

from chalkcheck.check.digests import digest_of_meaning, digest_up_to_renaming
from chalkcheck.check.findings import Finding, Ground, Pin
from chalkcheck.files import relative
from chalkcheck.steps import Origin, Result, Role, Step
from chalkcheck.terms import Op, Term, unbind
from chalkcheck.terms.printing import latex


class Describer:
    """Describes the steps of one document. These share most of their context, so it is printed once."""

    def __init__(self, document: str, steps: Mapping[str, Step]) -> None:
        self._document, self._steps = document, steps
        self._printed: dict[int, tuple[Term, str]] = {}
        self._relative, self._digest = cache(relative), cache(digest_of_meaning)

    def finding(self, result: Result, pin: Pin | None = None) -> Finding:
        step, outcome = result.step, result.outcome
        definitions = _definitions_behind(step, *step.assumptions)
        premises = [(premise.sequent, premise.instance, premise.general) for premise in step.premises]
        claim = step.claim if step.claim is not None else _squeezed(step)
        context = (step.role, claim, step.assumptions, definitions)
        return Finding(
            file=self._relative(step.place.file) if step.place.file else "",
            line=step.place.line,
            source=step.place.source,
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
            shape=digest_up_to_renaming(claim),
            context=digest_up_to_renaming(context),
            premises=digest_up_to_renaming((context, premises, step.reading.mentions, step.reading.distant)),
            meaning=_meaning(step),
            pin=pin,
            grounds=self._digests(_grounds(step)),
            offers=self._digests(_offers(step)),
        )

    def _digests(self, formulas: Iterable[Term]) -> tuple[str, ...]:
        """Of their text, as the reader names the sizes of arrays anew in each section."""
        return tuple(sorted({self._digest(self._latex(formula))[:8] for formula in formulas}))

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


def _grounds(step: Step) -> list[Term]:
    if step.origin is not Origin.NOTES:
        return []
    distant = (term for definition in step.reading.distant for term in definition)
    return [*(each.sequent.claim for each in step.premises), *step.reading.mentions, *distant]


def _offers(step: Step) -> list[Term]:
    return (
        [] if step.origin is not Origin.NOTES or step.claim is None else [step.claim, step.unfold(step.claim)]
    )


def _squeezed(step: Step) -> str:
    return "".join((step.written or step.place.source).split())


def _definitions_behind(step: Step, *others: Term) -> list[tuple[Term, Term]]:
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


def _meaning(step: Step) -> str:
    if step.claim is None:
        return digest_of_meaning(_squeezed(step))
    definitions = _definitions_behind(step)
    symbols = step.claim.free.union(*(value.free for _, value in definitions))
    assumptions = sorted({digest_of_meaning(each) for each in step.assumptions if each.free & symbols})
    return digest_of_meaning((step.claim, definitions, assumptions))
