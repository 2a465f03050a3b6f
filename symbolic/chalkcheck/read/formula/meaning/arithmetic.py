"""Numbers, arrays, and the elementary functions."""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from chalkcheck.notions.defined import sets
from chalkcheck.notions.defined.norms import any_norm, norm
from chalkcheck.notions.registry import FUNCTIONS
from chalkcheck.read.formula import limits
from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import dots, unstated
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.meaning.names import is_usual
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.atoms import BARS, ROUND, SQUARE, Atom, made
from chalkcheck.terms import (
    FALSE,
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    ZERO,
    Array,
    Op,
    SortError,
    Term,
    add,
    build,
    exp,
    fits,
    indicator,
    ln,
    multiply,
    number,
    rational,
    summation,
)
from chalkcheck.terms.sorts import dimensions

_OPERATORS = {"tr": Op.TRACE, "det": Op.DETERMINANT}
_ESTIMATES: dict[Op, Callable[..., float]] = {
    Op.NEG: operator.neg,
    Op.ADD: lambda *terms: sum(terms),
    Op.MUL: lambda *factors: math.prod(factors),
    Op.DIV: operator.truediv,
    Op.POW: math.pow,
    Op.FACTORIAL: lambda n: math.gamma(n + 1),
}
_OPPOSITES = ({Op.LT, Op.GE}, {Op.LE, Op.GT}, {Op.LE, Op.GE}, {Op.EQ, Op.NE})  # one of each pair holds


class Rough(Unread):
    """The formula gives only an order of magnitude, or the first digits of a number."""


def _number(context: Environment, node: tree.Number) -> Term:
    if node.digits[0] == "0" and node.digits[1:2].isdigit():
        raise Vague(f"'{node.digits}' may be a string of bits")
    sort = context.expected(node) if node.digits == "0" else REAL
    if isinstance(sort, Array):
        return build(Op.ZERO, data=sort)
    return number(Fraction(node.digits), node.digits if "." in node.digits else "")


def _sign(context: Environment, node: tree.Sign) -> Term:
    if node == DOTS:
        raise Unread(r"cannot tell what '\dots' stands for")
    if node.sign == r"\emptyset" and context.shapes.get(id(node)) is not Shape.EVENT:
        raise Vague("cannot read a set as a number")
    return INFINITY if node == tree.INFINITY else FALSE


def _brackets(context: Environment, node: tree.Brackets) -> Term:
    inner = context.term(node.inner)
    if inner.sort == PROPOSITION and node.shape == SQUARE and context.shapes.get(id(node)) is Shape.SCALAR:
        return indicator(inner)
    return inner.spelled("brackets") if inner.op in (Op.ADD, Op.MUL, Op.NEG) and node.shape else inner


def _is_no_number(context: Environment, node: Node) -> bool:
    """Is it a set or an operator, or made of one?"""
    if isinstance(node, tree.Symbol):
        shape = context.facts.shapes.get(node.key, Shape.SCALAR)
        said = {(Sense.NO_NUMBER, each.text + "_" * bool(each.sub)) for each in node.source}
        is_said = shape is Shape.SCALAR and not said.isdisjoint(context.scope.usage.habits.senses)
        return (is_said or shape is Shape.SET) and not node.arguments and node.name not in context.bound
    is_algebraic = isinstance(node, tree.Sum | tree.Negative | tree.Product | tree.Brackets | tree.Power)
    return is_algebraic and any(_is_no_number(context, each) for each in node.children)


def _expect_numbers(context: Environment, node: tree.Sum | tree.Product) -> None:
    """A − A is not 0 for a set, nor is AB = BA for operators."""
    if sum(_is_no_number(context, each) for each in node.items) > 1:
        raise Vague("cannot read arithmetic on sets or operators")


def _sum(context: Environment, node: tree.Sum) -> Term:
    match node.items:
        case (left, tree.Negative(right)) if context.shapes.get(id(node)) is Shape.EVENT:
            return context.term(tree.Difference(left, right))
    _expect_numbers(context, node)
    items = list(node.items)
    if tree.Negative(DOTS) in items:
        cut = items.index(tree.Negative(DOTS))
        if not all(isinstance(each, tree.Negative) for each in items[cut - 1 : cut + 2]):
            raise Vague(r"cannot tell what '\dots' leaves out")
        items[cut] = DOTS
    parts = [
        summation(each.index, each.low, each.high, each.body) if isinstance(each, dots.Run) else each
        for each in dots.listed(context, items)
    ]
    return add(parts)


