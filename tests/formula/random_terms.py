"""Random statements that use the whole language, and the declarations under which they are read back."""

from fractions import Fraction

from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    INTEGER,
    LAW,
    ONE,
    PI,
    PROPOSITION,
    REAL,
    REAL_FUNCTIONS,
    RELATIONS,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Array,
    Function,
    Op,
    all_of,
    between,
    bind,
    build,
    expectation,
    implies,
    indicator,
    number,
    probability,
    sqrt,
    variable,
)

DECLARATIONS = [
    r"m, n \in \mathbb{Z}",
    r"a, b, c, \lambda, \mu^* \in \mathbb{R}",
    r"X, Y \text{ are random variables}",
    r"A, B \text{ are events}",
    r"\mathcal{G} \text{ is a } \sigma\text{-algebra}",
    r"Z_k \text{ is random for all } k",
    r"w_k \in \mathbb{R} \text{ for all } k",
    r"g \text{ is a function}",
    r"u, v \in \mathbb{R}^p",
    r"M, S \in \mathbb{R}^{p \times p}",
]

SIZE = variable("p", INTEGER)
REALS = [variable(name) for name in ("a", "b", "c", r"\lambda", r"\mu^*")]
INTEGERS = [variable(name, INTEGER) for name in "mn"]
RANDOM = [variable(name, random=True) for name in "XY"]
EVENTS = [variable(name, PROPOSITION, random=True) for name in "AB"]
VECTORS = [variable(name, Array(SIZE, ONE)) for name in "uv"]
MATRICES = [variable(name, Array(SIZE, SIZE)) for name in "MS"]
ALGEBRA = variable(r"\mathcal{G}", SIGMA_ALGEBRA)
PROCESS = variable("Z", Function(INTEGER, REAL), random=True)
WEIGHTS = variable("w", Function(INTEGER, REAL))
G = variable("g", Function(REAL, REAL))
DECLARED = {SIZE, ALGEBRA, PROCESS, WEIGHTS, G, *REALS, *INTEGERS, *RANDOM, *EVENTS, *VECTORS, *MATRICES}
UNARY = sorted(REAL_FUNCTIONS | {Op.ABS, Op.FLOOR, Op.CEILING, Op.SIGN, Op.NEG})


