"""Symbols: variables, constants, sequences, entries of arrays, and functions with their derivatives."""

import re
from collections.abc import Sequence

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.evidence.facts import Shape, slot
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.scope import signature
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import written
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    ONE,
    PI,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRUE,
    Array,
    Function,
    Op,
    Term,
    bind,
    build,
    exp,
    fits,
    fresh,
    variable,
)

_ARRAYS = (Shape.VECTOR, Shape.MATRIX)


def is_usual(context: Environment, name: str) -> bool:
    """Does a letter such as e keep its usual meaning?"""
    return name not in context.bound and (name, False) not in context.facts.functions


def _symbol(context: Environment, node: tree.Symbol) -> Term:
    if node.letter in context.bound:
        return context.bound[node.letter]
    if len(node.children) > limits.MOST_HOLES:
        raise Unread(f"'{node.name}' has more than {limits.MOST_HOLES} arguments")
    for special in (_constant, _complement, _entry, _of_bound):
        if (found := special(context, node)) is not None:
            return found
    if not (node.arguments or context.scope.notes) and context.facts.functions.get(node.head):
        raise Unread(f"the function '{node.name}' has no argument")
    shape = context.shapes.get(id(node)) if node.arguments else None
    return apply(context, node.key, context.terms(node.children), shape)


def _of_bound(context: Environment, node: tree.Symbol) -> Term | None:
    """In ∑ₓ xᵢ or sup_f f(x), the symbol depends on the bound letter in a way that is not known."""
    if (letter := context.bound.get(node.name)) is None:
        return None
    composite = node.name in context.members or isinstance(letter.sort, Array) or letter.random
    if not node.arguments and (not composite or context.shapes.get(id(node)) in _ARRAYS):
        return None  # in minₓ ‖x − x₀‖, the x₀ is another point
    arguments, count = context.terms(node.children), len(node.subscripts)
    holes = [f"#{position + 2}" for position in range(len(arguments))]
    subscripts, inside = ",".join(holes[:count]), ", ".join(holes[count:])
    template = "#(1)" + f"_{{{subscripts}}}" * bool(subscripts) + f"({inside})" * bool(inside)
    return context.opaque(template, context.sort(node.key), letter, *arguments)


def apply(context: Environment, key: Key, arguments: Sequence[Term], shape: Shape | None = None) -> Term:
    """The symbol with these subscripts and arguments."""
    result = _declared(context, key, arguments)
    if result is None:
        sort = context.sort(key, shape)
        random = context.facts.random.get(key, sort == PROPOSITION) and sort != SIGMA_ALGEBRA
        for position, argument in reversed(list(enumerate(arguments, -key.subscripts))):
            counts = position < 0 or context.facts.whole.get(slot(key, position))
            sort = Function(REAL if argument.sort == INTEGER and not counts else argument.sort, sort)
        result = variable(key.name, sort, random=random)
    context.record.symbols[key] = result
    for position, argument in enumerate(arguments):
        result = build(Op.APPLY, result, argument, spelling="_" if position < key.subscripts else "()")
    return result


def _declared(context: Environment, key: Key, arguments: Sequence[Term]) -> Term | None:
    for each in context.scope.variables:
        if each.name == key.name:
            wanted, _ = signature(each.sort)
            as_written = all(sort == INTEGER for sort in wanted[: key.subscripts]) or not context.scope.notes
            sorts = [argument.sort for argument in arguments]
            if as_written and len(wanted) == len(sorts) and all(map(fits, sorts, wanted)):
                return each
    return None


def _side(size: Node) -> Node:
    """The d of a square's d × d."""
    match size:
        case tree.Product((rows, columns)) if rows == columns:
            return rows
    return size


def _constant(context: Environment, node: tree.Symbol) -> Term | None:
    name, shape = node.name, context.facts.shapes.get(node.key)
    if not is_usual(context, name) or node.arguments:
        return None
    identity = bare_letter(name) == "I" and shape is Shape.MATRIX and not re.search(r"\^|hat|bar|tilde", name)
    if (identity or name == r"\mathrm{Id}") and len(node.subscripts) <= 1:
        size = context.size(_side(node.subscripts[0])) if node.subscripts else context.some_size(id(node))
        return build(Op.IDENTITY, data=Array(size, size))
    if node.subscripts or _is_taken(context, name):
        return None
    if name == "e" and shape not in _ARRAYS and not context.facts.whole.get(node.key):
        return exp(ONE)
    if name == r"\pi" and shape not in _ARRAYS and not context.scope.usage.habits.pi_varies:
        return None if node.key in context.scope.stated.laws else PI
    if name == r"\mathbf{0}":
        sort = context.sort(Key(str(id(node))), context.shapes.get(id(node), Shape.VECTOR))
        return build(Op.ZERO, data=sort) if isinstance(sort, Array) else ONE - ONE
    if name == r"\mathbf{1}":
        return context.opaque(name, context.sort(node.key, Shape.VECTOR))
    if name == r"\mathbb{P}":
        return BASE_LAW
    if shape is Shape.EVENT and name == r"\Omega":
        return TRUE
    return None


