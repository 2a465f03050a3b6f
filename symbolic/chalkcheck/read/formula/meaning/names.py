"""Symbols: variables, constants, sequences, entries of arrays, and functions with their derivatives."""

import re
from collections.abc import Sequence

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.evidence.facts import Shape, slot
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning.context import Context, Rule, Vague
from chalkcheck.read.formula.scope import signature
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
    Sort,
    Term,
    bind,
    build,
    exp,
    fits,
    fresh,
    variable,
)
from chalkcheck.terms.opaque import spine, uninterpreted

_ARRAYS = (Shape.VECTOR, Shape.MATRIX)


def is_usual(context: Context, name: str) -> bool:
    """Does a letter such as e keep its usual meaning?"""
    return name not in context.bound and (name, False) not in context.facts.functions


def _symbol(context: Context, node: Node) -> Term:
    if node.is_name and node.text in context.bound:
        return context.bound[node.text]
    if len(node.children) > limits.MOST_HOLES:
        raise Unread(f"'{node.text}' has more than {limits.MOST_HOLES} arguments")
    for special in (_constant, _complement, _entry, _of_bound):
        if (found := special(context, node)) is not None:
            return found
    if not (node.key.arguments or context.scope.notes) and context.facts.functions.get(
        (node.text, bool(node.count))
    ):
        raise Unread(f"the function '{node.text}' has no argument")
    shape = context.shapes.get(id(node)) if node.key.arguments else None
    return apply(context, node.key, context.terms(node.children), shape)


def _of_bound(context: Context, node: Node) -> Term | None:
    """In ∑ₓ xᵢ or sup_f f(x), the symbol depends on the bound letter in a way that is not known."""
    if (letter := context.bound.get(node.text)) is None:
        return None
    composite = node.text in context.members or isinstance(letter.sort, Array) or letter.random
    if not node.key.arguments and (not composite or context.shapes.get(id(node)) in _ARRAYS):
        return None  # in minₓ ‖x − x₀‖, the x₀ is another point
    arguments = context.terms(node.children)
    holes = [f"#{position + 2}" for position in range(len(arguments))]
    subscripts, inside = ",".join(holes[: node.count]), ", ".join(holes[node.count :])
    template = "#(1)" + f"_{{{subscripts}}}" * bool(subscripts) + f"({inside})" * bool(inside)
    return context.opaque(template, context.sort(node.key), letter, *arguments)


def apply(context: Context, key: Key, arguments: Sequence[Term], shape: Shape | None = None) -> Term:
    """The symbol with these subscripts and arguments."""
    result = _declared(context, key, arguments)
    if result is None:
        sort = context.sort(key, shape)
        random = context.facts.random.get(key, sort == PROPOSITION) and sort != SIGMA_ALGEBRA
        for position, argument in reversed(list(enumerate(arguments))):
            counts = position < key.subscripts or context.facts.whole.get(
                slot(key, position - key.subscripts)
            )
            sort = Function(REAL if argument.sort == INTEGER and not counts else argument.sort, sort)
        result = variable(key.name, sort, random=random)
    context.record.symbols[key] = result
    for position, argument in enumerate(arguments):
        result = build(Op.APPLY, result, argument, spelling="_" if position < key.subscripts else "()")
    return result


def _declared(context: Context, key: Key, arguments: Sequence[Term]) -> Term | None:
    for each in context.scope.variables:
        if each.name == key.name:
            wanted, _ = signature(each.sort)
            as_written = all(sort == INTEGER for sort in wanted[: key.subscripts]) or not context.scope.notes
            if (
                len(wanted) == len(arguments)
                and as_written
                and all(fits(a.sort, b) for a, b in zip(arguments, wanted, strict=True))
            ):
                return each
    return None


def _constant(context: Context, node: Node) -> Term | None:
    name, shape = node.text, context.facts.shapes.get(node.key)
    if not is_usual(context, name) or node.key.arguments:
        return None
    identity = (
        bare_letter(name) == "I"
        and "^" not in name
        and (shape is Shape.MATRIX and not re.search(r"hat|bar|tilde", name))
    )
    if (identity or name == r"\mathrm{Id}") and node.count <= 1:
        size = context.size(node.children[0]) if node.count else context.some_size(id(node))
        return build(Op.IDENTITY, data=Array(size, size))
    if node.count:
        return None
    if name == "e" and shape not in _ARRAYS and not context.facts.whole.get(node.key):
        return exp(ONE)
    if name == r"\pi" and shape not in _ARRAYS and not context.scope.usage.habits.pi_varies:
        return PI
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


def _complement(context: Context, node: Node) -> Term | None:
    barred = re.fullmatch(r"\\bar\{(.*)\}", node.text)
    if not barred or context.facts.shapes.get(node.key) is not Shape.EVENT:
        return None
    return ~apply(context, node.key._replace(name=barred[1]), context.terms(node.children), Shape.EVENT)


