"""Expectation given a σ-algebra, which may be the trivial one. The probability of A is 𝔼[1{A}].

By convention 𝔼[x | 𝒢] is 0 if x is not integrable, and the tilt by a weight that is no density is ℙ. A step
must be proved to be defined, so no verdict depends on either; they spare some rules a side condition.
"""

from chalkcheck.kernel.definedness import DOMAINS
from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    REAL,
    Function,
    Op,
    Term,
    all_of,
    build,
    equal,
    exists,
    expectation,
    fits,
    forall,
    fresh,
    iff,
    implies,
    surely,
    unbind,
)

# These operators are linear in so many of their first arguments, in each alone.
LINEAR = {Op.NEG: 1, Op.TRANSPOSE: 1, Op.TRACE: 1, Op.ENTRY: 1, Op.SCALE: 2, Op.MATMUL: 2}


def integrable(x: Term, law: Term = BASE_LAW) -> Term:
    return build(Op.INTEGRABLE, x, law)


def measurable(x: Term, algebra: Term) -> Term:
    return build(Op.MEASURABLE, x, algebra)


def coarser(small: Term, large: Term) -> Term:
    return build(Op.COARSER, small, large)


def _numbers(*terms: Term) -> None:
    require(all(fits(term.sort, REAL) for term in terms), "the rule is about random numbers")


@rule
def constancy(c: Term, given: Term) -> Term:
    """A number or an array that is not random is integrable, and is its own expectation."""
    require(not c.random, "it must not be random")
    return integrable(c) & equal(expectation(c, given), c)


@rule
def additivity(x: Term, y: Term, given: Term) -> Term:
    """If x and y are integrable, then so is x + y, and 𝔼[x + y | 𝒢] = 𝔼[x | 𝒢] + 𝔼[y | 𝒢]."""
    apart = equal(expectation(x + y, given), expectation(x, given) + expectation(y, given))
    return implies(integrable(x) & integrable(y), integrable(x + y) & apart)


@rule
def pull_out(y: Term, x: Term, given: Term) -> Term:
    """𝔼[yx | 𝒢] = y 𝔼[x | 𝒢], if y is 𝒢-measurable, and x and yx are integrable."""
    _numbers(x, y)
    conditions = all_of([measurable(y, given), integrable(x), integrable(y * x)])
    return implies(conditions, equal(expectation(y * x, given), y * expectation(x, given)))


@rule
def linear_map(term: Term, place: int, given: Term) -> Term:
    """𝔼[Ax | 𝒢] = A 𝔼[x | 𝒢], if A is 𝒢-measurable, and x and Ax are integrable. With A fixed, Ax is.

    So too for the other linear functions of an array, and for a fixed array times a random number. The x is
    the argument in that place.
    """
    require(place in range(LINEAR.get(term.op, 0)), "the term must be linear in that argument")
    before, x, after = term.args[:place], term.args[place], term.args[place + 1 :]
    chancy = [measurable(each, given) for each in (*before, *after) if each.random]
    pulled = equal(expectation(term, given), term.with_args(*before, expectation(x, given), *after))
    conclusions = [*[integrable(term)] * (not chancy), implies(integrable(term), pulled)]
    return implies(all_of([*chancy, integrable(x)]), all_of(conclusions))


@rule
def positivity(x: Term, given: Term) -> Term:
    """If x ≥ 0 almost surely, then 𝔼[x | 𝒢] ≥ 0; and if x is integrable, x vanishes where 𝔼[x | 𝒢] does."""
    mean = expectation(x, given)
    return implies(surely(x >= 0), (mean >= 0) & implies(integrable(x) & equal(mean, 0), equal(x, 0)))


@rule
def tower(x: Term, inner: Term, outer: Term) -> Term:
    """𝔼[x | 𝒢] is integrable, and 𝔼[𝔼[x | 𝒢] | ℋ] = 𝔼[x | ℋ] if ℋ lies within 𝒢."""
    mean = expectation(x, inner)
    return integrable(mean) & implies(
        coarser(outer, inner), equal(expectation(mean, outer), expectation(x, outer))
    )


