"""Other things that the author may have meant: another base of log, a rounded decimal, a random symbol."""

from contextlib import suppress
from fractions import Fraction

from chalkcheck.kernel.evaluation import Undefined, Unsure, enclosure
from chalkcheck.terms import Op, Term, build, subterms


def has_bare_log(term: Term) -> bool:
    return (term.op is Op.LN and term.spelling == "log") or any(map(has_bare_log, term.args))


def in_base(term: Term, base: int) -> Term:
    parts = [in_base(part, base) for part in term.args]
    if term.op is Op.LN and term.spelling == "log":
        return build(Op.LOG, parts[0], base)
    return term.with_args(*parts)


def _unit(decimal: Term) -> Fraction | None:
    """The value of the last digit, if the number was written with a point."""
    digits = decimal.spelling.partition(".")[2] if decimal.op is Op.NUMBER else ""
    return Fraction(1, 10 ** len(digits)) if digits else None


def _moved(term: Term, decimal: Term, by: Fraction) -> Term:
    if term is decimal:
        return term + by
    return term.with_args(*(_moved(part, decimal, by) for part in term.args))


def _printed(side: Term) -> Term | None:
    """The decimal of 0.25, −0.25 and 2.5 · 10⁻¹."""
    if side.op in (Op.NEG, Op.DIV) or (
        side.op is Op.MUL and all(each.op is Op.POW for each in side.args[1:])
    ):
        return _printed(side.args[0]) if side.op is not Op.DIV or side.args[1].data == 100 else None
    return side if _unit(side) else None


def may_be_rounded(claim: Term) -> bool:
    """Is the equation as true as its decimals allow?

    A side that is a decimal may be rounded or cut off. So may any other of two significant digits or more.
    """
    decimals = {each: unit for each in subterms(claim) if (unit := _unit(each))}
    if claim.op is not Op.EQ or not decimals:
        return False
    long = [each for each, unit in decimals.items() if each.value >= 10 * unit]
    if claim.free:
        return bool(long)
    with suppress(Undefined, Unsure):
        for value, shown in (claim.args, claim.args[::-1]):
            gap, printed = abs(value) - abs(shown), _printed(shown)
            inputs = [each for each in long if each != printed and _printed(value) is None]
            slack = sum(_effect(gap, each, decimals[each]) / 2 for each in inputs)
            last = _effect(shown, printed, decimals[printed]) if printed is not None else Fraction(0)
            same_sign = _value(value) * _value(shown) >= 0
            if same_sign and (last or slack) and -last / 2 - slack <= _value(gap) < last + slack:
                return True
    return False


def _value(term: Term) -> Fraction:
    return sum(enclosure(term, {}), Fraction(0)) / 2


def _effect(term: Term, decimal: Term, unit: Fraction) -> Fraction:
    return abs(_value(_moved(term, decimal, unit)) - _value(term))
