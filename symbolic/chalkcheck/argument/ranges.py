"""The plain ranges that authors leave out: positive, in (0, 1), and at least 1 for an integer."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from chalkcheck.argument.trials import convexity, trial
from chalkcheck.prove.analysis.products import E, as_powers, coefficients
from chalkcheck.prove.polynomials import root_in
from chalkcheck.read.formula import occurrences
from chalkcheck.read.formula.conventions import FIRST_NATURAL
from chalkcheck.read.scope.symbols import stem, what_is_said
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    MOMENTS,
    REAL,
    RELATIONS,
    ZERO,
    Function,
    Op,
    SortError,
    Term,
    between,
    build,
    fits,
    forall,
    fresh,
    in_order,
    number,
    rational,
    substitute,
    subterms,
    unbind,
)
from chalkcheck.terms.opaque import is_arbitrary, obscure, spine, template_of

_COUNTS = frozenset("nNmkKT")  # these letters count things, whether or not the text says so
_CHANCES = frozenset(["p", "q", r"\delta", r"\gamma", r"\rho"])
_EPSILONS = frozenset([r"\epsilon", r"\varepsilon"])
_FRACTIONS = _CHANCES | _EPSILONS
_RATES = _FRACTIONS | {"r", *(f"\\{name}" for name in ("alpha", "beta", "eta", "theta", "lambda"))}
_POSITIVE = _FRACTIONS | {"t", *(f"\\{name}" for name in ("eta", "sigma", "lambda", "alpha", "beta", "tau"))}
_WEIGHT = re.compile(r"(\\math(ord|bf)\{)?([pqw]|P(?= ?[(_])|\\(pi|eta))(?![A-Za-z])")


def _quantities(claim: Term) -> list[Term]:
    """The symbols that stand for numbers, such as x, η_t and p(x), but for mere indices."""
    parts = subterms(claim, within=lambda part: part.op is not Op.APPLY)
    symbols = (part for part in parts if spine(part)[0].op is Op.VARIABLE)
    return [part for part in symbols if fits(part.sort, REAL) and not obscure(part) and not _is_an_end(part)]


def _is_an_end(quantity: Term) -> bool:
    """The size of a set is a count, but its members and the unstated ends of a range may be anything."""
    return not (template_of(spine(quantity)[0]) or "|").startswith("|")


def _name(quantity: Term) -> str:
    """Its letter, as p₁ and δ′ are meant for the same kind of thing as p and δ."""
    name = spine(quantity)[0].name
    return name if template_of(spine(quantity)[0]) else stem(name)


def _is_count(quantity: Term) -> bool:
    return quantity.sort == INTEGER or (quantity.op is Op.VARIABLE and _name(quantity) in _COUNTS)


def _bounds(quantity: Term, assumed: Sequence[Term]) -> list[Term]:
    """The hypotheses that compare it with a number, be it as one of several cases, or that give its law."""
    cases = (case for fact in assumed for case in (fact.args if fact.op is Op.OR else [fact]))
    laws = [
        fact for fact in assumed if r"\sim" in (template_of(spine(fact)[0]) or "") and quantity in fact.free
    ]
    relations = (fact for fact in cases if fact.op in RELATIONS and quantity in fact.args)
    return [*laws, *(fact for fact in relations if any(rational(side) is not None for side in fact.args))]


def _may_be_positive(quantity: Term, assumed: Sequence[Term]) -> bool:
    zero = number(0)
    allowed = (quantity >= zero, quantity > zero, zero <= quantity, zero < quantity)
    facts = (each.args[0] for each in map(what_is_said, assumed) if each.op is Op.EQ and each.args[1] == ZERO)
    is_centred = any(x.op is Op.EXPECTATION and spine(x.args[0])[0] == spine(quantity)[0] for x in facts)
    is_centred |= quantity.random and _name(quantity) in _EPSILONS  # It is noise.
    is_small = _name(quantity) in _POSITIVE  # "for ε ≤ ¼" does not mean a negative ε
    bounds = (each for each in _bounds(quantity, assumed) if not (is_small and _caps(each, quantity)))
    return not is_centred and all(fact in allowed for fact in bounds)


def _caps(bound: Term, quantity: Term) -> bool:
    return bound.op in (Op.LE, Op.LT) and bound.args[0] == quantity and (rational(bound.args[1]) or 0) > 0


def positive(claim: Term, assumed: Sequence[Term], *, evident: bool = False) -> tuple[Term, ...]:
    """Each symbol is positive, unless the text gives it another range.

    With `evident`, only those whose letter or whose place in the claim shows that they are meant to be.
    """
    in_domains = {*_in_domains(claim), *_bounds_on_sizes(assumed)}
    events = (each.args[0] for each in occurrences(claim) if each.op is Op.INDICATOR)
    listed = {x.args[0] for x in events if x.op is Op.EQ and x.args[0].random}  # Σ ℙ(T = n) may start at 0.
    single = (
        each >= 1 if _is_count(each) else each > 0
        for each in _quantities(claim)
        if _may_be_positive(each, assumed)
        and (each in in_domains or each not in listed)
        and (not evident or each in in_domains or _is_positive_by_name(each, assumed))
    )
    return (
        *single,
        *rounds(claim, assumed),
        *(
            x >= 1
            for x in _counts_within(claim)
            if _may_be_positive(x, assumed) and _is_positive_by_name(x, assumed)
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
        yield from [index >= 1] * (not index.random and not _bounds(index, assumed))


def _is_positive_by_name(quantity: Term, assumed: Sequence[Term]) -> bool:
    """An author who writes k ≥ 0 means to include 0."""
    from_zero = any(
        side is not FIRST_NATURAL and side == ZERO for x in _bounds(quantity, assumed) for side in x.args
    )
    return not from_zero if _is_count(quantity) else _name(quantity) in _POSITIVE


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
    return granted.args[0] >= 0 if is_an_entry and _name(granted.args[0]) not in _POSITIVE else granted


def fractional(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """Each real symbol is in (0, 1). One that the text calls positive is so only if its letter is like p."""
    below_one = (
        each < 1
        for each in _quantities(claim)
        if not _is_count(each)
        and _may_be_positive(each, assumed)
        and (_name(each) in _FRACTIONS or (each.op is Op.VARIABLE and not _bounds(each, assumed)))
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
        if each.op is Op.LT and (each.args[0] in by_place or _name(each.args[0]) in _CHANCES)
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
    return [x for each in inner for x in _quantities(each) if _name(x) in _RATES]


def widest(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """Each symbol is positive, and a probability is below 1 if its complement is there too."""
    complemented = {part.args[1].args[0] for part in subterms(claim) if _is_a_complement(part)}
    below_one = (each for each in fractional(claim, assumed) if each.op is Op.LT)
    chances = (each for each in below_one if each.args[0] in complemented and _name(each.args[0]) in _RATES)
    return tuple(dict.fromkeys((*_harmless(claim, assumed), *chances, *_rates(claim, assumed))))


def _rates(claim: Term, assumed: Sequence[Term]) -> Iterator[Term]:
    """The γ of 1 / (1 − γ) is below 1, and so are the μη of (1 − μη)ᵏ and the 1/κ of (1 − 1/κ)ᵏ."""
    powers = (each.args for each in occurrences(claim) if each.op is Op.POW and each.args[1].free)
    bases = [base for base, power in powers if power.sort == INTEGER or power.data == "t"]
    for each in (x for x in (*_in_domains(claim), *bases) if _is_a_complement(x) and len(x.args) == 2):
        rate = each.args[1].args[0]
        is_named = rate.op is Op.VARIABLE and _name(rate) in _RATES and _may_be_positive(rate, assumed)
        is_plain = all(x.op in (Op.MUL, Op.DIV, Op.VARIABLE, Op.NUMBER) for x in occurrences(rate))
        if not rate.random and (
            is_named or (each in bases and is_plain and (len(rate.free) > 1 or rate.op is Op.DIV))
        ):
            yield from (rate < 1, *(x > 0 for x in in_order(rate.free) if _may_be_positive(x, assumed)))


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


def is_customary(condition: Term) -> bool:
    """Is it one of the ranges that authors leave out?"""
    if condition.op not in (Op.LT, Op.LE, Op.GT, Op.GE) or not is_plain_range(condition):
        return False
    low, high = condition.args if condition.op in (Op.LT, Op.LE) else condition.args[::-1]
    if rational(high) is not None:
        return rational(high) == 1 and low.op is Op.VARIABLE and _name(low) in _RATES
    return rational(low) == 0 or (rational(low) == 1 and _is_count(high))


def to_meet(condition: Term) -> list[Term]:
    """The ranges that an author leaves out, and that may meet the condition: K ≥ 2, δ < 1 in a logarithm."""
    if is_customary(condition):
        return [condition]
    if condition.op not in (Op.GT, Op.GE) or condition.args[1] != ZERO:
        return []
    logarithms = [each.args[0] for each in subterms(condition) if each.op in (Op.LN, Op.LOG)]
    counts = (each for each in logarithms if each.op is Op.VARIABLE and _is_count(each))
    chances = (x for each in logarithms for x in _quantities(each) if _name(x) in (*_FRACTIONS, r"\alpha"))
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
    counts = (each for each in _quantities(claim) if _is_count(each) or _name(each) == "t")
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
        return value > 0 and not _is_count(subject)
    return assumption.op is Op.NE or value < 1 or subject.name not in _FRACTIONS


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
            for each in _quantities(moment.args[0])
            if each.random and each in outside
        )
    )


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


def is_plain_range(claim: Term) -> bool:
    return claim.op in RELATIONS and all(
        side.op in (Op.VARIABLE, Op.APPLY) or rational(side) is not None for side in claim.args
    )
