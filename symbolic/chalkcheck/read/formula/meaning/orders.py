"""Relations with O(…) and its like among their terms, as rates."""

from chalkcheck.notions.defined import rates
from chalkcheck.read.formula.meaning.environment import Environment
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.terms import Term, add

_RATES = {
    "O": rates.AT_MOST,
    r"\tilde{O}": rates.BUT_FOR_LOGARITHMS,
    r"\tilde{\mathcal{O}}": rates.BUT_FOR_LOGARITHMS,
    r"\Omega": rates.AT_MOST,
    r"\Theta": rates.AS_LARGE,
    "o": rates.SMALLER,
}
_COMPARED = {r"\lesssim": rates.BELOW, r"\gtrsim": rates.BELOW, r"\asymp": rates.AS_LARGE}


def rate(context: Environment, node: tree.Relation) -> Term | None:
    """f = O(g), f = h + o(g), f + O(g) ≤ h + O(k), f ≲ g or f ∼ g."""
    left, right, sign = node.left, node.right, node.sign
    if sign == r"\sim":
        return rates.EQUIVALENT(context.scalar(left), context.scalar(right))
    if sign in _COMPARED:
        sides = context.scalar(left), context.scalar(right)
        return _COMPARED[sign](*sides[:: -1 if sign == r"\gtrsim" else 1])
    names = {each.text for each in right.every(tree.Order) if each.operand}
    if len(names) != 1 or (name := names.pop()) not in _RATES or sign not in ("=", r"\le", r"\in"):
        return None
    is_a_bound = _RATES[name] is not rates.SMALLER and name not in (r"\Omega", r"\Theta")
    (exact, errors), (their_exact, allowed) = (_split(context, each, name) for each in (left, right))
    if not allowed or (not is_a_bound and (errors or allowed[1:] or sign == r"\le")):
        return None
    excess = add([*exact, *(-each for each in their_exact)])
    if errors:
        sizes = [excess if sign == r"\le" else abs(excess)] * bool(exact or their_exact)
        excess = add([*sizes, *map(abs, errors)]) if sizes or errors[1:] else errors[0]
    said = rates.BELOW if (sign, name) == (r"\le", "O") else _RATES[name]
    size = add(map(abs, allowed)) if allowed[1:] else allowed[0]
    return said(size, excess) if name == r"\Omega" else said(excess, size)


def _split(context: Environment, node: Node, name: str) -> tuple[list[Term], list[Term]]:
    """Its exact terms, and the g of each O(g) that is added to them, with the factors that it has."""
    match node.core:
        case tree.Order(text, operand) if operand and (text == name or (text == "O" and "tilde" in name)):
            return [], [context.scalar(operand)]
        case tree.Sum(items) if node.every(tree.Order):
            parts = [_split(context, each, name) for each in items]
            return [x for exact, _ in parts for x in exact], [x for _, errors in parts for x in errors]
        case tree.Negative(operand) if node.every(tree.Order):
            exact, errors = _split(context, operand, name)
            return [-each for each in exact], errors
        case tree.Product(items) if len(rough := [each for each in items if each.every(tree.Order)]) == 1:
            factor = context.scalar(tree.Product(tuple(each for each in items if each is not rough[0])))
            exact, errors = _split(context, rough[0], name)
            return [factor * each for each in exact], [factor * each for each in errors]
        case tree.Quotient(top, bottom) if top.every(tree.Order):
            exact, errors = _split(context, top, name)
            divisor = context.scalar(bottom)
            return [each / divisor for each in exact], [each / divisor for each in errors]
    return [context.scalar(node)], []
