"""Antiderivatives that SymPy proposes. It is imported only here, and sees symbols but never text."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint

from chalkcheck.notions.registry import IN_SYMPY
from chalkcheck.notions.unfolding import unfolding
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import PI, Op, Term, add, build, exp, ln, multiply, number, subterms

_FUNCTIONS: dict[Op, Callable[..., Any]] = {
    Op.EXP: sympy.exp,
    Op.LN: sympy.log,
    Op.ERF: sympy.erf,
    Op.SIN: sympy.sin,
    Op.COS: sympy.cos,
    Op.TAN: sympy.tan,
    Op.SINH: sympy.sinh,
    Op.COSH: sympy.cosh,
    Op.TANH: sympy.tanh,
    Op.ARCSIN: sympy.asin,
    Op.ARCTAN: sympy.atan,
}
_ARITHMETIC: dict[Op, Callable[..., Any]] = {
    Op.ADD: sympy.Add,
    Op.MUL: sympy.Mul,
    Op.POW: sympy.Pow,
    Op.NEG: lambda a: -a,
    Op.DIV: lambda a, b: a / b,
    Op.PI: lambda: sympy.pi,
}
_OPERATORS = {function: op for op, function in _FUNCTIONS.items()}
# SymPy cannot be interrupted by counted work, so it gets only small problems.
_LARGEST_TERM, _LARGEST_POWER, _LARGEST_DEGREE = 40, 8, 6


class _Translation:
    def __init__(self, x: Term, is_positive: Callable[[Term], bool]) -> None:
        self._x, self._is_positive = x, is_positive
        self._symbols: dict[Term, Any] = {}

    def there(self, term: Term) -> Any:
        if term.op is Op.NUMBER:
            return sympy.Rational(term.value.numerator, term.value.denominator)
        make = _ARITHMETIC.get(term.op) or _FUNCTIONS.get(term.op)
        if make is not None:
            return make(*map(self.there, term.args))
        require(term == self._x or self._x not in term.free)
        if term not in self._symbols:
            sign = {"positive": True} if self._is_positive(term) else {"real": True}
            n = len(self._symbols)
            self._symbols[term] = sympy.Dummy(f"x{n}", dummy_index=n, **sign)
        return self._symbols[term]

    def back(self, expression: Any) -> Term:
        if expression.is_Rational:
            return number(Fraction(int(expression.p), int(expression.q)))
        constants = {
            sympy.pi: PI,
            sympy.E: exp(1),
            **{symbol: term for term, symbol in self._symbols.items()},
        }
        if expression in constants:
            return constants[expression]
        if expression.func is sympy.Piecewise:  # its first case is the generic one
            return self.back(expression.args[0][0])
        args = [self.back(arg) for arg in expression.args]
        if expression.is_Add or expression.is_Mul:
            return add(args) if expression.is_Add else multiply(args)
        if expression.is_Pow:
            return args[0] ** args[1]
        if expression.func is sympy.log:
            return ln(abs(args[0]))
        if (notion := IN_SYMPY.get(expression.func.__name__)) is not None:
            return unfolding(notion(*args), (), frozenset()).claim
        require(expression.func in _OPERATORS)
        return build(_OPERATORS[expression.func], *args)


def _rational(f: Any, x: Any) -> Any:
    top, bottom = sympy.fraction(sympy.cancel(f))
    pieces = sympy.factor_list(bottom, x)[1]
    require(sympy.degree(bottom, x) <= _LARGEST_DEGREE and all(sympy.degree(p, x) <= 4 for p, _ in pieces))
    require(all(sympy.degree(p, x) <= 2 or len(sympy.Poly(p, x).terms()) == 2 for p, _ in pieces))
    return ratint(top / bottom, x)


def _by_half_angle(f: Any, x: Any) -> Any:
    """For a quotient of polynomials in sin x and cos x, through t = tan(x/2)."""
    t = sympy.Dummy("t", dummy_index=-1, real=True)
    g = f.xreplace({sympy.sin(x): 2 * t / (1 + t**2), sympy.cos(x): (1 - t**2) / (1 + t**2)})
    if g.has(x) or not g.is_rational_function(t) or not sympy.denom(sympy.together(f)).is_Add:
        return None
    return _rational(2 * g / (1 + t**2), t).xreplace({t: sympy.tan(x / 2)})


def proposed_antiderivative(term: Term, x: Term, is_positive: Callable[[Term], bool]) -> Term:
    powers = (part.args[1] for part in subterms(term) if part.op is Op.POW)
    literals = [part.value for power in powers for part in subterms(power) if part.op is Op.NUMBER]
    require(term.size <= _LARGEST_TERM and all(abs(each) <= _LARGEST_POWER for each in literals))
    translation = _Translation(x, is_positive)
    f, symbol = translation.there(term), translation.there(x)
    try:
        if f.is_rational_function(symbol):
            return translation.back(_rational(f, symbol))
        found = _by_half_angle(f, symbol)
        return translation.back(manualintegrate(f, symbol) if found is None else found)
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.BasePolynomialError) as error:
        raise Stuck from error
