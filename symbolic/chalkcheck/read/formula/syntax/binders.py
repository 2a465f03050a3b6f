"""Sums, products, unions, extrema and limits."""

import re

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import indices, tree
from chalkcheck.read.formula.syntax.parser import Parser, notation
from chalkcheck.read.formula.syntax.ranges import approach, conjunction, names, ranges
from chalkcheck.read.formula.syntax.reach import (
    PAIR,
    assignment,
    body,
    body_end,
    large_name,
    mentions,
    summand_end,
)
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    ENCLOSING,
    Atom,
    split,
    written,
)


def read(parser: Parser) -> Node | None:
    atom = parser.next
    if atom.kind == "operator" and atom.text == "arg" and parser.ahead(1).text in ("min", "max"):
        parser.take()
        return _large(parser, indices.with_plain_names(parser, parser.take()), "arg" + parser.ahead(-1).text)
    if _is_a_bare_extremum(parser):
        return _without_index(parser, parser.take(), atom.text)
    if name := large_name(atom):
        atom = indices.with_plain_names(parser, parser.take())
        return _limit(parser, atom) if name.startswith("lim") else _large(parser, atom, name)
    return None


def _large(parser: Parser, atom: Atom, name: str) -> Node:
    if not atom.sub:
        return _without_index(parser, atom, name)
    variables, low = assignment(atom.sub)
    if atom.sup:
        if not variables and parser.grammar.notes and not any(each.letters for each in low):  # from 1 to n
            variables = (Atom("letter", _index_of(parser, atom), 0, 0),)
        first, *further = split(low, {","})
        bound = names(variables or atom.sub, parser.grammar)
        values = tree.Range(parser.parse(first) if variables else None, parser.parse(atom.sup))
        members = [tree.Relation(tree.Symbol(each), values, r"\in") for each in bound]
        condition: Node | None = conjunction([*members, *map(parser.parse, further)])
    elif parser.grammar.notes and name in ("sum", "prod") and re.fullmatch("[a-z] = [01]", written(atom.sub)):
        bound = names(variables, parser.grammar)  # Its end has been left out.
        condition = tree.Relation(parser.parse(low), tree.Symbol(bound[0]), r"\le")
    else:
        try:
            bound, condition = ranges(atom.sub, parser.grammar)
        except Unread:
            if not parser.grammar.notes:
                raise
            return _over_the_unknown(parser, atom, name)
        if PAIR.fullmatch(written(atom.sub)):
            second = atom.sub[2].text
            both = _runs_over_pairs(parser, second)
            if parser.grammar.choose(f"whether '{name}' runs over '{second}' too", both, settled=not both):
                bound = (*bound, second)
    return tree.Large(bound, name, condition, body(parser, name, bound))


def _runs_over_pairs(parser: Parser, second: str) -> bool:
    """A sum over j < i runs over i too, if i is the index of other sums, and none of them holds this one."""
    habits, start = parser.grammar.formula, parser.position
    is_used = mentions(parser.atoms[start : summand_end(parser.atoms, start)], frozenset({second}))
    is_an_index = habits.paired.get(second, False) or (is_used and second in habits.summed)
    return is_an_index and second not in parser.grammar.bound


def _over_the_unknown(parser: Parser, atom: Atom, name: str) -> Node:
    """With a range that is given in words, the whole operator is unknown notation."""
    start = parser.position - 1 - (parser.ahead(-2).text == "arg")
    parser.position = body_end(parser, name, atom.letters)
    return notation(parser.since(start))


def _without_index(parser: Parser, atom: Atom, name: str) -> Node:
    bound = (_index_of(parser, atom),)
    condition = (
        tree.Relation(tree.Symbol(bound[0]), tree.Range(None, parser.parse(atom.sup)), r"\in")
        if atom.sup
        else None
    )
    return tree.Large(bound, name, condition, body(parser, name, bound))


def _index_of(parser: Parser, atom: Atom) -> str:
    rest = parser.atoms[parser.position : summand_end(parser.atoms, parser.position)]
    if not (index := parser.grammar.notes and indices.unsaid(atom, rest, parser.grammar.formula)):
        raise Unread(f"'{atom.text}' does not say what it runs over")
    return index


def _is_a_bare_extremum(parser: Parser) -> bool:
    """max Xᵢ is one, and max(Xᵢ, 0) is not."""
    atom, following = parser.next, parser.ahead(1)
    if atom.kind != "operator" or atom.text not in ("min", "max", "sup", "inf") or atom.scripted:
        return False
    rest = parser.atoms[parser.position + 1 : summand_end(parser.atoms, parser.position + 1)]
    is_plain = parser.grammar.notes and not following.is_bracket(*ENCLOSING)
    return is_plain and indices.subscripts(rest) in ({"i"}, {"j"})


def _limit(parser: Parser, atom: Atom) -> Node:
    if atom.sup:
        raise Unread(f"cannot read the superscript on '{atom.text}'")
    bound, point, side = approach(atom.sub, parser.grammar)
    return tree.Limit(tree.Lambda(bound, body(parser, "lim", bound)), point, side, atom.text)
