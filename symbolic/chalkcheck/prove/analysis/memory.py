"""Results that are worth keeping: for a context's descendants, or for the whole process."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from chalkcheck.prove.context import Context
from chalkcheck.prove.theory import Exhausted, Search, Stuck, attempt

Value = TypeVar("Value")
_derived: dict[Hashable, Any] = {}


def kept(context: Context, key: Hashable, compute: Callable[[], Value]) -> Value:
    """Compute once. A success serves the descendants too, which may yet succeed after a failure."""
    found: Value | None = context.lasting.get(key) or context.remember(key, lambda: attempt(compute), None)
    if found is None:
        raise Stuck
    context.lasting[key] = found
    return found


def derived(context: Context, key: Hashable, work: float, derive: Callable[[Context], Value]) -> Value:
    """What needs none of the context's facts, derived once in a process. Each search pays the same for it."""
    context.search.spend(work)
    if key not in _derived:
        search = Search(context.search.theories, 100 * work)
        try:
            _derived[key] = attempt(derive, Context(search))
        except Exhausted:
            _derived[key] = None
    found: Value | None = _derived[key]
    if found is None:
        raise Stuck
    return found
