"""A notion that is written as a name before a bracket, such as KL(P ‖ Q) or H(X | Y)."""

import re

from chalkcheck.notions.notion import Kind, Notion
from chalkcheck.notions.registry import spelled
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import SEPARATORS
from chalkcheck.read.formula.syntax.parser import Parser, unscripted
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import CURLY, ROUND, SQUARE, Atom, Atoms, has, split
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import RELATIONS
from chalkcheck.terms import REAL

_DRESSING = re.compile(r"\\(operatorname|math[a-z]+|text[a-z]*)|[\s{}]|\^.*")


def plain_name(atom: Atom) -> str:
    """As the registry spells it."""
    return "" if atom.sup else _DRESSING.sub("", atom.latex)


def read(parser: Parser) -> Node | None:
    name, bracket = parser.next, parser.ahead(1)
    if not bracket.is_bracket(ROUND, SQUARE) or (name.text, bool(name.sub)) in parser.grammar.declared:
        return None
    for notion in spelled(plain_name(name)):
        if notion.sort == REAL and (items := _arguments(parser, notion, name, bracket.inside)):
            parser.position += 2
            return parser.scripts(tree.Call(items, notion, source=(name, unscripted(bracket))), bracket)
    return None


def _arguments(parser: Parser, notion: Notion, name: Atom, inside: Atoms) -> tree.Nodes:
    """A comma may stand for any separator, unless the name is one letter, which may mean anything."""
    wanted = re.findall("|".join(map(re.escape, SEPARATORS)), notion.printed.partition("(")[2])
    lists = Kind.VARIABLES in notion.takes
    separators = set(SEPARATORS) - ({","} if lists else set())
    found = [each.sign for each in inside if each.sign in separators]
    parts = split(inside, separators)
    is_distinctive = name.kind != "letter" or bool(name.sub)
    fits = found == wanted or (is_distinctive and len(found) == len(wanted))
    if not fits or not all(parts) or has(inside, RELATIONS):
        return ()
    if lists:
        return tuple(map(_listing, [parser] * len(parts), parts)) if _are_variables(parser, parts) else ()
    return tuple(law(parser, part) if Kind.LAW in notion.takes else parser.parse(part) for part in parts)


def _are_variables(parser: Parser, parts: list[Atoms]) -> bool:
    """H(X) alone is an entropy only where the text has others, or in a lone claim."""
    grammar = parser.grammar
    letters = [each for part in parts for each in part if each.kind != "sign" and each.kind != "number"]
    is_meant = len(parts) > 1 or not grammar.notes or grammar.formula.entropic or grammar.document.entropic
    are_capitals = all(
        each.kind == "letter" and is_capital(each.text) and "mathcal" not in each.text for each in letters
    )
    is_usual = grammar.notes or all(bare_letter(each.text) in "XYZUVW" for each in letters)
    return is_meant and bool(letters) and are_capitals and is_usual


def _listing(parser: Parser, atoms: Atoms) -> Node:
    """In notes, H(XY) is the joint entropy, and Xⁿ is the first n of the Xᵢ."""
    if not parser.grammar.notes:
        return tree.Listing(parser.listed(atoms))
    is_run = all(each.kind == "letter" for each in atoms)
    items = [(each,) for each in atoms] if is_run else split(atoms, {","})
    return tree.Listing(tuple(_as_a_run(parser, each) or parser.parse(each) for each in items))


def _as_a_run(parser: Parser, item: Atoms) -> Node | None:
    """Xⁿ, X₁ⁿ, X_{1:n} or X_{<n}, as the σ-algebra of those entries."""
    if len(item) != 1 or not item[0].sup + item[0].sub:
        return None
    x, ends = item[0], split(item[0].sub, {":"})
    if x.sup and x.sup[0].sign not in ("*", r"\prime") and len(ends) == 1:
        first, last = parser.parse(x.sub) if x.sub else tree.Number("1"), parser.parse(x.sup)
    elif len(ends) == 2 and not x.sup:
        first, last = map(parser.parse, ends)
    elif x.sub and x.sub[0].sign == "<" and not x.sup:
        first, last = tree.Number("1"), tree.Sum((parser.parse(x.sub[1:]), tree.Negative(tree.Number("1"))))
    else:
        return None
    return tree.Generated((tree.Symbol(x.text, (first,)), tree.DOTS, tree.Symbol(x.text, (last,))))


def law(parser: Parser, atoms: Atoms) -> Node:
    named = len(atoms) == 2 and atoms[1].is_bracket(ROUND, SQUARE, CURLY) and spelled(plain_name(atoms[0]))
    return (
        tree.Distribution(parser.listed(atoms[1].inside), plain_name(atoms[0]), source=atoms)
        if named
        else parser.parse(atoms)
    )
