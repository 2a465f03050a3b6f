"""A matrix whose size the text does not give is read as square. The verdict must not hinge on that."""

from contextlib import suppress
from dataclasses import replace

from chalkcheck.argument.trials import trial
from chalkcheck.argument.views import relevant
from chalkcheck.check.notional import Judge, provided
from chalkcheck.hints import Offer
from chalkcheck.read.formula import occurrences
from chalkcheck.read.formula.scope import signature
from chalkcheck.read.scope.sizes import in_general
from chalkcheck.read.scope.symbols import variables
from chalkcheck.steps import ESTABLISHED, Outcome, Step, Verdict
from chalkcheck.terms import Array, Op, SortError, Term, all_of, build
from chalkcheck.terms.printing import latex

# Without these, what holds of square matrices holds of all, as any can be padded with zeros.
_SENSITIVE = (Op.IDENTITY, Op.INVERSE, Op.INVERTIBLE, Op.DETERMINANT)


def at_any_size(step: Step, outcome: Outcome, judge: Judge) -> Outcome:
    """UᵀU = I gives UUᵀ = I only if U is square. And whoever inverts XᵀX does not think that X is."""
    if outcome.verdict not in (*ESTABLISHED, Verdict.TESTED) or not step.reading.unsized:
        return outcome
    whole = all_of(
        [step.sequent.claim, *step.sequent.assumptions, *(x.statement for x in step.reading.offers)]
    )
    if not any(each.op in _SENSITIVE for each in occurrences(whole)):
        return outcome
    general = _in_general(step, outcome)
    oblong = {x.name for x in variables(general.sequent.claim) if _is_square(x) is False}
    guessed = [x for x in variables(step.sequent.claim) if _is_square(x) and x.name in oblong]
    said = rf"{', '.join(map(latex, guessed))} \text{{ {'are' if guessed[1:] else 'is'} square}}"
    if guessed and outcome.verdict is Verdict.TESTED:
        fails = trial(general.sequent.claim, relevant(general)).counterexample
        return Outcome(Verdict.OPEN, f"It holds at the points tried only if ${said}$.") if fails else outcome
    if not guessed or judge(general).verdict in ESTABLISHED:
        return outcome
    if any(_has_its_gram_matrix_inverted(each, whole) for each in guessed):
        return Outcome(Verdict.OPEN, f"A proof was found only if ${said}$, which the text does not say.")
    return provided(outcome, said)


def _in_general(step: Step, outcome: Outcome) -> Step:
    """The earlier steps that the proof used are taken on trust here, as it has accounted for them."""
    assert step.claim is not None
    offers, unsized = step.reading.offers, step.reading.unsized
    terms = [step.claim, *step.assumptions, *(x for each in step.definitions for x in each)]
    terms += (build(Op.EQ, *each) for each in step.definitions if isinstance(each[0].sort, Array))
    terms += (x for each in offers for x in (each.statement, each.law) if x is not None)
    used = {each.sequent for each in step.premises if each.key in outcome.uses}
    with suppress(SortError):
        wide = in_general(dict.fromkeys(terms), unsized)
        offers = tuple(
            Offer(wide[x.statement], None if x.law is None else wide[x.law], cited=x.cited, usual=x.usual)
            for x in offers
            if (used.intersection(x.sources) if x.sources else outcome.provided)
        )
        general = replace(
            step,
            claim=wide[step.claim],
            assumptions=tuple(wide[each] for each in step.assumptions),
            definitions=tuple((wide[symbol], wide[value]) for symbol, value in step.definitions),
            premises=(),
            reading=replace(step.reading, offers=offers, alternatives=(), restates=None),
        )
        return general if general.sequent else step
    return step


def _is_square(symbol: Term) -> bool | None:
    sort = signature(symbol.sort)[1]
    return sort.rows == sort.columns if isinstance(sort, Array) else None


def _has_its_gram_matrix_inverted(matrix: Term, statement: Term) -> bool:
    inverted = (x.args[0] for x in occurrences(statement) if x.op in (Op.INVERSE, Op.DETERMINANT))
    return any(sum(x == matrix for x in occurrences(each)) > 1 for each in inverted)
