"""SymPy expressions as terms. This decides what is checked, so whatever has two readings is refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce
from operator import mul

import sympy
from sympy import Basic, S, Symbol

from chalkcheck.script import analysis, arrange, arrays, logic, notions, probability
from chalkcheck.script.assumptions import (
    declared_facts,
    distinct,
    keeps_sign,
    namesakes,
    need_sign,
    variable_of,
)
from chalkcheck.script.errors import UsageError
from chalkcheck.script.symbols import Application, Declared, Prime
from chalkcheck.script.vocabulary import CONSTANTS, NOTIONS, OPERATORS, why_not
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    OVER_ALL_OUTCOMES,
    PROPOSITION,
    REAL,
    Array,
    Function,
    Functional,
    Op,
    Sort,
    SortError,
    Term,
    all_of,
    bind,
    build,
    fresh,
    implies,
    sqrt,
    summation,
    unbind,
    unfold,
    variable,
)
from chalkcheck.terms import probability as probability_of

_SIDES = {"+": 1, "-": -1, "+-": 0}

Bound = Mapping[Symbol, Term]


@dataclass(frozen=True)
class Formula:
    term: Term
    symbols: tuple[Symbol, ...]  # the free ones, each abbreviation after those in its value


@cache
def _formula(expression: Basic) -> Formula:
    converter = _Converter()
    try:
        term = converter.convert(expression, {})
    except SortError as error:
        raise UsageError(f"{expression} is not well formed: {error}") from None
    return Formula(term, distinct(converter.free))


def formula(expression: object) -> Formula:
    return _formula(logic.operand(expression))


def value_for(sort: Sort, expression: object) -> Formula:
    """The value of a variable of this sort. SymPy forgets the sort of t in `Lambda(t, t)`."""
    if expression is S.IdentityFunction and isinstance(sort, Function):
        t = variable("t", sort.argument)
        return Formula(bind(t, t), ())
    converted = formula(expression)
    if isinstance(converted.term.sort, Function) and isinstance(unfolded(converted).sort, Functional):
        return replace(converted, term=_pointwise(unfolded(converted), expression))
    return converted


def _pointwise(term: Term, written: object) -> Term:
    """Z ↦ Z² as the function z ↦ z². There is no such function for Z ↦ 𝔼[Z]."""
    if not isinstance(term.sort, Functional):
        return term
    bound, body = unbind(term)
    if bound.random and _sees_all_of(bound, body):
        raise UsageError(
            f"{written} cannot stand for a function: it depends on the whole random variable {bound.name}, "
            "as a mean or a variance does, and not just on the value that it takes"
        )
    fixed = fresh(bound.name, [term], bound.sort)
    return bind(fixed, _pointwise(term(fixed), written))


def _sees_all_of(x: Term, term: Term) -> bool:
    return x in term.free and (term.op in OVER_ALL_OUTCOMES or any(_sees_all_of(x, arg) for arg in term.args))


def proposition(expression: object) -> Formula:
    converted = formula(expression)
    if converted.term.sort != PROPOSITION:
        raise UsageError(f"{expression} is not a statement: write an equation as Eq(left, right)")
    return converted


def definitions(symbols: Iterable[Symbol]) -> tuple[tuple[Term, Term], ...]:
    abbreviations = (each for each in symbols if isinstance(each, Declared) and each.value is not None)
    return tuple((each.term, formula(each.value).term) for each in abbreviations)


def unfolded(converted: Formula) -> Term:
    """The term with its abbreviations written out."""
    try:
        return unfold(converted.term, definitions(converted.symbols))
    except SortError as error:
        raise UsageError(f"the definitions cannot be written out here: {error}") from None


def within(x: Term, low: Term, high: Term) -> list[Term]:
    """What says that x lies in a range. An infinite end says nothing."""
    if low == -INFINITY:
        return [] if high == INFINITY else [x <= high]
    return [x >= low] if high == INFINITY else [low <= x, x <= high]


class _Converter:
    def __init__(self) -> None:
        self.free: list[Symbol] = []

    def convert(self, expression: Basic, bound: Bound) -> Term:
        term = self._as_term(expression, bound)
        if isinstance(term.sort, Array) and expression.is_commutative:
            raise UsageError(f"SymPy takes {expression} for a number, and may have reordered its products")
        return term

    def _as_term(self, expression: Basic, bound: Bound) -> Term:
        match expression:
            case Symbol():
                return self._symbol(expression, bound)
            case sympy.Rational():
                return arrange.product(Fraction(expression.p, expression.q), [], [])
            case sympy.Add() | sympy.Mul() | sympy.Pow() if expression.is_commutative is False:
                return self._of_arrays(expression, bound)
            case sympy.Add():
                return self._sum(expression, bound)
            case sympy.Mul() | sympy.Pow():
                return self._product(expression, bound)
            case Application():
                return self._application(expression.args[0], self._each(expression.args[1:], bound), bound)
            case logic.Binder():
                return self._binder(expression, bound)
            case notions.Use():
                return expression.term(self._each(expression.args[1:], bound))
            case logic.Inert():
                return self._inert(expression, self._each(expression.args, bound))
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self._over_limits(expression, expression.limits, bound)
            case sympy.Abs() if expression.args[0].is_Add:
                inner = expression.args[0]
                return abs(arrange.oriented(*self._each((inner, -inner), bound)))
            case _ if type(expression) in OPERATORS:
                return build(OPERATORS[type(expression)], *self._each(expression.args, bound))
            case _ if type(expression) in NOTIONS:
                return NOTIONS[type(expression)](*self._each(expression.args, bound))
            case _ if expression in CONSTANTS:
                return CONSTANTS[expression]
        return self._other(expression, bound)

    def _each(self, expressions: Iterable[Basic], bound: Bound) -> list[Term]:
        return [self.convert(expression, bound) for expression in expressions]

    def _symbol(self, symbol: Symbol, bound: Bound) -> Term:
        if symbol in bound:
            return bound[symbol]
        self._each(symbol.shape.sizes if isinstance(symbol, Declared) else (), bound)
        term, taken = variable_of(symbol), {each.name for each in bound.values()}
        if term.name in taken:
            raise namesakes(symbol)
        if isinstance(symbol, Declared) and symbol.value is not None:
            beneath = formula(symbol.value).symbols
            if captured := [each for each in beneath if variable_of(each).name in taken]:
                raise UsageError(
                    f"{symbol} depends on {captured[0]}, which is bound here: "
                    f"define {symbol} with index={captured[0]} or of={captured[0]}"
                )
            self.free += beneath
        self.free.append(symbol)
        return term

    def _sum(self, expression: sympy.Add, bound: Bound) -> Term:
        """SymPy spreads (a + b)/2 over its terms, so a common denominator is gathered again."""
        groups = sympy.sift(expression.args, _small_denominator)
        if len(groups) == 1 and (common := next(iter(groups))) != 1:
            return arrange.total(self._each((each * common for each in expression.args), bound)) / int(common)
        summands = []
        for common, group in groups.items():
            part = sympy.Add(*group)
            if common == 1 or len(group) == 1:
                summands += self._each(group, bound)
            elif all(summand.as_coeff_Mul()[0] < 0 for summand in group):
                summands.append(-self._sum(-part, bound))
            else:
                summands.append(self._sum(part, bound))
        return arrange.total(summands)

    def _product(self, expression: Basic, bound: Bound) -> Term:
        coefficient, above, below = Fraction(1), [], []
        for factor in sympy.Mul.make_args(expression):
            if factor.is_Rational:
                coefficient *= Fraction(factor.p, factor.q)
            elif not factor.is_Pow:
                above.append(self.convert(factor, bound))
            elif factor.exp.is_Rational and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp, bound))
            else:
                above.append(self._power(factor.base, factor.exp, bound))
        return arrange.product(coefficient, above, below)

    def _of_arrays(self, expression: Basic, bound: Bound) -> Term:
        if expression.is_Add:
            return arrange.total(self._each(expression.args, bound))
        if expression.is_Pow:
            return arrays.power(self.convert(expression.base, bound), expression.exp)
        numbers, factors = expression.args_cnc()
        scale, product = sympy.Mul(*numbers), reduce(mul, self._each(factors, bound))
        is_negative = scale.as_coeff_Mul()[0] < 0
        if scale not in (1, -1):
            product = self.convert(-scale if is_negative else scale, bound) * product
        return -product if is_negative else product

    def _power(self, base: Basic, exponent: Basic, bound: Bound) -> Term:
        term = self.convert(base, bound)
        if exponent is S.One:
            return term
        return sqrt(term) if exponent is S.Half else term ** self.convert(exponent, bound)

    def _application(self, head: Basic, arguments: list[Term], bound: Bound) -> Term:
        if len(arguments) < len(head.shape.parameters):
            raise UsageError(f"{head} lacks an index or an argument")
        if isinstance(head, Prime):
            *earlier, point = arguments
            x = fresh("x", [*earlier, *bound.values(), formula(_root(head)).term])
            return build(Op.DERIVATIVE, bind(x, self._application(head.args[0], [*earlier, x], bound)), point)
        term = self._symbol(head, bound)
        for position, (argument, sort) in enumerate(zip(arguments, head.shape.parameters, strict=True)):
            if sort == INTEGER and argument.sort != INTEGER:
                raise UsageError(
                    f"{head} is given something that is not an integer: declare it by `integers`"
                )
            term = build(Op.APPLY, term, argument, spelling="_" if position < head.shape.indices else "()")
        return term

    def _inert(self, expression: logic.Inert, parts: list[Term]) -> Term:
        match expression:
            case analysis.Group():
                return parts[0].spelled("brackets") if parts[0].op in (Op.ADD, Op.MUL, Op.NEG) else parts[0]
            case analysis.Root():
                return sqrt(parts[0])
            case logic.Relation():
                return build(expression.op, *arrays.compared(parts))
            case arrays.Identity():
                return expression.term()
            case arrays.Length():
                return expression.term(parts[0])
            case logic.Implies() if len(parts) == 2:
                return implies(*parts)
            case logic.And():
                return all_of(parts)
            case probability.Independent():
                return build(Op.INDEPENDENT, *map(probability.algebra_of, parts))
            case probability.Measurable() if len(parts) == 2:
                return build(Op.MEASURABLE, parts[0], probability.algebra_of(parts[1]))
            case probability.Probability():
                return probability_of(parts[0], _given(parts[2]), parts[1])
            case probability.Moment():
                return build(expression.op, *parts[:-1], _given(parts[-1]))
        return build(expression.op, *parts)

    def _binder(self, expression: logic.Binder, bound: Bound) -> Term:
        symbol, outside, *inside = expression.args
        x = variable_of(symbol)
        ends, parts = self._each(outside, bound), self._each(inside, _binding(bound, symbol, x))
        if isinstance(expression, arrays.Slope):
            return expression.term(bind(x, parts[0]), *ends)
        if isinstance(expression, analysis.Local):
            need_sign(symbol, outside[0], outside[0], open_ends=True)
            return build(expression.op, bind(x, parts[0]), *ends)
        if isinstance(expression, analysis.Extremum | probability.Past):
            if x.sort != INTEGER:
                raise UsageError(f"the index {symbol} must be an integer: declare it by `integers`")
            need_sign(symbol, *outside)
            return build(expression.op, *ends, bind(x, parts[0]))
        if any(x in end.free for end in ends):
            raise UsageError(f"{symbol} cannot be an end of its own range")
        signed = not isinstance(symbol, Declared) and keeps_sign(symbol, *outside)
        guard = all_of([*([] if signed else declared_facts(symbol, x)), *within(x, *ends), parts[0]])
        if isinstance(expression, analysis.Bound):
            return build(expression.op, bind(x, guard), bind(x, parts[1]))
        body = implies(guard, parts[1]) if expression.op is Op.FORALL else all_of([guard, parts[1]])
        return build(expression.op, bind(x, body))

    def _over_limits(self, expression: Basic, limits: tuple[sympy.Tuple, ...], bound: Bound) -> Term:
        """SymPy lists the innermost variable first."""
        if not limits:
            return self.convert(expression.function, bound)
        if len(limits[-1]) != 3:
            raise UsageError(f"{expression} needs both of its limits")
        symbol, low, high = limits[-1]
        if isinstance(expression, sympy.Integral):
            x = _real(symbol)
            need_sign(symbol, low, high, open_ends=True)
        else:
            x = variable(variable_of(symbol).name, INTEGER)
            need_sign(symbol, low, high)
            if (low - high - 1).is_positive:
                raise UsageError(
                    f"the limits of {expression} are reversed, and SymPy does not take it as empty"
                )
        ends = self._each((low, high), bound)
        body = self._over_limits(expression, limits[:-1], _binding(bound, symbol, x))
        if isinstance(expression, sympy.Sum):
            return summation(x, ends[0], ends[1], body)
        return build(
            Op.PRODUCT if isinstance(expression, sympy.Product) else Op.INTEGRAL, *ends, bind(x, body)
        )

    def _derivative(self, body: Basic, symbols: list[Symbol], bound: Bound) -> Term:
        if not symbols:
            return self.convert(body, bound)
        *earlier, symbol = symbols
        x, point = _real(symbol), self._symbol(symbol, bound)
        return build(
            Op.DERIVATIVE, bind(x, self._derivative(body, earlier, _binding(bound, symbol, x))), point
        )

    def _limit(self, expression: sympy.Limit, bound: Bound) -> Term:
        body, symbol, point, side = expression.args
        x, direction = variable_of(symbol), 0 if point.is_infinite else _SIDES[str(side)]
        if not (point.is_zero and direction == (1 if symbol.is_nonnegative else -1)):
            need_sign(symbol, point, point, open_ends=bool(point.is_infinite))
        function = bind(x, self.convert(body, _binding(bound, symbol, x)))
        return build(Op.LIMIT, function, self.convert(point, bound), data=direction)

    def _cases(self, cases: tuple[sympy.Tuple, ...], bound: Bound) -> Term:
        if not cases:
            raise UsageError("a Piecewise must end with the case (value, True)")
        (value, condition), *rest = cases
        if condition is S.true:
            return self.convert(value, bound)
        return build(Op.IF, *self._each((condition, value), bound), self._cases(tuple(rest), bound))

    def _lambda(self, symbols: tuple[Symbol, ...], body: Basic, bound: Bound) -> Term:
        if not symbols:
            return self.convert(body, bound)
        x = variable_of(symbols[0])
        return bind(x, self._lambda(symbols[1:], body, _binding(bound, symbols[0], x)))

    def _other(self, expression: Basic, bound: Bound) -> Term:
        match expression:
            case sympy.log():
                return build(
                    Op.LN if len(expression.args) == 1 else Op.LOG, *self._each(expression.args, bound)
                )
            case sympy.Mod():
                x, modulus = self._each(expression.args, bound)
                return x - modulus * build(Op.FLOOR, x / modulus)
            case sympy.Derivative():
                symbols = [symbol for symbol, count in expression.variable_count for _ in range(count)]
                return self._derivative(expression.expr, symbols, bound)
            case sympy.Subs():
                function = self._lambda(tuple(expression.variables), expression.expr, bound)
                return function(*self._each(expression.point, bound))
            case sympy.Lambda():
                return self._lambda(tuple(expression.variables), expression.expr, bound)
            case sympy.Limit():
                return self._limit(expression, bound)
            case sympy.Piecewise():
                return self._cases(expression.args, bound)
        raise UsageError(why_not(expression))


def _binding(bound: Bound, symbol: Symbol, x: Term) -> Bound:
    if any(term.name == x.name and other != symbol for other, term in bound.items()):
        raise namesakes(symbol)
    return {**bound, symbol: x}


def _small_denominator(summand: Basic) -> int:
    """The 2 of a/2 or of 3/2, and 1 for anything that is not so plain."""
    coefficient, rest = summand.as_coeff_Mul()
    plain = coefficient.is_Rational and (rest is S.One or isinstance(rest, Symbol | Application))
    return int(coefficient.q) if plain else 1


def _root(head: Basic) -> Basic:
    return _root(head.args[0]) if isinstance(head, Prime) else head


def _given(source: Term) -> Term:
    if source.sort == PROPOSITION:
        raise UsageError(
            "to condition on an event write law=conditioned(event); given=sigma(event) is random"
        )
    return probability.algebra_of(source)


def _real(symbol: Basic) -> Term:
    if not isinstance(symbol, Symbol) or (x := variable_of(symbol)).sort != REAL or x.random:
        raise UsageError(f"calculus needs a real variable that is not random, which {symbol} is not")
    return x