@rule
def domination(x: Term, c: Term, y: Term) -> Term:
    """x is integrable if |x| ≤ c|y| almost surely, where y is integrable and c is not random."""
    _numbers(x, c, y)
    require(not c.random, "the factor must not be random")
    return implies(integrable(y) & surely(abs(x) <= c * abs(y)), integrable(x))


@rule
def independence(x: Term, given: Term) -> Term:
    """𝔼[x | 𝒢] = 𝔼[x] if x is independent of 𝒢."""
    apart = build(Op.INDEPENDENT, build(Op.GENERATED, x), given)
    return implies(apart, equal(expectation(x, given), expectation(x)))


@rule
def independent_product(x: Term, y: Term) -> Term:
    """The product of two independent integrable numbers is integrable."""
    _numbers(x, y)
    apart = build(Op.INDEPENDENT, build(Op.GENERATED, x), build(Op.GENERATED, y))
    return implies(all_of([apart, integrable(x), integrable(y)]), integrable(x * y))


@rule
def monotone_convergence(f: Term, start: Term, x: Term, c: Term) -> Term:
    """x is integrable and 𝔼[x] ≤ c, if 0 ≤ x ≤ sup fₙ for integrable 0 ≤ fₙ ≤ fₙ₊₁ with 𝔼[fₙ] ≤ c.

    Here n runs from a fixed start and c is not random. The supremum may be infinite: "x ≤ sup fₙ" says that
    x lies below each bound of the sequence.
    """
    require(f.op is Op.LAMBDA and fits(f.sort, Function(INTEGER, REAL)), "f must be a sequence")
    require(start.sort == INTEGER and not start.random and not c.random, "the start and c must be fixed")
    _numbers(x, c)
    n, term = unbind(f, [start, x, c])
    require(n.sort == INTEGER, "f must be a sequence")
    q = fresh("q", [f, start, x, n])
    rising = all_of([integrable(term), surely((term >= 0) & (term <= f(n + 1))), expectation(term) <= c])
    below = forall(q, implies(forall(n, implies(n >= start, term <= q)), x <= q))
    conditions = [forall(n, implies(n >= start, rising)), surely(x >= 0), surely(below)]
    return implies(all_of(conditions), integrable(x) & (expectation(x) <= c))


@rule
def second_moment(term: Term) -> Term:
    """Cov(x, y) = 𝔼[(x − 𝔼x)(y − 𝔼y)] and Var x = 𝔼[(x − 𝔼x)²], under any law and given any σ-algebra."""
    require(term.op in (Op.VARIANCE, Op.COVARIANCE), "the term must be a variance or a covariance")
    *values, law, given = term.args
    x, *others = (value - expectation(value, given, law) for value in values)
    return equal(term, expectation(x * others[0] if others else x**2, given, law))


@rule
def bayes(x: Term, weight: Term, given: Term) -> Term:
    """Under the tilt by a density w, x is integrable iff wx is, and its expectation is 𝔼[wx | 𝒢] / 𝔼[w | 𝒢]
    wherever the divisor is positive. A density is integrable and not negative, with a positive mean."""
    _numbers(x, weight)
    law, mass = build(Op.TILT, weight), expectation(weight, given)
    mean = implies(mass > 0, equal(expectation(x, given, law), expectation(weight * x, given) / mass))
    return implies(DOMAINS[Op.TILT](weight), iff(integrable(x, law), integrable(weight * x)) & mean)


@rule
def density(law: Term) -> Term:
    """Every law is the tilt by some density."""
    require(law.sort == LAW, "only a law has a density")
    weight = fresh("w", [law], random=True)
    return exists(weight, DOMAINS[Op.TILT](weight) & equal(law, build(Op.TILT, weight)))
