"""The mean value theorem as a way of reasoning: to learn about two ends, look at the slope between them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from chalkcheck.kernel import logic
from chalkcheck.kernel.calculus import mean_value
from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.derivatives import smoothness
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import choose, cut, given, parts, rewritten, sides, then
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import gap, is_comparison, root_in
from chalkcheck.prove.samples import Point, is_numerical, value_at
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import Op, Term, bind, build, substitute, unequal

_STATIONS = (Fraction(1, 2), Fraction(1, 16), Fraction(15, 16))


@dataclass(frozen=True)
class Curve:
    """A term as a function of one of its variables, which is taken as real even if it is an integer."""

    term: Term
    x: Term
    y: Term  # a real variable that stands for x

    @staticmethod
    def of(context: Context, term: Term, x: Term) -> "Curve":
        return Curve(term, x, context.fresh(x.name, term))

    @cached_property
    def f(self) -> Term:
        return bind(self.y, substitute(self.term, {self.x: self.y}))

    @cached_property
    def slope(self) -> Term:
        return bind(self.y, Differentiation(self.f(self.y), self.y).derivative)


def stations(point: Point, c: Term, low: Term, high: Term) -> Iterator[Point]:
    """The point, with c at a few places between the two ends."""
    a, b = value_at(low, point), value_at(high, point)
    if a is not None and b is not None and a != b:
        yield from ({**point, c: a + share * (b - a)} for share in _STATIONS)


def bounds(context: Context, x: Term) -> list[Term]:
    """Values of x at which some fact about it is tight."""
    comparisons = [fact for fact in context.facts if is_comparison(fact) and x in fact.free]
    roots = (attempt(root_in, gap(fact), x) for fact in comparisons)
    return list(dict.fromkeys(root for root in roots if root is not None))


def between_ends(context: Context, x: Term, c: Term, low: Term, high: Term) -> Context:
    """What is known of a point c between the ends. If it inherits all that is known of x, x is forgotten."""
    inside = context.assuming(low < c, c < high)
    about_x = [fact for fact in context.facts if x in fact.free]
    inherited = [attempt(lambda: inside.find(substitute(fact, {x: c}))) for fact in about_x]  # noqa: B023
    far_end = high if x in low.free else low
    needed = [fact for fact, proof in zip(about_x, inherited, strict=True) if proof is None]
    inside = inside.knowing(*filter(None, inherited))
    if not needed and x not in far_end.free:
        inside = inside.keeping(lambda each: x not in each.conclusion.free or each.conclusion.op is Op.FORALL)
    known = context.samples.points(low, high) if all(map(is_numerical, (low, high))) else []
    inside.samples.suggested += [each for point in known for each in list(stations(point, c, low, high))[:2]]
    return inside


def mean_value_on(
    context: Context,
    curve: Curve,
    low: Term,
    high: Term,
    goal: Term,
    use: Callable[[Context, Term, Theorem], Theorem],
) -> Theorem:
    """Prove the goal by `use(context, c, f(high) − f(low) = slope(c)·(high − low))`, where low < high.

    The context that `use` gets is for reasoning about c.
    """
    f = curve.f
    c = context.fresh(curve.x.name, goal, low, high, f, curve.x)
    inside = between_ends(context, curve.x, c, low, high)
    smooth, slope = parts(smoothness(inside, f, c))
    slope = then(slope, tidy(inside, sides(slope)[1])) or slope
    law = mean_value(f, low, high)
    ordered = context.prove(low < high)
    *_, throughout = law.conclusion.args[0].args
    between = throughout.args[0](c).args[0]
    located = context.linearly((low < c) & (c < high), logic.assume(between), ordered)
    differentiable = logic.generalize(c, logic.discharge(between, cut(located, smooth)))
    ends = [context.prove(build(Op.CONTINUOUS, f, end), 1) for end in (low, high)]
    existence = given(law, context.linearly(unequal(low, high), ordered), differentiable, *ends)

    rise = rewritten(logic.assume(existence.conclusion.args[0](c).args[1]), slope)
    return choose(context.search.solver, existence, c, cut(located, use(inside, c, rise)))
