"""What a term means on a finite probability space. This shares nothing with the kernel but the terms.

Every number is exact, and every answer is certain: where it cannot be, `Unknown` is raised. `Model` reads a
term as a theorem does, with every operator total and real. `ExtendedModel` reads it as a step does, with ±∞.
"""

from fractions import Fraction
from functools import partial, reduce
from itertools import product
from math import ceil, floor, inf, isnan, prod

from chalkcheck.terms import INTEGER, LIMITING, REAL, Function, Op
from kernel.composition.curves import Curve, Probe, Unknown, area, limit, order, pieces

ORDERS = {Op.EQ: {0}, Op.NE: {-1, 1}, Op.LT: {-1}, Op.LE: {-1, 0}, Op.GT: {1}, Op.GE: {0, 1}}
OF_THE_WHOLE_SPACE = {Op.SURELY, Op.TILT, Op.GENERATED, Op.HISTORY, Op.MEASURABLE, Op.COARSER}
MEANINGS = {}
NOUGHT, UNIT = Fraction(0), Fraction(1)


class NoValue(Exception):
    """A part of a step is outside its domain."""


def meaning(*ops):
    def register(method):
        MEANINGS.update(dict.fromkeys(ops, method))
        return method

    return register


def exactly(x):
    if not isinstance(x, Fraction):
        raise Unknown
    return x


def larger(x, y):
    return x if order(x, y) >= 0 else y


def smaller(x, y):
    return x if order(x, y) <= 0 else y


def cells(labels):
    """A σ-algebra is the set of its atoms."""
    return frozenset(frozenset(i for i, each in enumerate(labels) if each == label) for label in labels)


