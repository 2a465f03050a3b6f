"""A point in words, with numbers exact enough to check the case by hand."""

from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

from mpmath import mp

from chalkcheck.refute.stress.arithmetic import Float, rounded
from chalkcheck.refute.stress.draw import DEGREE, Draw, Entry
from chalkcheck.refute.stress.oracle import Sides, evaluate
from chalkcheck.refute.stress.point import Partition, Random
from chalkcheck.terms import REAL, Function, Sort, Term, fits
from chalkcheck.terms.printing import latex

_MOST_ENTRIES = 40


def approximately(x: Float, digits: int = 6) -> str:
    mantissa, _, exponent = mp.nstr(x, digits, min_fixed=-5, max_fixed=7).partition("e")
    mantissa = mantissa.removesuffix(".0")
    if not exponent:
        return str(mantissa)
    power = f"10^{{{int(exponent)}}}"
    return f"{mantissa[:-1]}{power}" if mantissa in ("1", "-1") else rf"{mantissa} \cdot {power}"


def shortened(x: Fraction, digits: int) -> Fraction:
    with localcontext(prec=digits):
        return Fraction(Decimal(x.numerator) / x.denominator)


def _decimal(x: Fraction, digits: int) -> str:
    """Dots mark one that is cut."""
    with mp.workdps(30):
        mantissa, times, power = approximately(rounded(x).value, digits).partition(r" \cdot")
    return mantissa + r"\ldots" * (shortened(x, digits) != x) + times + power


def exactly(x: Fraction) -> str:
    """A short decimal or fraction, or one with a far smaller correction, as in 1 − 10^{-30}."""
    head = shortened(x, 12)
    if head == x:
        return _decimal(x, 12)
    if max(abs(x.numerator), x.denominator) < 10**6:
        return str(x)
    if pow(10, 200, x.denominator) and abs(x - head) > abs(x) / 10**15:  # its decimals never end
        return _decimal(x, 6)
    return f"{_decimal(head, 12)} {'+' if x > head else '-'} {_decimal(abs(x - head), 12)}"


def _value(value: Any, draw: Draw) -> str:
    match value:
        case Term() if not fits(value.sort, REAL):
            return latex(value)
        case Term():
            outcomes = range(len(draw.point.weights) if value.random else 1)
            numbers = [evaluate(value, draw.point, outcome) for outcome in outcomes]
            return _value(tuple(numbers) if value.random else numbers[0], draw)
        case bool():
            return rf"\text{{{str(value).lower()}}}"
        case Fraction() | int():
            return exactly(Fraction(value))
        case Random(values) | (tuple() as values):
            return f"({', '.join(_value(each, draw) for each in values)})"
        case Partition():
            return (
                r"\sigma("
                + ", ".join(rf"\{{{','.join(str(i + 1) for i in b)}\}}" for b in value.blocks)
                + ")"
            )
    return approximately(value.value, 12)


def _takes_reals(sort: Sort) -> bool:
    return isinstance(sort, Function) and (sort.argument == REAL or _takes_reals(sort.result))


def _equations(draw: Draw, shown: list[Entry]) -> Iterator[str]:
    for symbol, indices in sorted(shown, key=lambda entry: (entry[0].name, entry[1])):
        polynomial = bool(indices) and _takes_reals(symbol.sort)
        subscript = ",".join(map(str, indices[:-1] if polynomial else indices))
        name = f"{symbol.name}_{{{subscript}}}" if subscript else symbol.name
        if not polynomial:
            yield f"{name} = {_value(draw.entries[symbol, indices], draw)}"
        elif indices[-1] == 0:
            coefficients = (draw.entries[symbol, (*indices[:-1], Fraction(k))] for k in range(DEGREE + 1))
            yield f"{name}(x) = " + " + ".join(
                f"({_value(c, draw)}) x^{k}" for k, c in enumerate(coefficients)
            )


def values(draw: Draw, claim: Term) -> str:
    """Random variables are listed outcome by outcome, after the probabilities of the outcomes."""
    parts = [f"${equation}$" for equation in _equations(draw, draw.entries_in(claim))]
    if len(parts) > _MOST_ENTRIES:
        parts[_MOST_ENTRIES:] = ["…"]
    if len(draw.point.weights) > 1:
        parts.insert(0, f"outcomes of probability ${_value(draw.point.weights, draw)}$")
    return ", ".join(parts)


def sides(found: Sides) -> str:
    """With as many digits as tell the two apart, within reason."""
    digits = min(max(6, 3 - int(mp.log10(abs(found.slack)))), 20) if found.slack else 6
    return f"the sides are ${approximately(found.left, digits)}$ and ${approximately(found.right, digits)}$"
