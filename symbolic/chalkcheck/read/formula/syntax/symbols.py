"""A letter with its subscripts, primes and arguments."""

from contextlib import suppress
from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.habits import (
    ROUNDS,
    SEPARATORS,
    TRANSPOSES,
    Sense,
    is_a_policy,
    is_tag,
    script,
    split_name,
)
from chalkcheck.read.formula.syntax.parser import Parser, notation, unscripted
from chalkcheck.read.formula.syntax.tree import Node, Nodes
from chalkcheck.read.formula.tex.atoms import ROUND, SQUARE, Atom, Atoms, has, has_words, split, written
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import RELATIONS
from chalkcheck.terms.printing.arithmetic import SUPERSCRIPTED

_NUMBER_SETS = {rf"\mathbb{{{letter}}}" for letter in "RNZ"}
_RATIOS = {"c", "q", r"\beta", r"\gamma", r"\rho"}  # among iterates too, these have powers
_PARAMETERS = {r"\beta", r"\theta", r"\mu", r"\Sigma", r"\Theta"}  # β⁰ is the true value, and not 1
_ITERATION_COUNTERS = {"t", "k", "i", "j"}


def _is_bold_reals(parser: Parser, atom: Atom) -> bool:
    """Some books write 𝐑ⁿ for ℝⁿ. Elsewhere a bold R is a matrix."""
    return atom.text == r"\mathbf{R}" and parser.grammar.document.bold_reals


def read(parser: Parser, atom: Atom) -> Node:
    if atom.text in _NUMBER_SETS or _is_bold_reals(parser, atom):
        size = () if written(atom.sup) in ("", "+", "*") else split(atom.sup, {r"\times"})
        mark = written(atom.sub if size else atom.sub + atom.sup).replace(" ", "")
        return tree.Universe(bare_letter(atom.text), mark, tuple(map(parser.parse, size)))
    if atom.kind == "word" and parser.next.is_bracket(ROUND, SQUARE) and not (parser.next.spaced or atom.sub):
        return unknown_call(parser, atom)
    grammar = parser.grammar
    name, sub, primes, exponent = split_name(atom)
    called = parser.next.is_bracket(ROUND) or _is_square_argument(parser)
    subscripts: Nodes = ()
    if _is_superscript_index(parser, atom, exponent):
        index = exponent[0].inside if exponent[0].is_bracket(ROUND) else exponent
        name, subscripts, exponent = name + SUPERSCRIPTED, parser.indices(index), ()
    is_onto_a_set = name == r"\Pi" and len(sub) == 1 and is_capital(sub[0].text)
    if sub and (is_onto_a_set or _is_part_of_name(grammar, name, sub)) and not subscripts:
        name, sub = name + script("_", sub), ()
    elif sub:
        subscripts += parser.indices(sub)
    symbol = tree.Symbol(name, subscripts, source=(replace(atom, sup=()) if exponent else atom,))
    head = (atom.text, bool(sub)) if name.endswith(SUPERSCRIPTED) else symbol.head
    if primes == 1 and _is_transposed(parser):
        return parser.raised(tree.Transpose(symbol), exponent)
    if called and primes and not grammar.notes and not grammar.may_be_function(atom):
        raise Unread(rf"'{name}' has a prime; assume '{name} \text{{ is differentiable}}'")
    is_turned = written(exponent) == "T" or grammar.is_a_transpose(written(exponent), [name])
    is_a_row = is_turned and called and has(parser.next.inside, {"+", "-"})
    if is_a_row and not grammar.declared.get(head):  # gᵀ(y − x)
        return parser.raised(symbol, exponent)
    if grammar.notes and _operates(parser, atom):
        marks = (notation(exponent),) if exponent else ()
        return tree.Symbol(name + "'" * primes, (*subscripts, *marks), (parser.factor(),))
    if not (called and grammar.applies(head, parser.next, raised=bool(exponent))):
        if primes and grammar.declared.get(symbol.head):
            return tree.Prime(symbol, primes)
        return parser.raised(replace(symbol, name=name + "'" * primes) if primes else symbol, exponent)
    bracket = parser.take()
    if not (primes or exponent) and (density := _conditional(parser, atom, bracket)):
        return parser.scripts(density.typed_as((atom, unscripted(bracket))), bracket)
    if _is_unusual(bracket):
        return parser.scripts(notation((atom, unscripted(bracket))), bracket)
    arguments = parser.arguments(bracket.inside)
    derived = primes and len(arguments) == 1
    call: Node = tree.Symbol(name + "'" * (0 if derived else primes), subscripts, arguments)
    call = call.typed_as((replace(atom, sup=()) if exponent else atom, unscripted(bracket)))
    call = tree.Prime(call, primes) if derived else call
    if exponent and written(exponent) not in ("2", *TRANSPOSES):  # a power, an inverse or an iterate
        return replace(notation((atom, bracket)), items=(call, notation(exponent)))
    return parser.scripts(parser.raised(call, exponent), bracket)


