"""Random terms, as awkward as can be. Binders use the very variables that are free elsewhere."""

from fractions import Fraction

from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INFINITY,
    INTEGER,
    LAW,
    PROPOSITION,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    Function,
    Op,
    SortError,
    bind,
    build,
    fits,
    indicator,
    number,
    variable,
    whole,
)

SEQUENCE, REAL_FUNCTION = Function(INTEGER, REAL), Function(REAL, REAL)
FAMILY, EVENTS = Function(INTEGER, REAL_FUNCTION), Function(INTEGER, PROPOSITION)
NAMES = {  # those that are fixed, and those that are random
    REAL: ("xy", "XY"),
    INTEGER: ("kn", "J"),
    PROPOSITION: ("p", "A"),
    SEQUENCE: ("a", "Z"),
    REAL_FUNCTION: ("f", "F"),
    FAMILY: ("g", ""),
    EVENTS: ("", "B"),
    SIGMA_ALGEBRA: ("GH", ""),
    LAW: ("Q", ""),
}
VARIABLES = {
    (sort, random): [variable(name, sort, random=name in varying) for name in fixed + varying * 2 * random]
    for sort, (fixed, varying) in NAMES.items()
    for random in (False, True)
}
RELATION_OPS = sorted(RELATIONS)


class Terms:
    """Each method takes a depth. With `random` false, chance enters only under an operator that hides it."""

    def __init__(self, chance):
        self.chance = chance
        self.planted = []  # terms to be used as leaves wherever they fit

    def pick(self, *options):
        return self.chance.choice(options)

    def either(self, *makers):
        """The first that is well formed."""
        while True:
            try:
                return self.pick(*makers)()
            except SortError:
                continue

    def variable(self, sort, random=True):
        return self.pick(*VARIABLES[sort, random] or VARIABLES[sort, True])

    def leaf(self, sort, random):
        planted = [each for each in self.planted if fits(each.sort, sort) and (random or not each.random)]
        if planted and self.chance.random() < 0.6:
            return self.pick(*planted)
        if sort in (REAL, INTEGER) and self.chance.random() < 0.25:
            return number(self.pick(0, 1, 2, -1, *[Fraction(1, 2)] * (sort == REAL)))
        return self.variable(sort, random)

    def around(self, planted, make, keep=True):
        """A term that is likely to hold the planted ones."""
        before, self.planted = self.planted, [*self.planted * keep, *planted]
        try:
            return make()
        finally:
            self.planted = before

    def apart(self, make):
        return self.around([], make, keep=False)

    def of(self, sort, depth, random=True):
        if isinstance(sort, Function):
            return self.function(sort, depth, random)
        makers = {REAL: self.real, INTEGER: self.integer, PROPOSITION: self.proposition}
        makers |= {SIGMA_ALGEBRA: self.algebra, LAW: self.law}
        return self.pick(INFINITY, -INFINITY) if sort == INFINITE else makers[sort](depth, random)

    def function(self, sort, depth, random=True, over_random=False):
        x = self.pick(*(each for each in VARIABLES[sort.argument, over_random] if each.random == over_random))
        return bind(x, self.around([x, x], lambda: self.of(sort.result, depth, random)))

    def instance(self, sort, depth):
        """A value that is offered for a variable of this sort, though it may have no right to stand there."""
        random = self.chance.random() < (0.3 if isinstance(sort, Function) else 0.6)
        if not isinstance(sort, Function):
            return self.of(self.pick(sort, sort, sort, REAL if sort == INTEGER else sort), depth, random)
        argument = self.pick(sort.argument, sort.argument, sort.argument, REAL, INTEGER)
        x = self.variable(argument)
        if isinstance(sort.result, Function):
            return bind(x, self.around([x], lambda: self.instance(sort.result, depth)))
        if sort.result == REAL and self.chance.random() < (0.7 if x.random else 0.2):
            return bind(x, self.moment_of(x, depth, random))
        return bind(x, self.around([x, x], lambda: self.of(sort.result, depth, random)))

    def integer(self, depth, random=True):
        if depth <= 0:
            return self.leaf(INTEGER, random)
        d = self.chance.randrange(depth)
        return self.either(
            lambda: self.leaf(INTEGER, random),
            lambda: build(
                self.pick(Op.ADD, Op.MUL, Op.MAX), self.integer(d, random), self.integer(0, random)
            ),
            lambda: indicator(self.proposition(d, random)),
            lambda: build(self.pick(Op.FLOOR, Op.CEILING, Op.SIGN), self.real(d, random)),
        )

    def real(self, depth, random=True):
        if depth <= 0:
            return self.leaf(self.pick(REAL, REAL, REAL, INTEGER), random)
        d = self.chance.randrange(depth)

        def part():
            return self.real(d, random)

        return self.either(
            lambda: build(self.pick(Op.ADD, Op.MUL), part(), part()),
            lambda: build(self.pick(Op.ADD, Op.DIV, Op.MIN, Op.MAX), part(), part()),
            lambda: self.pick(lambda x: -x, abs, lambda x: x**2, lambda x: x**-1, lambda x: x**0)(part()),
            lambda: build(Op.IF, self.proposition(d, random), part(), part()),
            lambda: self.integer(depth, random),
            lambda: self.applied(d, random),
            lambda: self.applied(d, random),
            lambda: self.moment(d, random),
            lambda: self.moment(d, random),
            lambda: self.over_a_range(d, random),
            lambda: self.limiting(d, random),
        )

    def applied(self, depth, random=True):
        return self.either(
            lambda: self.leaf(SEQUENCE, random)(self.integer(depth, random)),
            lambda: self.leaf(REAL_FUNCTION, random)(self.real(depth, random)),
            lambda: self.leaf(REAL_FUNCTION, False)(self.real(depth, random)),
            lambda: self.leaf(FAMILY, random)(self.integer(0, random), self.real(depth, random)),
        )

    def moment(self, depth, random=True, op=None):
        op = op or self.pick(Op.EXPECTATION, Op.EXPECTATION, Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE)
        values = [self.real(depth) for _ in range(1 + (op is Op.COVARIANCE))]
        if op is Op.EXPECTATION and self.chance.random() < 0.25:
            values = [indicator(self.proposition(depth))]
        law = self.law(depth) if self.chance.random() < 0.15 else BASE_LAW
        return build(op, *values, law, self.algebra(depth) if random and self.pick(True, False) else TRIVIAL)

    def moment_of(self, x, depth, random=True):
        moments = iter(lambda: self.around([x], lambda: self.moment(depth, random)), None)
        return next(each for each in moments if x in each.free)

    def over_a_range(self, depth, random=True):
        op = self.pick(Op.SUM, Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM)
        return build(
            op, self.integer(0, False), self.integer(0, random), self.function(SEQUENCE, depth, random)
        )

    def point(self, random=False):
        return self.pick(
            INFINITY, -INFINITY, self.real(0, random), self.real(0, random), self.real(1, random)
        )

    def limiting(self, depth, random=True):
        return self.either(
            lambda: self.extremum(depth, random),
            lambda: self.series(depth, random),
            lambda: self.approach(Op.LIMIT, depth, random),
            lambda: self.integral(depth),
        )

    def series(self, depth, random=True):
        return build(Op.SERIES, self.integer(0, random), self.function(SEQUENCE, depth, random))

    def extremum(self, depth, random=True):
        sort = self.pick(INTEGER, INTEGER, REAL)
        random = random and (sort == INTEGER or self.chance.random() < 0.2)
        parts = (self.function(Function(sort, each), depth, random) for each in (PROPOSITION, REAL))
        return build(self.pick(Op.SUPREMUM, Op.INFIMUM), *parts)

    def curve(self, depth):
        return self.function(REAL_FUNCTION, depth, self.chance.random() < 0.1)

    def integral(self, depth):
        return build(Op.INTEGRAL, self.point(), self.point(), self.curve(depth))

    def approach(self, op, depth, random=True, like=None):
        """A LIMIT, a TENDS or a NEAR, at the same point as another if that is given."""
        sort = like.args[0].sort.argument if like is not None else self.pick(INTEGER, REAL)
        point = self.point() if sort == REAL else self.pick(INFINITY, INFINITY, -INFINITY)
        side = 0 if point.sort == INFINITE else self.pick(-1, 0, 1)
        point, side = (point, side) if like is None else (like.args[1], like.data)
        random = random and (sort == INTEGER or self.chance.random() < 0.2)
        f = self.function(Function(sort, PROPOSITION if op is Op.NEAR else REAL), depth, random)
        if op is not Op.TENDS:
            return build(op, f, point, data=side)
        value = self.pick(self.point(random), build(Op.LIMIT, f, point, data=side))
        return build(op, f, point, value, data=side)

    def relation(self, depth, random=True):
        other = self.pick(INFINITY, -INFINITY) if self.chance.random() < 0.1 else self.real(depth - 1, random)
        return build(self.pick(*RELATION_OPS), *self.chance.sample([self.real(depth, random), other], 2))

    def proposition(self, depth, random=True):
        if depth <= 0:
            return self.leaf(PROPOSITION, random) if self.chance.random() < 0.2 else self.relation(0, random)
        d = self.chance.randrange(depth)

        def part():
            return self.proposition(d, random)

        return self.either(
            *[lambda: self.relation(depth, random)] * 5,
            lambda: build(self.pick(Op.AND, Op.OR, Op.IMPLIES, Op.IFF), part(), part()),
            lambda: ~part(),
            lambda: self.quantified(self.pick(Op.FORALL, Op.EXISTS), d, random),
            lambda: build(Op.SURELY, self.proposition(d)),
            lambda: self.predicate(d, random),
        )

    def quantified(self, op, depth, random=True):
        over_random = random and self.chance.random() < 0.15
        return build(
            op, self.function(Function(self.pick(REAL, INTEGER), PROPOSITION), depth, random, over_random)
        )

    def predicate(self, depth, random=True):
        return self.either(
            lambda: build(Op.MEASURABLE, self.real(depth), self.algebra(depth)),
            lambda: build(self.pick(Op.COARSER, Op.INDEPENDENT), self.algebra(depth), self.algebra(depth)),
            lambda: build(Op.CONVERGES, self.limiting(depth, random)),
            lambda: self.approach(self.pick(Op.NEAR, Op.TENDS), depth, random),
            lambda: whole(self.real(depth, random)),
            lambda: self.leaf(EVENTS, True)(self.integer(0)) if random else TRUE,
        )

    def algebra(self, depth, _=True):
        return self.either(
            lambda: self.leaf(SIGMA_ALGEBRA, False),
            lambda: self.leaf(SIGMA_ALGEBRA, False),
            lambda: self.generated(depth - 1),
            lambda: self.pick(TRIVIAL, build(Op.GENERATED, self.leaf(REAL, True))),
        )

    def generated(self, depth):
        return self.either(
            lambda: build(
                Op.GENERATED, self.real(depth), *[self.leaf(SIGMA_ALGEBRA, False)] * self.pick(0, 1)
            ),
            lambda: build(Op.GENERATED, self.leaf(SEQUENCE, True)),
            lambda: build(
                Op.HISTORY, self.integer(0, False), self.integer(0), self.function(SEQUENCE, depth)
            ),
        )

    def law(self, depth, _=True):
        return self.pick(
            self.leaf(LAW, False), build(Op.TILT, self.pick(abs, lambda x: x)(self.real(depth - 1)))
        )
