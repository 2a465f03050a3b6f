"""What the searches for one step have in common, as they meet the same side conditions again and again.

Nothing outlasts the step, so its verdict does not depend on what the worker did before.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.terms import Term

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


@dataclass
class Memory:
    solver: Solver = field(default_factory=Solver)
    proofs: dict[Term, list[Theorem]] = field(default_factory=dict)  # what was proved, in whichever context
    dead_ends: dict[Term, list[frozenset[Term]]] = field(default_factory=dict)  # what was not, and from what
    remarks: dict[Theorem, tuple[str, tuple[Term, ...]]] = field(default_factory=dict)
    spent: float = 0  # the work of all the searches
    answers: dict[Hashable, Any] = field(default_factory=dict)


_SHARED = ContextVar[Memory | None]("memory", default=None)


def shared() -> Memory | None:
    return _SHARED.get()


@contextmanager
def sharing() -> Iterator[None]:
    """The searches that begin in this block share one memory."""
    token = _SHARED.set(memory := Memory())
    try:
        yield
    finally:
        _SHARED.reset(token)
        memory.solver.release()


def once_for_a_step(ask: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    @wraps(ask)
    def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        memory, key = shared(), (ask, *args, *kwargs.items())
        answers = {} if memory is None else memory.answers
        if key not in answers:
            answers[key] = ask(*args, **kwargs)
        return cast(Value, answers[key])

    return remembered
