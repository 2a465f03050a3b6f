"""X ∼ L: the mean of any function of X is its sum or integral against the density of L."""

from collections.abc import Callable, Iterator

from chalkcheck.notions.defined import laws
from chalkcheck.notions.law import Drawn, Law
from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    TRIVIAL,
    TRUE,
    ZERO,
    Function,
    Op,
    Term,
    add,
    all_of,
    build,
    conjuncts,
    equal,
    exp,
    expectation,
    fits,
    in_order,
    probability,
    substitute,
    subterms,
    unbind,
    variable,
)

_PHI = variable(r"\Phi", Function(REAL, REAL))


def _with_its_moments(known: Known, x: Term, named: Term) -> Term:
    """They let a proof go on where X is one of several random variables."""
    expect(x.random and fits(x.sort, REAL))
    law = laws.law_of(known, named)
    expect(law.is_named)
    moments = [equal(expectation(x), law.mean), equal(build(Op.VARIANCE, x, BASE_LAW, TRIVIAL), law.variance)]
    masses = [equal(probability(equal(x, value)), mass) for value, mass in law.points[:1]]
    means = [build(Op.INTEGRABLE, each, BASE_LAW) for each in (x, x**2)]
    finite = [law.low <= x, x <= law.high] if law.points else means
    return all_of([law.domain, law.holds(x), *finite, *masses, *moments, FOLLOWS(x, named)])


def laws_of(known: Known, x: Term) -> Iterator[tuple[Term, Law]]:
    """Each law that is assumed of the term, with the condition on its index."""
    for fact in conjuncts(all_of(known.assumptions)):
        if fact.op is Op.FORALL and x.op is Op.APPLY and x.args[1].sort == INTEGER and not x.args[1].random:
            index, body = unbind(fact.args[0], [x])
            fact = substitute(body, {index: x.args[1]}) if index.sort == INTEGER else fact
        condition, said = fact.args if fact.op is Op.IMPLIES else (TRUE, fact)
        for arguments in map(FOLLOWS.arguments, conjuncts(said)):
            if arguments and arguments[0] == x and not condition.random:
                yield condition, laws.law_of(known, arguments[1])


def moment(known: Known, term: Term) -> Term | None:
    if term.op is Op.APPLY and term.args[0] == _PHI and laws.normal.uses(*known.assumptions):
        is_usual = known.by_convention(r"\Phi \text{ is the standard normal distribution function}")
        return laws.normal_distribution(term.args[1]) if is_usual else None
    if term.op not in (Op.EXPECTATION, Op.VARIANCE) or term.args[1:] != (BASE_LAW, TRIVIAL):
        return None
    g = term.args[0]
    literally = any(
        each.op in (Op.INTEGRAL, Op.SERIES, Op.SUM) and not each.random for each in known.claim.args
    )
    if term.op is Op.EXPECTATION and (factors := _of_independent_pair(known, g)):
        first, second = (moment(known, expectation(each)) for each in factors)
        return None if first is None or second is None else first * second
    for x in (each for each in subterms(g) if each.random):
        for condition, law in laws_of(known, x):
            drawn = Drawn(x, law)
            if not fits(g.sort, REAL):  # as ∇f_i(x) is, for a random index i
                expect(term.op is Op.EXPECTATION and law.discrete and condition == TRUE)
                return drawn.mean(g, literally=True)
            value = drawn.mean(g, literally) if term.op is Op.EXPECTATION else drawn.variance(g)
            return value if condition == TRUE else build(Op.IF, condition, value, term)
    return None


def _of_independent_pair(known: Known, g: Term) -> tuple[Term, Term] | None:
    """exp(tX) and exp(tY), if g is exp(t(X + Y)) and X and Y are independent."""
    pair = [each for each in in_order(g.free) if each.random]
    if g.op is not Op.EXP or len(pair) != 2 or not all(fits(each.sort, REAL) for each in pair):
        return None
    said = (each for each in conjuncts(all_of(known.assumptions)) if each.op is Op.INDEPENDENT)
    if not any({build(Op.GENERATED, x) for x in pair} <= {*each.args} for each in said):
        return None
    terms = list(_summands(g.args[0]))
    if any(each.free >= {*pair} for each in terms):
        return None
    first, second = (exp(add(x for x in terms if (pair[0] in x.free) is each)) for each in (True, False))
    return first, second


