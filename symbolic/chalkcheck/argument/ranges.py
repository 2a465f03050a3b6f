"""The plain ranges that authors leave out: positive, in (0, 1), and at least 1 for an integer."""

import re
from collections.abc import Iterator, Sequence

from chalkcheck.argument.quantities import (
    CHANCES,
    FRACTIONS,
    POSITIVE,
    RATES,
    is_count,
    is_plain_range,
    is_positive_by_name,
    letter_of,
    may_be_positive,
    quantities,
    stated_bounds,
)
from chalkcheck.prove.analysis.products import E, as_powers, coefficients
from chalkcheck.prove.polynomials import root_in
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import what_is_said
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    REAL,
    RELATIONS,
    ZERO,
    Function,
    Op,
    Term,
    forall,
    fresh,
    in_order,
    number,
    rational,
    subterms,
    unbind,
)
from chalkcheck.terms.opaque import is_arbitrary, spine, template_of

_WEIGHT = re.compile(r"(\\math(ord|bf)\{)?([pqw]|P(?= ?[(_])|\\(pi|eta))(?![A-Za-z])")


def positive(claim: Term, assumed: Sequence[Term], *, evident: bool = False) -> tuple[Term, ...]:
    """Each symbol is positive, unless the text gives it another range.

    With `evident`, only those whose letter or whose place in the claim shows that they are meant to be.
    """
    in_domains = {*_in_domains(claim), *_bounds_on_sizes(assumed)}
    events = (each.args[0] for each in occurrences(claim) if each.op is Op.INDICATOR)
    listed = {x.args[0] for x in events if x.op is Op.EQ and x.args[0].random}  # Σ ℙ(T = n) may start at 0.
    single = (
        each >= 1 if is_count(each) else each > 0
        for each in quantities(claim)
        if may_be_positive(each, assumed)
        and (each in in_domains or each not in listed)
        and (not evident or each in in_domains or is_positive_by_name(each, assumed))
    )
    return (
        *single,
        *rounds(claim, assumed),
        *(
            x >= 1
            for x in _counts_within(claim)
            if may_be_positive(x, assumed) and is_positive_by_name(x, assumed)
        ),
        *_intervals(claim),
        *_inside(assumed, in_domains),
        *_spreads(claim),
        *_positive_terms(claim, assumed, in_domains),
    )


def _bounds_on_sizes(assumed: Sequence[Term]) -> Iterator[Term]:
    """The R of ‖xₜ‖ ≤ R."""
    bounds = (each.args for each in map(what_is_said, assumed) if each.op is Op.LE)
    return (bound for size, bound in bounds if size.op in (Op.NORM, Op.ABS) and bound.op is Op.VARIABLE)


def _counts_within(claim: Term) -> list[Term]:
    """The k of f(x₁ + … + xₖ)."""
    points = (each.args[1] for each in subterms(claim) if each.op is Op.APPLY)
    ends = (x for each in subterms(*points) if each.op is Op.SUM for x in each.args[1].free)
    return in_order({x for x in ends if x.sort == INTEGER and not x.random and template_of(x) is None})


def _inside(assumed: Sequence[Term], in_domains: set[Term]) -> Iterator[Term]:
    """A θ in [0, 1] is not meant to be at an end, where log θ or (1 − θ)ˣ may have no value."""
    for x in (each.args[0] for each in assumed if each.op is Op.LE and rational(each.args[1]) == 1):
        if x.op is Op.VARIABLE and not x.random and (number(0) <= x) in assumed:
            yield from [x > 0] * (x in in_domains) + [x < 1] * (1 - x in in_domains)


def _intervals(claim: Term) -> Iterator[Term]:
    """The event a < X ≤ b is meant to have a ≤ b."""
    for part in subterms(claim):
        match part:
            case Term(Op.AND, (Term(Op.LT | Op.LE, (low, x)), Term(Op.LT | Op.LE, (same, high)))) if (
                x == same
            ):
                if x.random and all(each.op is Op.VARIABLE and not each.random for each in (low, high)):
                    yield low <= high


def _spreads(claim: Term) -> Iterator[Term]:
    """Who measures an event in standard deviations does not think of a constant."""
    for event in (each for each in subterms(claim) if each.op is Op.INDICATOR):
        yield from (x > 0 for x in subterms(event) if x.op is Op.VARIANCE and not x.random)


