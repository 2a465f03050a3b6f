"""A letter with its subscripts, primes and arguments."""

from __future__ import annotations

from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import expressions
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.habits import is_tag, script, split_name
from chalkcheck.read.formula.syntax.tree import Node, node
from chalkcheck.read.formula.tex.atoms import ROUND, SQUARE, Atom, Atoms, find, split, written
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.read.formula.tex.spellings import RELATIONS
from chalkcheck.terms.printing.arithmetic import SUPERSCRIPTED

_NUMBER_SETS = {rf"\mathbb{{{letter}}}" for letter in "RNZ"}
_ITERATION_COUNTERS = {"t", "k", "i", "j"}


def read(parser: expressions.Parser, atom: Atom) -> Node:
    if atom.text in _NUMBER_SETS:
        size = () if written(atom.sup) in ("", "+", "*") else split(atom.sup, {r"\times"})
        mark = written(atom.sub if size else atom.sub + atom.sup).replace(" ", "")
        return node("universe", *map(parser.parse, size), text=bare_letter(atom.text) + mark)
    if atom.kind == "word" and parser.next.is_bracket(ROUND, SQUARE) and not parser.next.spaced:
        return unknown_call(parser, atom)
    grammar = parser.grammar
    name, sub, primes, exponent = split_name(atom)
    called = parser.next.is_bracket(ROUND) or _is_square_argument(parser)
    subscripts: tuple[Node, ...] = ()
    if _is_superscript_index(parser, atom, exponent):
        index = exponent[0].inside if exponent[0].is_bracket(ROUND) else exponent
        name, subscripts, exponent = name + SUPERSCRIPTED, indices(parser, index), ()
    if sub and _is_part_of_name(grammar, name, sub) and not subscripts:
        name, sub = name + script("_", sub), ()
    elif sub:
        subscripts += indices(parser, sub)
    head = (name, bool(subscripts))
    if primes == 1 and _is_transposed(parser):
        return parser.raised(node("transpose", Node("symbol", name, subscripts, len(subscripts))), exponent)
    if called and primes and not grammar.notes and not grammar.may_be_function(atom):
        raise Unread(rf"'{name}' has a prime; assume '{name} \text{{ is differentiable}}'")
    if not (called and grammar.applies(head, parser.next)):
        if primes and grammar.declared.get(head):
            return Node("prime", children=(Node("symbol", name, subscripts, len(subscripts)),), count=primes)
        return parser.raised(Node("symbol", name + "'" * primes, subscripts, len(subscripts)), exponent)
    bracket = parser.take()
    symbol = Node("symbol", name, subscripts, len(subscripts))
    if find(bracket.inside, RELATIONS | {r"\mid", r"\|", r"\dots", r"\cdot"}) is not None and _is_unusual(
        bracket
    ):
        return parser.scripts(expressions.notation((atom, replace(bracket, sub=(), sup=()))), bracket)
    arguments = tuple(map(parser.parse, split(bracket.inside, {",", ";"})))
    call = replace(symbol, children=subscripts + arguments)
    if primes and len(arguments) == 1:
        call = Node("prime", children=(call,), count=primes)
    elif primes:
        call = replace(call, text=name + "'" * primes)
    if exponent and written(exponent) != "2":
        notation = expressions.notation(exponent)
        return parser.scripts(node("superscripted", call, notation), bracket)
    return parser.scripts(parser.raised(call, exponent), bracket)


def _is_transposed(parser: expressions.Parser) -> bool:
    """Where a prime may be a transpose, it is one but on f′(x)."""
    derivative = parser.next.is_bracket(ROUND) and len(parser.next.inside) == 1
    return parser.grammar.primes_transpose and not derivative


def _is_square_argument(parser: expressions.Parser) -> bool:
    """H[X] and P̂[X > t] are applications, but a[b + c] is a product."""
    bracket = parser.next
    if not (bracket.is_bracket(SQUARE) and parser.grammar.notes) or bracket.sub:
        return False
    return (
        len(bracket.inside) == 1
        or find(bracket.inside, RELATIONS | {",", r"\mid", r"\|", r"\dots"}) is not None
    )


