"""What an assumption says of a symbol's kind, as in x ∈ ℝᵈ or "X is a random variable"."""

from collections.abc import Sequence

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.sets import SETS
from chalkcheck.notions.notion import Kind, Notion
from chalkcheck.notions.registry import WORDED, spelled
from chalkcheck.read.formula.evidence.facts import Facts, Shape, slot
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node, Nodes
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital, without_bold
from chalkcheck.read.formula.tex.spellings import OPERATOR_NAMES
from chalkcheck.terms.printing.arithmetic import SUPERSCRIPTED

OF_FUNCTIONS = frozenset(
    {
        "function",
        "mapping",
        "continuous",
        "differentiable",
        "twice differentiable",
        "continuous at",
        "differentiable at",
    }
    | {"continuously differentiable", "twice continuously differentiable"}
    | {"convex", "concave", "strongly convex", "lipschitz", "smooth"}
)
MONOTONE = frozenset(how + way for how in ("", "non", "strictly ") for way in ("increasing", "decreasing"))
_OF_RANDOM_VARIABLES = frozenset(
    {
        "random",
        "independent",
        "independent of",
        "copy of",
        "iid",
        "identically distributed",
        "measurable",
        "adapted",
    }
    | {"centred", "mean", "variance", "uncorrelated", "event"}
    | {"integrable", "integrable under", "square integrable"}
)
_OF_MATRICES = ("matrix", "square", "symmetric", "orthogonal", "invertible", "definite", "semidefinite")
_SHAPES = {
    **dict.fromkeys(_OF_MATRICES, Shape.MATRIX),
    **dict.fromkeys(("sigma-algebra", "filtration"), Shape.ALGEBRA),
    **dict.fromkeys(("vector", "unit"), Shape.VECTOR),
    **dict.fromkeys(("event", "disjoint"), Shape.EVENT),
    "real": Shape.SCALAR,
}


def items_of(subject: Node) -> Nodes:
    return tree.listed(subject.operand.core if isinstance(subject, tree.Family) else subject)


def subjects(node: Node) -> list[tree.Symbol]:
    return [each for each in items_of(node) if isinstance(each, tree.Symbol)]


def is_distribution(node: Node) -> bool:
    """X ∼ N(0, 1), x ∼ D and x ∼ {0, 1}ⁿ name a law, where aₙ ∼ 1/n compares growth."""
    match node:
        case tree.Distribution(_, name) | tree.Symbol(name) if spelled(name) and name != "exp":
            return True
        case tree.Distribution(_, name) if name.isalpha() and len(name) > 1:
            return name not in OPERATOR_NAMES
        case tree.Distribution(_, name) | tree.Symbol(name):
            return is_capital(name) or name in ("p", "q", r"\pi", r"\mu", r"\nu")
    return isinstance(node, tree.Set) or is_cube(node)


def is_cube(members: Node) -> bool:
    """Is it a set such as [0, 1]ⁿ or {−1, 1}ⁿ?"""
    return isinstance(members, tree.Power) and isinstance(members.base, tree.Tuple | tree.Set)


def holds_integers(members: Node) -> bool:
    """Is it a set such as ℕ, [n] or {1, …, n}?"""
    match members:
        case tree.Universe("N" | "Z", _, ()) | tree.Range() | tree.Brackets(_, "[ ]") | tree.Set(_, "[ ]"):
            return True
        case tree.Set(items):
            if any(isinstance(each, tree.Quotient | tree.Root | tree.Elementary) for each in members.walk()):
                return False
            numerals = all(isinstance(each.core, tree.Number | tree.Negative) for each in items)
            run = DOTS in items and not any(each.subscripts for each in members.free)
            whole = all(each.digits.isdigit() for each in members.every(tree.Number))
            return whole and (run or (numerals and not members.free))
    return False


def declare(statement: Node | None, facts: Facts) -> None:
    """Add what the statement says, in place of anything known before."""
    match statement:
        case tree.Junction(_, "and") | tree.Surely():
            for part in statement.children:
                declare(part, facts)
        case tree.Quantified(bound, True, _, body):
            inner = facts.copy()
            declare(body, inner)
            facts.update(inner.without(set(bound)))
        case tree.Relation(subject, members, r"\in", None):
            for symbol in subjects(subject):
                _belongs(symbol.key, members, facts)
                if isinstance(members, tree.Universe) or symbol.name in ("e", r"\pi"):
                    _mention(symbol, facts)
        case tree.Relation(subject, law, r"\sim", None) if is_distribution(law):
            facts.random.update((symbol.key, True) for symbol in subjects(subject))
            for symbol in (
                subjects(subject) if isinstance(law, tree.Distribution) and spelled(law.name) else ()
            ):
                _drawn(symbol.key, law.children, facts)
        case tree.Relation(tree.Symbol(name, (), ()), right, "=" | ":=", None) if size := _length(
            name, right
        ):
            facts.shapes[Key(name)], facts.sizes[Key(name)] = Shape.VECTOR, (size,)
        case tree.Relation(left, right, sign, None):
            for side, other in ((left, right), (right, left)):
                defined = sign in ("=", ":=") and side is left
                if side.letter in ("e", r"\pi") and (defined or not other.free):
                    facts.functions.setdefault((side.letter, False), False)
        case tree.Maps(subject, values, domains):
            for symbol in subjects(subject):
                key = symbol.key._replace(arguments=len(domains))
                facts.functions[symbol.head] = True
                _belongs(key, values, facts)
                for position, domain in enumerate(domains):
                    _belongs(slot(key, position), domain, facts)
                    facts.domains[slot(key, position)] = domain
        case tree.Property(name, subject, parameters):
            for symbol in subjects(subject):
                _has(symbol, name, parameters, facts)