class Terms:
    def __init__(self, chance):
        self.pick, self.chance = chance.choice, chance
        self.reals, self.integers = list(REALS), list(INTEGERS)

    def under(self, sort, make):
        """A lambda whose variable takes a name that is in use as often as not."""
        pool = self.integers if sort == INTEGER else self.reals
        bound = variable(f"bound{len(pool)}", sort)
        pool.append(bound)
        function = bind(bound, make(bound))
        pool.pop()
        return function.spelled(self.pick("ijn" if sort == INTEGER else "xya"))

    def integer(self):
        index = self.pick(self.integers)
        return self.pick([index, index, index + 1, index - 1, 2 * index, number(self.chance.randrange(4))])

    def real(self, depth):
        if depth <= 0:
            numeral = self.pick(
                [number(2), number(-3), number(Fraction(1, 2)), number(Fraction(1, 4), "0.25"), PI]
            )
            return self.pick(
                [*self.reals, *self.reals[-2:], numeral, numeral, self.integer(), WEIGHTS(self.integer())]
            )

        def part():
            return self.real(self.chance.randrange(depth))

        def over(sort):
            return self.under(
                sort, lambda x: self.pick([x * part(), part() + x, G(x), part() / (x + 1), x**2])
            )

        def extremum():
            condition = self.under(REAL, lambda x: self.pick([x > 0, between(0, x, 1), x * x < 2]))
            return build(self.pick([Op.SUPREMUM, Op.INFIMUM]), condition, over(REAL))

        side = self.pick([-1, 0, 1])
        return self.pick(
            [
                lambda: part() + part(),
                lambda: part() - part(),
                lambda: part() * part(),
                lambda: part() * part() * part(),
                lambda: -part(),
                lambda: part() / part(),
                lambda: part() ** self.pick([number(2), self.pick(self.reals) * part()]),
                lambda: sqrt(part()),
                lambda: G(part()),
                lambda: build(Op.EXP, part()),
                lambda: build(self.pick(UNARY), part()),
                lambda: build(self.pick([Op.MIN, Op.MAX, Op.LOG]), part(), part()),
                lambda: build(Op.FACTORIAL, self.integer()),
                lambda: build(Op.BINOMIAL, part(), self.integer()),
                lambda: build(Op.IF, self.comparison(0), part(), part()),
                lambda: indicator(self.comparison(depth - 1)),
                lambda: build(
                    self.pick([Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM]),
                    self.integer(),
                    self.integer(),
                    over(INTEGER),
                ),
                lambda: build(Op.SERIES, self.integer(), over(INTEGER)),
                lambda: build(Op.INTEGRAL, self.real(0), self.pick([part(), INFINITY]), over(REAL)),
                lambda: build(Op.DERIVATIVE, over(REAL), self.real(0)),
                lambda: build(Op.LIMIT, over(REAL), self.real(0), data=side),
                extremum,
                lambda: self.moment(depth - 1),
                lambda: self.of_arrays(depth - 1),
            ]
        )()

    def random(self, depth):
        x = self.pick([*RANDOM, PROCESS(self.integer())])
        return self.pick([x, x * self.real(depth), abs(x - self.real(depth)), build(Op.EXP, x), x**2])

    def algebra(self):
        history = build(Op.HISTORY, 1, self.pick(INTEGERS), self.under(INTEGER, PROCESS))
        return self.pick([ALGEBRA, build(Op.GENERATED, RANDOM[1]), build(Op.GENERATED, *RANDOM), history])

    def event(self, depth):
        a, b = EVENTS
        return self.pick([a, a & ~b, a | b, self.random(depth) > 0, (RANDOM[0] > 1) & (abs(RANDOM[1]) < 2)])

    def moment(self, depth):
        law = self.pick(
            [BASE_LAW] * 4
            + [variable("Q", LAW), build(Op.TILT, indicator(EVENTS[1])), build(Op.TILT, RANDOM[0] ** 2)]
        )
        given = self.pick([TRIVIAL, TRIVIAL, self.algebra()])
        outer = self.pick(
            [
                expectation(self.random(depth), given, law),
                probability(self.event(depth), given, law),
                build(Op.VARIANCE, self.random(depth), law, given),
                build(Op.COVARIANCE, self.random(0), self.random(0), law, given),
            ]
        )
        return expectation(outer) if outer.random else outer

    def matrix(self):
        m, s = self.pick(MATRICES), self.pick(MATRICES)
        identity = build(Op.IDENTITY, data=m.sort)
        return self.pick(
            [m, m * s, m + identity, build(Op.INVERSE, m), build(Op.TRANSPOSE, m * s), self.real(0) * m]
        )

    def vector(self):
        u, v = self.pick(VECTORS), self.pick(VECTORS)
        return self.pick([u, u - v, self.matrix() * u, self.real(0) * u + v])

    def of_arrays(self, depth):
        return self.pick(
            [
                build(Op.NORM, self.vector(), data=self.pick(["1", "2", "inf"])),
                build(Op.NORM, self.matrix(), data="F"),
                build(Op.INNER, self.vector(), self.vector()),
                build(Op.TRANSPOSE, self.vector()) * self.matrix() * self.vector(),
                build(self.pick([Op.TRACE, Op.DETERMINANT]), self.matrix()),
                build(Op.ENTRY, self.vector(), self.integer()),
            ]
        )

    def comparison(self, depth):
        return build(self.pick(sorted(RELATIONS)), self.real(depth), self.real(depth))

    def statement(self, depth):
        def part():
            return self.statement(depth - 1) if depth > 1 else self.comparison(1)

        def quantified():
            sort = self.pick([REAL, INTEGER])
            function = self.under(
                sort,
                lambda x: self.pick(
                    [x > self.real(1), implies(between(1, x, INTEGERS[0]), x * x > self.real(0))]
                ),
            )
            return build(self.pick([Op.FORALL, Op.EXISTS]), function)

        function, point = self.under(REAL, lambda x: self.pick([G(x), x * self.real(1)])), self.pick(REALS)
        return self.pick(
            [
                *[lambda: self.comparison(depth)] * 12,
                lambda: all_of([part(), part()]),
                lambda: between(self.real(1), self.real(1), self.real(1)),
                lambda: build(self.pick([Op.OR, Op.IMPLIES, Op.IFF]), part(), part()),
                lambda: ~part(),
                quantified,
                lambda: build(Op.WHOLE, point / 2),
                lambda: build(self.pick([Op.CONTINUOUS, Op.DIFFERENTIABLE]), function, point),
                lambda: build(Op.TENDS, function, point, self.real(1)),
                lambda: build(Op.NEAR, self.under(REAL, lambda x: G(x) > 0), point, data=1),
                lambda: build(Op.CONVERGES, build(Op.SERIES, 1, self.under(INTEGER, WEIGHTS))),
                lambda: build(Op.SURELY, self.random(1) > 0),
                lambda: build(Op.BOUNDED, self.random(1)),
                lambda: build(Op.INTEGRABLE, self.random(1), BASE_LAW),
                lambda: build(Op.MEASURABLE, self.random(1), self.algebra()),
                lambda: build(self.pick([Op.COARSER, Op.INDEPENDENT]), self.algebra(), self.algebra()),
                lambda: build(Op.INVERTIBLE, self.matrix()),
                lambda: build(Op.EQ, self.vector(), build(Op.ZERO, data=VECTORS[0].sort)),
            ]
        )()


def outline(term):
    """The term up to what printing may change: how sums and products nest, and where signs stand."""
    if term.op is Op.NUMBER:
        size = abs(term.value)
        plain = size.numerator if size.denominator == 1 else (Op.DIV, size.numerator, size.denominator)
        return (Op.NEG, plain) if term.value < 0 else plain
    op = Op.MUL if term.op in (Op.SCALE, Op.MATMUL) else term.op
    parts = [outline(arg) for arg in term.args]
    negated = False
    if op is Op.MUL:
        while signed := [i for i, part in enumerate(parts) if isinstance(part, tuple) and part[0] is Op.NEG]:
            parts[signed[0]], negated = parts[signed[0]][1], not negated
    if op in (Op.ADD, Op.MUL, Op.AND):
        parts = [
            each
            for part in parts
            for each in (part[1:] if isinstance(part, tuple) and part[0] is op else [part])
        ]
    if op is Op.NEG and isinstance(parts[0], tuple) and parts[0][0] is Op.NEG:
        return parts[0][1]
    result = (op, *([term.data] if term.data else []), *parts)
    return (Op.NEG, result) if negated else result
