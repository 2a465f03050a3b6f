"""How a branch of mathematics tells the prover what it knows, and how a search counts its work."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ParamSpec, TypeAlias, TypeVar

from chalkcheck.kernel.theorem import Refusal, Theorem
from chalkcheck.prove.sharing import Memory
from chalkcheck.terms import Op, SortError, Term

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context

Tactic: TypeAlias = "Callable[[Context, Term, int], Theorem | None]"
Rewriter: TypeAlias = "Callable[[Context, Term], Theorem | None]"
Lemmas: TypeAlias = "Callable[[Context, Term], Iterable[Theorem]]"
Among: TypeAlias = "Callable[[Context, Sequence[Term]], Iterable[Theorem]]"
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Stuck(Exception):
    """This line of attack fails."""


class Exhausted(Exception):
    """The search has used up its work."""


def attempt(
    move: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value | None:
    """The move's result, or None if it gets stuck or the kernel refuses it."""
    try:
        return move(*args, **kwargs)
    except (Stuck, Refusal, SortError):
        return None


def require(condition: object) -> None:
    if not condition:
        raise Stuck


@dataclass(frozen=True)
class Theory:
    """Tables are by the outermost operator. Every entry may return None or raise Stuck."""

    # An equation from an atom, whose arguments are in normal form, to something simpler.
    simplify: Mapping[Op, Rewriter] = field(default_factory=dict)
    # The same, for laws that help only sometimes, such as linearity. They apply in `Context.expanding`.
    expand: Mapping[Op, Rewriter] = field(default_factory=dict)
    # An equation that brings the body of a binder to normal form.
    descend: Mapping[Op, Rewriter] = field(default_factory=dict)
    # Cheap facts about one atom, such as its sign. They go into every query that mentions it.
    lemmas: Mapping[Op, Lemmas] = field(default_factory=dict)
    # Proofs of goals that are no relations, such as "X is measurable".
    predicates: Mapping[Op, Tactic] = field(default_factory=dict)
    # Quick proofs that read a goal as it is written, before it is brought to normal form.
    as_written: Mapping[Op, Tactic] = field(default_factory=dict)
    # Cheap facts about several atoms, such as monotonicity.
    comparisons: Sequence[Among] = ()
    # Equations that write some of these atoms in terms of fewer, such as exp 2x = (exp x)².
    untangle: Sequence[Among] = ()
    # Costlier facts, guessed from these propositions; the first is the goal.
    guesses: Sequence[Among] = ()
    # Cheap tactics, which are tried before the guesses.
    shortcuts: Sequence[Tactic] = ()
    # Ways to reduce a goal to subgoals, which get `depth - 1`.
    tactics: Sequence[Tactic] = ()


class Search:
    """What one search for a proof shares: the theories, z3, the work left, and remarks for the outline."""

    def __init__(
        self, theories: Sequence[Theory], work: float, prune: bool = True, memory: Memory | None = None
    ) -> None:
        memory = memory or Memory()
        self.theories = theories
        self.solver = memory.solver
        self.prune = prune
        self.work = work
        self.failures = 0  # of side conditions: a normal form found after one may improve with more facts
        self.circles = 0  # how often a question was refused because it was already being asked
        self.proofs, self.dead_ends, self.remarks = memory.proofs, memory.dead_ends, memory.remarks

    def spend(self, units: float) -> None:
        """A unit of work takes about a millisecond."""
        self.work -= units
        if self.work < 0:
            raise Exhausted

    def within(self, units: float, move: Callable[[], Value]) -> Value | None:
        """The move's result, or None if it takes more than so much of the work."""
        reserve = max(self.work - units, 0)
        self.work -= reserve
        try:
            return move()
        except Exhausted:
            if not reserve:
                raise
            return None
        finally:
            self.work += reserve
