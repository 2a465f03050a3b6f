"""Which symbols stand where only an integer can."""

from collections.abc import Iterator

from chalkcheck.read.formula.conventions import WHOLE_LETTERS
from chalkcheck.read.formula.evidence.declarations import holds_integers, is_cube, subjects
from chalkcheck.read.formula.evidence.facts import slot
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.read.formula.tex.spellings import GREEK

# As a subscript, one of these is a real parameter, as in p_θ and z_α.
_CONTINUOUS = (GREEK - {r"\tau"}) | set("xyzuvwpq")
COUNTERS = frozenset([*"dijklmntIJKMNT", r"\ell", r"\tau"])


def counted(node: Node) -> Iterator[Node]:
    """The free symbols in subscripts, at the ends of ranges, in factorials and in the sizes of arrays."""
    found = [each for child in node.children for each in counted(child)]
    match node.kind, node.children:
        case "symbol", children:
            found += (each for child in children[: node.count] for each in _integers(child, strong=False))
        case "entry", (_, *indices):
            found += (each for index in indices for each in _integers(index, strong=False))
        case (("span" | "factorial" | "universe"), children):
            found += (each for child in children for each in _integers(child))
        case "power", (_, size) if is_cube(node):
            found += _integers(size)
        case "binomial", (top, bottom):
            found += [*_integers(bottom), *_integers(top, strong=False)]
        case "relation", (_, members) if node.text == r"\in" and holds_integers(members):
            found += _integers(members)
        case "large", (condition, _) if (
            node.text in ("sum", "prod")
            or any(each.text in node.bound for each in found)
            or limits_by_custom(node.bound[0], condition) > 1
        ):
            comparisons = (each for each in condition.walk() if each.text in ("<", ">", r"\le", r"\ge"))
            for left, right in (each.children[:2] for each in comparisons):
                for index, end in ((left, right), (right, left)):
                    found += _integers(end) if index.is_name and index.text in node.bound else ()
        case _, children if DOTS in children[1:-1]:
            position = children.index(DOTS, 1)
            before = {each.text for child in children[:position] for each in child.free}
            found += (
                each for each in children[position + 1].free if each.is_name and each.text not in before
            )
    return (each for each in found if not (each.is_name and each.text in node.bound))


def _integers(node: Node, strong: bool = True) -> Iterator[Node]:
    if node.kind == "symbol":
        if strong or bare_letter(node.text) not in _CONTINUOUS:
            yield node
    elif node.kind in ("sum", "negative", "brackets", "set", "product", "quotient"):
        for child in node.children:
            yield from _integers(child, strong and node.kind not in ("product", "quotient", "sum"))
    elif node.kind == "power":
        for child in node.children:
            yield from _integers(child, strong=False)


def limits_by_custom(name: str, condition: Node) -> int:
    """How many whole limits an i, j, k, m or n has. If it has any other, or they enclose none, then 0."""
    plain = ("and", "relation", "sum", "negative", "product", "symbol", "number")
    parts = list(condition.walk())
    orders = [each for each in parts if each.kind == "relation"]
    whole = (
        name in WHOLE_LETTERS
        and all(each.text in ("<", ">", r"\le", r"\ge") for each in orders)
        and all(each.kind in plain and "." not in each.text for each in parts)
        and all(each.text in COUNTERS for each in condition.free)
    )
    ends = [int(each.text) for each in parts if whole and each.kind == "number"]
    empty = len(ends) == len(parts) - 5 == 2 and abs(ends[0] - ends[1]) < 2
    return len(orders) * (whole and not (empty and all(each.text in "<>" for each in orders)))


def is_counter(name: str, condition: Node, body: Node) -> bool | None:
    """Is a bound variable an integer? None if neither its range nor its use says."""
    for part in condition.walk():
        if part.kind in ("relation", "property") and any(
            each.text == name for each in subjects(part.children[0])
        ):
            if part.text in ("integer", "natural") or (
                part.text == r"\in" and holds_integers(part.children[1])
            ):
                return True
            if part.text == r"\in" and part.children[1].kind in ("universe", "tuple"):
                return False
    return any(each.is_name and each.text == name for each in (*counted(condition), *counted(body))) or None


def arguments(
    node: Node, whole: set[Key], bound: frozenset[str] = frozenset()
) -> Iterator[tuple[Key, bool | None]]:
    """For each argument of a function: True if it counts, None for a numeral, and False if it may be real."""
    if (
        node.kind == "large"
        and node.text in ("sum", "prod")
        and any(each.kind == "span" for each in node.children[0].walk())
    ):
        bound |= set(node.bound)
    if node.kind == "symbol":
        for position, argument in enumerate(node.children[node.count :]):
            parts = list(argument.walk())
            plain = all(each.kind in ("sum", "negative", "symbol") or each.text.isdigit() for each in parts)
            counts = plain and all(each.key in whole or each.text in bound for each in argument.free)
            yield slot(node.key, position), counts and (bool(argument.free) or None)
    for child in node.children:
        yield from arguments(child, whole, bound)
