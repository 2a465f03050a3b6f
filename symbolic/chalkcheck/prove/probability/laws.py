"""The laws of expectation that follow from the axioms, each derived once."""

from collections.abc import Callable
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.functions import characterization, exp_of_sum
from chalkcheck.kernel.measurability import (
    bounded,
    bounded_image,
    boundedness,
    generation,
    inclusion,
    measurability,
)
from chalkcheck.kernel.probability import coarser, integrable, measurable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import (
    actually,
    almost_surely,
    backwards,
    both,
    choose,
    exhibit,
    parts,
    rewritten,
    sides,
)
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import nested_atoms
from chalkcheck.prove.scalars.exponentials import exp_of_zero
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    all_of,
    between,
    build,
    conjuncts,
    equal,
    exp,
    expectation,
    floor,
    implies,
    indicator,
    number,
    surely,
    variable,
)

_BY_CASES = (Op.ABS, Op.MIN, Op.MAX, Op.INDICATOR, Op.FLOOR)


def follows(goal: Term, *premises: Theorem) -> Theorem:
    """The goal, by arithmetic, with what holds almost surely and with the cases of each |x| and the like."""
    if goal.op is Op.SURELY:
        return logic.necessitate(follows(goal.args[0], *premises))
    known = [actually(part) for each in premises for part in parts(each)]
    for each in known:
        if each.conclusion == goal:
            return each
    inner = (atom for each in (goal, *(each.conclusion for each in known)) for atom in nested_atoms(each))
    cases = [characterization(atom) for atom in dict.fromkeys(inner) if atom.op in _BY_CASES]
    return derive(goal, *known, *cases)


def by(implication: Theorem, *premises: Theorem) -> Theorem:
    """The conclusion of a law whose conditions follow from the premises."""
    condition = implication.conclusion.args[0]
    proofs = [follows(part, *premises) for part in conjuncts(condition)]
    return logic.modus_ponens(implication, logic.regroup(condition, *proofs))


def suppose(*conditions: Term) -> Theorem:
    return both(*map(logic.assume, conditions))


def provided(supposition: Theorem, theorem: Theorem) -> Theorem:
    return logic.discharge(supposition.conclusion, theorem)


def replaced(term: Term, equation: Theorem) -> Theorem:
    """From a = b, infer that a mean or a predicate of a is the same of b. It must hold almost surely."""
    same = logic.congruence(term, term.with_args(sides(equation)[1], *term.args[1:]))
    trivial = sides(equation)[0] == sides(equation)[1]
    return same if trivial else logic.modus_ponens(same, almost_surely(equation))


def restated(theorem: Theorem, x: Term, *premises: Theorem) -> Theorem:
    """A predicate of x, from the same predicate of something that equals x."""
    statement = theorem.conclusion
    return logic.modus_ponens(replaced(statement, follows(equal(statement.args[0], x), *premises)), theorem)


def integrable_constant(c: Term) -> Theorem:
    return parts(axioms.constancy(c, TRIVIAL))[0]


def integrable_mean(x: Term, given: Term) -> Theorem:
    return parts(axioms.tower(x, given, TRIVIAL))[0]


def reflexivity(algebra: Term) -> Theorem:
    return parts(inclusion(algebra, algebra, algebra))[0]


def least(algebra: Term) -> Theorem:
    """The trivial σ-algebra lies within this one."""
    return logic.regroup(coarser(TRIVIAL, algebra), inclusion(algebra, algebra, algebra))


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """What lies within, or is measurable for, one σ-algebra is so for any larger one."""
    (small, middle), (_, large) = sides(first), sides(second)
    if small.sort != SIGMA_ALGEBRA:
        own = build(Op.GENERATED, small)
        within = transitive(backwards(generation(own, middle), first), second)
        return logic.modus_ponens(generation(own, large), within)
    chain = parts(inclusion(small, middle, large))[-1]
    return logic.modus_ponens(chain, logic.regroup(chain.conclusion.args[0], first, second))


def _with_bound(x: Term, known: Theorem, use: Callable[[Term, Theorem], Theorem]) -> Theorem:
    """What `use(c, |x| ≤ c)` proves, where x is known to be bounded."""
    existence, c = by(boundedness(x), known), variable("c")
    return choose(Solver(), existence, c, use(c, logic.assume(existence.conclusion.args[0](c))))


def _bounded_by(x: Term, c: Term, *premises: Theorem) -> Theorem:
    meaning = boundedness(x)
    existence = sides(meaning)[1]
    return backwards(meaning, exhibit(Solver(), existence, c, follows(existence.args[0](c), *premises)))


@law()
def bounded_between(x: Term, low: Term, high: Term) -> Theorem:
    known = suppose(surely(between(low, x, high)), bounded(low), bounded(high))
    size = build(Op.MAX, high, -low)
    bound = by(bounded_image(size), known, by(bounded_image(-low), known))
    return provided(known, _with_bound(size, bound, lambda c, below: _bounded_by(x, c, known, below)))


@law()
def integrable_multiple(y: Term, x: Term) -> Theorem:
    """A bounded multiple of an integrable x is integrable."""
    known = suppose(bounded(y), integrable(x))
    return provided(
        known, _with_bound(y, known, lambda c, below: by(axioms.domination(y * x, c, x), known, below))
    )