def _summands(term: Term) -> Iterator[Term]:
    chancy = [at for at, each in enumerate(term.args) if each.random]
    if term.op is Op.ADD:
        yield from (x for each in term.args for x in _summands(each))
    elif term.op in (Op.NEG, Op.MUL, Op.DIV) and len(chancy) == 1 and (term.op, *chancy) != (Op.DIV, 1):
        (at,) = chancy
        yield from (
            term.with_args(*term.args[:at], x, *term.args[at + 1 :]) for x in _summands(term.args[at])
        )
    else:
        yield term


def _is(law: Notion, *fixed: Term) -> Callable[..., Term]:
    def say(x: Term, *parameters: Term) -> Term:
        expect(
            fits(x.sort, REAL) and len(fixed) + len(parameters) == len(law.takes), f"this is no {law.name}"
        )
        return FOLLOWS(x, law(*fixed, *parameters))

    return say


def _has_the_density(x: Term, value: Term) -> Term:
    """The value is f(u), for any letter u."""
    expect(fits(x.sort, REAL) and value.op is Op.APPLY and value.args[0].sort == laws.A_LAW)
    expect(value.args[1].op is Op.VARIABLE and not value.args[0].random)
    return FOLLOWS(x, laws.BY_DENSITY(value.args[0]))


_LAW = r"( distribution| law| density| distributed)?( random variables?| r\.v\.?| trials?)?"
_GIVEN = rf"{_LAW}( with)?( parameters?| success probability| probability)? \$"
_BOTH = r"with parameter \$ with parameter \$"

FOLLOWS = Notion(
    "distribution",
    "The mean of a function of X alone is its sum or integral against the density, and the generating "
    "function of the sum of an independent pair is a product. Among other random "
    "variables, X keeps its range, mean and variance. Beside a normal law, Φ is its distribution function.",
    (r"P(Z > 1) = 1 - \Phi(1)", r"Z \text{ is standard normal}"),
    printed=r"#1 \sim #2",
    sort=PROPOSITION,
    takes=(Kind.RANDOM, Kind.LAW),
    wordings={
        rf"standard (normal|gaussian)s?{_LAW}(?! vector| random vector)": _is(laws.normal, ZERO, ONE),
        rf"(rademacher|symmetric bernoulli){_LAW}(?! vector| random vector| complexit| averag)": _is(
            laws.rademacher
        ),
        rf"(uniform(ly)?{_LAW}|distributed uniformly)( (on|over|in)( the interval)?)? \$": _is(laws.uniform),
        rf"(normal|gaussian){_LAW} \$": _is(laws.normal),
        rf"(normal(ly)?|gaussian){_LAW} with mean \$ with variance \$": _is(laws.normal),
        rf"binomial(ly)?{_LAW} {_BOTH}": _is(laws.binomial),
        rf"gamma{_LAW} {_BOTH}": _is(laws.gamma),
        rf"beta{_LAW} {_BOTH}": _is(laws.beta),
        rf"bernoulli({_GIVEN}|{_LAW} with mean \$)": _is(laws.bernoulli),
        rf"binomial{_GIVEN}": _is(laws.binomial),
        rf"geometric{_GIVEN}": _is(laws.geometric),
        rf"poisson({_GIVEN}|{_LAW} with (mean|rate) \$)": _is(laws.poisson),
        rf"exponential(ly)?({_GIVEN}|{_LAW} with rate( parameter)? \$)": _is(laws.exponential),
        rf"gamma{_GIVEN}": _is(laws.gamma),
        r"distributed with density \$": _has_the_density,
    },
    meaning=_with_its_moments,
    around=moment,
)
NOTIONS = (FOLLOWS,)
