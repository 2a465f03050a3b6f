"""The rules of limits, as a reader would apply them. They do no search."""

from collections.abc import Callable
from functools import cache
from itertools import count
from math import inf

from chalkcheck.kernel import limits, logic
from chalkcheck.kernel.neighbourhoods import near
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis import standard_limits
from chalkcheck.prove.calculus.nearness import POINT, Approach, by_arithmetic, from_both_sides
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, both, for_all, given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import constant, gap, is_comparison
from chalkcheck.prove.theory import Search, Stuck, attempt, require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    REAL,
    ZERO,
    Function,
    Op,
    Operand,
    Term,
    all_of,
    as_term,
    between,
    bind,
    build,
    equal,
    implies,
    unbind,
    variable,
)

Clause = Callable[[Term, Theorem], Theorem]


def value_of(limit: Theorem) -> Term:
    return limit.conclusion.args[2]


@law()
def _chain(a: Term, b: Term, c: Term) -> Theorem:
    return derive(implies((a < b) & (b <= c), a < c) & implies((a <= b) & (b < c), a < c))


@law()
def _large_product(m: Term, u: Term, limit: Term, c: Term) -> Theorem:
    large = abs(2 * c / limit) < m
    upward, downward = all_of([limit > 0, limit / 2 < u, large]), all_of([limit < 0, u < limit / 2, large])
    return by_arithmetic(implies(upward, c < m * u) & implies(downward, m * u < c))


@law()
def _damped(b: Term, h: Term) -> Theorem:
    return by_arithmetic(implies(between(-1, b, 1), (-abs(h) <= b * h) & (b * h <= abs(h))))


@law()
def _finite(c: Term) -> Theorem:
    return derive(build(Op.LT, c, INFINITY) & build(Op.LT, -INFINITY, c))


def convergence(limit: Theorem) -> Theorem:
    """From f → L infer that lim f converges, and is L."""
    f, point, value = limit.conclusion.args
    return logic.modus_ponens(
        limits.limit_value(build(Op.LIMIT, f, point, data=limit.conclusion.data), value), limit
    )


def to_its_limit(converges: Theorem) -> Theorem:
    """From the convergence of lim f infer that f tends to it."""
    (limit,) = converges.conclusion.args
    meaning = limits.limit_value(limit, limit)
    return backwards(meaning, logic.regroup(sides(meaning)[1], converges, logic.rewrite(limit, [])))


def with_value(limit: Theorem, equation: Theorem | None) -> Theorem:
    """From f → L and L = M infer f → M."""
    if equation is None or value_of(limit) == sides(equation)[1]:
        return limit
    statement = limit.conclusion
    same = logic.congruence(statement, statement.with_args(*statement.args[:2], sides(equation)[1]))
    return logic.modus_ponens(logic.modus_ponens(same, equation), limit)


def _clauses(limit: Theorem, c: Term) -> list[Theorem]:
    return parts(logic.specialize(logic.modus_ponens(limits.tending(limit.conclusion), limit), c))


def two_sided(left: Theorem, right: Theorem) -> Theorem:
    """Equal limits from the two sides make a limit."""
    meaning = limits.tending(build(Op.TENDS, *left.conclusion.args))
    c, _ = unbind(sides(meaning)[1].args[0], [*left.hypotheses, *right.hypotheses])
    joined = []
    for pair in zip(_clauses(left, c), _clauses(right, c), strict=True):
        condition = pair[0].conclusion.args[0]
        halves = (logic.modus_ponens(each, logic.assume(condition)) for each in pair)
        joined.append(logic.discharge(condition, from_both_sides(*halves)))
    return backwards(meaning, logic.generalize(c, both(*joined)))