@law()
def bounded_is_integrable(x: Term) -> Theorem:
    known = suppose(bounded(x))
    return provided(known, restated(by(integrable_multiple(x, 1), known, integrable_constant(ONE)), x))


@law()
def integrable_between(x: Term, low: Term, high: Term) -> Theorem:
    known = suppose(surely(between(low, x, high)), integrable(low), integrable(high))
    sizes = [by(axioms.domination(abs(each), ONE, each), known) for each in (low, high)]
    total = by(axioms.additivity(abs(low), abs(high), TRIVIAL), *sizes)
    return provided(known, by(axioms.domination(x, ONE, abs(low) + abs(high)), total, known))


@law(REAL, SIGMA_ALGEBRA)
def mean_of_known(y: Term, given: Term) -> Theorem:
    """𝔼[y | 𝒢] = y for a measurable and integrable y."""
    known, one = suppose(measurable(y, given), integrable(y)), axioms.constancy(ONE, given)
    out = by(axioms.pull_out(y, ONE, given), known, one, restated(parts(known)[1], y * 1))
    same = replaced(expectation(y, given), identity(y, y * 1))
    return provided(known, derive(equal(expectation(y, given), y), out, one, same))


@law(REAL, REAL, REAL, SIGMA_ALGEBRA)
def linearity(c: Term, x: Term, rest: Term, given: Term) -> Theorem:
    """𝔼[cx + r | 𝒢] = c 𝔼[x | 𝒢] + 𝔼[r | 𝒢] for a measurable c."""
    known = suppose(measurable(c, given), integrable(x), integrable(c * x), integrable(rest))
    steps = by(axioms.additivity(c * x, rest, given), known), by(axioms.pull_out(c, x, given), known)
    apart = c * expectation(x, given) + expectation(rest, given)
    return provided(known, derive(equal(expectation(c * x + rest, given), apart), *steps))


@law(REAL, REAL, SIGMA_ALGEBRA)
def monotonicity(x: Term, y: Term, given: Term) -> Theorem:
    """If x ≤ y, then 𝔼[x | 𝒢] ≤ 𝔼[y | 𝒢], and x = y wherever the two means agree."""
    known, minus = suppose(integrable(x), integrable(y), surely(x <= y)), number(-1)
    negative = by(integrable_multiple(minus, x), known, bounded_image(minus))
    difference = by(axioms.additivity(minus * x, y, given), known, negative)
    apart = by(linearity(minus, x, y, given), known, negative, measurability(minus, given))
    sign = by(axioms.positivity(minus * x + y, given), known)
    low, high = expectation(x, given), expectation(y, given)
    statement = (low <= high) & implies(equal(low, high), equal(x, y))
    return provided(known, derive(statement, difference, apart, sign))


@law(PROPOSITION, SIGMA_ALGEBRA)
def probability_range(event: Term, given: Term) -> Theorem:
    x, one = indicator(event), axioms.constancy(ONE, given)
    below = by(monotonicity(x, ONE, given), one, by(bounded_is_integrable(x), bounded_image(x)))
    return derive(between(0, expectation(x, given), 1), one, below, by(axioms.positivity(x, given)))


@law(PROPOSITION, SIGMA_ALGEBRA)
def complement(event: Term, given: Term) -> Theorem:
    x, y = indicator(event), indicator(~event)
    apart = by(
        axioms.additivity(x, y, given), *(by(bounded_is_integrable(z), bounded_image(z)) for z in (x, y))
    )
    whole = replaced(expectation(x + y, given), follows(equal(x + y, 1)))
    return derive(
        equal(expectation(x, given) + expectation(y, given), 1), apart, whole, axioms.constancy(ONE, given)
    )


@law()
def null_support(x: Term, y: Term) -> Theorem:
    """If x ≥ 0 has the mean 0, then so has any y that vanishes where x does."""
    known = suppose(surely((x >= 0) & implies(equal(x, 0), equal(y, 0))), integrable(x))
    null = equal(expectation(x), 0)
    vanishes = follows(equal(y, 0), known, logic.assume(null), by(axioms.positivity(x, TRIVIAL), known))
    zero = logic.transitivity(replaced(expectation(y), vanishes), parts(axioms.constancy(ZERO, TRIVIAL))[1])
    return provided(known, logic.discharge(null, zero))


@law(PROPOSITION)
def markov(event: Term, x: Term, level: Term) -> Theorem:
    """What the inequalities of Markov and of Chebyshev are the means of."""
    first = implies((x >= 0) & implies(event, x >= level), x - level * indicator(event) >= 0)
    second = implies((level >= 0) & implies(event, abs(x) >= level), x**2 - level**2 * indicator(event) >= 0)
    return both(follows(first), follows(second))