def _entry(context: Context, node: Node) -> Term | None:
    """yⱼ is an entry if y is a vector and yⱼ is not."""
    shapes, name, indices = context.facts.shapes, node.text, node.children
    if shapes.get(node.key, Shape.SCALAR) is not Shape.SCALAR or node.key.arguments:
        return None
    if numbered := re.fullmatch(r"(.*)_\{?(\d+)\}?", name):
        name, indices = numbered[1], (Node("number", numbered[2]),)
    shape = shapes.get(Key(name)) or context.scope.usage.facts.shapes.get(Key(name))
    if shape is Shape.MATRIX and len(indices) == 1 and re.fullmatch(r"\d\d", indices[0].text):
        indices = tuple(Node("number", digit) for digit in indices[0].text)
    if shape not in _ARRAYS or len(indices) != 1 + (shape is Shape.MATRIX):
        return None
    if context.scope.notes and any(each.text == "0" for each in indices):
        return None
    shapes.setdefault(Key(name), shape)
    array, positions = context.term(Node("symbol", name)), context.terms(indices)
    if not isinstance(array.sort, Array) or any(each.sort != INTEGER for each in positions):
        return None
    if context.facts.random.get(node.key) and not array.random:
        if context.scope.notes:
            return None
        raise Unread(rf"an entry of '{name}' is random; assume '{name} \text{{ is a random vector}}'")
    return build(Op.ENTRY, array, *positions)


def _prime(context: Context, node: Node) -> Term:
    """f′(a), and (…)′ for an expression in one variable."""
    (operand,) = node.children
    if node.count > 9:
        raise Unread("cannot read more than nine primes")
    if operand.kind == "symbol" and operand.key.arguments == 1:
        *subscripts, point = context.terms(operand.children)
        if not fits(point.sort, REAL):
            raise Vague(f"cannot read the prime on '{operand.text}'")
        x = fresh("x", subscripts)
        return derivative(x, apply(context, operand.key, [*subscripts, x]), point, node.count)
    letters = {each.text for each in operand.free} - {"e", r"\pi"}
    if (
        operand.kind == "brackets"
        and "x" in letters
        and letters <= set("xabckn")
        and "x" not in context.bound
    ):
        x = variable("x")  # (x sin x)′
        return derivative(x, context.binding(x).scalar(operand), x, node.count)
    raise Vague("cannot tell which variable the prime differentiates by")


def derivative(x: Term, body: Term, point: Term, order: int) -> Term:
    for _ in range(order - 1):
        body = build(Op.DERIVATIVE, bind(x, body), x)
    return build(Op.DERIVATIVE, bind(x, body), point)


def _gradient(context: Context, node: Node) -> Term:
    """∇f(x) is an unknown function of f and x."""
    (call,) = node.children
    value = context.term(call)
    if value.op is not Op.APPLY or (
        "_" in node.text and call.key.arguments == 1 and not _is_taken_at(node, call)
    ):
        raise Vague("cannot tell what the gradient is taken of")
    points = [each.args[1] for each in spine(value)[1][-call.key.arguments :]]
    arrays = [each.sort for each in points if isinstance(each.sort, Array)]
    sort: Sort = arrays[-1] if arrays else context.expected(node)
    if node.count == 2 and arrays:
        sort = Array(arrays[-1].rows, arrays[-1].rows)
    return gradient(context, node.text, value, len(points), sort)


def _is_taken_at(node: Node, call: Node) -> bool:
    """∇ₓ f(x) is plain, but ∇ₓ f(Ax) may mean the gradient of the composition."""
    return call.children[-1].kind == "symbol"


def gradient(context: Context, sign: str, value: Term, arity: int, sort: Sort) -> Term:
    points: list[Term] = []
    for _ in range(arity):
        value, points = value.args[0], [value.args[1], *points]
    holes = ", ".join(f"#{position + 2}" for position in range(arity))
    if not context.scope.notes:
        raise Unread(f"the meaning of '{sign}' is not known")
    return uninterpreted(f"{sign} #1({holes})", sort, value, *points)


def _named(context: Context, node: Node) -> Term:
    if len(node.children) > limits.MOST_HOLES:
        raise Unread(f"a function has more than {limits.MOST_HOLES} arguments")
    return context.opaque(node.text, context.expected(node), *context.terms(node.children))


def _notation(context: Context, node: Node) -> Term:
    if not node.source:
        raise Vague("cannot read a set or a list as a number")
    sort = INTEGER if node.text == "index" else context.expected(node)
    return context.notation(node.source, sort)


def _unknown(context: Context, node: Node) -> Term:
    raise Vague(f"the meaning of '{written(node.source)[:50] or node.kind}' is not known")


RULES: dict[str, Rule] = {
    **dict.fromkeys(
        ("superscripted", "family", "tuple", "universe", "distribution", "list", "span"), _unknown
    ),
    "symbol": _symbol,
    "prime": _prime,
    "gradient": _gradient,
    "named": _named,
    "notation": _notation,
}
