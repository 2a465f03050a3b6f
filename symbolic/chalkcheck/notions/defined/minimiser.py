"""arg min and arg max: some point at which the extremum is attained."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Criterion, Known, Notion, expect
from chalkcheck.terms import TRUE, Function, Term, all_of, forall, fresh, iff, implies, unbind
from chalkcheck.terms.opaque import spine, template_of, uninterpreted


def extreme_point(name: str, condition: Term, f: Term) -> Term:
    """`name` is "min" or "max", and the other two are lambdas."""
    assert isinstance(f.sort, Function)
    limits = "#0" if condition.args[0] == TRUE else "#1"
    return uninterpreted(rf"\operatorname*{{arg\,{name}}}_{{{limits}}} #(2)", f.sort.argument, condition, f)


def _optimality(known: Known, uses: list[Term]) -> Iterator[Term]:
    for point in uses if uses and known.by_convention(r"\text{the extremum is attained}") else ():
        condition, y = point.args[0].args[1], unbind(point.args[1], [point])[0]
        yield condition(point)
        yield forall(y, implies(condition(y), _order_of(point, point, y)))


def _order_of(point: Term, x: Term, y: Term) -> Term:
    """x is at least as good as y."""
    f = point.args[1]
    return f(x) <= f(y) if "min" in (template_of(spine(point)[0]) or "") else f(y) <= f(x)


def _same_points(known: Known, left: Term, right: Term) -> Iterator[Criterion]:
    """Two problems over one set have the same solutions if they rank its points alike."""
    condition = left.args[0].args[1]
    expect(condition == right.args[0].args[1])
    x = unbind(left.args[1], [known.claim, *known.assumptions])[0]
    y = fresh(x.name + "'", [x, known.claim, *known.assumptions], x.sort)
    alike = iff(_order_of(left, x, y), _order_of(right, x, y))
    yield Criterion(forall([x, y], implies(all_of([condition(x), condition(y)]), alike)))


EXTREME_POINT = Notion(
    "arg min",
    "Some point at which the minimum is attained, if by convention there is one. Likewise arg max. "
    "Two are equal if their problems rank the points alike.",
    (r"f(z) \le f(0)", r"z = \arg\min_{x \in [0, 1]} f(x)"),
    symbols=r"\\operatorname\*\{arg\\,m(in|ax)\}_\{#[01]\} #\(2\)",
    facts=_optimality,
    equated=_same_points,
)
NOTIONS = (EXTREME_POINT,)