def _is_taken(context: Environment, name: str) -> bool:
    """Has the prose made a variable of e or π? Beside a 2π it has not."""
    products = tree.every(tree.Product, context.statements)
    is_said = (Sense.NO_CONSTANT, name) in context.scope.usage.habits.senses and name in ("e", r"\pi")
    return is_said and all(each.items[:2] != (tree.Number("2"), tree.Symbol(name)) for each in products)


def _complement(context: Environment, node: tree.Symbol) -> Term | None:
    barred = re.fullmatch(r"\\bar\{(.*)\}", node.name)
    if not barred or context.facts.shapes.get(node.key) is not Shape.EVENT:
        return None
    return ~apply(context, node.key._replace(name=barred[1]), context.terms(node.children), Shape.EVENT)


def _entry(context: Environment, node: tree.Symbol) -> Term | None:
    """yⱼ is an entry if y is a vector and yⱼ is not."""
    shapes, name, indices = context.facts.shapes, node.name, node.children
    if shapes.get(node.key, Shape.SCALAR) is not Shape.SCALAR or node.arguments:
        return None
    if numbered := re.fullmatch(r"(.*)_\{?(\d+)\}?", name):
        name, indices = numbered[1], (tree.Number(numbered[2]),)
    shape = shapes.get(Key(name)) or context.scope.usage.facts.shapes.get(Key(name))
    match indices:
        case (tree.Number(digits),) if shape is Shape.MATRIX and len(digits) == 2 and digits.isdigit():
            indices = tuple(map(tree.Number, digits))
    if shape not in _ARRAYS or len(indices) != 1 + (shape is Shape.MATRIX):
        return None
    if context.scope.notes and tree.Number("0") in indices:
        return None
    shapes.setdefault(Key(name), shape)
    array, positions = context.term(tree.Symbol(name)), context.terms(indices)
    if not isinstance(array.sort, Array) or any(each.sort != INTEGER for each in positions):
        return None
    if context.facts.random.get(node.key) and not array.random:
        if context.scope.notes:
            return None
        raise Unread(rf"an entry of '{name}' is random; assume '{name} \text{{ is a random vector}}'")
    return build(Op.ENTRY, array, *positions)


def _prime(context: Environment, node: tree.Prime) -> Term:
    """f′(a), and (…)′ for an expression in one variable."""
    operand = node.operand
    if node.order > 9:
        raise Unread("cannot read more than nine primes")
    if isinstance(operand, tree.Symbol) and len(operand.arguments) == 1:
        *subscripts, point = context.terms(operand.children)
        if not fits(point.sort, REAL):
            raise Vague(f"cannot read the prime on '{operand.name}'")
        x = fresh("x", subscripts)
        return derivative(x, apply(context, operand.key, [*subscripts, x]), point, node.order)
    letters = {each.name for each in operand.free} - {"e", r"\pi"}
    if isinstance(operand, tree.Brackets) and {"x"} <= letters <= set("xabckn") and "x" not in context.bound:
        x = variable("x")  # (x sin x)′
        return derivative(x, context.binding(x).scalar(operand), x, node.order)
    raise Vague("cannot tell which variable the prime differentiates by")


def derivative(x: Term, body: Term, point: Term, order: int) -> Term:
    for _ in range(order - 1):
        body = build(Op.DERIVATIVE, bind(x, body), x)
    return build(Op.DERIVATIVE, bind(x, body), point)


def _named(context: Environment, node: tree.Named) -> Term:
    if len(node.items) > limits.MOST_HOLES:
        raise Unread(f"a function has more than {limits.MOST_HOLES} arguments")
    return context.opaque(node.template, context.expected(node), *context.terms(node.items))


def _notation(context: Environment, node: tree.Notation) -> Term:
    return context.notation(node.source, INTEGER if node.index else context.expected(node))


def _unknown(context: Environment, node: Node) -> Term:
    raise Vague(f"the meaning of '{written(node.source)[:50] or type(node).__name__.lower()}' is not known")


_NO_TERMS = (tree.Family, tree.Universe, tree.Distribution, tree.Listing, tree.Range, tree.Subdifferential)
RULES: Rules = {
    **dict.fromkeys(_NO_TERMS, _unknown),
    tree.Symbol: _symbol,
    tree.Prime: _prime,
    tree.Named: _named,
    tree.Notation: _notation,
}
