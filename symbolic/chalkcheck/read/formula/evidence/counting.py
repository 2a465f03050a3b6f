"""Which symbols stand where only an integer can."""

from collections.abc import Callable, Iterator

from chalkcheck.read.formula.conventions import WHOLE_LETTERS
from chalkcheck.read.formula.evidence.declarations import holds_integers, is_cube, subjects
from chalkcheck.read.formula.evidence.facts import slot
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.read.formula.tex.spellings import GREEK, INEQUALITIES

# As a subscript, one of these is a real parameter, as in p_θ and z_α.
_CONTINUOUS = (GREEK - {r"\tau"}) | set("xyzuvwpq")
_RANDOM = set("XYZ")
COUNTERS = frozenset([*"dijklmntIJKMNT", r"\ell", r"\tau"])


def counted(node: Node) -> list[tree.Symbol]:
    """The free symbols in subscripts, at the ends of ranges, in factorials and in the sizes of arrays."""
    found = [each for child in node.children if child.children for each in counted(child)]
    match node:
        case tree.Symbol(_, indices) | tree.Entry(_, indices):
            found += (each for index in indices for each in _integers(index, strong=False))
        case tree.Range() | tree.Factorial() | tree.Universe():
            found += (each for child in node.children for each in _integers(child))
        case tree.Power(_, size) if is_cube(node):
            found += _integers(size)
        case tree.Binomial(top, bottom):
            found += [*_integers(bottom), *_integers(top, strong=False)]
        case tree.Relation(_, members, r"\in") if holds_integers(members):
            found += _integers(members)
        case tree.Large(bound, name, Node() as condition) if (
            (name in ("sum", "prod") and bound[0] not in "xyz")
            or any(each.name in bound for each in found)
            or limits_by_custom(bound[0], condition) > 1
        ):
            for each in (each for each in condition.every(tree.Relation) if each.sign in INEQUALITIES):
                for index, end in ((each.left, each.right), (each.right, each.left)):
                    found += _integers(end) if index.letter in bound else ()
        case tree.Several(items) if DOTS in items[1:-1]:
            position = items.index(DOTS, 1)
            before = {each.name for each in tree.free(items[:position])}
            found += (each for each in items[position + 1].free if each.letter and each.name not in before)
    if isinstance(node, tree.Binder):
        return [each for each in found if each.letter not in node.bound]
    return found


def _integers(node: Node, strong: bool = True) -> Iterator[tree.Symbol]:
    match node:
        case tree.Symbol(name) if strong or not (bare_letter(name) in _CONTINUOUS or node.letter in _RANDOM):
            yield node
        case tree.Negative() | tree.Brackets() | tree.Set():
            yield from (each for child in node.children for each in _integers(child, strong))
        case tree.Sum() | tree.Product() | tree.Quotient() | tree.Power():
            yield from (each for child in node.children for each in _integers(child, strong=False))


def limits_by_custom(name: str, condition: Node | None) -> int:
    """How many whole limits an i, j, k, m or n has. If it has any other, or they enclose none, then 0."""
    ends = []
    for each in tree.conjuncts(condition) if name in WHOLE_LETTERS else ():
        if not isinstance(each, tree.Relation) or each.sign not in INEQUALITIES:
            return 0
        ends.append((each.sign, each.right if each.left.letter == name else each.left))
    match ends:
        case [("<", tree.Number(low)), ("<", tree.Number(high))] if abs(float(high) - float(low)) < 2:
            return 0
    return len(ends) * all(_is_whole(end, lambda each: each.name in COUNTERS) for _, end in ends)


def _is_whole(node: Node, counts: Callable[[tree.Symbol], bool]) -> bool:
    if isinstance(node, tree.Sum | tree.Negative | tree.Product):
        return all(_is_whole(each, counts) for each in node.children)
    if isinstance(node, tree.Symbol):
        return counts(node)
    return isinstance(node, tree.Number) and node.digits.isdigit()


def is_counter(name: str, condition: Node | None, body: Node) -> bool | None:
    """Is a bound variable an integer? None if neither its range nor its use says."""
    for part in condition.walk() if condition else ():
        match part:
            case tree.Property("integer" | "natural", subject) if _is_among(name, subject):
                return True
            case tree.Relation(subject, members, r"\in") if _is_among(name, subject):
                if holds_integers(members) or isinstance(members, tree.Universe | tree.Tuple):
                    return holds_integers(members)
    return any(each.letter == name for node in (condition, body) if node for each in counted(node)) or None


def _is_among(name: str, subject: Node) -> bool:
    return any(each.name == name for each in subjects(subject))


def arguments(
    node: Node, whole: set[Key], bound: frozenset[str] = frozenset()
) -> Iterator[tuple[Key, bool | None]]:
    """For each argument of a function: True if it counts, None for a numeral, and False if it may be real."""
    match node:
        case tree.Large(names, "sum" | "prod", Node() as condition) if any(condition.every(tree.Range)):
            bound |= set(names)
        case tree.Symbol():
            for position, argument in enumerate(node.arguments):
                counts = _is_whole(argument, lambda each: each.key in whole or each.name in bound)
                counts = counts and not any(argument.every(tree.Product))
                yield slot(node.key, position), counts and (bool(argument.free) or None)
    for child in node.children:
        yield from arguments(child, whole, bound)