class Model:
    """A random value is a list with an entry for each outcome, all of which have positive weight.

    `draw(sort, random)` makes such a list. A place is an outcome, with the values of the bound variables.
    """

    def __init__(self, weights, draw, spare):
        self.weights, self.draw, self.spare = weights, draw, spare
        self.outcomes = range(len(weights))
        self.variables, self.known, self.work = {}, {}, 0

    def truth(self, proposition, outcome):
        """True, False, or None if it is not known."""
        self.work = 4000
        try:
            return self.at(proposition, (outcome, ()))
        except (Unknown, NoValue):
            return None

    def at(self, term, place):
        self.work -= 1
        if self.work < 0 or term.op not in MEANINGS:
            raise Unknown
        if not term.closed:
            return self.computed(term, place)
        key = (term, None if term.op in OF_THE_WHOLE_SPACE else place[0])
        if key not in self.known:
            self.known[key] = None  # and it stays so if no value is found
            self.known[key] = self.computed(term, place)
        if self.known[key] is None:
            raise Unknown
        return self.known[key]

    def computed(self, term, place):
        value = MEANINGS[term.op](self, term, place)
        if type(value) is float:
            return self.infinite(value) if term.sort in (REAL, INTEGER) else value
        return Fraction(value) if type(value) is int else value

    def parts(self, term, place):
        return [self.at(arg, place) for arg in term.args]

    def everywhere(self, term, place):
        return [self.at(term, (outcome, place[1])) for outcome in self.outcomes]

    # Where the two readings differ

    def infinite(self, _):
        return self.spare

    def outside(self, conventional):
        return conventional

    def every(self, questions):
        """One answer of False settles it, though others are not known."""
        known = True
        for question in questions:
            try:
                if not question():
                    return False
            except Unknown:
                known = False
        if not known:
            raise Unknown
        return True

    # Variables and arithmetic

    @meaning(Op.VARIABLE)
    def variable(self, term, place):
        if term not in self.variables:
            self.variables[term] = self.draw(term.sort, term.random)
        return self.variables[term][place[0]]

    @meaning(Op.BOUND)
    def bound(self, term, place):
        return place[1][term.data][place[0]]

    @meaning(Op.LAMBDA)
    def function(self, term, place):
        return lambda x: self.at(term.args[0], (place[0], ([x] * len(self.weights), *place[1])))

    @meaning(Op.APPLY)
    def application(self, term, place):
        function, x = self.parts(term, place)
        return function(self.outside(x) if isinstance(x, float) else x)

    @meaning(Op.NUMBER, Op.INFINITY)
    def literal(self, term, _):
        return term.value if term.op is Op.NUMBER else inf

    @meaning(Op.ADD, Op.MUL, Op.NEG, Op.ABS, Op.SIGN, Op.MIN, Op.MAX, Op.INDICATOR, Op.DIV, Op.POW)
    def arithmetic(self, term, place):
        x, *others = values = self.parts(term, place)
        match term.op:
            case Op.ADD | Op.MUL:
                return (sum if term.op is Op.ADD else prod)(values)
            case Op.NEG | Op.ABS:
                return -x if term.op is Op.NEG or order(x, 0) < 0 else x
            case Op.SIGN | Op.INDICATOR:
                return order(x, 0) if term.op is Op.SIGN else int(x)
            case Op.MIN | Op.MAX:
                return reduce(larger if term.op is Op.MAX else smaller, values)
            case Op.DIV:
                return x * self.reciprocal(others[0])
        if (n := exactly(others[0])).denominator > 1 or abs(n) > 6:
            raise Unknown
        return prod([x if n >= 0 else self.reciprocal(x)] * int(abs(n)))

    def reciprocal(self, x):
        if not order(x, 0):
            return self.outside(NOUGHT)
        return x.reciprocal() if isinstance(x, Curve) else NOUGHT if abs(x) == inf else 1 / Fraction(x)

    @meaning(Op.FLOOR, Op.CEILING, Op.WHOLE)
    def rounded(self, term, place):
        x = exactly(self.at(term.args[0], place))
        return x.denominator == 1 if term.op is Op.WHOLE else (floor if term.op is Op.FLOOR else ceil)(x)

    @meaning(Op.IF)
    def choice(self, term, place):
        return self.at(term.args[1 if self.at(term.args[0], place) else 2], place)

    # Logic

    @meaning(*ORDERS)
    def relation(self, term, place):
        return self.relate(term.op, term.args[0].sort, *self.parts(term, place))

    def relate(self, op, sort, left, right):
        if isinstance(sort, Function):
            same = self.for_all(sort.argument, lambda x: self.relate(Op.EQ, sort.result, left(x), right(x)))
            return same == (op is Op.EQ)
        if isinstance(left, bool | tuple | frozenset):
            return (left == right) == (op is Op.EQ)
        return order(left, right) in ORDERS[op]

    @meaning(Op.AND, Op.OR, Op.NOT, Op.IMPLIES)
    def connective(self, term, place):
        wanted = [True, False] if term.op is Op.IMPLIES else [term.op is not Op.OR] * len(term.args)
        questions = (partial(self.has, arg, place, each) for arg, each in zip(term.args, wanted, strict=True))
        return self.every(questions) == (term.op is Op.AND)

    def has(self, proposition, place, truth):
        return self.at(proposition, place) == truth

    @meaning(Op.IFF)
    def equivalence(self, term, place):
        return self.has(term.args[0], place, self.at(term.args[1], place))

    @meaning(Op.FORALL, Op.EXISTS)
    def quantifier(self, term, place):
        (f,), usual = term.args, term.op is Op.FORALL

        def holds(values):
            return self.has(f.args[0], (place[0], (values, *place[1])), usual)

        if f.data:
            return (
                self.by_samples(partial(holds, self.draw(f.sort.argument, True)) for _ in range(4)) == usual
            )
        return self.for_all(f.sort.argument, lambda x: holds([x] * len(self.weights))) == usual

    def for_all(self, sort, holds):
        def throughout():
            if sort not in (REAL, INTEGER):
                raise Unknown
            return self.every(lambda p=piece: p.value for piece in pieces(holds, sort == INTEGER))

        try:
            return throughout()
        except Unknown:
            return self.by_samples(partial(holds, self.draw(sort, False)[0]) for _ in range(4))

    def by_samples(self, questions):
        if self.every(questions):
            raise Unknown
        return False

    # Ranges, limits and integrals

    @meaning(Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM)
    def over_a_range(self, term, place):
        low, high, f = self.parts(term, place)
        if term.op is Op.SUM and Curve in (type(low), type(high)):
            return self.total(low, high, f)
        values = [f(k) for k in self.indices(low, high)]
        if term.op in (Op.SUM, Op.PRODUCT):
            return (sum if term.op is Op.SUM else prod)(values)
        return reduce(larger, values, -inf) if term.op is Op.MAXIMUM else reduce(smaller, values, inf)

    def indices(self, low, high):
        if exactly(high) - exactly(low) > 12:
            raise Unknown
        return map(Fraction, range(int(low), int(high) + 1))

    def total(self, low, high, f):
        """The sum of a function that is constant on each piece. The ends may vary, or the last be ∞."""
        total = NOUGHT
        for start, end, value in pieces(f, whole=True):
            start, end = larger(start, low), smaller(end, high)
            if order(start, end) <= 0 and exactly(value):
                total += value * (inf if end == inf else end - start + 1)
        return total

    @meaning(*LIMITING)
    def limiting(self, term, place):
        value = self.extended(term, place)
        return self.outside(self.spare) if value is None else value

    @meaning(Op.CONVERGES)
    def converges(self, term, place):
        return self.extended(term.args[0], place) not in (None, inf, -inf)

    def extended(self, term, place):
        """A number, ±∞, or None if there is no value."""
        values = self.parts(term, place)
        match term.op:
            case Op.SERIES:
                return self.total(exactly(values[0]), inf, values[1])
            case Op.LIMIT:
                limits = {limit(values[0], values[1], side) for side in self.sides(term, values[1])}
                return limits.pop() if len(limits) == 1 else None
            case Op.INTEGRAL:
                return self.integral(*values)
        sign = 1 if term.op is Op.SUPREMUM else -1
        member, f = values
        return sign * self.supremum(member, lambda x: sign * f(x), term.args[1].sort.argument == INTEGER)

    def sides(self, term, point):
        if isinstance(point, Curve):
            raise Unknown
        return [1] if abs(point) == inf else [term.data] if term.data else [-1, 1]

    def supremum(self, member, f, whole):
        def monotone(x):
            value = f(x) if member(x) else -inf
            if isinstance(value, Curve):
                order(value.slope(), 0)
            return value

        values = [-inf]
        for low, high, value in pieces(monotone, whole):
            values += [value.limit(low, 1), value.limit(high, -1)] if isinstance(value, Curve) else [value]
        return max(values)

    def integral(self, low, high, f):
        if low == high and isinstance(low, float):
            raise Unknown
        sign, low, high = (1, low, high) if order(low, high) < 0 else (-1, high, low)
        total = NOUGHT
        for start, end, value in pieces(f, whole=False):
            start, end = larger(start, low), smaller(end, high)
            if order(start, end) < 0:
                total += area(value, start, end)
        return None if isinstance(total, float) and isnan(total) else sign * total

    @meaning(Op.NEAR, Op.TENDS)
    def approach(self, term, place):
        f, point, *value = self.parts(term, place)
        sides = self.sides(term, point)
        if term.op is Op.NEAR:
            return False not in ([f(Probe(point, side).variable) for side in sides])
        return {order(limit(f, point, side), value[0]) for side in sides} == {0}

    @meaning(Op.CONTINUOUS, Op.DIFFERENTIABLE, Op.DERIVATIVE)
    def smoothness(self, term, place):
        f, point = self.parts(term, place)
        here = f(point)
        if isinstance(here, float) or isinstance(point, float):
            raise Unknown
        if isinstance(point, Curve):
            if not term.args[0].closed or point is not point.probe.variable:
                raise Unknown
            return (
                True if term.op is not Op.DERIVATIVE else here.slope() if point.probe.owns(here) else NOUGHT
            )
        if term.op is Op.CONTINUOUS:
            return {limit(f, point, side) for side in (-1, 1)} == {exactly(here)}
        left, right = (limit(lambda x: (f(x) - here) * (x - point).reciprocal(), point, s) for s in (-1, 1))
        smooth = left == right and abs(left) != inf
        return smooth if term.op is Op.DIFFERENTIABLE else left if smooth else self.outside(self.spare)

    # Probability

    @meaning(Op.BASE_LAW, Op.TILT)
    def law(self, term, place):
        if term.op is Op.BASE_LAW:
            return self.weights
        masses = [
            w * exactly(x) for w, x in zip(self.weights, self.everywhere(term.args[0], place), strict=True)
        ]
        return (
            tuple(m / sum(masses) for m in masses)
            if min(masses) >= 0 < sum(masses)
            else self.outside(self.weights)
        )

    @meaning(Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE)
    def moment(self, term, place):
        *values, law, algebra = term.args
        law, cell = self.at(law, place), next(each for each in self.at(algebra, place) if place[0] in each)
        x, y = self.everywhere(values[0], place), self.everywhere(values[-1], place)
        if len(cell) < len(self.outcomes) and any(isinstance(each, float) for each in (*x, *y)):
            return self.outside(NOUGHT)  # a conditional moment is finite only if the plain one is

        def mean(value):
            return sum(law[i] * value(i) for i in cell) * self.reciprocal(sum(law[i] for i in cell))

        if term.op is Op.EXPECTATION:
            return mean(x.__getitem__)
        return mean(lambda i: x[i] * y[i]) - mean(x.__getitem__) * mean(y.__getitem__)

    @meaning(Op.SURELY)
    def surely(self, term, place):
        return self.every(partial(self.at, term.args[0], (outcome, place[1])) for outcome in self.outcomes)

    @meaning(Op.INTEGRABLE, Op.BOUNDED)
    def bounded(self, term, place):
        self.parts(term, place)
        return not any(isinstance(each, float) for each in self.everywhere(term.args[0], place))

    @meaning(Op.TRIVIAL, Op.GENERATED, Op.HISTORY)
    def generated(self, term, place):
        if term.op is not Op.HISTORY:
            return self.joined([self.everywhere(arg, place) for arg in term.args])
        low, high, _ = self.parts(term, place)
        functions = self.everywhere(term.args[2], place)
        return self.joined([[f(k) for f in functions] for k in self.indices(low, high)])

    def joined(self, columns):
        """What some random values generate. Two outcomes are alike if no value tells them apart."""

        def alike(column, i, j):
            x, y = column[i], column[j]
            if isinstance(x, frozenset):
                return any({i, j} <= cell for cell in x)
            if callable(x):
                return self.for_all(INTEGER, lambda k: alike([x(k), y(k)], 0, 1))
            return not order(x, y)

        labels = []
        for i in self.outcomes:
            twins = (j for j in sorted(set(labels)) if False not in [alike(each, i, j) for each in columns])
            labels.append(next(twins, i))
        return cells(labels)

    @meaning(Op.MEASURABLE, Op.COARSER)
    def coarser(self, term, place):
        small, large = (self.everywhere(arg, place) for arg in term.args)
        return self.joined([small, large]) == large[0]

    @meaning(Op.INDEPENDENT)
    def independent(self, term, place):
        def chance(event):
            return sum(self.weights[i] for i in event)

        choices = product(*self.parts(term, place))
        return all(chance(frozenset.intersection(*each)) == prod(map(chance, each)) for each in choices)


class ExtendedModel(Model):
    """The same space and variables. Every part must have a value, and ∞ − ∞ and 0·∞ are none."""

    def __init__(self, model):
        super().__init__(model.weights, model.draw, model.spare)
        self.variables = model.variables

    def infinite(self, value):
        return self.outside(value) if isnan(value) else value

    def outside(self, _):
        raise NoValue

    def every(self, questions):
        return False not in [question() for question in questions]

    def by_samples(self, _):
        raise Unknown
