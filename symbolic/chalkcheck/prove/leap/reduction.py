"""A way to a goal through smaller ones."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import TRUE, Op, Term


@dataclass(frozen=True)
class Reduction:
    """Nothing is proved until the parts are, so one that leads nowhere costs little."""

    parts: tuple[Term, ...]
    justify: Callable[..., Theorem]  # the goal, from proofs of the parts
    exact: bool = False  # the parts say all that the goal does
    telling: bool = True  # an author would know the parts for what the step needs
    given: Term = TRUE  # what the proofs of the parts may suppose


# It gets a goal whose relation is =, ≤ or <, and may raise Stuck.
Lemma: TypeAlias = Callable[[Site, Term], Iterable[Reduction]]


def tried(reductions: Iterable[Reduction]) -> list[Reduction]:
    """Those that come before the lemma gets stuck."""
    found: list[Reduction] = []
    attempt(found.extend, reductions)
    return found


def upward(goal: Term) -> Term:
    """a ≥ b as b ≤ a, and a > b as b < a."""
    if goal.op not in (Op.GE, Op.GT):
        return goal
    return goal.args[1] <= goal.args[0] if goal.op is Op.GE else goal.args[1] < goal.args[0]


def weakly(goal: Term, left: Term, right: Term) -> Term:
    """The goal's relation between other sides, with ≤ for <."""
    return left <= right if goal.op is Op.LT else goal.with_args(left, right)


def by_laws(
    site: Site,
    goal: Term,
    parts: Iterable[Term],
    laws: Callable[[], Iterable[Theorem]] = tuple,
    *conditions: Term,
    exact: bool = False,
    telling: bool = True,
) -> Reduction:
    """The goal follows linearly from the parts, some laws, and side conditions that must be obvious."""
    require(all(map(site.seems, conditions)))

    def justify(*proofs: Theorem) -> Theorem:
        return follows(site, goal, *proofs, *map(site.prove, conditions), *laws())

    return Reduction(tuple(parts), justify, exact, telling)


def by_both_signs(site: Site, goal: Term, ops: Container[Op], *, exact: bool = False) -> Reduction:
    """|u| ≤ c from u ≤ c and −u ≤ c, if u has an atom with one of those operators."""
    size, bound = goal.args
    require(goal.op is Op.LE and size.op is Op.ABS and any(each.op in ops for each in atoms(size.args[0])))
    halves = [size.args[0] <= bound, -size.args[0] <= bound]
    return by_laws(site, goal, halves, lambda: [characterization(size)], exact=exact, telling=False)
