"""arg min and arg max: some point at which the extremum is attained."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Known, Notion
from chalkcheck.terms import TRUE, Function, Op, Term, build, forall, implies, unbind
from chalkcheck.terms.opaque import spine, template_of, uninterpreted


def extreme_point(name: str, condition: Term, f: Term) -> Term:
    """`name` is "min" or "max", and the other two are lambdas."""
    assert isinstance(f.sort, Function)
    limits = "#0" if condition.args[0] == TRUE else "#1"
    return uninterpreted(rf"\operatorname*{{arg\,{name}}}_{{{limits}}} #(2)", f.sort.argument, condition, f)


def _optimality(known: Known, uses: list[Term]) -> Iterator[Term]:
    for point in uses if uses and known.by_convention(r"\text{the extremum is attained}") else ():
        condition, f = point.args[0].args[1], point.args[1]
        order = Op.LE if "min" in (template_of(spine(point)[0]) or "") else Op.GE
        y, value = unbind(f, [point])
        yield condition(point)
        yield forall(y, implies(condition(y), build(order, f(point), value)))


EXTREME_POINT = Notion(
    "arg min",
    "Some point at which the minimum is attained, if by convention there is one. Likewise arg max.",
    (r"f(z) \le f(0)", r"z = \arg\min_{x \in [0, 1]} f(x)"),
    symbols=r"\\operatorname\*\{arg\\,m(in|ax)\}_\{#[01]\} #\(2\)",
    facts=_optimality,
)
NOTIONS = (EXTREME_POINT,)
