"""Derivatives, by carrying a slope along with each value."""

from collections.abc import Callable
from itertools import count

from flint import fmpq

from chalkcheck.kernel.evaluation.functions import Elementary, power
from chalkcheck.kernel.evaluation.numbers import (
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    UNIT,
    Number,
    Quantity,
    Signs,
    Undefined,
    Unsure,
    rank,
    signs,
    tidy,
)

ranks = count(3)  # an inner binder outranks the outer ones, whose variables are constants to it


class Dual(Quantity):
    """A function that is defined and smooth near a point, with its value and its slope there."""

    def __init__(self, rank: int, value: Number, slope: Number) -> None:
        self.rank, self.value, self.slope = rank, tidy(value), tidy(slope)

    def plus(self, other: Number) -> Number:
        if rank(other) < self.rank:
            return Dual(self.rank, self.value + other, self.slope)
        return Dual(self.rank, self.value + other.value, self.slope + other.slope)

    def times(self, other: Number) -> Number:
        if rank(other) < self.rank:
            return Dual(self.rank, self.value * other, self.slope * other)
        return Dual(self.rank, self.value * other.value, self.slope * other.value + self.value * other.slope)

    def power(self, exponent: fmpq) -> Number:
        slope = exponent * power(self.value, exponent - 1) * self.slope
        return Dual(self.rank, power(self.value, exponent), slope)

    def apply(self, function: Elementary) -> Number:
        value = function(self.value)
        try:
            return Dual(self.rank, value, function.slope(self.value) * self.slope)
        except Undefined as error:
            raise Unsure(f"{function.op} is not smooth here") from error

    def signs(self) -> Signs:
        """Only a strict sign persists near the point, so no branch is ever taken at a kink."""
        possible = signs(self.value)
        if possible not in (POSITIVE, NEGATIVE):
            raise Unsure("there may be a kink or a jump here")
        return possible


def value_and_slope(function: Callable[[Number], Number], point: Number) -> tuple[Number, Number]:
    x = Dual(next(ranks), point, UNIT)
    result = function(x)
    return (result.value, result.slope) if rank(result) == x.rank else (result, NOUGHT)


def derivative(function: Callable[[Number], Number], point: Number, order: int = 1) -> Number:
    if not order:
        return function(point)
    return value_and_slope(lambda x: derivative(function, x, order - 1), point)[1]
