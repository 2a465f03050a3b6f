"""SymPy's part of the work. Its answers are only suggestions, which the kernel then has to prove.

Nothing here depends on the hash seed: `sympy.simplify` does, so it is not used.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sympy
from sympy import Basic, Expr, S, Symbol, default_sort_key

from chalkcheck.script.analysis import Group, Root, Scalar
from chalkcheck.script.convert import formula
from chalkcheck.script.errors import UsageError
from chalkcheck.script.probability import Expectation
from chalkcheck.script.symbols import Application, Applied, Declared


def written_out(expression: Basic, wanted: Callable[[Declared], bool] = lambda _: True) -> Basic:
    """With the `wanted` abbreviations replaced by their values, and derivatives of them worked out."""
    while chosen := [each for each in expression.atoms(Declared) if each.value is not None and wanted(each)]:
        expression = expression.xreplace({each: each.value for each in chosen})
    return expression


def _depending_on(expression: Basic, variables: Iterable[Symbol]) -> Basic:
    """With those abbreviations written out behind which one of the variables hides."""
    variables = set(variables)
    heads = {each.args[0] for each in expression.atoms(Application) if each.free_symbols & variables}
    applied = {symbol for head in heads for symbol in head.atoms(Declared)}
    result = written_out(expression, lambda each: each in applied or bool(each.hidden & variables))
    return result if result == expression else _depending_on(result, variables)


class Abstraction:
    """Plain symbols in place of what SymPy should not look into, with the signs that are known of them."""

    def __init__(self, variables: Iterable[Symbol] = (), positive: Iterable[Basic] = ()) -> None:
        self._variables, self._positive = set(variables), set(positive)
        self._symbols: dict[Basic, Symbol] = {}

    def hide(self, expression: Basic) -> Basic:
        """A positive difference is hidden only if there is something to solve for, as it might cancel."""
        varies = expression.free_symbols & self._variables
        if expression in self._positive and not varies and (self._variables or not expression.is_Add):
            return self._stand_in(expression, positive=True)
        if isinstance(expression, Root | Group):
            inner = self.hide(expression.args[0])
            return sympy.sqrt(inner) if isinstance(expression, Root) else inner
        if isinstance(expression, Scalar | Applied | Declared | sympy.Sum | sympy.Product):
            if expression in self._variables:
                return self._stand_in(expression, real=True)
            if varies:
                raise UsageError(f"SymPy cannot see how {expression} depends on {min(map(str, varies))}")
            return self._stand_in(expression, real=True)
        return expression.func(*map(self.hide, expression.args)) if expression.args else expression

    def _stand_in(self, expression: Basic, **facts: bool) -> Symbol:
        return self._symbols.setdefault(expression, Symbol(f"#{len(self._symbols):03}", **facts))

    def restore(self, expression: Basic) -> Basic:
        restored = _one_root(expression).xreplace({symbol: each for each, symbol in self._symbols.items()})
        return restored.replace(lambda part: part.is_Mul or part.is_Pow, self._upright)

    def _upright(self, product: Expr) -> Expr:
        """(B − y)/(B − A) rather than (y − B)/(A − B), if B − A is known to be positive."""
        sign, factors = 1, []
        for factor in sympy.Mul.make_args(product):
            base, exponent = factor.as_base_exp()
            if base.is_Add and exponent.is_Integer and -base in self._positive:
                sign, factor = sign * (-1) ** exponent, (-base) ** exponent
            factors.append(factor)
        result = sympy.Mul(sign, *factors)
        free = [factor for factor in factors if factor.is_Add and factor not in self._positive]
        if free and result.as_coeff_Mul()[0].is_negative:
            return sympy.Mul(-sign, *(-factor if factor is free[0] else factor for factor in factors))
        return result


def _is_root(factor: Basic) -> bool:
    return bool(factor.is_Pow and abs(factor.exp) == S.Half)


def _one_root(expression: Basic) -> Basic:
    """√2·√V·√x/2 as √(Vx/2)."""
    if not expression.args:
        return expression
    factors = sympy.Mul.make_args(expression)
    roots = [factor for factor in factors if _is_root(factor)]
    if all(root.is_number for root in roots):
        return expression.func(*map(_one_root, expression.args))
    coefficient, rest = sympy.Mul(*(each for each in factors if each not in roots)).as_coeff_Mul()
    inside = abs(coefficient) if any(root.is_number for root in roots) else S.One
    radicand = sympy.Mul(inside**2, *(_one_root(root.base) ** (2 * root.exp) for root in roots))
    return coefficient / inside * _one_root(rest) * Root(_reciprocal_logarithms(radicand))


def _reciprocal_logarithms(product: Expr) -> Expr:
    """−V ln δ as V ln(1/δ)."""
    logarithms = [factor for factor in sympy.Mul.make_args(product) if isinstance(factor, sympy.log)]
    if not logarithms or not product.could_extract_minus_sign():
        return product
    return -product / logarithms[0] * sympy.log(1 / logarithms[0].args[0])


_REWRITES: tuple[Callable[[Expr], Expr], ...] = (
    lambda x: x,
    sympy.together,
    sympy.cancel,
    sympy.factor,
    sympy.expand,
    sympy.powsimp,
    lambda x: sympy.logcombine(sympy.expand_log(x)),
)


def _shortest(expression: Basic) -> Basic:
    """The shortest of a fixed list of rewritings, from the inside out. The first wins a tie."""
    if not expression.args or not isinstance(expression, Expr):
        return expression
    if isinstance(expression, sympy.Function | sympy.Pow):
        expression = expression.func(*map(_shortest, expression.args))
    else:
        functions = sorted(expression.atoms(sympy.Function), key=default_sort_key)
        expression = expression.xreplace({each: _shortest(each) for each in functions})
    return min((rewrite(expression) for rewrite in _REWRITES), key=sympy.count_ops)


def _constants_out(expression: Basic) -> Basic:
    """E[c] = c."""
    return expression.replace(
        lambda part: isinstance(part, Expectation) and not formula(part.args[0]).term.random,
        lambda part: part.args[0],
    )


def simplified(expression: Basic, positive: Iterable[Basic] = ()) -> Expr:
    """Functions that were defined are written out. Other abbreviations are kept."""
    expression = _constants_out(written_out(expression, lambda each: bool(each.shape.arguments)))
    abstraction = Abstraction(positive=positive)
    return abstraction.restore(_shortest(abstraction.hide(expression)))


def derivative(expression: Expr, x: Symbol, order: int) -> Expr:
    result = _depending_on(expression, [x])
    for _ in range(order):
        result = result.diff(x)
    return result


def solutions(equations: Sequence[Basic], unknowns: Sequence[Symbol], positive: Iterable[Basic]) -> list[Any]:
    """Tuples of values, without those that evidently break the sign of their unknown."""
    abstraction = Abstraction(unknowns, positive)
    gaps = [abstraction.hide(_depending_on(each.lhs - each.rhs, unknowns)) for each in equations]
    plain = [abstraction.hide(unknown) for unknown in unknowns]
    try:
        found = sympy.solve(gaps, plain, dict=True, simplify=False, check=False)
    except NotImplementedError:
        found = []
    values = [[_shortest(each[x]) for x in plain] for each in found if set(each) == set(plain)]
    admissible = (each for each in values if not any(map(_breaks_sign, unknowns, each)))
    return sorted((tuple(map(abstraction.restore, each)) for each in admissible), key=default_sort_key)


def _breaks_sign(unknown: Symbol, value: Expr) -> bool:
    signed = sympy.Mul(*(factor for factor in sympy.Mul.make_args(value) if not _is_root(factor)))
    if value.has(S.ImaginaryUnit):
        return True
    if unknown.is_nonnegative:
        return bool(signed.is_negative or (unknown.is_positive and value.is_zero))
    return bool(unknown.is_nonpositive and (signed.is_positive or (unknown.is_negative and value.is_zero)))


def evaluated(expression: sympy.Sum | sympy.Integral | sympy.Limit, positive: Iterable[Basic]) -> Expr:
    """The closed form of a sum, an integral or a limit."""
    body, *rest = expression.args
    variables = [rest[0]] if isinstance(expression, sympy.Limit) else expression.variables
    abstraction = Abstraction(variables, positive)
    plain = expression.func(abstraction.hide(_depending_on(body, variables)), *map(abstraction.hide, rest))
    result = plain.doit()
    if result.has(sympy.Sum, sympy.Integral, sympy.Limit):
        raise UsageError(f"SymPy finds no closed form for {expression}")
    return abstraction.restore(_shortest(result))
