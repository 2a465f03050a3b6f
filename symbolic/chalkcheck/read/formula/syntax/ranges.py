"""What stands under a ∑, after a ∀ or under a lim: the names that it binds, and the condition on them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import CURLY, ROUND, Atoms, find, has, has_words, key, split, written
from chalkcheck.read.formula.tex.spellings import RELATIONS

UNIVERSAL = {r"\forall", "'for all'"}
QUANTIFIERS = {*UNIVERSAL, r"\exists", "'exists'"}
_PUNCTUATION = {",", ".", ";", r"\quad", "&", r"\\"}
_SUCH_THAT = {":", r"\mid", "'such that'", "'with'", "'where'"}
_ARROWS = {r"\to": "", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}


def trimmed(atoms: Atoms) -> Atoms:
    kept = [position for position, atom in enumerate(atoms) if atom.sign not in _PUNCTUATION]
    return atoms[kept[0] : kept[-1] + 1] if kept else ()


def conjunction(parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else tree.Junction(tuple(parts))


def listing(nodes: Sequence[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else tree.Listing(tuple(nodes))


def states(atoms: Atoms) -> bool:
    """Is it a statement, rather than the name of a thing?"""
    if len(atoms) == 1 and atoms[0].is_bracket(ROUND) and not atoms[0].scripted:
        return has(atoms[0].inside, RELATIONS)
    return has(atoms, RELATIONS) or has_words(atoms)


def quantifier_prefix(atoms: Atoms) -> tuple[Atoms, Atoms]:
    """What a leading quantifier ranges over, and the rest."""
    if atoms[0].sup:
        raise Unread(f"cannot read the superscript on '{atoms[0].text}'")
    if atoms[0].sub:
        return atoms[0].sub, atoms[1:]
    rest = atoms[1:]
    cuts = [i for i, atom in enumerate(rest) if key(atom) in {",", ":", ".", r"\quad", "&", *QUANTIFIERS}]
    if key(atoms[0]) not in UNIVERSAL and (cut := find(rest, {"'such that'"})):
        return rest[:cut], rest[cut + 1 :]
    if (colon := find(rest, {":"})) is not None and not has(rest[:colon], QUANTIFIERS):
        return rest[:colon], rest[colon + 1 :]
    for count, cut in enumerate(cuts):
        following = rest[cut + 1 : cuts[count + 1]] if count + 1 < len(cuts) else ()
        name_follows = bool(following) and following[0].kind == "letter" and not following[0].sub
        listing = name_follows and not states(rest[:cut]) and (len(following) == 1 or states(following[1:2]))
        counting = has(rest[:cut], {"="}) and bool(following) and not states(following)
        if not (rest[cut].sign == "," and (listing or counting)):
            return rest[:cut], rest[cut:]
    spaced = [i for i, atom in enumerate(rest) if i and atom.spaced and not states(rest[i - 1 : i + 1])]
    if not spaced:
        raise Unread(
            f"cannot tell where the range of '{atoms[0].text}' ends; put a comma or a colon after it"
        )
    return rest[: spaced[0]], rest[spaced[0] :]


def names(atoms: Atoms, grammar: Grammar) -> tuple[str, ...]:
    found = tuple(each.letter for each in tree.members(grammar.parse(atoms)))
    if not all(found):
        raise Unread(f"cannot bind '{written(atoms)[:40]}'")
    return found


def ranges(atoms: Atoms, grammar: Grammar) -> tuple[tuple[str, ...], Node | None]:
    """The names that i, 1 ≤ i < j ≤ n or x : f(x) > 0 binds, and the condition on them."""
    if len(atoms) == 1 and atoms[0].is_bracket(CURLY) and has(atoms[0].inside, _SUCH_THAT):
        atoms = atoms[0].inside
    cut = find(atoms, _SUCH_THAT)
    if cut and atoms[cut].sign == r"\mid" and not states(split(atoms[cut + 1 :], {","})[0]):
        raise Unread(f"cannot tell whether '{written(atoms)[:40]}' speaks of divisors")
    if cut and not has(atoms[cut + 1 :], _SUCH_THAT):
        bound, condition = ranges(atoms[:cut], grammar)
        return bound, conjunction([*filter(None, [condition]), grammar.parse(atoms[cut + 1 :])])
    if cut and (second := max(i for i, atom in enumerate(atoms) if atom.sign == "," or i == cut)) > cut:
        halves = ranges(atoms[:second], grammar), ranges(atoms[second + 1 :], grammar)  # x : …, y : …
        return halves[0][0] + halves[1][0], conjunction([each for _, each in halves if each])
    if not states(atoms):
        return names(atoms, grammar), None
    condition = grammar.parse(atoms)
    letters = (member.letter for each in _subjects(condition) for member in tree.members(each))
    if not (bound := tuple(dict.fromkeys(filter(None, letters)))):
        raise Unread(f"cannot tell which variable '{written(atoms)[:40]}' binds")
    return bound, condition


def _subjects(condition: Node) -> list[Node]:
    """What is said to be a member or to have a property, or is in mid chain; or else the first name."""
    relations = condition.every(tree.Relation)
    found = [each.left for each in relations if each.sign == r"\in"]
    found += (each.subject for each in condition.every(tree.Property))
    found += (first.right for first, second in pairwise(relations) if first.right == second.left)
    sides = (side for each in relations[:1] for side in each.children if not _is_distance(each.left))
    names = (side.operand if isinstance(side, tree.Norm | tree.Absolute) else side for side in sides)
    return found or [name for name in names if name.letter or isinstance(name, tree.Listing)][:1]


def _is_distance(side: Node) -> bool:
    """In |s − t| ≤ δ the δ is not bound, and it is not plain what is."""
    if isinstance(side, tree.Norm | tree.Absolute):
        return not side.operand.letter
    return isinstance(side, tree.Symbol) and bool(side.arguments)


def approach(atoms: Atoms, grammar: Grammar) -> tuple[tuple[str, ...], Node, str]:
    """The variable, the point and the side in x → 0⁺."""
    cut = find(atoms, _ARROWS)
    if written(atoms) in ("n", "m", "k", "N", "T"):
        return (atoms[0].text,), tree.INFINITY, ""
    if cut is None or cut == len(atoms) - 1:
        raise Unread(f"cannot read '{written(atoms)[:40]}' as a limit")
    side, point = _ARROWS[atoms[cut].text], atoms[cut + 1 :]
    if written(point[-1].sup) in ("+", "-"):
        side, point = point[-1].sup[0].text, (*point[:-1], replace(point[-1], sup=()))
    elif point[-1].sign in ("+", "-"):
        side, point = point[-1].text, point[:-1]
    bound = names(atoms[:cut], grammar)
    if len(bound) > 1:
        raise Unread("cannot read a limit in several variables")
    return bound, grammar.parse(point), side
