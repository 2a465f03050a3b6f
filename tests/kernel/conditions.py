"""For each axiom, an instance and all the conditions that a use of it must prove."""

from fractions import Fraction

from chalkcheck.kernel import (
    algebra,
    calculus,
    extrema,
    functions,
    integrals,
    limits,
    logic,
    measurability,
    neighbourhoods,
    numerics,
    probability,
    series,
    sums,
    vectors,
)
from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    ONE,
    PI,
    Op,
    between,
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
    sqrt,
    summation,
    surely,
    unequal,
    whole,
)
from kernel.symbols import (
    A,
    B,
    F,
    G,
    H,
    Q,
    W,
    X,
    Y,
    Z,
    a,
    bounded,
    c,
    coarser,
    continuous,
    converges,
    derivative,
    differentiable,
    f,
    g,
    generated,
    h,
    history,
    independent,
    integrable,
    k,
    limit,
    m,
    measurable,
    n,
    near,
    supremum,
    tends,
    u,
    v,
    x,
    y,
    z,
)

f_of, g_of, h_of = (bind(x, each(x)) for each in (f, g, h))
TAIL, TAIL_AREA = expectation(indicator(build(Op.GT, X, x))), integral(x, 0, INFINITY, f(x))
AREA, OTHER_AREA = integral(x, y, z, f(x)), integral(x, 0, 1, g(x))
IDENTITY = build(Op.IDENTITY, data=A.sort)


def inside(condition):
    return forall(x, implies((y < x) & (x < z), condition))


def inside_either_way(condition):
    return forall(x, implies(((y < x) & (x < z)) | ((z < x) & (x < y)), condition))


def slope(function):
    return derivative(function(x), x)


def smooth(function):
    return differentiable(function(x), x)


LOGIC = [
    (logic.existence(exists(x, x > y)), []),
    (logic.congruence(X + y, Y + z), [equal(X, Y), equal(y, z)]),
    (logic.congruence(expectation(X, G), expectation(Y, G)), [surely(equal(X, Y))]),
    (logic.extensionality(f_of, g_of), [forall(x, equal(f(x), g(x)))]),
    (
        logic.induction(bind(k, a(k) > 0), m),
        [a(m) > 0, forall(k, implies((k >= m) & (a(k) > 0), a(k + 1) > 0))],
    ),
    (logic.actuality(surely(X > 0)), [surely(X > 0)]),
]

ARITHMETIC = [
    (algebra.identity(y / x, ONE, [equal(x, y)]), [unequal(x, 0), equal(x, y)]),
    (numerics.evaluation(PI > 3), []),
    (numerics.subdivision(exp(x) < 3, {x: (Fraction(0), Fraction(1))}, 100), between(0, x, 1).args),
    (sums.recursion(summation(k, m, n, a(k))), [n < m, m <= n]),
    (sums.recursion(build(Op.MAXIMUM, m, n, bind(k, a(k)))), [equal(m, n), m < n]),
]

FUNCTIONS = [
    (functions.abbreviation(build(Op.TAN, x)), []),
    (functions.characterization(ln(x)), [x > 0]),
    (functions.characterization(sqrt(x)), [x >= 0]),
    (functions.exp_of_sum(x, y), []),
    (functions.exp_above_tangent(x), []),
    (functions.power_of_positive(x, y), [x > 0]),
    (functions.power_of_zero(x, y), [equal(x, 0), y > 0]),
    (functions.whole_power_of_sum(x, y, z), [whole(y), whole(z), unequal(x, 0) | ((y >= 0) & (z >= 0))]),
    (functions.whole_power_of_product(x, y, z), [whole(z)]),
    (functions.angle_addition(x, y), []),
    (functions.unit_circle(x), [x > 0, x < PI]),
    (functions.half_turns(x), [whole(x)]),
]