def _product(context: Environment, node: tree.Product) -> Term:
    _expect_numbers(context, node)
    if [context.shapes.get(id(each)) for each in node.items] == [Shape.VECTOR] * 2:
        if node.joint != "dot":
            raise Vague("cannot read this product of two vectors")
        return build(Op.INNER, *context.terms(node.items))
    nodes = [x for item in node.items for x in (item.items if isinstance(item, tree.Product) else [item])]
    if nodes[-1] == DOTS:
        raise Unread(r"cannot tell what '\dots' stands for")
    factors = []
    for each in dots.listed(context, nodes):
        if isinstance(each, dots.Run) and (each.high == INFINITY or isinstance(each.body.sort, Array)):
            raise Vague("cannot read an infinite product, or a run of matrices")
        factors.append(each.under(Op.PRODUCT) if isinstance(each, dots.Run) else each)
    if any(each.sort == PROPOSITION for each in factors):
        raise Vague("cannot read a product of events")
    return product(factors)


def product(factors: Sequence[Term]) -> Term:
    """Scalars come to the front, and arrays are multiplied in the order written."""
    scalars: list[Term] = []
    array: Term | None = None
    if sum(isinstance(each.sort, Array) for each in factors) > limits.DEEPEST_NESTING:
        raise Unread(limits.TOO_DEEP)
    for factor in factors:
        if array is not None and isinstance(factor.sort, Array):
            factor, array = build(Op.MATMUL, array, factor), None
        if isinstance(factor.sort, Array):
            array = factor
        else:
            scalars.append(factor.spelled("brackets") if factor.op is Op.NEG and not scalars else factor)
    if array is None:
        return multiply(scalars)
    return build(Op.SCALE, multiply(scalars), array) if scalars else array


def _quotient(context: Environment, node: tree.Quotient) -> Term:
    top, bottom = context.terms(node.children)
    if isinstance(top.sort, Array):
        return build(Op.SCALE, ONE / bottom, top)
    return (top / bottom).spelled(node.spelling)


def _estimate(term: Term) -> float | None:
    """The rough value of a term made of numerals."""
    if term.free or not (term.op is Op.NUMBER or term.op in _ESTIMATES):
        return None
    values = [value for value in map(_estimate, term.args) if value is not None]
    if len(values) < len(term.args):
        return None
    try:
        return float(term.value) if term.op is Op.NUMBER else _ESTIMATES[term.op](*values)
    except OverflowError:
        return math.inf
    except (ZeroDivisionError, ValueError):
        return None


def _within_limits(term: Term) -> Term:
    """Refuse a power or a factorial of numerals that nobody could write out."""
    base, exponent = _estimate(term.args[0]), _estimate(term.args[-1])
    digits = exponent * min(math.log10(abs(base)), 308) if base and exponent and abs(base) != 1 else 0
    if abs(digits) > limits.LARGEST_MAGNITUDE:
        raise Unread(f"a number has more than {limits.LARGEST_MAGNITUDE:,} digits")
    return term


def _power(context: Environment, node: tree.Power) -> Term:
    below, above = node.base, node.exponent
    transposed = above.letter == "T" and context.facts.shapes.get(Key("e")) is Shape.VECTOR
    if below.letter == "e" and is_usual(context, "e") and not transposed:
        return _elementary(context, "exp", context.term(above))
    base = context.term(below)
    if base.sort == PROPOSITION and above.letter in ("c", "C"):
        return ~base
    if isinstance(base.sort, Array) and above.letter == "T":
        return build(Op.TRANSPOSE, base)
    if isinstance(base.sort, Array):
        return _array_power(context, base, context.term(above))
    if isinstance(below, tree.Set) or above == tree.INFINITY or not fits(base.sort, REAL):
        raise Vague("cannot read the power of a set")
    return _within_limits(base ** context.term(above))


