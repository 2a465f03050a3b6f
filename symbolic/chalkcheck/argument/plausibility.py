"""Which conditions an author may have left unsaid, and which would leave nothing of the claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from chalkcheck.argument.quantities import (
    FRACTIONS,
    RATES,
    is_count,
    is_plain_range,
    letter_of,
    quantities,
)
from chalkcheck.argument.ranges import evident
from chalkcheck.argument.trials import convexity, trial
from chalkcheck.read.scope.symbols import what_is_said
from chalkcheck.terms import (
    MOMENTS,
    REAL,
    ZERO,
    Op,
    SortError,
    Term,
    between,
    build,
    fresh,
    rational,
    substitute,
    subterms,
)


def is_customary(condition: Term) -> bool:
    """Is it one of the ranges that authors leave out?"""
    if condition.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or not is_plain_range(condition):
        return False
    low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
    if rational(high) is not None:
        return rational(high) == 1 and low.op is Op.VARIABLE and letter_of(low) in RATES
    return rational(low) == 0 or (rational(low) == 1 and is_count(high))


def to_meet(condition: Term) -> list[Term]:
    """The ranges that an author leaves out, and that may meet the condition: K ≥ 2, δ < 1 in a logarithm."""
    if is_customary(condition):
        return [condition]
    if condition.op not in (Op.GT, Op.GE) or condition.args[1] != ZERO:
        return []
    logarithms = [each.args[0] for each in subterms(condition) if each.op in (Op.LN, Op.LOG)]
    counts = (each for each in logarithms if each.op is Op.VARIABLE and is_count(each))
    chances = (x for each in logarithms for x in quantities(each) if letter_of(x) in (*FRACTIONS, r"\alpha"))
    return [*(each >= 2 for each in counts if condition.op is Op.GT), *(each < 1 for each in chances)]


def is_qualitative(condition: Term, dependent: bool) -> bool:
    """May an author leave it to the name of a theorem, as that X is integrable or f convex?"""
    if convexity(condition):
        return True
    condition = what_is_said(condition)
    return condition.op is Op.INTEGRABLE or (condition.op is Op.INDEPENDENT and not dependent)


def trivialise(claim: Term, assumed: Sequence[Term], granted: Sequence[Term]) -> bool:
    """Do the ranges leave nothing of a claim about probabilities, as N > 0 does of P(N = 0) ≤ p?

    They do if they make one of its events impossible or sure, or make it hold whatever its probabilities are.
    """
    chances = [
        part for part in subterms(claim) if part.op is Op.EXPECTATION and part.args[0].op is Op.INDICATOR
    ]
    plain, known = tuple(filter(is_plain_range, granted)), tuple(filter(is_plain_range, assumed))
    if not (chances and plain):
        return False
    known += tuple(each for each in evident(claim, known) if not each.random and each not in plain)

    def is_settled_by_them(statement: Term, facts: tuple[Term, ...]) -> bool:
        with_them = trial(statement, (*facts, *plain), 0.3)
        return bool(
            with_them.tested and not with_them.counterexample and trial(statement, facts, 0.3).counterexample
        )

    events = [each.args[0].args[0] for each in chances]
    if any(is_settled_by_them(side, known) for event in events for side in (event, ~event)):
        return True
    anything = {each: fresh(f"p_{number}", [claim]) for number, each in enumerate(chances) if not each.random}
    with suppress(SortError):
        bare, bounds = substitute(claim, anything), (between(0, each, 1) for each in anything.values())
        is_a_bound = (
            claim.op is not Op.EQ and any(side in anything for side in claim.args) and len(anything) == 1
        )
        return is_a_bound and is_settled_by_them(bare, (*known, *bounds))
    return False


def large(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """What "for large n" would say, of the counts and times that the text does not bound."""
    counts = (each for each in quantities(claim) if is_count(each) or letter_of(each) == "t")
    return tuple(
        each >= 30 for each in counts if not any(each in fact.free for fact in assumed if fact != (each >= 0))
    )


def is_likely(assumption: Term) -> bool:
    """Might an author mean it? Not that x ≤ 0, that n ≤ 1, or that ε ≥ 1."""
    if assumption.op is Op.AND:
        return all(map(is_likely, assumption.args))
    subject, bound = assumption.args
    if subject.op is not Op.VARIABLE or (value := rational(bound)) is None:
        return True
    if assumption.op in (Op.LE, Op.LT):
        return value > 0 and not is_count(subject)
    return assumption.op is Op.NE or value < 1 or subject.name not in FRACTIONS


def orders(claim: Term) -> Iterator[Term]:
    """That a difference in the claim has one sign."""
    for part in subterms(claim):
        match part:
            case Term(Op.ADD, (first, Term(Op.NEG, (second,)))) if part.size <= 4 and part.sort == REAL:
                yield from (first >= second, first > second, first <= second) if not part.random else ()


def known_already(claim: Term) -> tuple[Term, ...]:
    """What is taken out of a conditional expectation is meant to be measurable."""
    outside = set(subterms(claim, within=lambda part: part.op not in MOMENTS))
    moments = [part for part in subterms(claim) if part.op in MOMENTS and part.random]
    return tuple(
        dict.fromkeys(
            build(Op.MEASURABLE, each, moment.args[-1])
            for moment in moments
            for each in quantities(moment.args[0])
            if each.random and each in outside
        )
    )
