"""For each rule, uses that it must refuse."""

from fractions import Fraction

from chalkcheck.kernel import (
    calculus,
    extrema,
    functions,
    integrals,
    limits,
    logic,
    measurability,
    neighbourhoods,
    probability,
    series,
    vectors,
)
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.arithmetic import Solver, arithmetic
from chalkcheck.kernel.logic import assume
from chalkcheck.kernel.numerics import evaluation, subdivision
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.vectors import norm
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    ONE,
    PI,
    REAL,
    TRUE,
    ZERO,
    Array,
    Function,
    Op,
    add,
    bind,
    build,
    equal,
    exists,
    exp,
    expectation,
    forall,
    implies,
    indicator,
    integral,
    ln,
    number,
    sin,
    summation,
    surely,
    unequal,
    variable,
)
from kernel.symbols import (
    A,
    B,
    F,
    G,
    H,
    J,
    Q,
    X,
    Y,
    Z,
    a,
    c,
    f,
    generated,
    independent,
    k,
    limit,
    m,
    n,
    near,
    supremum,
    tends,
    transpose,
    u,
    x,
    y,
    z,
)

SOLVER = Solver()
UNIT = {x: (Fraction(0), Fraction(1))}
LOOSE = bind(k, bind(m, k * m)).args[0]  # a sequence that refers to a binder outside it
LINE, AREA, RANDOM_AREA = bind(x, x), integral(x, y, z, f(x)), integral(x, y, z, X * x)
SEQUENCE = bind(k, Z(k))
FAMILY = variable("g", Function(INTEGER, Function(REAL, REAL)))


def citing(claim):
    return logic.cite(Sequent((), claim))


def almost_surely(event):
    return logic.modus_ponens(logic.actuality(surely(event)), assume(surely(event)))


def long_sum(name, length, sort=REAL):
    return add(variable(f"{name}{i}", sort) for i in range(length))


