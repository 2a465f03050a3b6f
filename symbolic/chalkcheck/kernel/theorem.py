"""Theorems, which only the rules of the kernel can make.

A proposition denotes an event, up to null sets; one that is not random denotes the sure or the impossible
event. A theorem says that its conclusion holds almost surely on the event that its hypotheses hold, for
all values of its free variables, provided that the sequents which it cites are true. Classical logic is
sound for this reading, with "for all x" as the largest event on which each instance holds almost surely.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from functools import wraps
from typing import ParamSpec

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.terms import PROPOSITION, Term

_SEAL = object()
Arguments = ParamSpec("Arguments")

RULES: dict[str, Callable[..., Theorem]] = {}  # by theory and name, as in "probability.tower"


class Refusal(Exception):
    """A rule was used against one of its side conditions."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Refusal(complaint)


@dataclass(frozen=True, eq=False)
class Theorem:
    hypotheses: frozenset[Term]
    conclusion: Term
    citations: frozenset[Sequent]
    seal: InitVar[object]
    rule: str = field(repr=False)
    premises: tuple[Theorem, ...] = field(repr=False)

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel makes theorems")

    @property
    def sure(self) -> bool:
        """Whether the conclusion holds almost surely, and not just on an event that was assumed."""
        return not any(hypothesis.random for hypothesis in self.hypotheses)


@dataclass(frozen=True)
class Inference:
    """What a rule concludes, and from what."""

    conclusion: Term
    premises: tuple[Theorem, ...] = ()
    hypotheses: frozenset[Term] | None = None  # by default, those of the premises
    cites: frozenset[Sequent] = frozenset()


def rule(infer: Callable[Arguments, Inference | Term]) -> Callable[Arguments, Theorem]:
    """Make a function a rule of the kernel. One that returns a bare proposition is an axiom schema."""
    require(infer.__module__.startswith(f"{__package__}."), "rules belong in the kernel")
    name = f"{infer.__module__.rpartition('.')[2]}.{infer.__name__}"

    @wraps(infer)
    def apply(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Theorem:
        given = (*args, *kwargs.values())
        require(
            all(each.closed for each in given if type(each) is Term), "a bound variable has left its binder"
        )
        result = infer(*args, **kwargs)
        step = Inference(result) if isinstance(result, Term) else result
        conclusion, premises, hypotheses = step.conclusion, step.premises, step.hypotheses
        require(conclusion.sort == PROPOSITION and conclusion.closed, "a theorem states a proposition")
        if hypotheses is None:
            hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
        citations = step.cites.union(*(premise.citations for premise in premises))
        return Theorem(hypotheses, conclusion, citations, _SEAL, name, premises)

    RULES[name] = apply
    return apply