@law(REAL, REAL, SIGMA_ALGEBRA)
def bounded_mean(x: Term, centre: Term, given: Term) -> Theorem:
    """If x stays within a fixed distance of a measurable centre, then so does its mean."""
    known = suppose(bounded(x - centre), measurable(centre, given), integrable(centre))

    def use(c: Term, near: Theorem) -> Theorem:
        ends = []
        for end in (centre + -c, centre + c):
            offset = end.args[1]
            fine = parts(by(axioms.additivity(centre, offset, given), known, integrable_constant(offset)))[0]
            ends += [fine, by(mean_of_known(end, given), fine, by(measurability(end, given), known))]
        fine = by(integrable_between(x, centre + -c, centre + c), near, *ends)
        below = by(monotonicity(centre + -c, x, given), fine, near, *ends)
        above = by(monotonicity(x, centre + c, given), fine, near, *ends)
        return _bounded_by(expectation(x, given) - centre, c, below, above, *ends)

    return provided(known, _with_bound(x - centre, known, use))


@law(REAL, SIGMA_ALGEBRA)
def bounded_reciprocal(x: Term, given: Term) -> Theorem:
    """If a positive x keeps away from 0, then so does its mean."""
    known = suppose(bounded(1 / x), surely(x > 0), integrable(x))

    def use(c: Term, small: Theorem) -> Theorem:
        least = axioms.constancy(1 / c, given)
        above = parts(by(monotonicity(1 / c, x, given), known, least, small))[0]
        return _bounded_by(1 / expectation(x, given), c, above, least, follows(c > 0, known, small))

    return provided(known, _with_bound(1 / x, known, use))


@cache
def young(a: int, b: int) -> Callable[..., Theorem]:
    """The law that uᵃvᵇ is integrable if uᵃ⁺ᵇ and vᵃ⁺ᵇ are."""

    @law()
    def derivation(u: Term, v: Term) -> Theorem:
        known = suppose(integrable(u ** (a + b)), integrable(v ** (a + b)))
        sizes = [by(axioms.domination(abs(w ** (a + b)), ONE, w ** (a + b)), known) for w in (u, v)]
        total = parts(by(axioms.additivity(abs(u ** (a + b)), abs(v ** (a + b)), TRIVIAL), *sizes))[0]
        return provided(known, by(axioms.domination(u**a * v**b, ONE, total.conclusion.args[0]), total))

    return derivation


@law(REAL, SIGMA_ALGEBRA)
def square_of_mean(x: Term, given: Term) -> Theorem:
    """𝔼[x | 𝒢]² is integrable if x² is: by the tangent of the square at the integer below 𝔼[x | 𝒢]."""
    known, k = suppose(integrable(x), integrable(x**2)), variable("k", INTEGER)
    mean, square = expectation(x, given), expectation(x**2, given)
    slope = by(integrable_multiple(2 * k, x), known, bounded_image(2 * k))
    height = axioms.constancy(-(k**2), given)
    line = parts(by(axioms.additivity(2 * k * x, -(k**2), given), slope, height))[0]
    apart = by(linearity(2 * k, x, -(k**2), given), known, slope, height, measurability(2 * k, given))
    below = parts(by(monotonicity(line.conclusion.args[0], x**2, given), known, line))[0]
    tangent = logic.generalize(k, rewritten(rewritten(below, apart), parts(height)[1]))
    bound = by(axioms.additivity(square, ONE, given), integrable_mean(x**2, given), integrable_constant(ONE))
    at_floor = logic.specialize(tangent, floor(mean))
    return provided(known, by(axioms.domination(mean**2, ONE, square + ONE), bound, at_floor))


@law()
def reciprocal_of_exp(u: Term) -> Theorem:
    return derive(equal(1 / exp(u), exp(-u)), exp_of_sum(u, -u), exp_of_zero())


@law(REAL, REAL, REAL)
def cauchy_schwarz(h: Term, p: Term, q: Term) -> Theorem:
    """𝔼[h]² ≤ 𝔼[p] 𝔼[q] if h² ≤ pq for p, q ≥ 0, since 𝔼[2th] ≤ 𝔼[t²p + q] for every t."""
    pointwise = surely(all_of([p >= 0, q >= 0, h**2 <= p * q]))
    known, t = suppose(*map(integrable, (h, p, q)), pointwise), variable("t")
    zero = axioms.constancy(ZERO, TRIVIAL)
    steps = [zero]
    for c, x, rest in ((2 * t, h, ZERO), (t**2, p, q)):
        multiple = by(integrable_multiple(c, x), known, bounded_image(c))
        steps.append(parts(by(axioms.additivity(c * x, rest, TRIVIAL), known, zero, multiple))[0])
        steps.append(by(linearity(c, x, rest, TRIVIAL), known, zero, multiple, measurability(c, TRIVIAL)))
    order = parts(by(monotonicity(2 * t * h + 0, t**2 * p + q, TRIVIAL), known, steps[1], steps[3]))[0]
    a, b, c = map(expectation, (h, p, q))
    quadratic = logic.generalize(t, derive(2 * t * a <= t**2 * b + c, order, *steps))
    signs = [parts(by(axioms.positivity(x, TRIVIAL), known))[0] for x in (p, q)]
    values = [logic.specialize(quadratic, value) for value in (a / b, (c + 1) / (2 * a))]
    return provided(known, derive(a**2 <= b * c, *values, *signs))
