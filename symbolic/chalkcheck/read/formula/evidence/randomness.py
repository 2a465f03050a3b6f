"""Which symbols are random.

To take a constant for random costs a proof at worst, but to take a random variable for a constant proves false
steps. So whatever looks random is, and every expectation is given something random to work on.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax.tree import NOTHING, PROPOSITIONS, Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK

_NOISE = (r"\epsilon", r"\varepsilon", r"\zeta")


def is_evident(key: Key) -> bool:
    """Is it written as only random variables are?"""
    return bare_letter(key.name) in ("X", "Y", "Z", r"\xi") and not key.name.startswith(r"\mathcal")


def _is_likely(key: Key) -> bool:
    letter = bare_letter(key.name)
    indexed = key.subscripts > 0 and (letter in _NOISE or (is_capital(letter) and letter not in GREEK))
    return (
        is_evident(key) or indexed or r"\hat" in key.name or (letter in ("U", "V", "W") and not key.arguments)
    )


_CANDIDATES: tuple[Callable[[Key], bool], ...] = (
    lambda key: is_capital(key.name) and not key.arguments,
    lambda key: key.subscripts > 0 and not key.arguments and bare_letter(key.name) not in GREEK,
    lambda key: bare_letter(key.name) in "xyz" and not key.arguments,
    lambda key: not key.arguments,
    lambda key: True,
)


def moments(nodes: Sequence[Node]) -> list[Node]:
    return [each for node in nodes for each in node.walk() if each.kind == "moment"]


def beneath(moment: Node) -> list[Node]:
    return [each for child in moment.children[:-1] for each in child.free]


def _outside(node: Node) -> Iterator[Node]:
    if node.kind == "symbol":
        yield node
    if node.kind != "moment":
        for child in node.children:
            yield from _outside(child)


def constants(nodes: Sequence[Node], random: Mapping[Key, bool]) -> set[Key]:
    """An expectation is a number, so what is set against it, outside all expectations, is not random."""
    found = moments(nodes)
    given = [each.children[-2].core for each in found]
    if not found or any(each is not NOTHING and each.kind not in PROPOSITIONS for each in given):
        return set()
    outside = {each.key for node in nodes for each in _outside(node)}
    indexed = any(each.children[-1] is not NOTHING and each.children[-1].text == "t" for each in found)
    return set() if indexed or any(random.get(key, is_evident(key)) for key in outside) else outside


def _variables(moment: Node, bound: set[str], facts: Facts) -> list[Key]:
    keys = dict.fromkeys(each.key for each in beneath(moment))
    fixed = {Key(name) for name in (*bound, "e", r"\pi")}
    return [
        key for key in keys if key not in fixed and facts.shapes.get(key) not in (Shape.ALGEBRA, Shape.SET)
    ]


def _spread(nodes: Sequence[Node], facts: Facts) -> None:
    """What is set equal to something random is random."""
    equations = [
        each
        for node in nodes
        for each in (node.children if node.kind == "and" else [node])
        if each.text in ("=", ":=")
    ]
    for _ in range(min(len(equations), 3)):
        for left, right in (each.children[:2] for each in equations if each.kind == "relation"):
            conditional = any(
                each.children[-2] is not NOTHING and each.children[-2].kind not in PROPOSITIONS
                for each in moments([right])
            )
            if left.kind == "symbol" and (
                conditional or any(facts.random.get(each.key) for each in _outside(right))
            ):
                if not any(facts.random.get(each.key) for each in left.free):
                    facts.random.setdefault(left.key, True)


def infer_in_notes(
    nodes: Sequence[Node], facts: Facts, usual: Mapping[Key, bool], probabilistic: bool
) -> set[Key]:
    """Mark the random symbols. Returns those that are shown to be constant."""
    random, found = facts.random, moments(nodes)
    bound = {name for node in nodes for each in node.walk() for name in each.bound}
    symbols = {each.key for node in nodes for each in node.free}
    for key in symbols:
        if facts.shapes.get(key) is Shape.EVENT or (is_evident(key) and (probabilistic or found)):
            random.setdefault(key, True)
    habitual = {key: True for key in symbols if usual.get(key) and (is_capital(key.name) or key.subscripts)}
    steady = constants(nodes, habitual | random)
    for key in symbols - steady:
        if usual.get(key):
            random.setdefault(key, True)
    for moment in reversed(found):
        keys = [
            key for key in _variables(moment, bound, facts) if key not in steady and random.get(key, True)
        ]
        law = moment.children[-1]
        drawn = {each.key for each in law.free} if law.kind == "drawn" else set()
        given = moment.children[-2]
        listed = [
            each.key
            for each in (given.children if given.kind == "list" else [given])
            if each.kind == "symbol"
        ]
        for key in keys:
            if key not in drawn and (_is_likely(key) or key in listed):
                random[key] = True
        worded = any(each.kind == "notation" for each in moment.walk())
        if not (drawn or worded or any(random.get(key) for key in keys)):
            keys = [key for key in keys if not facts.whole.get(key) and usual.get(key, True)] or [
                key for key in keys if not facts.whole.get(key)
            ]
            fitting = ([key for key in keys if fits(key)] for fits in _CANDIDATES)
            random.update(dict.fromkeys(next(filter(None, fitting), []), True))
    _spread(nodes, facts)
    return {key for key in steady if not random.get(key)}


def infer_in_query(assumptions: Sequence[Node], claims: Sequence[Node], facts: Facts) -> None:
    """A symbol is random only if it is declared so, unless that would leave an expectation nothing to work on."""
    nodes, random = [*assumptions, *claims], facts.random
    bound = {name for node in nodes for each in node.walk() for name in each.bound}
    random.update((key, True) for key, shape in facts.shapes.items() if shape is Shape.EVENT)
    _spread(assumptions, facts)
    for moment in reversed(moments(nodes)):
        given = moment.children[-2]
        for each in given.children if given.kind == "list" else [given]:
            if each.kind == "symbol" and facts.shapes.get(each.key) is not Shape.ALGEBRA:
                random.setdefault(each.key, True)
        operands = {each.key for operand in moment.children[:-2] for each in operand.free}
        keys = [key for key in _variables(moment, bound, facts) if key in operands]
        if any(random.get(key) for key in keys):
            continue
        undecided = [
            key for key in keys if key not in random and (key.subscripts or not facts.whole.get(key))
        ]
        undecided = [key for key in undecided if not key.arguments]
        evident = [key for key in undecided if is_evident(key) or bare_letter(key.name) in ("U", "V", "W")]
        capitals = [key for key in undecided if is_capital(key.name)]
        chosen = evident or capitals[:1]
        doubtful = [
            key
            for key in (capitals if chosen else undecided)
            if key not in chosen and (chosen or (key.name, False) not in facts.functions)
        ]
        if doubtful:
            name = doubtful[0].name + "_i" * bool(doubtful[0].subscripts)
            raise Unread(
                rf"is '{name}' random? Assume '{name} \text{{ is a random variable}}' or '{name} \text{{ is a constant}}'"
            )
        random.update(dict.fromkeys(chosen, True))
    _spread(assumptions, facts)
