"""The sizes that the text leaves unsaid. They are solved for, by unifying those that clash."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from chalkcheck.terms import INTEGER, ONE, Array, Function, Op, SortError, Term, variable
from chalkcheck.terms.sorts import dimensions

_MOST_UNKNOWNS = 64
_AXES = ("rows", "columns")

Value = TypeVar("Value")


@dataclass
class Sizes:
    may_narrow: bool = False  # what was taken for a matrix may turn out to be a vector
    stay_apart: bool = False  # else each that is still unknown in the end is the usual size
    _are_open: bool = False
    _unknowns: dict[object, Term] = field(default_factory=dict)  # by the axis that has it
    _values: dict[Term, Term] = field(default_factory=dict)
    _usual: dict[Term, Term] = field(default_factory=dict)

    def solved(self, read: Callable[[], Value]) -> Value:
        """Each array that has no size gets the usual one. If that will not do, the clashes tell the sizes."""
        with suppress(SortError):
            if not self.stay_apart:
                return read()
        self._are_open = True
        while self._are_open:
            try:
                read()
                self._are_open = False
            except SortError as clash:
                if not self._learn_from(clash):
                    raise
        self._usual.clear()
        return read()

    def of(self, array: object, axis: int, usual: Term) -> Term:
        name = f"{_AXES[axis]} {len(self._unknowns)}"
        size = self._unknowns.setdefault((array, axis), variable(name, INTEGER))
        while size in self._values:
            size = self._values[size]
        is_settled = self._are_open or self.stay_apart or size not in self._unknowns.values()
        return size if is_settled else self._usual.setdefault(size, usual)

    def _learn_from(self, clash: SortError) -> bool:
        """Is there an unknown size whose value would mend it?"""
        for pair in _meant_to_be_equal(clash) if len(self._unknowns) <= _MOST_UNKNOWNS else ():
            for unknown, value in (pair, pair[::-1]):
                if unknown != value and unknown in self._unknowns.values() and unknown not in self._values:
                    if value != ONE or (self.may_narrow and unknown.name.startswith("columns")):
                        self._values[unknown] = value
                        return True
        return False


def _meant_to_be_equal(clash: SortError) -> Iterator[tuple[Term, Term]]:
    match clash.op, clash.sorts:
        case Op.MATMUL, [Array(_, columns), Array(rows, _)]:
            yield columns, rows
        case Op.INVERSE | Op.INVERTIBLE | Op.TRACE | Op.DETERMINANT, [Array(rows, columns)]:
            yield rows, columns
        case Op.APPLY, [Function(wanted), given]:
            yield from zip(dimensions(wanted), dimensions(given), strict=False)
        case op, sorts:
            arrays = [each for each in sorts if isinstance(each, Array)]
            for each in arrays:
                yield from zip(dimensions(arrays[0]), dimensions(each), strict=True)
                yield from [(each.columns, ONE)] * (op is Op.INNER)
