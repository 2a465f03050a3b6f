"""Which of SymPy's functions and constants have a meaning here, and what is said of the others."""

import sympy
from sympy import Basic, S
from sympy.logic.boolalg import BooleanAtom

from chalkcheck.notions.registry import IN_SYMPY
from chalkcheck.script.decided import how_to_keep
from chalkcheck.terms import INFINITY, PI, Op, exp

OPERATORS: dict[type, Op] = {
    sympy.exp: Op.EXP,
    sympy.Abs: Op.ABS,
    sympy.sign: Op.SIGN,
    sympy.Min: Op.MIN,
    sympy.Max: Op.MAX,
    sympy.floor: Op.FLOOR,
    sympy.ceiling: Op.CEILING,
    sympy.factorial: Op.FACTORIAL,
    sympy.binomial: Op.BINOMIAL,
    sympy.gamma: Op.GAMMA,
    sympy.erf: Op.ERF,
    sympy.zeta: Op.ZETA,
    sympy.sin: Op.SIN,
    sympy.cos: Op.COS,
    sympy.tan: Op.TAN,
    sympy.sinh: Op.SINH,
    sympy.cosh: Op.COSH,
    sympy.tanh: Op.TANH,
    sympy.asin: Op.ARCSIN,
    sympy.atan: Op.ARCTAN,
    sympy.Eq: Op.EQ,
    sympy.Ne: Op.NE,
    sympy.Lt: Op.LT,
    sympy.Le: Op.LE,
    sympy.Gt: Op.GT,
    sympy.Ge: Op.GE,
    sympy.And: Op.AND,
    sympy.Or: Op.OR,
    sympy.Not: Op.NOT,
    sympy.Implies: Op.IMPLIES,
    sympy.Equivalent: Op.IFF,
}
NOTIONS = {getattr(sympy, name): notion for name, notion in IN_SYMPY.items()}
CONSTANTS = {S.Pi: PI, S.Exp1: exp(1), S.Infinity: INFINITY, S.NegativeInfinity: -INFINITY}


def why_not(expression: Basic) -> str:
    match expression:
        case sympy.Float():
            return f"{float(expression)} is a float, which is not exact: write Rational(1, 2) for 1/2 or 0.5"
        case BooleanAtom():
            return how_to_keep(expression)
        case sympy.re() | sympy.im():
            return f"SymPy took {expression.args[0]} to be complex: declare symbols by chalkcheck's `symbols`"
        case sympy.Indexed() | sympy.core.function.AppliedUndef():
            return f"declare {expression} by chalkcheck's `sequences` or `functions`"
    return f"chalkcheck has no meaning for SymPy's {type(expression).__name__}, in {expression}"