def _array_power(context: Environment, base: Term, exponent: Term) -> Term:
    assert isinstance(base.sort, Array)
    value = rational(exponent)
    is_square = base.sort.rows == base.sort.columns or (ONE not in dimensions(base.sort) and value != 0)
    if is_square and value is not None and value in range(-4, 5):
        factor = build(Op.INVERSE, base) if value < 0 else base
        powers = [factor] * abs(int(value)) or [build(Op.IDENTITY, data=base.sort)]
        return reduce(operator.mul, powers)
    if base.sort.columns == ONE and value == 2:
        raise SortError("a vector has no square")
    return context.opaque("#(1)^{#2}", base.sort, base, exponent)


def _root(context: Environment, node: tree.Root) -> Term:
    radicand, *degree = context.terms(node.children)
    if isinstance(radicand.sort, Array):
        return context.opaque(r"\sqrt[#2]{#1}" if degree else r"\sqrt{#1}", radicand.sort, radicand, *degree)
    order = rational(degree[0]) if degree else Fraction(2)
    if order is None or order.denominator != 1 or order < 2:
        return radicand ** (ONE / degree[0])
    if order % 2 and (_estimate(radicand) or 0) < 0:  # the real root, which a power does not give
        positive = radicand.args[0] if radicand.op is Op.NEG else -radicand
        return -build(Op.POW, positive, 1 / order, spelling="root")
    return build(Op.POW, radicand, 1 / order, spelling="root")


def _elementary(context: Environment, name: str, argument: Term) -> Term:
    if name == "tr" and fits(argument.sort, REAL) and argument.op is not Op.VARIABLE:  # as in tr(xᵀAx)
        return argument
    if name in _OPERATORS:
        return build(_OPERATORS[name], argument)
    if isinstance(argument.sort, Array):
        return context.opaque(rf"\operatorname{{{name}}}(#1)", argument.sort, argument)
    match name:
        case "log" if context.scope.log_base is None:
            return ln(argument).spelled("log")
        case "log" if (base := context.scope.log_base) is not None:
            return ln(argument) if base == exp(ONE) else build(Op.LOG, argument, base)
        case "sqrt":
            return build(Op.POW, argument, Fraction(1, 2), spelling="root")
    return FUNCTIONS[name](argument) if name in FUNCTIONS else build(Op(name), argument)


def _function(context: Environment, node: tree.Elementary) -> Term:
    argument = context.term(node.operand)
    if node.base:
        return build(Op.LOG, argument, context.term(node.base))
    return _elementary(context, node.name, argument)


def _extreme(context: Environment, node: tree.Extreme) -> Term:
    largest = node.name in ("max", "sup")
    op, items = Op.MAXIMUM if largest else Op.MINIMUM, dots.listed(context, node.items)
    parts = [each.under(op) if isinstance(each, dots.Run) else each for each in items]
    if len(node.items) == 1 or not all(fits(each.sort, REAL) for each in parts):
        raise Vague(f"cannot tell what '{node.name}' ranges over")
    return parts[0] if len(parts) == 1 else build(Op.MAX if largest else Op.MIN, *parts)


def _absolute(context: Environment, node: tree.Absolute) -> Term:
    """Between bars, a set has a size and a matrix a determinant, which are not absolute values."""
    if _is_set(context, node.operand):
        return cardinality(context, node.operand)
    value = context.term(node.operand)
    return abs(value) if fits(value.sort, REAL) else context.opaque("|#1|", REAL, value)


def _is_set(context: Environment, node: Node) -> bool:
    match node:
        case tree.Symbol(name):
            shape = context.facts.shapes.get(node.key)
            return name.startswith(r"\mathcal") or shape in (Shape.SET, Shape.EVENT)
        case tree.Brackets():
            return node.shape != ROUND and bool(node.core.letter)
        case tree.Lattice(_, r"\cup" | r"\cap") | tree.Large(_, "union" | "intersection"):
            return True
    return isinstance(node, tree.Set | tree.Difference)


def named_set(context: Environment, members: Node) -> Term | None:
    """The symbol, if the set is one, such as A or Sₜ."""
    is_named = (
        isinstance(members, tree.Symbol)
        and members.name not in context.bound
        and "mathbb" not in members.name
    )
    symbol = context.term(members) if is_named else None
    return symbol if symbol is not None and symbol.sort == REAL else None


def cardinality(context: Environment, members: Node) -> Term:
    if (symbol := named_set(context, members)) is not None:
        return sets.size(symbol)
    return context.notation((Atom("bracket", BARS, 0, 0, (members.source,)),), INTEGER)


