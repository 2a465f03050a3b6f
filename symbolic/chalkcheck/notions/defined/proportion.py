"""f ∝ g: as functions of one variable, each is a constant multiple of the other."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Criterion, Known, Notion, expect
from chalkcheck.terms import PROPOSITION, Op, Term, all_of, equal, fresh, implies, substitute


def _by_two_points(known: Known, f: Term, g: Term, x: Term) -> Iterator[Criterion]:
    """The ratio is the same at any other point of which the same is assumed."""
    expect(x.op is Op.VARIABLE and not x.random and x in f.free | g.free)
    moved = {x: fresh(x.name + "'", [known.claim, *known.assumptions], x.sort)}
    alike = all_of(substitute(each, moved) for each in known.assumptions if x in each.free)
    yield Criterion(implies(alike, equal(f * substitute(g, moved), substitute(f, moved) * g)))


PROPORTIONAL = Notion(
    "∝",
    "In a chain that starts from a density such as p(θ | x), the ratio of the sides does not depend on θ.",
    (r"2 c \theta^2 \propto_\theta \theta^2",),
    printed=r"#1 \propto_{#3} #2",
    sort=PROPOSITION,
    criteria=_by_two_points,
)
NOTIONS = (PROPORTIONAL,)