def rounds(claim: Term, assumed: Sequence[Term]) -> Iterator[Term]:
    """A mere index is at least 1 too, where a law of its sequence starts from 0 or 1."""
    laws = (each for each in assumed if each.op is Op.FORALL and each.args[0].args[0].op is Op.IMPLIES)
    ruled = {x for each in laws if each.args[0].args[0].args[0].op is Op.GE for x in each.free}
    entries = [each for each in subterms(claim) if each.op is Op.APPLY and each.args[0] in ruled]
    for index in in_order({x for each in entries for x in each.args[1].free if x.sort == INTEGER}):
        yield from [index >= 1] * (not index.random and not stated_bounds(index, assumed))


def _positive_terms(claim: Term, assumed: Sequence[Term], in_domains: set[Term]) -> Iterator[Term]:
    """The same of the terms pᵢ or Wₜ that a sum runs through, if their letter or place shows it."""
    terms = (
        each for each in occurrences(claim) if each.op is Op.APPLY and not each.closed and each.sort == REAL
    )
    named = (each for each in terms if spine(each)[0].op is Op.VARIABLE)
    evident = (each for each in named if each in in_domains or _WEIGHT.match(spine(each)[0].name))
    bounded = {
        spine(side)[0]
        for fact in assumed
        for part in occurrences(fact)
        if is_plain_range(part)
        for side in part.args
    }
    written = dict(map(spine, evident))
    for symbol in in_order(written.keys() - bounded):
        value, points = symbol, list[Term]()
        for application in written[symbol]:
            assert isinstance(value.sort, Function)
            name = "ijkxyz"[len(points) % 3 + 3 * (value.sort.argument != INTEGER)]
            points.append(fresh(name, points, value.sort.argument))
            value = value(points[-1]).spelled(application.spelling)
        if symbol.op is Op.VARIABLE and not is_arbitrary(symbol):
            yield forall(points, value > 0)


def allowing_zero(granted: Term) -> Term:
    """ℓₜ ≥ 0 for ℓₜ > 0. A rate such as η is positive all the same."""
    if granted.op is Op.FORALL:
        x, body = unbind(granted.args[0])
        return forall(x, allowing_zero(body))
    is_an_entry = granted.op is Op.GT and granted.args[0].op is Op.APPLY and granted.args[1] == ZERO
    return granted.args[0] >= 0 if is_an_entry and letter_of(granted.args[0]) not in POSITIVE else granted