def _is_unusual(bracket: Atom) -> bool:
    """p(x | y), f(·) and f(x₁, …, xₙ) are not applications to a fixed list of values."""
    parts = split(bracket.inside, {",", ";"})
    placeholder = any(written(part) in (r"\cdot", r"\dots") for part in parts)
    return placeholder or find(bracket.inside, RELATIONS | {r"\mid", r"\|"}) is not None


def _is_superscript_index(parser: expressions.Parser, atom: Atom, exponent: Atoms) -> bool:
    if not exponent or atom.text == "e":
        return False
    if len(exponent) == 1 and exponent[0].is_bracket(ROUND) and not exponent[0].scripted:
        inside = exponent[0].inside
        simple = len(inside) <= 3 and all(
            each.kind in ("letter", "number") or each.sign in "+-," for each in inside
        )
        if simple and (parser.grammar.notes or len(inside) == 1):
            return parser.grammar.choose(f"the superscript '{written(exponent)}'", True, settled=False)
    counter = exponent[0].text in _ITERATION_COUNTERS and find(exponent, {"/"}) is None
    if counter and atom.sub and parser.grammar.notes and len(exponent) in (1, 3):
        return parser.grammar.choose(f"the superscript on '{atom.text}'", False)
    return False


def _is_part_of_name(grammar: Grammar, name: str, sub: Atoms) -> bool:
    """So it is in ε₀ when ε takes no other kind of subscript, and in σ_X."""
    if len(sub) == 1 and sub[0].kind == "number" and not sub[0].scripted:
        return not grammar.is_sequence(name)
    counters = grammar.formula.horizons | grammar.document.horizons
    tagged = all(is_tag(atom, counters) or atom.sign == "," for atom in sub)
    spoken_of = not grammar.notes and any((atom.text, False) in grammar.declared for atom in sub)
    return tagged and not spoken_of and name not in grammar.formula.indexed


def indices(parser: expressions.Parser, sub: Atoms) -> tuple[Node, ...]:
    """The indices in a subscript: two in a_{ij} and a_{i,j}, one in a_{2k}."""
    if (
        find(sub, RELATIONS | {":", r"\mid"}) is not None
        or sub[-1].sign
        or sub[0].sign in (r"\cdot", r"\bullet", ".", "*")
        or (len(sub) == 1 and sub[0].is_bracket(ROUND))
    ):
        return (replace(expressions.notation(sub), text="index"),)
    if len(sub) in (2, 3) and all(atom.kind == "letter" or atom.text in "01" for atom in sub):
        usual = parser.grammar.choose(f"the subscript '{written(sub)}'", True, settled=True)
        if usual:
            return tuple(parser.parse((atom,)) for atom in sub)
    return parser.listed(sub)


def unknown_call(parser: expressions.Parser, name: Atom) -> Node:
    r"""\mathrm{KL}(P \| Q) and its kin: a named function of which nothing is known."""
    bracket = parser.take()
    parts = split(bracket.inside, {",", ";", r"\|", r"\mid"})
    if name.scripted or any(find(part, RELATIONS | {r"\dots"}) is not None for part in parts):
        return parser.scripts(expressions.notation((name, replace(bracket, sub=(), sup=()))), bracket)
    separators = [atom.sign for atom in bracket.inside if atom.sign in (",", ";", r"\|", r"\mid")]
    holes = "#1" + "".join(f"{' ' * (len(sign) > 1)}{sign} #{i + 2}" for i, sign in enumerate(separators))
    call = Node("named", rf"\operatorname{{{name.text}}}({holes})", tuple(map(parser.parse, parts)))
    return parser.scripts(replace(call, source=(name, replace(bracket, sub=(), sup=()))), bracket)