def _norm(context: Environment, node: tree.Norm) -> Term:
    if isinstance(node.which, tree.Notation) and any(each.letter == r"\mathbb{P}" for each in node.free):
        raise Vague("cannot read the norm of a measure")
    if spelled_out := unstated.over_the_points(context, node):
        return context.term(spelled_out)
    operand = context.term(node.operand)
    if isinstance(node.which, tree.Notation):
        with suppress(SortError, Unread):
            if node.parameter:
                return norm(operand, context.term(node.parameter))
        return context.notation((made(r"\|", node.which.source),), REAL, r"\|#1", operand)
    if not isinstance(operand.sort, Array):
        if operand.random or not context.scope.notes:
            raise Vague("cannot tell which norm of a number is meant")
        return abs(operand)
    is_bare = operand.sort.columns == ONE and not any(each.sub for each in node.source)
    which = context.scope.norm if is_bare else node.which
    return any_norm(operand) if which == "any" else build(Op.NORM, operand, data=which)


def _inner(context: Environment, node: tree.Inner) -> Term:
    left, right = context.terms(node.children)
    if isinstance(left.sort, Array) and left.sort.columns != ONE:
        return build(Op.TRACE, build(Op.TRANSPOSE, left) * right)
    return build(Op.INNER, left, right)


def _transpose(context: Environment, node: tree.Transpose) -> Term:
    operand = context.term(node.operand)
    number = fits(operand.sort, REAL) and not isinstance(node.operand, tree.Symbol)
    return operand if number else build(Op.TRANSPOSE, operand)


def _marked(context: Environment, node: tree.Marked) -> Term:
    operand = context.term(node.operand)
    return context.opaque(f"#(1)^{{{node.mark}}}", operand.sort, operand)


def _part(context: Environment, node: tree.Part) -> Term:
    operand = context.term(node.operand)
    if isinstance(operand.sort, Array) or node.sign == "-":  # authors differ over the sign of x₋
        return context.opaque(f"(#1)^{{{node.sign}}}", operand.sort, operand)
    return build(Op.MAX, operand, ZERO)


def _entry(context: Environment, node: tree.Entry) -> Term:
    array = context.term(node.operand)
    if not isinstance(array.sort, Array):
        raise Vague("cannot read a subscript on a bracket")
    return build(Op.ENTRY, array, *context.terms(node.indices))


def _cases(context: Environment, node: tree.Cases) -> Term:
    """Where no row applies, the value is undefined."""
    values = context.terms(node.values)
    if any(each.sort == INFINITE for each in values):
        raise Vague("cannot read ∞ as a value of 'cases'")
    if None in node.conditions[:-1]:
        raise Unread("'otherwise' is not the last row of 'cases'")
    tests = context.terms(filter(None, node.conditions))
    if len(tests) == len(values) and any(_are_opposites(each, tests[-1]) for each in tests[:-1]):
        tests.pop()
    result = values.pop() if len(tests) < len(values) else ONE / ZERO
    for test, value in zip(reversed(tests), reversed(values), strict=True):
        result = build(Op.IF, test, value, result)
    return result


def _are_opposites(earlier: Term, last: Term) -> bool:
    """Does the last condition hold whenever the earlier one fails?"""
    return (earlier.args == last.args and {earlier.op, last.op} in _OPPOSITES) or last == ~earlier


def _order(context: Environment, node: tree.Order) -> Term:
    raise Rough(f"'{node.text}…' gives no exact value")


RULES: Rules = {
    tree.Number: _number,
    tree.Sign: _sign,
    tree.Brackets: _brackets,
    tree.Sum: _sum,
    tree.Negative: lambda context, node: -context.term(node.operand),
    tree.Product: _product,
    tree.Quotient: _quotient,
    tree.Power: _power,
    tree.Root: _root,
    tree.Elementary: _function,
    tree.Extreme: _extreme,
    tree.Factorial: lambda context, node: _within_limits(build(Op.FACTORIAL, context.term(node.operand))),
    tree.Binomial: lambda context, node: build(Op.BINOMIAL, *context.terms(node.children)),
    tree.Absolute: _absolute,
    tree.Norm: _norm,
    tree.Inner: _inner,
    tree.Transpose: _transpose,
    tree.Marked: _marked,
    tree.Part: _part,
    tree.Entry: _entry,
    tree.Cases: _cases,
    tree.Order: _order,
}