BOUND = forall(x, implies(x > 0, f(x) <= c))
CALCULUS = [
    (calculus.differentiate(bind(x, ln(x) / f(x)), y), [y > 0, unequal(f(y), 0), differentiable(f(x), y)]),
    (calculus.differentiate(bind(x, expectation(exp(x * X))), y), [bounded(X)]),
    (calculus.continuity(bind(x, abs(x) / f(x)), y), [unequal(f(y), 0), continuous(f(x), y)]),
    (calculus.differentiable_is_continuous(f_of, y), [differentiable(f(x), y)]),
    (
        calculus.locality(f_of, g_of, y),
        [equal(f(y), g(y)), near(equal(f(x), g(x)), y), differentiable(g(x), y)],
    ),
    (
        calculus.mean_value(f_of, y, z),
        [unequal(y, z), continuous(f(x), y), continuous(f(x), z), inside_either_way(smooth(f))],
    ),
    (
        extrema.least_bound(supremum(x > 0, f(x)), c),
        [exists(x, x > 0), BOUND, converges(supremum(x > 0, f(x)))],
    ),
    (series.summability(summation(k, m, INFINITY, a(k))), []),
    (series.defining_series(exp(x)), []),
    (series.defining_series(build(Op.ZETA, x)), [x > 1]),
]

INNER, OUTER, FROM_ABOVE = tends(f(x), y, z), tends(g(x), z, c), tends(g(x), z, c, side=1)
LIMITS = [
    (neighbourhoods.nearness(near(f(x) > 0, y)), []),
    (limits.tending(INNER), []),
    (limits.limit_value(limit(f(x), y), z), []),
    (
        limits.algebra_of_limits(limit(c / f(x) + (f(x) + 1) ** -2, y), logic.assume(INNER)),
        [unequal(z, 0), unequal(z + 1, 0)],
    ),
    (limits.composition(INNER, OUTER), [INNER, OUTER, near(unequal(f(x), z), y), equal(g(z), c)]),
    (limits.composition(INNER, FROM_ABOVE), [INNER, FROM_ABOVE, near(f(x) > z, y)]),
    (limits.continuity_as_limit(f_of, y), []),
    (limits.derivative_as_limit(f_of, y, z), []),
    (
        limits.lhopital(tends(f(x) / g(x), y, z)),
        [
            tends(f(x), y, 0),
            tends(g(x), y, 0),
            near(build(Op.AND, smooth(f), smooth(g), unequal(slope(g), 0)), y),
            tends(slope(f) / slope(g), y, z),
        ],
    ),
    (limits.monotone_convergence(limit(a(k), INFINITY, of=k)), [near(a(k) <= a(k + 1), INFINITY, of=k)]),
    (limits.gaussian_integral(), []),
]

INTEGRALS = [
    (
        integrals.fundamental_theorem(AREA, g_of),
        [y < z, inside(smooth(g) & equal(slope(g), f(x))), converges(AREA)],
    ),
    (integrals.orientation(AREA), [converges(AREA), equal(y, z)]),
    (
        integrals.orientation(integral(x, INFINITY, INFINITY, f(x))),
        [converges(integral(x, INFINITY, INFINITY, f(x)))],
    ),
    (integrals.additivity(AREA, c), [y <= c, c <= z, converges(AREA)]),
    (
        integrals.linear_combination(AREA, [(c, g_of)]),
        [inside_either_way(equal(f(x), c * g(x))), converges(integral(x, y, z, g(x)))],
    ),
    (integrals.positivity(AREA, False), [y < z, converges(AREA), inside(f(x) >= 0)]),
    (integrals.positivity(AREA, True), [y < z, converges(AREA), inside(f(x) > 0)]),
    (
        integrals.comparison_test(AREA, g_of, h_of),
        [
            y < z,
            inside(continuous(f(x), x)),
            converges(limit(g(x), y, side=1)),
            near(smooth(g) & (slope(g) >= abs(f(x))), y, side=1),
            converges(limit(h(x), z, side=-1)),
            near(smooth(h) & (slope(h) >= abs(f(x))), z, side=-1),
        ],
    ),
    (
        integrals.change_of_variable(AREA, OTHER_AREA, h_of),
        [
            y < z,
            inside(smooth(h) & unequal(slope(h), 0) & equal(f(x), g(h(x)) * slope(h))),
            tends(h(x), y, 0, side=1),
            tends(h(x), z, 1, side=-1),
            converges(OTHER_AREA),
        ],
    ),
    (integrals.moving_end(AREA), [continuous(f(x), z), near(converges(integral(x, y, c, f(x))), z, of=c)]),
    (integrals.eulers_integral(y), [y > 0]),
    (
        integrals.layer_cake(TAIL_AREA, X, h_of, True),
        [
            surely(X >= 0),
            tends(h(x), 0, 0, side=1),
            equal(h(0), 0),
            forall(
                x,
                implies(
                    (number(0) < x) & (x < INFINITY),
                    smooth(h) & (slope(h) >= 0) & equal(f(x), slope(h) * TAIL),
                ),
            ),
            converges(TAIL_AREA),
        ],
    ),
]