LOGIC = {
    "assume a number": lambda: assume(x),
    "assume a piece cut from under a binder": lambda: assume(forall(x, x > 0).args[0].args[0]),
    "modus ponens with no implication": lambda: logic.modus_ponens(assume((x > 0) | (y > 0)), assume(x > 0)),
    "modus ponens from the conclusion": lambda: logic.modus_ponens(
        assume(implies(x > 1, x > 0)), assume(x > 0)
    ),
    "regroup an unproved conjunct": lambda: logic.regroup((x > 0) & (y > 0), assume(x > 0)),
    "regroup a disjunct": lambda: logic.regroup(x > 0, assume((x > 0) | (y > 0))),
    "generalize a constrained variable": lambda: logic.generalize(x, assume(x > 0)),
    "generalize a term": lambda: logic.generalize(x + 1, logic.regroup(TRUE)),
    "generalize the size of a vector": lambda: logic.generalize(
        n, logic.rewrite(variable("v", Array(n, ONE)), [])
    ),
    "specialize with no quantifier": lambda: logic.specialize(assume(exists(x, x > 0)), y),
    "specialize an integer to a real": lambda: logic.specialize(assume(forall(n, n * n >= n)), x),
    "specialize a constant under E": lambda: logic.specialize(assume(forall(x, equal(expectation(x), x))), X),
    "specialize an index under E": lambda: logic.specialize(
        assume(forall(n, equal(expectation(Z(n)), 0))), J
    ),
    "specialize across uncountably many null sets": lambda: logic.specialize(
        assume(forall(x, unequal(X, x))), X
    ),
    "specialize under a real quantifier": lambda: logic.specialize(
        assume(forall(x, exists(y, equal(y, x)))), X
    ),
    "specialize a fixed sequence to a random one": lambda: logic.specialize(assume(forall(a, a(1) > 0)), Z),
    "specialize so that a random index is captured": lambda: logic.specialize(
        assume(forall(Z, Z(J) > 0)), bind(n, expectation(Z(n)))
    ),
    "specialize a function to the expectation": lambda: logic.specialize(
        assume(forall(f, f(X) <= X)), bind(Y, expectation(Y))
    ),
    "specialize a sequence to one of the whole index": lambda: logic.specialize(
        assume(forall(Z, Z(J) > 0)), bind(J, expectation(Z(J)))
    ),
    "specialize a family of functions to the covariance": lambda: logic.specialize(
        assume(forall(FAMILY, FAMILY(1, X) <= X)), bind(k, bind(Y, expectation(Z(k) * Y)))
    ),
    "specialize a sequence of generators to a continuum": lambda: logic.specialize(
        assume(forall(Z, build(Op.COARSER, generated(Z), G))), bind(x, x * X)
    ),
    "equate the expectation with itself as a function": lambda: logic.rewrite(bind(Y, expectation(Y)), []),
    "existence of a universal": lambda: logic.existence(forall(x, x > 0)),
    "rewrite by an inequality": lambda: logic.rewrite(x + 1, [assume(x <= y)]),
    "congruence of different operators": lambda: logic.congruence(exp(x), ln(x)),
    "congruence of variables": lambda: logic.congruence(x, y),
    "congruence of lambdas": lambda: logic.congruence(bind(x, x), bind(x, x + y)),
    "symmetry of an implication": lambda: logic.symmetry(assume(implies(x > 1, x > 0))),
    "transitivity of disequations": lambda: logic.transitivity(assume(unequal(x, y)), assume(unequal(y, x))),
    "transitivity across a gap": lambda: logic.transitivity(assume(equal(x, 1)), assume(equal(y, 2))),
    "extensionality of a variable": lambda: logic.extensionality(a, bind(n, n)),
    "extensionality over a random variable": lambda: logic.extensionality(bind(X, X), bind(X, -X)),
    "extensionality of random real functions": lambda: logic.extensionality(bind(x, X * x), bind(x, 2 * x)),
    "induction over the reals": lambda: logic.induction(bind(x, x >= 0), number(0)),
    "induction over random integers": lambda: logic.induction(bind(J, expectation(J) >= J), number(0)),
    "induction from a real": lambda: logic.induction(bind(n, n >= 0), x),
    "induction from a random start": lambda: logic.induction(bind(n, n >= 0), J),
    "necessitate on an event": lambda: logic.necessitate(assume(X > 0)),
    "actuality of a negation": lambda: logic.actuality(~(X > 0)),
    "discharge a number": lambda: logic.discharge(x, assume(x > 0)),
    "specialize a real to a random one under a random condition": lambda: logic.specialize(
        assume(forall(x, x <= X)), Y
    ),
    "congruence of convergence": lambda: logic.congruence(
        build(Op.CONVERGES, AREA), build(Op.CONVERGES, limit(f(x), y))
    ),
    "rewrite a constant under E by a random term": lambda: logic.rewrite(
        expectation(x), [almost_surely(equal(x, X))]
    ),
    "cite an event that quantifies over reals": lambda: citing(indicator(exists(x, equal(X, x))) > 0),
    "cite a case that quantifies over reals": lambda: citing(
        expectation(build(Op.IF, exists(x, equal(X, x)), 1, 0)) > 0
    ),
    "cite the integral of a random function": lambda: citing(RANDOM_AREA > 0),
    "cite a conditional mean under a law of no known density": lambda: citing(expectation(X, G, Q) > 0),
}

ARITHMETIC = {
    "different polynomials": lambda: identity((x + y) ** 2, x**2 + y**2),
    "a divisor that is always zero": lambda: identity(1 / (x - x), 1 / (x - x)),
    "division by an inequality": lambda: identity(x, y, [x <= y]),
    "an equation that does not help": lambda: identity(x, y, [equal(x**2, y**2)]),
    "matrices as numbers": lambda: identity(A * B, B * A),
    "a power too large to expand": lambda: identity((x + y + n) ** 9000, x, largest_power=9000),
    "a number as a goal": lambda: arithmetic(x, [], SOLVER, "linear", 1000),
    "evaluation with a variable": lambda: evaluation(x**2 >= 0),
    "evaluation of a falsehood": lambda: evaluation(PI < 3),
    "evaluation of what balls cannot tell": lambda: evaluation(
        unequal(sin(PI / 7) ** 2 + sin(5 * PI / 14) ** 2, 1)
    ),
    "evaluation outside the domain": lambda: evaluation(ln(-1) < 1),
    "evaluation of a divergent series": lambda: evaluation(summation(n, 1, INFINITY, 1) > 5),
    "a box that misses a variable": lambda: subdivision(x < 2 + y, UNIT, 100),
    "a box the wrong way round": lambda: subdivision(x < 2, {x: (Fraction(1), Fraction(0))}, 100),
    "a box with a bad point": lambda: subdivision((3 * x - 1) ** 2 > 0, UNIT, 100),
    "a box with a pole": lambda: subdivision(1 / x > 0, UNIT, 100),
    "a product too large to expand": lambda: identity(long_sum("p", 12) ** 4 * long_sum("q", 14) ** 4, x),
    "a limit under a binder": lambda: evaluation(forall(y, limit(x * y, 0) < 1)),
    "a box for a random variable": lambda: subdivision(X < 2, {X: UNIT[x]}, 100),
    "a goal that does not follow": lambda: arithmetic(x > 1, [assume(x > 0)], SOLVER, "linear", 1000),
}