def _length(name: str, value: Node) -> Node | None:
    """The n of 𝐗 = (X₁, …, Xₙ)."""
    match value.operand if isinstance(value, tree.Transpose) else value:
        case tree.Tuple((tree.Symbol(first, (tree.Number("1"),)), *_, tree.Symbol(last, (size,))) as items):
            return size if DOTS in items and name != without_bold(name) == first == last else None
    return None


def _mention(symbol: tree.Symbol, facts: Facts) -> None:
    facts.functions.setdefault(symbol.head, bool(symbol.arguments))


def _belongs(key: Key, members: Node, facts: Facts) -> None:
    match members:
        case tree.Universe(_, _, (_, *columns)):
            facts.shapes[key], facts.sizes[key] = Shape.MATRIX if columns else Shape.VECTOR, members.sizes
        case tree.Power(tree.Symbol(name)) if name.startswith((r"\mathbb{S}", r"\mathbf{S}", "S_+", "S_{+")):
            facts.shapes[key] = Shape.MATRIX if is_capital(key.name) else Shape.VECTOR  # symmetric, or a unit
        case tree.Power(_, size) if is_cube(members):
            facts.shapes[key], facts.sizes[key] = Shape.VECTOR, (size,)
        case _ if holds_integers(members):
            facts.shapes[key] = Shape.SCALAR
            if not key.subscripts:  # n_k ∈ ℕ may be said of one k only
                facts.whole[key] = True
        case tree.Universe():
            facts.shapes[key] = Shape.SCALAR
            facts.whole.setdefault(key, False)
        case tree.Tuple((_, _)):
            facts.shapes[key] = Shape.SCALAR


def _drawn(key: Key, parameters: Sequence[Node], facts: Facts) -> None:
    """A known law with plain numbers for its parameters gives a number, and one with I or Σ a vector.

    A small letter may be a sample.
    """
    is_plain = not any(is_capital(each.name) or is_bold(each.name) for each in tree.free(parameters))
    if parameters and is_plain and is_capital(key.name) and not is_bold(key.name):
        facts.shapes.setdefault(key, Shape.SCALAR)
    for spread in (each for each in tree.free(parameters[1:]) if not each.arguments):  # I(θ) may be a number
        if bare_letter(spread.name) in ("I", r"\Sigma"):
            facts.shapes.setdefault(key, Shape.VECTOR)
        if bare_letter(spread.name) == "I" and len(spread.subscripts) == 1:
            facts.sizes.setdefault(key, spread.subscripts)


def _is_a(key: Key, notion: Notion, parameters: Nodes, facts: Facts) -> None:
    if {Kind.PROCESS, Kind.ENTRIES}.intersection(notion.takes):
        facts.functions.setdefault((key.name, True), False)
    if notion is FOLLOWS:
        _drawn(key, parameters, facts)
    if notion is SETS:
        facts.shapes[key] = Shape.SET
    elif notion.takes[0] is Kind.RANDOM:
        facts.random[key] = True
    elif notion.takes[0] is Kind.PROCESS:
        facts.random[key._replace(subscripts=key.subscripts or 1)] = True
        algebras = (x for each in parameters for x in each.free[:1])
        facts.shapes.update((Key(each.name, 1), Shape.ALGEBRA) for each in algebras)


def _has(symbol: tree.Symbol, name: str, parameters: Nodes, facts: Facts) -> None:
    key = symbol.key
    is_a_sequence = any(each.subscripts for each in tree.every(tree.Symbol, [symbol]))
    if name in OF_FUNCTIONS or (name in MONOTONE and not is_a_sequence):
        facts.functions[symbol.head] = True
        if name == "mapping" and is_capital(symbol.name):  # such as T, Tᵐ and T_π, on value functions
            name = symbol.name.removesuffix(SUPERSCRIPTED)
            facts.functions[name, False] = True
            keys = (Key(each, count, 1) for each in (name, name + SUPERSCRIPTED) for count in range(3))
            facts.shapes.update((x, Shape.VECTOR) for each in keys for x in (each, slot(each, 0)))
        return
    _mention(symbol, facts)
    if name in WORDED:
        _is_a(key, WORDED[name][0], parameters, facts)
    if name == "filtration":
        key = key._replace(subscripts=1)
    if name in _SHAPES and (name != "orthogonal" or is_capital(symbol.name)):
        facts.shapes[key] = _SHAPES[name]
    if name in _OF_MATRICES and name != "matrix":
        facts.square[key] = True
    if name in _OF_RANDOM_VARIABLES:
        facts.random[key] = True
    if name == "bounded" and is_capital(symbol.name) and not (symbol.arguments or "cal" in symbol.name):
        facts.random.setdefault(key, True)
    if name in ("independent of", "copy of"):
        facts.random.update((each.key, True) for each in subjects(parameters[0]))
    if name in ("constant", "not random"):
        facts.random[key] = False
    if name in ("integer", "natural", "even", "odd") and not symbol.subscripts:
        facts.whole[key] = True
    if name == "real":
        facts.whole.setdefault(key, False)
    if name == "in":
        _belongs(key, parameters[0], facts)