RISING = build(Op.AND, integrable(Z(k)), surely((Z(k) >= 0) & (Z(k) <= Z(k + 1))), expectation(Z(k)) <= c)
BELOW = forall(y, implies(forall(k, implies(k >= m, Z(k) <= y)), build(Op.LE, X, y)))
PROBABILITY = [
    (probability.constancy(c, G), []),
    (probability.additivity(X, Y, G), [integrable(X), integrable(Y)]),
    (probability.pull_out(Y, X, G), [measurable(Y, G), integrable(X), integrable(Y * X)]),
    (probability.linear_map(Y * u, 1, G), [measurable(Y, G), integrable(u), integrable(Y * u)]),
    (probability.positivity(X, G), [surely(X >= 0), integrable(X), equal(expectation(X, G), 0)]),
    (probability.tower(X, G, H), [coarser(H, G)]),
    (probability.domination(X, c, Y), [integrable(Y), surely(abs(X) <= c * abs(Y))]),
    (probability.independence(X, G), [independent(generated(X), G)]),
    (
        probability.independent_product(X, Y),
        [independent(generated(X), generated(Y)), integrable(X), integrable(Y)],
    ),
    (
        probability.monotone_convergence(bind(k, Z(k)), m, X, c),
        [forall(k, implies(k >= m, RISING)), surely(X >= 0), surely(BELOW)],
    ),
    (probability.second_moment(build(Op.VARIANCE, X, BASE_LAW, G)), []),
    (probability.bayes(X, W, G), [surely(W >= 0), integrable(W), expectation(W) > 0, expectation(W, G) > 0]),
    (probability.density(Q), []),
]

EACH_KNOWN = forall(k, implies(between(m, k, n), measurable(Z(k), G)))
EACH_BOUNDED = forall(k, implies(between(m, k, n), bounded(Z(k))))
LARGEST = build(Op.MAXIMUM, m, n, bind(k, Z(k)))
MEASURABILITY = [
    (measurability.inclusion(F, G, H), [coarser(F, G), coarser(G, H)]),
    (measurability.generation(history(m, n), G), []),
    (measurability.measurability(c * X + Y, G), [measurable(c * X, G), measurable(Y, G)]),
    (measurability.measurability(expectation(X, H), G), [coarser(H, G)]),
    (measurability.measurability(summation(k, m, n, Z(k)), G), [EACH_KNOWN]),
    (measurability.measurability(LARGEST, G), [m <= n, EACH_KNOWN]),
    (measurability.measurability(limit(Z(k), INFINITY, of=k), G), [forall(k, measurable(Z(k), G))]),
    (measurability.boundedness(X), []),
    (measurability.bounded_image(X * Y), [bounded(X), bounded(Y)]),
    (measurability.bounded_image(build(Op.IF, W > 0, X, Y)), [bounded(X), bounded(Y)]),
    (measurability.bounded_image(X**c), [bounded(X), c >= 0, surely(X >= 0)]),
    (measurability.bounded_image(X**m), [bounded(X), m >= 0]),
    (measurability.bounded_image(LARGEST), [m <= n, EACH_BOUNDED]),
    (
        measurability.grouping(independent(F, G, H), [1], generated(X), generated(Y)),
        [independent(F, G, H), coarser(generated(X), G), coarser(generated(Y), generated(F, H))],
    ),
]

VECTORS = [
    (vectors.multiply_out((c / c) * u), [unequal(c, 0)]),
    (vectors.norm_axioms(u, v, c, "2"), []),
    (vectors.euclidean(vectors.norm(u)), []),
    (vectors.submultiplicative(A, B, "F"), []),
    (vectors.coordinates(vectors.norm(u, "inf")), [n >= 1]),
    (vectors.coordinates(build(Op.ENTRY, IDENTITY, k, m)), between(1, k, n).args),
    (vectors.inversion(A, B), [build(Op.INVERTIBLE, A), equal(A * B, IDENTITY)]),
    (vectors.determinants(A, B), []),
]

CONDITIONS = [
    *LOGIC,
    *ARITHMETIC,
    *FUNCTIONS,
    *CALCULUS,
    *LIMITS,
    *INTEGRALS,
    *PROBABILITY,
    *MEASURABILITY,
    *VECTORS,
]