FUNCTIONS = {
    "abbreviate a primitive": lambda: functions.abbreviation(exp(x)),
    "characterize a general power": lambda: functions.characterization(x**y),
    "the exponential of matrices": lambda: functions.exp_of_sum(A, B),
    "a tangent at infinity": lambda: functions.exp_above_tangent(INFINITY),
    "an infinite power": lambda: functions.power_of_positive(x, INFINITY),
    "an infinite power of zero": lambda: functions.power_of_zero(x, INFINITY),
    "powers of a matrix": lambda: functions.whole_power_of_sum(A, m, k),
    "a power of matrices that may not commute": lambda: functions.whole_power_of_product(A, B, k),
    "the sine of matrices": lambda: functions.angle_addition(A, B),
    "the sine of infinity": lambda: functions.unit_circle(INFINITY),
    "infinitely many turns": lambda: functions.half_turns(INFINITY),
    "recursion on a series": lambda: recursion(summation(k, 1, INFINITY, k)),
    "recursion to a random end under E": lambda: recursion(summation(k, 1, J, expectation(Z(k)))),
}

CALCULUS = {
    "differentiate a sequence": lambda: calculus.differentiate(bind(k, k), m),
    "differentiate a random function": lambda: calculus.differentiate(bind(x, x * X), y),
    "differentiate in a random variable": lambda: calculus.differentiate(bind(X, X * expectation(X)), y),
    "continuity at a random point": lambda: calculus.continuity(LINE, X),
    "continuity at infinity": lambda: calculus.differentiable_is_continuous(LINE, INFINITY),
    "agreement with a random function": lambda: calculus.locality(LINE, bind(x, x * X), y),
    "a mean value out to infinity": lambda: calculus.mean_value(LINE, y, INFINITY),
    "the least bound of a sum": lambda: extrema.least_bound(summation(k, 1, m, k), y),
    "an infinite least bound": lambda: extrema.least_bound(supremum(TRUE, f(x)), INFINITY),
    "a supremum of uncountably many random terms": lambda: extrema.least_bound(
        supremum(TRUE, indicator(equal(X, x))), ZERO
    ),
    "a random bound on uncountably many terms": lambda: extrema.least_bound(supremum(TRUE, f(x)), X),
    "the summability of a finite sum": lambda: series.summability(summation(k, 1, m, k)),
    "a series for the logarithm": lambda: series.defining_series(ln(x)),
}