def fractional(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """Each real symbol is in (0, 1). One that the text calls positive is so only if its letter is like p."""
    below_one = (
        each < 1
        for each in quantities(claim)
        if not is_count(each)
        and may_be_positive(each, assumed)
        and (letter_of(each) in FRACTIONS or (each.op is Op.VARIABLE and not stated_bounds(each, assumed)))
    )
    return (*positive(claim, assumed), *below_one)


def evident(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    if _would_be_granted(claim):
        return ()
    return (*positive(claim, assumed, evident=True), *dict.fromkeys(_rates(claim, assumed)))


def ladder(claim: Term, assumed: Sequence[Term]) -> list[tuple[Term, ...]]:
    """The ranges that a proof may be granted, the fewest first.

    Only a probability or a rate is below 1. For a step size or an ε, that would hide a lost square.
    """
    if _would_be_granted(claim):
        return [()]
    complemented = {part.args[1].args[0] for part in subterms(claim) if _is_a_complement(part)}
    by_place = complemented.union(_ratios(claim))
    rates = (
        each
        for each in fractional(claim, assumed)
        if each.op is Op.LT and (each.args[0] in by_place or letter_of(each.args[0]) in CHANCES)
    )
    plain = (*_harmless(claim, assumed), *dict.fromkeys(_rates(claim, assumed)))
    rungs = [(), evident(claim, assumed), plain, (*plain, *_lengths(claim), *_decays(claim))]
    return list(dict.fromkeys([*rungs, tuple(dict.fromkeys((*plain, *rates)))]))


def _harmless(claim: Term, assumed: Sequence[Term]) -> list[Term]:
    """Each symbol is positive. But to say so of one that a bound merely subtracts would hide a wrong sign."""
    distances = {x.args[0] for x in occurrences(claim) if x.op is Op.ABS}
    sums = (x for x in occurrences(claim) if (x.op is Op.ADD or x is claim) and claim.op is not Op.EQ)
    signed = (x for x in sums if x not in distances and not _is_a_complement(x))
    subtracted = {x.args[0] for each in signed for x in each.args if x.op is Op.NEG}
    shown = positive(claim, assumed, evident=True)
    return [each for each in positive(claim, assumed) if each in shown or each.args[0] not in subtracted]


def _ratios(claim: Term) -> list[Term]:
    """The r of rᵏ and of log r."""
    parts = [each for each in occurrences(claim) if each.op in (Op.POW, Op.LN, Op.LOG)]
    inner = (each.args[0] for each in parts if each.op is not Op.POW or not rational(each.args[1]))
    return [x for each in inner for x in quantities(each) if letter_of(x) in RATES]


def widest(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """Each symbol is positive, and a probability is below 1 if its complement is there too."""
    complemented = {part.args[1].args[0] for part in subterms(claim) if _is_a_complement(part)}
    below_one = (each for each in fractional(claim, assumed) if each.op is Op.LT)
    chances = (
        each for each in below_one if each.args[0] in complemented and letter_of(each.args[0]) in RATES
    )
    return tuple(dict.fromkeys((*_harmless(claim, assumed), *chances, *_rates(claim, assumed))))


def _rates(claim: Term, assumed: Sequence[Term]) -> Iterator[Term]:
    """The γ of 1 / (1 − γ) is below 1, and so are the μη of (1 − μη)ᵏ and the 1/κ of (1 − 1/κ)ᵏ."""
    powers = (each.args for each in occurrences(claim) if each.op is Op.POW and each.args[1].free)
    bases = [base for base, power in powers if power.sort == INTEGER or power.data == "t"]
    for each in (x for x in (*_in_domains(claim), *bases) if _is_a_complement(x) and len(x.args) == 2):
        rate = each.args[1].args[0]
        is_named = rate.op is Op.VARIABLE and letter_of(rate) in RATES and may_be_positive(rate, assumed)
        is_plain = all(x.op in (Op.MUL, Op.DIV, Op.VARIABLE, Op.NUMBER) for x in occurrences(rate))
        if not rate.random and (
            is_named or (each in bases and is_plain and (len(rate.free) > 1 or rate.op is Op.DIV))
        ):
            yield from (rate < 1, *(x > 0 for x in in_order(rate.free) if may_be_positive(x, assumed)))


def of_a_rate(claim: Term, assumed: Sequence[Term]) -> list[Term]:
    """In a bound that unrolls a recursion the constants are positive, and the ρ of ρᵏ is not negative."""
    powers = (each.args for each in subterms(claim) if each.op is Op.POW and each.args[1].free)
    rates = (
        base >= 0 for base, k in powers if k.sort == INTEGER and base.op is Op.DIV and claim.op is not Op.EQ
    )
    plain = (
        each for each in positive(claim, assumed) if each.op in RELATIONS and each.args[0].op is Op.VARIABLE
    )
    return [*(each for each in plain if not each.random and "*" not in each.args[0].name), *rates]


def _lengths(claim: Term) -> Iterator[Term]:
    """A sum up to m − 2 does not end before it starts."""
    for low, high, _ in (part.args for part in occurrences(claim) if part.op in (Op.SUM, Op.PRODUCT)):
        if (
            high.op is Op.ADD
            and high.closed
            and low.closed
            and not low.free
            and len(high.free) == 1
            and (count := root_in(high - low + 1, *high.free)) is not None
        ):
            yield next(iter(high.free)) >= count


def _decays(claim: Term) -> Iterator[Term]:
    """An integral or a limit of exp(cx) at ∞ has a value only if c < 0."""
    for endless in (
        each for each in subterms(claim) if each.op in (Op.INTEGRAL, Op.LIMIT) and each.args[1] == INFINITY
    ):
        x, body = unbind(endless.args[2 if endless.op is Op.INTEGRAL else 0], [claim])
        match coefficients(as_powers(body, x)[1].get(E, ZERO), x):
            case [_, rate] if len(rate.free) > 1:
                yield rate < 0


def _is_a_complement(term: Term) -> bool:
    """1 − p."""
    return term.op is Op.ADD and rational(term.args[0]) == 1 and term.args[1].op is Op.NEG


def _in_domains(claim: Term) -> Iterator[Term]:
    """The factors of denominators, and of what stands under a root, a logarithm or a real exponent."""
    parts = list(occurrences(claim))
    pending = [part.args[1] for part in parts if part.op is Op.DIV]
    pending += [
        part.args[0] for part in parts if part.op in (Op.LN, Op.LOG, Op.GAMMA) or part.spelling == "root"
    ]
    powers = (part.args for part in parts if part.op is Op.POW and part.args[1].sort != INTEGER)
    pending += [base for base, power in powers if power.free]
    for part in pending:
        yield part
        pending += part.args if part.op in (Op.MUL, Op.DIV) else ()
        pending += (x for x in part.args[2].args if x.op is Op.APPLY) if part.op is Op.SUM else ()  # weights


def _would_be_granted(claim: Term) -> bool:
    """It would be no news that x > 0 holds provided x > 0. But f(Σ …) = f(Σ …) is no range."""
    return is_plain_range(claim) and not all(map(_counts_within, claim.args))
