"""The leap as a tactic, for the goals that other tactics leave."""

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.leap.engine import Leap
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import is_comparison, opaque_atoms
from chalkcheck.prove.theory import Theory, require
from chalkcheck.terms import Op, Term

_WORK = 25


def through_leaps(context: Context, goal: Term, _: int) -> Theorem | None:
    """A comparison of sums, means or the like whose leaps are facts, or obvious."""
    require(is_comparison(goal) and goal.op is not Op.NE)
    require(any(atom.op is not Op.APPLY for atom in opaque_atoms(goal)))

    def close() -> Theorem | None:
        leap = Leap(Site.of(context), goal)
        return leap.by_facts(_WORK) or context.search.within(_WORK, lambda: leap.close(0, leap.citing))

    return context.once(("leap", goal), close)


THEORY = Theory(shortcuts=[through_leaps])