class Tending(Approach):
    """Limits along one approach. A function is given by its value at the variable."""

    def __init__(self, context: Context, like: Term, *avoid: Term) -> None:
        super().__init__(context, like, *avoid)
        self._serial = count()

    def statement(self, body: Operand, value: Operand) -> Term:
        return limits.tends(self.like, bind(self.x, body), value)

    def body_of(self, limit: Theorem) -> Term:
        return limit.conclusion.args[0](self.x)

    def variable(self) -> Theorem:
        """x tends to the point."""
        return self.at_the_point(standard_limits.of_the_variable(self.general))

    def above(self, limit: Theorem, c: Operand, reason: Theorem | None = None) -> Theorem:
        """c < f(x), as c is below the limit."""
        return self._side_of(limit, as_term(c), 0, reason)

    def below(self, limit: Theorem, c: Operand, reason: Theorem | None = None) -> Theorem:
        """f(x) < c, as c is above the limit."""
        return self._side_of(limit, as_term(c), 1, reason)

    def _side_of(self, limit: Theorem, c: Term, which: int, reason: Theorem | None) -> Theorem:
        clause = _clauses(limit, c)[which]
        condition = clause.conclusion.args[0]
        if value_of(limit).sort == INFINITE:
            reason = logic.regroup(condition, _finite(c))
        elif reason is None or reason.conclusion != condition:
            reason = self.context.linearly(condition, reason) if reason else self.context.prove(condition)
        return self.suppose(logic.modus_ponens(clause, reason))

    def by_definition(self, body: Term, value: Term, above: Clause, below: Clause) -> Theorem:
        """body → value, by `above(c, c < value)`, which shows c < body, and by `below` likewise."""
        self.context.search.spend(1)
        meaning = limits.tending(self.statement(body, value))
        c = self.context.fresh(f"c{next(self._serial)}", meaning.conclusion, self.x)
        clauses = []
        for clause, argue, vacuous in zip(
            sides(meaning)[1].args[0](c).args, (above, below), (-INFINITY, INFINITY), strict=True
        ):
            condition = clause.args[0]
            if value == vacuous:
                clauses.append(self.context.linearly(clause))
            else:
                clauses.append(logic.discharge(condition, self.near(argue(c, logic.assume(condition)))))
        return backwards(meaning, logic.generalize(c, both(*clauses)))

    def squeeze(self, lower: Theorem, left: Theorem, right: Theorem, upper: Theorem) -> Theorem:
        """f → L, from g → L, g ≤ f, f ≤ h and h → L. For L = ∞ only g counts, and for −∞ only h."""
        value = value_of(lower)
        body = sides(right)[0] if value == -INFINITY else sides(left)[1]

        def above(c: Term, reason: Theorem) -> Theorem:
            return given(parts(_chain(c, *sides(left)))[0], self.above(lower, c, reason), left)

        def below(c: Term, reason: Theorem) -> Theorem:
            return given(parts(_chain(*sides(right), c))[1], right, self.below(upper, c, reason))

        return self.by_definition(body, value, above, below)

    def same(self, equation: Theorem | None, limit: Theorem) -> Theorem:
        """f → L, from f = g and g → L."""
        if equation is None or sides(equation)[0] == sides(equation)[1]:
            return limit
        self.context.search.spend(0.3)
        f, (g, _, value) = bind(self.x, sides(equation)[0]), limit.conclusion.args
        law = _agreeing(self.general, value if value.sort == INFINITE else None)
        law = logic.specialize(self.at_the_point(law), f, g, ZERO if value.sort == INFINITE else value)
        return given(law, self.near(equation), limit)

    def combined(self, body: Term, *known: Theorem) -> Theorem:
        """The limit of a rational function of parts whose finite limits are known."""
        self.context.search.spend(0.3)
        limit = build(Op.LIMIT, bind(self.x, body), self.point, data=self.side)
        return self.tidied(self.context.granted(limits.algebra_of_limits(limit, *known)))

    def tidied(self, limit: Theorem) -> Theorem:
        return with_value(limit, tidy(self.context, value_of(limit)))

    def composed(self, outer: Theorem, inner: Theorem, *how: Theorem) -> Theorem:
        """g∘f → M, from f → L and g → M at L. If L is finite, `how` shows g(L) = M or the side of f."""
        self.context.search.spend(0.2)
        ways = parts(limits.composition(inner.conclusion, outer.conclusion))
        return given(ways[-1 if how and how[0].conclusion.op is Op.EQ else 0], inner, outer, *how)

    def image(self, g: Term, inner: Theorem) -> Theorem:
        """g∘f → g(L), for a g that is continuous at the limit L of f."""
        point = value_of(inner)
        require(point.sort != INFINITE)
        steady = self.context.prove(build(Op.CONTINUOUS, g, point), 1)
        outer = logic.modus_ponens(limits.continuity_as_limit(g, point), steady)
        return self.tidied(self.composed(outer, inner, logic.rewrite(g(point), [])))

    def by_continuity(self, body: Term) -> Theorem:
        return self.image(bind(self.x, body), self.variable())

    def magnified(self, large: Theorem, factor: Theorem, sign: Theorem) -> Theorem:
        """m·u → ±∞, from m → ∞, u → L, and L > 0 or L < 0."""
        m, u, limit = self.body_of(large), self.body_of(factor), value_of(factor)
        upward = sign.conclusion.op is Op.GT

        def argue(c: Term, _: Theorem) -> Theorem:
            apart = (self.above if upward else self.below)(factor, limit / 2, sign)
            clause = parts(_large_product(m, u, limit, c))[not upward]
            return given(clause, sign, apart, self.above(large, abs(2 * c / limit)))

        return self.by_definition(m * u, INFINITY if upward else -INFINITY, argue, argue)

    def damped(self, bounds: Theorem, vanishing: Theorem) -> Theorem:
        """b·h → 0, from −1 ≤ b ≤ 1 and h → 0."""
        h, y = self.body_of(vanishing), self.context.fresh("y")
        left, right = parts(given(_damped(bounds.conclusion.args[0].args[1], h), bounds))
        size = self.image(bind(y, abs(y)), vanishing)
        return self.squeeze(self.combined(-abs(h), size), left, right, size)

    def holds(self, condition: Term) -> Theorem:
        """Near the point: what holds anyway, and comparisons that are decided by `sign`."""
        if condition in self.nearby:
            return logic.assume(condition)
        if self.x not in condition.free:
            return self.context.prove(condition)
        if condition.op is Op.AND:
            return logic.regroup(condition, *map(self.holds, condition.args))
        if is_comparison(condition):
            return self.context.linearly(condition, self.sign(gap(condition)))
        for case in condition.args if condition.op is Op.OR else ():
            if (proof := attempt(self.holds, case)) is not None:
                return self.context.linearly(condition, proof)
        raise Stuck

    def sign(self, term: Term) -> Theorem:
        """How the term compares with 0 near the point. Here: as it does at the point, by continuity."""
        if constant(term / (self.x - self.point)):
            return self.on_its_side()
        limit = self.by_continuity(term)
        for depth in (0, 1):
            for claim, side in ((value_of(limit) > 0, self.above), (value_of(limit) < 0, self.below)):
                if (reason := self.context.find(claim, depth)) is not None:
                    return side(limit, 0, reason)
        raise Stuck

    def granted(self, theorem: Theorem) -> Theorem:
        """The conclusion of a law whose conditions hold near the point."""
        if theorem.conclusion.op is not Op.IMPLIES:
            return theorem
        return logic.modus_ponens(theorem, self.holds(theorem.conclusion.args[0]))

    def not_negative(self, limit: Theorem, sign: Theorem) -> Theorem:
        """L ≥ 0, from f → L and a theorem that implies f(x) ≥ 0."""
        wanted = value_of(limit) >= 0
        negative = self.below(limit, 0, logic.assume(value_of(limit) < 0))
        absurd = self.settled(
            self.context.linearly(wanted, negative, sign, logic.assume(value_of(limit) < 0))
        )
        return self.context.linearly(wanted, logic.discharge(value_of(limit) < 0, absurd))

    def diverges(self, limit: Theorem) -> Theorem:
        """From f → ±∞ infer that lim f does not converge."""
        value = build(Op.LIMIT, *limit.conclusion.args[:2], data=self.side)
        finite = build(Op.CONVERGES, value)
        settling = to_its_limit(logic.assume(finite))
        if value_of(limit) == INFINITY:
            apart = [self.above(limit, value + 1), self.below(settling, value + 1)]
        else:
            apart = [self.below(limit, value - 1), self.above(settling, value - 1)]
        absurd = self.settled(self.context.linearly(~finite, *apart))
        return self.context.linearly(~finite, logic.discharge(finite, absurd))


def blank(like: Term, *avoid: Term) -> Tending:
    """An approach for deriving a law, with no facts and no limit on the work."""
    return Tending(Context(Search((), inf)), like, *avoid)


@cache
def _agreeing(like: Term, infinity: Term | None) -> Theorem:
    """∀a f g L. if f = g near a and g → L, then f → L."""
    sort = unbind(like.args[0])[0].sort
    f, g = (variable(name, Function(sort, REAL), random=sort == INTEGER) for name in "fg")
    value = variable("L", random=sort == INTEGER)
    approach = blank(like, f, g, value)
    x = approach.x
    agree = logic.assume(near(like, x, equal(f(x), g(x))))
    limit = logic.assume(approach.statement(g(x), value if infinity is None else infinity))
    left, right = (derive(order, approach.suppose(agree)) for order in (g(x) <= f(x), f(x) <= g(x)))
    proof = logic.discharge(agree.conclusion & limit.conclusion, approach.squeeze(limit, left, right, limit))
    return for_all([POINT, f, g, value], proof)
