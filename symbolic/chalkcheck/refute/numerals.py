"""Numbers in LaTeX, as short as they can be without being wrong."""

from fractions import Fraction
from math import floor, log10

from chalkcheck.refute.draws import height

Ends = tuple[Fraction, Fraction]  # of an enclosure
_DIGITS = 4
_MOST_DIGITS = 40


def magnitude(x: Fraction) -> int:
    """The exponent of the leading decimal digit."""
    guess = floor(log10(abs(x.numerator)) - log10(x.denominator))
    return next(e for e in (guess + 1, guess, guess - 1) if Fraction(10) ** e <= abs(x))


def _decimal(x: Fraction, digits: int, tail: str = "") -> str:
    """The leading digits of x, cut and not rounded, followed by `tail`."""
    exponent, sign = magnitude(x), "-" * (x < 0)
    text = str(abs(x) // Fraction(10) ** (exponent - digits + 1))
    if -5 < exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{text}{tail}"
    if 0 <= exponent < digits - 1:
        return f"{sign}{text[: exponent + 1]}.{text[exponent + 1 :]}{tail}"
    mantissa = "" if text + tail == "1" else rf"{text[0]}{'.' * (digits > 1)}{text[1:]}{tail} \cdot "
    return f"{sign}{mantissa}10^{{{exponent}}}"


def is_short(x: Fraction) -> bool:
    return height(x) <= 40 or _length_as_decimal(x) is not None


def _length_as_decimal(x: Fraction) -> int | None:
    exponent = magnitude(x)
    return next((n for n in range(1, 21) if (x / Fraction(10) ** (exponent - n + 1)).denominator == 1), None)


def exactly(x: Fraction) -> str:
    if x.denominator == 1 and (abs(x) < 10**6 or (x % 1000 and height(x) < 200)):
        return str(x)
    if not 1 < x.denominator <= 16 and (length := _length_as_decimal(x)):
        return _decimal(x, length)
    if height(x) > 200:
        return _decimal(x, _MOST_DIGITS, r"\ldots")
    return rf"{'-' * (x < 0)}\frac{{{abs(x.numerator)}}}{{{x.denominator}}}" if x.denominator > 1 else str(x)


def numeral(ends: Ends, unlike: Ends | None = None) -> str:
    """With enough digits to tell it from the number `unlike`."""
    low, high = ends
    if low != high or not is_short(low):
        return _approximately(ends, unlike)
    text = exactly(low)
    hard_to_compare = unlike and max(low.denominator, unlike[0].denominator) > 100
    if "frac" not in text or not hard_to_compare:
        return text
    return f"{text} = {_in_full(low) if _length_as_decimal(low) else _approximately(ends, unlike)}"


def _in_full(x: Fraction) -> str:
    return _decimal(x, _length_as_decimal(x) or _MOST_DIGITS) if x.denominator > 1 else exactly(x)


def _approximately(ends: Ends, unlike: Ends | None) -> str:
    low, high = ends
    middle = (low + high) / 2
    if low > 0 or high < 0:
        digits = max(_DIGITS, magnitude(middle) + 2 if abs(middle) < 10**12 else 0)
        if unlike and (gap := max(unlike[0] - high, low - unlike[1])) > 0:
            digits = max(digits, magnitude(middle) - magnitude(gap) + 2)
        digits = min(digits, _MOST_DIGITS)
        if (text := _decimal(low, digits, r"\ldots")) == _decimal(high, digits, r"\ldots"):
            return text
    unit = Fraction(10) ** magnitude(max(high - low, abs(middle) / 10**15))
    centre = round(middle / unit) * unit
    radius = -(-max(high - centre, centre - low) // unit) * unit
    return rf"{_in_full(centre)} \pm {_in_full(radius)}"
