"""What an assumption says of a symbol's kind, as in x ∈ ℝᵈ or "X is a random variable"."""

from chalkcheck.read.formula.evidence.facts import Facts, Shape, slot
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.spellings import OPERATOR_NAMES

OF_FUNCTIONS = frozenset(
    {"function", "continuous", "differentiable", "twice differentiable", "continuous at", "differentiable at"}
    | {"continuously differentiable", "twice continuously differentiable"}
    | {"convex", "concave", "strongly convex", "lipschitz", "smooth"}
)
MONOTONE = frozenset(
    {
        "increasing",
        "decreasing",
        "nondecreasing",
        "nonincreasing",
        "strictly increasing",
        "strictly decreasing",
    }
)
_OF_RANDOM_VARIABLES = frozenset(
    {"random", "independent", "independent of", "iid", "identically distributed", "measurable", "adapted"}
    | {
        "centred",
        "mean",
        "variance",
        "integrable",
        "integrable under",
        "event",
        "uncorrelated",
        "square integrable",
    }
)
_SHAPES = {
    **dict.fromkeys(
        ("matrix", "symmetric", "orthogonal", "invertible", "definite", "semidefinite"), Shape.MATRIX
    ),
    **dict.fromkeys(("sigma-algebra", "filtration"), Shape.ALGEBRA),
    **dict.fromkeys(("vector", "unit"), Shape.VECTOR),
    **dict.fromkeys(("event", "disjoint"), Shape.EVENT),
    "real": Shape.SCALAR,
}


def subjects(node: Node) -> list[Node]:
    node = node.children[0].core if node.kind == "family" else node
    return [each for each in (node.children if node.kind == "list" else [node]) if each.kind == "symbol"]


def is_distribution(node: Node) -> bool:
    """X ∼ N(0, 1), x ∼ D and x ∼ {0, 1}ⁿ name a law, where aₙ ∼ 1/n compares growth."""
    if node.kind == "distribution" and node.text.isalpha() and len(node.text) > 1:
        return node.text not in OPERATOR_NAMES
    if node.kind in ("distribution", "symbol"):
        return is_capital(node.text) or node.text in ("p", "q", r"\pi", r"\mu", r"\nu")
    return node.kind == "set" or is_cube(node)


def is_cube(members: Node) -> bool:
    """Is it a set such as [0, 1]ⁿ or {−1, 1}ⁿ?"""
    return members.kind == "power" and members.children[0].kind in ("tuple", "set")


def holds_integers(members: Node) -> bool:
    """Is it a set such as ℕ, [n] or {1, …, n}?"""
    match members.kind:
        case "universe":
            return members.text[0] != "R" and not members.children
        case "brackets" | "set" if members.text == "[ ]":
            return True
        case "set":
            numerals = [each.text for each in members.walk() if each.kind == "number"]
            plain = not any(each.kind in ("quotient", "root", "function") for each in members.walk())
            listed = all(
                each.core.kind in ("number", "negative") and not each.free for each in members.children
            )
            indexed = any(each.count for each in members.free)
            return (
                plain
                and all(map(str.isdigit, numerals))
                and (listed or (DOTS in members.children and not indexed))
            )
    return members.kind == "span"


def declare(statement: Node, facts: Facts) -> None:
    """Add what the statement says, in place of anything known before."""
    match statement.kind, statement.children:
        case (("and" | "surely"), parts):
            for part in parts:
                declare(part, facts)
        case "forall", (_, body):
            inner = facts.copy()
            declare(body, inner)
            kept, hidden = inner.without(set(statement.bound)), vars(facts)
            for name, table in vars(kept).items():
                hidden[name].update(table)
        case "relation", (subject, members) if statement.text == r"\in":
            for symbol in subjects(subject):
                _belongs(symbol.key, members, facts)
                if members.kind == "universe" or symbol.text in ("e", r"\pi"):
                    _mention(symbol, facts)
        case "relation", (subject, law) if statement.text == r"\sim" and is_distribution(law):
            for symbol in subjects(subject):
                facts.random[symbol.key] = True
        case "relation", (left, right):
            for symbol, other in ((left, right), (right, left)):
                defined = statement.text in ("=", ":=") and symbol is left
                if symbol.is_name and symbol.text in ("e", r"\pi") and (defined or not other.free):
                    _mention(symbol, facts)
        case "maps", (subject, values, *domains):
            for symbol in subjects(subject):
                key = symbol.key._replace(arguments=len(domains))
                facts.functions[symbol.text, bool(symbol.count)] = True
                _belongs(key, values, facts)
                for position, domain in enumerate(domains):
                    _belongs(slot(key, position), domain, facts)
                    facts.domains[slot(key, position)] = domain
        case "property", (subject, *parameters):
            for symbol in subjects(subject):
                _has(symbol, statement.text, parameters, facts)


def _mention(symbol: Node, facts: Facts) -> None:
    facts.functions.setdefault((symbol.text, bool(symbol.count)), bool(symbol.key.arguments))


def _belongs(key: Key, members: Node, facts: Facts) -> None:
    if members.kind == "universe" and members.children:
        facts.shapes[key] = Shape.VECTOR if len(members.children) == 1 else Shape.MATRIX
        facts.sizes[key] = members.children
    elif is_cube(members):
        facts.shapes[key], facts.sizes[key] = Shape.VECTOR, members.children[1:]
    elif holds_integers(members):
        facts.shapes[key] = Shape.SCALAR
        if not key.subscripts:  # n_k ∈ ℕ may be said of one k only
            facts.whole[key] = True
    elif members.kind == "universe" or (members.kind == "tuple" and len(members.children) == 2):
        facts.shapes[key] = Shape.SCALAR
        if members.kind == "universe":
            facts.whole.setdefault(key, False)


def _has(symbol: Node, name: str, parameters: list[Node], facts: Facts) -> None:
    key = symbol.key
    if name in OF_FUNCTIONS or (name in MONOTONE and not symbol.count):
        facts.functions[symbol.text, bool(symbol.count)] = True
        return
    _mention(symbol, facts)
    if name == "filtration":
        key = key._replace(subscripts=1)
    if name in _SHAPES and (name != "orthogonal" or is_capital(symbol.text)):
        facts.shapes[key] = _SHAPES[name]
    if name in _OF_RANDOM_VARIABLES:
        facts.random[key] = True
    if name == "bounded" and is_capital(symbol.text) and not symbol.key.arguments:
        facts.random.setdefault(key, True)
    if name == "independent of":
        facts.random.update((each.key, True) for each in subjects(parameters[0]))
    if name == "constant":
        facts.random[key] = False
    if name in ("integer", "natural", "even", "odd") and not symbol.count:
        facts.whole[key] = True
    if name == "real":
        facts.whole.setdefault(key, False)
    if name == "in":
        _belongs(key, parameters[0], facts)
