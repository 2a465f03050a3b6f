"""What each symbol was taken to be, and why, in words for the author."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chalkcheck.read.formula.evidence.declarations import declare
from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.limits import DEEPEST_TREE
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.fonts import is_bold
from chalkcheck.read.formula.usage import Usage
from chalkcheck.remarks import Place

DECLARED = "declared"
_NOUNS = {
    Shape.VECTOR: "vector",
    Shape.ROW: "row vector",
    Shape.MATRIX: "matrix",
    Shape.EVENT: "event",
    Shape.ALGEBRA: "σ-algebra",
    Shape.SET: "set",
}
# For each thing that a symbol may be: the parts of a formula that show it, and what to say if none does.
_ARRAY: dict[type[Node], str] = {
    tree.Norm: "its norm is taken",
    tree.Transpose: "it is transposed",
    tree.Inner: "it is in an inner product",
}
_SIGNS: dict[str, tuple[dict[type[Node], str], str]] = {
    "vector": (_ARRAY | {tree.Gradient: "a gradient is taken there"}, "it is combined with vectors"),
    "matrix": (_ARRAY, "it is combined with vectors or matrices"),
    "event": ({tree.Moment: "its probability is taken"}, "it is combined with events"),
    "σ-algebra": ({tree.Moment: "it is conditioned on"}, "it is compared with a σ-algebra"),
    "set": ({}, "it has members"),
    "integer": ({tree.Range: "it ends a sum", tree.Symbol: "it is a subscript"}, "it counts something"),
    "random": ({tree.Moment: "it stands under E, P or Var"}, "it is written or used as random variables are"),
}


@dataclass(frozen=True)
class Symbol:
    name: str  # in LaTeX
    sort: str  # such as "random vector, indexed by an integer"
    reason: str
    place: Place | None  # of the formula or declaration that gives the first reason


def describe(name: str, stated: Facts, usage: Usage) -> Iterator[Symbol]:
    formulas = reversed(usage.statements)
    used = {each.key: place for nodes, place in formulas for each in tree.free(nodes) if each.name == name}
    declared = [key for key in (*stated.shapes, *stated.random, *stated.whole) if key.name == name]
    unused = [Key(name, 0, int(stated.functions.get((name, False), False)))]
    for key in sorted(used) or declared[-1:] or unused * (Key(name) in stated.places):
        yield _symbol(key, stated, usage, used.get(key))


def _symbol(key: Key, stated: Facts, usage: Usage, first: Place | None) -> Symbol:
    usual, declaration = usage.facts, (DECLARED, stated.places.get(Key(key.name)))
    shape = stated.shapes.get(key) or usual.shapes.get(key, Shape.SCALAR)
    noun = _NOUNS.get(shape, "integer" if stated.whole.get(key, usual.whole.get(key)) else "real number")
    reasons = []
    if key in stated.shapes or key in stated.whole:
        reasons.append(declaration)
    elif noun in _SIGNS:
        reasons.append(_evidence(key, noun, usage.lenders.get(("shape", key), usage)))
    if stated.random.get(key, usual.random.get(key)) and shape not in (Shape.EVENT, Shape.ALGEBRA):
        noun = "random variable" if noun == "real number" else f"random {noun}"
        lender = usage.lenders.get(("randomness", key), usage)
        reasons.append(declaration if key in stated.random else _evidence(key, "random", lender))
    if key.arguments:
        noun = f"function of {key.arguments} argument{'s' * (key.arguments > 1)}, whose value is a {noun}"
        called = stated.functions.get((key.name, bool(key.subscripts)))
        reasons.append(declaration if called else ("it is applied to an argument", first))
    if key.subscripts:
        noun += ", indexed by " + ("an integer" if key.subscripts == 1 else f"{key.subscripts} integers")
    reasons = reasons or [declaration if key in stated.random else ("nothing says otherwise", first)]
    words = "; ".join(dict.fromkeys(reason for reason, _ in reasons))
    return Symbol(key.name, re.sub(" a (integer|event)", r" an \1", noun), words, reasons[0][1])


def _evidence(key: Key, what: str, usage: Usage) -> tuple[str, Place | None]:
    """The first formula that declares the symbol, or else the one that shows most directly what it is."""
    if Key(key.name) in usage.facts.places:
        return DECLARED, usage.facts.places[Key(key.name)]
    signs, otherwise = _SIGNS[what]
    vaguely = "it is bold" if is_bold(key.name) and what in ("vector", "matrix") else otherwise
    found: list[tuple[int, str, Place | None]] = []
    for nodes, place in usage.statements:
        for node in (node for node in nodes if any(each.key == key for each in node.free)):
            facts = Facts()
            declare(node, facts)
            if key in {"random": facts.random, "integer": facts.whole}.get(what, facts.shapes):
                return DECLARED, place
            showing = (each for each in node.walk() if type(each) in signs and _holds(each, key))
            found += ((each.depth, signs[type(each)], place) for each in showing)
            found.append((DEEPEST_TREE + 1, vaguely, place))
    return min(found, key=lambda each: each[0], default=(0, otherwise, None))[1:]


def _holds(part: Node, key: Key) -> bool:
    inside = part.subscripts if isinstance(part, tree.Symbol) else part.children
    return any(each.key == key for each in tree.free(inside))