def _conditional(parser: Parser, atom: Atom, bracket: Atom) -> Node | None:
    """p(x | y), π_θ(a | s) or f_{Y|X}(y | x), if each value is an expression."""
    name, sub, _, _ = split_name(atom)
    halves = split(bracket.inside, {r"\mid"})
    values = [replace(bracket, parts=(each,)) for each in halves]
    if len(halves) != 2 or any(map(_is_unusual, values)) or has_words(bracket.inside):
        return None
    if sub and all(is_tag(each) or each.sign in (",", r"\mid") for each in sub):
        name, sub = f"{name}_{{{written(sub)}}}", ()
    with suppress(Unread):
        of, given = (parser.listed(each, (",", ";")) for each in halves)
        return tree.Conditional(of, given, name, parser.indices(sub) if sub else ())
    return None


def _operates(parser: Parser, atom: Atom) -> bool:
    """A capital that the text calls a function, as a Bellman operator is, needs no bracket in TV."""
    following = parser.next
    is_an_operator = is_capital(atom.text) and parser.grammar.declared.get((atom.text, False))
    return bool(is_an_operator) and following.kind == "letter" and following.text not in ("d", r"\mathrm{d}")


def _is_transposed(parser: Parser) -> bool:
    """Where a prime may be a transpose, it is one but on f′(x)."""
    derivative = parser.next.is_bracket(ROUND) and len(parser.next.inside) == 1
    return parser.grammar.primes_transpose and not derivative


def _is_square_argument(parser: Parser) -> bool:
    """H[X] and P̂[X > t] are applications, but a[b + c] is a product."""
    bracket = parser.next
    if not (bracket.is_bracket(SQUARE) and parser.grammar.notes) or bracket.sub:
        return False
    return len(bracket.inside) == 1 or has(bracket.inside, RELATIONS | {",", r"\mid", r"\|", r"\dots"})


def _is_unusual(bracket: Atom) -> bool:
    """p(x | y), f(·) and f(x₁, …, xₙ) are not applications to a fixed list of values."""
    parts = split(bracket.inside, {",", ";"})
    placeholder = any(written(part) in (r"\cdot", r"\dots") for part in parts)
    return placeholder or has(bracket.inside, RELATIONS | {r"\mid", r"\|"})


def _is_superscript_index(parser: Parser, atom: Atom, exponent: Atoms) -> bool:
    if not exponent or atom.text == "e" or parser.grammar.is_a_transpose(written(exponent), [atom.text]):
        return False
    if parser.grammar.notes and is_a_policy(atom):
        return True
    if len(exponent) == 1 and exponent[0].is_bracket(ROUND) and not exponent[0].scripted:
        inside = exponent[0].inside
        simple = all(each.kind in ("letter", "number") or each.sign in "+-," for each in inside)
        if simple and len(inside) <= 3 and (parser.grammar.notes or len(inside) == 1):
            return parser.grammar.choose(f"the superscript '{written(exponent)}'", True)
    document, is_a_round = parser.grammar.document, ROUNDS.fullmatch(written(exponent)) is not None
    if parser.grammar.notes and atom.text in document.iterated:
        return is_a_round or written(exponent) in ("0", "1")
    if atom.text not in _RATIOS and document.senses & {(Sense.ITERATE, atom.text), (Sense.ITERATE, "")}:
        if parser.grammar.notes and (is_a_round or written(exponent) in ("0", "1")):
            return parser.grammar.choose(f"the superscript on '{atom.text}'", True)
    if parser.grammar.notes and written(exponent) == "0":
        return parser.grammar.choose(f"the superscript on '{atom.text}'", atom.text in _PARAMETERS)
    counter = exponent[0].text in _ITERATION_COUNTERS and not has(exponent, {"/"})
    is_indexed = not all(map(is_tag, atom.sub))
    if counter and is_indexed and parser.grammar.notes and len(exponent) in (1, 3):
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


def unknown_call(parser: Parser, name: Atom) -> Node:
    r"""\mathrm{KL}(P \| Q) and its kin: a named function of which nothing is known."""
    bracket = parser.take()
    if name.scripted or has(bracket.inside, RELATIONS | {r"\dots"}):
        return parser.scripts(notation((name, unscripted(bracket))), bracket)
    separators = [atom.sign for atom in bracket.inside if atom.sign in SEPARATORS]
    holes = "#1" + "".join(f"{' ' * (len(sign) > 1)}{sign} #{i + 2}" for i, sign in enumerate(separators))
    call = tree.Named(parser.listed(bracket.inside, SEPARATORS), rf"\operatorname{{{name.text}}}({holes})")
    return parser.scripts(call.typed_as((name, unscripted(bracket))), bracket)
