"""Short names for terms and steps that are the same in every process and on every machine."""

from collections.abc import Callable
from dataclasses import fields, replace
from fractions import Fraction
from functools import cache, wraps
from hashlib import sha256
from typing import TypeVar, cast

from chalkcheck.remarks import Place
from chalkcheck.steps import Step
from chalkcheck.terms import Op, Term

T = TypeVar("T")


def kept_with_the_step(function: Callable[[Step], T]) -> Callable[[Step], T]:
    """As a cached property is: the value is pickled with the step, and no changed copy has it."""

    @wraps(function)
    def kept(step: Step) -> T:
        if function.__name__ not in vars(step):
            vars(step)[function.__name__] = function(step)
        return cast(T, vars(step)[function.__name__])

    return kept


def anonymous(step: Step) -> Step:
    """The step without a trace of where it stands, so that its outcome holds wherever it is moved."""
    premises = tuple(replace(premise, key=str(position)) for position, premise in enumerate(step.premises))
    nowhere = Place("", 0, "")
    return replace(
        step, key="", place=nowhere, label="", remark="", written="", premises=premises, alarm=None
    )


@kept_with_the_step
def anonymous_digest(step: Step) -> str:
    return exact_digest(anonymous(step))


def exact_digest(value: object) -> str:
    """It tells apart any two values that a worker could tell apart."""
    return _Transcript(spelling=True, names=True).digest(value)


def digest_of_meaning(value: object) -> str:
    """It ignores how terms are spelled."""
    return _Transcript(spelling=False, names=True).digest(value)[:16]


def digest_up_to_renaming(value: object) -> str:
    """It ignores how terms are spelled, and what their variables are called."""
    return _Transcript(spelling=False, names=False).digest(value)[:16]


@cache
def _fields_of(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


class _Transcript:
    """Writes out each distinct term once, and refers to it by its number from then on."""

    def __init__(self, *, spelling: bool, names: bool) -> None:
        self._spelling, self._names = spelling, names
        self._numbers: dict[object, str] = {}
        self._lines: list[str] = []

    def digest(self, value: object) -> str:
        self._lines.append(self._write(value))
        return sha256("\n".join(self._lines).encode()).hexdigest()

    def _write(self, value: object) -> str:
        if isinstance(value, Term):
            return self._number(value)
        if isinstance(value, str):
            return repr(str(value))
        if value is None or isinstance(value, int):
            return repr(value)
        if isinstance(value, (tuple, list)):
            return f"({','.join(map(self._write, value))})"
        if isinstance(value, frozenset):
            return self._write(sorted(value, key=exact_digest))
        if isinstance(value, Fraction):  # Python refuses to write huge integers in decimal.
            return f"{value.numerator:x}/{value.denominator:x}"
        kind: type = type(value)
        return kind.__name__ + self._write([getattr(value, name) for name in _fields_of(kind)])

    def _number(self, term: Term) -> str:
        identity = id(term) if self._spelling else term
        if identity not in self._numbers:
            parts = [term.op, *map(self._number, term.args)]
            if self._names or term.op is not Op.VARIABLE:
                parts.append(self._write(term.data))
            if term.op in (Op.VARIABLE, Op.BOUND, Op.LAMBDA):  # The sorts of the others follow from these.
                parts.append(self._write((term.sort, term.random)))
            if self._spelling:
                parts.append(repr(term.spelling))
            self._numbers[identity] = f"#{len(self._lines)}"
            self._lines.append(" ".join(parts))
        return self._numbers[identity]