LIMITS = {
    "nearness of a limit": lambda: neighbourhoods.nearness(limit(x, y)),
    "nearness from a third side": lambda: neighbourhoods.nearness(near(x > 0, y, side=2)),
    "nearness to a random point": lambda: neighbourhoods.nearness(near(x > 0, X)),
    "nearness across uncountably many null sets": lambda: neighbourhoods.nearness(near(unequal(X, x), y)),
    "eventually, of a variable that is constrained": lambda: neighbourhoods.eventually(
        near(x > 0, y), x, assume(x > 0)
    ),
    "eventually, of the point itself": lambda: neighbourhoods.eventually(
        near(x > 0, y), y, logic.regroup(TRUE)
    ),
    "eventually, from what depends on the variable": lambda: neighbourhoods.eventually(
        near(x > 0, y), z, assume(z > 0), assume(near(x > z, y))
    ),
    "eventually, from the other side": lambda: neighbourhoods.eventually(
        near(x > 0, 0), x, assume(x > 0), assume(near(x > 0, 0, side=1))
    ),
    "eventually, from the integers": lambda: neighbourhoods.eventually(
        near(x > 0, INFINITY), x, assume(x > 0), assume(near(k > 0, INFINITY, of=k))
    ),
    "a random real function that tends": lambda: limits.tending(tends(X * x, y, z)),
    "an infinite value of a limit": lambda: limits.limit_value(limit(1 / x**2, 0), INFINITY),
    "the value of a sum as a limit": lambda: limits.limit_value(summation(k, 1, m, k), y),
    "algebra of limits at different points": lambda: limits.algebra_of_limits(
        limit(2 * x, y), assume(tends(x, z, z))
    ),
    "algebra of limits from one side": lambda: limits.algebra_of_limits(
        limit(2 * f(x), y), assume(tends(f(x), y, z, side=1))
    ),
    "algebra of limits from the integers": lambda: limits.algebra_of_limits(
        limit(2 * f(x), INFINITY), assume(tends(f(k), INFINITY, z, of=k))
    ),
    "algebra of infinite limits": lambda: limits.algebra_of_limits(
        limit(x - x, INFINITY), assume(tends(x, INFINITY, INFINITY))
    ),
    "algebra of limits through a function": lambda: limits.algebra_of_limits(
        limit(f(x), y), assume(tends(x, y, y))
    ),
    "composition of limits that do not meet": lambda: limits.composition(tends(x, y, y), tends(f(x), z, c)),
    "composition of a sequence with a real function": lambda: limits.composition(
        tends(x, INFINITY, INFINITY), tends(a(k), INFINITY, c, of=k)
    ),
    "continuity of a random function": lambda: limits.continuity_as_limit(bind(x, x * X), y),
    "an infinite slope": lambda: limits.derivative_as_limit(LINE, y, INFINITY),
    "l'Hôpital for a product": lambda: limits.lhopital(tends(x * f(x), y, z)),
    "l'Hôpital for sequences": lambda: limits.lhopital(tends(a(k) / k, INFINITY, z, of=k)),
    "monotone convergence of a real function": lambda: limits.monotone_convergence(limit(f(x), INFINITY)),
    "monotone convergence towards −∞": lambda: limits.monotone_convergence(limit(a(k), -INFINITY, of=k)),
}

INTEGRALS = {
    "the fundamental theorem for a sum": lambda: integrals.fundamental_theorem(summation(k, 1, m, k), LINE),
    "a random antiderivative": lambda: integrals.fundamental_theorem(AREA, bind(x, x * X)),
    "the orientation of a random integral": lambda: integrals.orientation(RANDOM_AREA),
    "a cut at infinity": lambda: integrals.additivity(integral(x, y, INFINITY, f(x)), INFINITY),
    "a random cut": lambda: integrals.additivity(AREA, X),
    "a random coefficient": lambda: integrals.linear_combination(AREA, [(X, LINE)]),
    "an integral from infinity to itself": lambda: integrals.linear_combination(
        integral(x, INFINITY, INFINITY, x), []
    ),
    "the sign of an integral to a random end": lambda: integrals.positivity(integral(x, y, X, f(x)), True),
    "comparison with a sequence": lambda: integrals.comparison_test(AREA, LINE, bind(k, k)),
    "a change of variable to a sum": lambda: integrals.change_of_variable(AREA, summation(k, 1, m, k), LINE),
    "an end that moves at infinity": lambda: integrals.moving_end(integral(x, y, INFINITY, f(x))),
    "a layer cake over other ends": lambda: integrals.layer_cake(AREA, X, LINE, True),
    "a layer cake from 1": lambda: integrals.layer_cake(integral(x, 1, INFINITY, f(x)), X, LINE, True),
    "a layer cake up to 1": lambda: integrals.layer_cake(integral(x, 0, 1, f(x)), X, LINE, True),
    "a layer cake of a sum": lambda: integrals.layer_cake(summation(k, 1, m, k), X, LINE, True),
    "a layer cake with a random integrand": lambda: integrals.layer_cake(
        integral(x, 0, INFINITY, X * f(x)), X, LINE, True
    ),
    "a layer cake with a random profile": lambda: integrals.layer_cake(
        integral(x, 0, INFINITY, f(x)), X, bind(x, x * X), True
    ),
    "Euler's integral for a random exponent": lambda: integrals.eulers_integral(X),
}

PROBABILITY = {
    "a random constant": lambda: probability.constancy(X, G),
    "the additivity of a vector and a number": lambda: probability.additivity(u, X, G),
    "a norm for a linear map": lambda: probability.linear_map(norm(u), 0, G),
    "an entry as linear in its index": lambda: probability.linear_map(build(Op.ENTRY, u, J), 1, G),
    "additivity given a number": lambda: probability.additivity(X, Y, x),
    "pull out a matrix": lambda: probability.pull_out(A, B, G),
    "a positive vector": lambda: probability.positivity(u, G),
    "a tower of events": lambda: probability.tower(X, Y > 0, H),
    "domination with a random factor": lambda: probability.domination(X, X, ONE),
    "the independence of an event": lambda: probability.independence(X > 0, G),
    "an independent product of matrices": lambda: probability.independent_product(A, B),
    "monotone convergence of a variable": lambda: probability.monotone_convergence(Z, ONE, X, c),
    "monotone convergence over the reals": lambda: probability.monotone_convergence(
        bind(x, x * X), ONE, X, c
    ),
    "monotone convergence over random integers": lambda: probability.monotone_convergence(
        bind(J, J), ONE, X, c
    ),
    "monotone convergence from a random start": lambda: probability.monotone_convergence(SEQUENCE, J, X, c),
    "monotone convergence below a random bound": lambda: probability.monotone_convergence(
        SEQUENCE, ONE, X, Y
    ),
    "monotone convergence of a piece cut from under a binder": lambda: probability.monotone_convergence(
        LOOSE, ONE, X, c
    ),
    "the second moment of a mean": lambda: probability.second_moment(expectation(X)),
    "a tilt by a vector": lambda: probability.bayes(X, u, G),
    "the density of a σ-algebra": lambda: probability.density(G),
}

MEASURABILITY = {
    "inclusion of numbers": lambda: measurability.inclusion(X, G, H),
    "the generators of a variable": lambda: measurability.generation(F, G),
    "the measurability of a variable": lambda: measurability.measurability(X, G),
    "the measurability of an uncountable union": lambda: measurability.measurability(
        exists(x, equal(X, x)), G
    ),
    "the measurability of a union over random variables": lambda: measurability.measurability(
        exists(J, equal(X, J)), G
    ),
    "the measurability of a sum of random length": lambda: measurability.measurability(
        summation(k, 1, J, Z(k)), G
    ),
    "the boundedness of an event": lambda: measurability.boundedness(X > 0),
    "a bounded reciprocal": lambda: measurability.bounded_image(1 / X),
    "a bounded logarithm": lambda: measurability.bounded_image(ln(X)),
    "a bounded random power": lambda: measurability.bounded_image(X**Y),
    "a bounded sum of random length": lambda: measurability.bounded_image(summation(k, 1, J, 1)),
    "grouping what is not independent": lambda: measurability.grouping(equal(F, G), [0], F, G),
    "a group of everything": lambda: measurability.grouping(independent(F, G), [0, 1], F, G),
}

VECTORS = {
    "multiply out a number": lambda: vectors.multiply_out(c * c),
    "multiply out a 1×1 matrix": lambda: vectors.multiply_out(-variable("M", Array(ONE, ONE))),
    "the square of the 1-norm": lambda: vectors.euclidean(norm(u, "1")),
    "the square of the spectral norm": lambda: vectors.euclidean(norm(A)),
    "the square of what is no norm": lambda: vectors.euclidean(abs(c)),
    "an ambiguous norm of a product": lambda: vectors.submultiplicative(A, B, "inf"),
    "a triangle of different sizes": lambda: vectors.norm_axioms(
        u, variable("w", Array(number(2), ONE)), c, "2"
    ),
    "coordinates of a matrix norm": lambda: vectors.coordinates(norm(A, "1")),
    "the inverse of a row": lambda: vectors.inversion(transpose(u), u),
    "the determinant of a vector": lambda: vectors.determinants(u, transpose(u)),
    "a product with too many words": lambda: vectors.multiply_out(
        long_sum("P", 50, A.sort) * long_sum("R", 50, A.sort)
    ),
}

MISUSES = (
    LOGIC | ARITHMETIC | FUNCTIONS | CALCULUS | LIMITS | INTEGRALS | PROBABILITY | MEASURABILITY | VECTORS
)
