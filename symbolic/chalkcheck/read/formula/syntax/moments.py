"""The spellings of expectation, probability, variance and indicators."""

import re
from dataclasses import replace
from itertools import pairwise

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.parser import (
    INTERSECTIONS,
    UNIONS,
    Parser,
    notation,
    product_of,
    unscripted,
)
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    CURLY,
    DOUBLE_BARS,
    ENCLOSING,
    ROUND,
    Atom,
    Atoms,
    find,
    has,
    has_words,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital
from chalkcheck.read.formula.tex.spellings import INEQUALITIES, RELATIONS

_STYLED = re.compile(r"\\math(bb|rm|bf|sf)\{([EPV])\}")
_NAMES = {"E": "E", "P": "P", "V": "Var", "Pr": "P", "Var": "Var", "Cov": "Cov"}
_INDICATORS = {r"\mathbf{1}", r"\mathbb{I}", r"\chi"}
_PLAIN_INDICATORS = {"1", "I", r"\mathrm{I}", r"\mathbf{I}"}
_NAMES_AN_EVENT = re.compile(r"(?<![a-z])[A-H]|Omega")
_BETWEEN_EVENTS = {"-", ",", r"\dots", r"\neg", r"\mid", r"\cup", r"\cap"}
_EVENT_SIGNS = RELATIONS | {r"\mid", r"\emptyset", r"\setminus", *UNIONS, *INTERSECTIONS}


def _is_event(atoms: Atoms) -> bool:
    if len(atoms) == 1 and atoms[0].is_bracket(*ENCLOSING):
        return _is_event(atoms[0].inside)
    return has(atoms, _EVENT_SIGNS) or has_words(atoms)


def _are_named_events(atoms: Atoms) -> bool:
    """As in P(AB), P(B − A) and P(¬A)."""
    named = [each for each in atoms if each.sign not in _BETWEEN_EVENTS]
    return bool(named) and all(
        _are_named_events(each.inside) if each.parts else _NAMES_AN_EVENT.search(each.text) for each in named
    )


def _with_intersections(atoms: Atoms) -> Atoms:
    """AB is the event that both happen."""
    joined = list(atoms[:1])
    for before, each in pairwise(atoms):
        are_adjacent = {before.sign, each.sign} <= {"", r"\dots"}
        joined += [Atom("sign", r"\cap", before.end, each.start)] * are_adjacent + [each]
    return tuple(joined)


def _is_a_density(bracket: Atom) -> bool:
    """The s′ of P(s′ | s, a) is a value, and no event."""
    inside = bracket.inside if bracket.is_bracket(ROUND) else ()
    are_values = all(
        each.sign in (",", r"\mid") or (each.kind == "letter" and not is_capital(each.text))
        for each in inside
    )
    return are_values and has(inside, {r"\mid"})


def _holds_vectors(bracket: Atom) -> bool:
    """A bold P before (𝐮 + 𝐯) is a matrix."""
    letters = [each.text for each in bracket.inside if each.kind == "letter"]
    are_vectors = bool(letters) and all(is_bold(each) and not is_capital(each) for each in letters)
    return are_vectors and not _is_event(bracket.inside)


def _moment_name(parser: Parser) -> str:
    atom, following, grammar = parser.next, parser.ahead(1), parser.grammar
    if atom.kind == "operator":
        return _NAMES.get(atom.text, "")
    bracketed = following.is_bracket(*ENCLOSING)
    if grammar.notes and bare_letter(atom.text) == "P" and _is_a_density(following):
        return ""
    if atom.kind == "letter" and (styled := _STYLED.fullmatch(atom.text)):
        matrix = styled[1] == "bf" and (
            styled[2] == "V" or not bracketed or (styled[2] == "P" and _holds_vectors(following))
        )
        return _NAMES[styled[2]] if parser.starts_operand(following) and not matrix else ""
    if atom.kind != "letter" or atom.text not in ("E", "P") or (atom.text, False) in grammar.declared:
        return ""
    if not bracketed:
        habit = grammar.document.expectation or grammar.formula.expectation
        is_operand = following.kind in ("letter", "operator", "frac") or following.sign in (r"\sum", r"\prod")
        is_a_size = following.is_bracket(BARS, DOUBLE_BARS) and grammar.notes
        is_evident = is_a_size and following.is_bracket(BARS) and any(map(is_capital, following.letters))
        return "E" if atom.text == "E" and ((habit and (is_operand or is_a_size)) or is_evident) else ""
    if atom.text == "P":
        may_be_a_matrix = len(following.inside) > 1 and ("P", False) in grammar.formula.bare
        is_another = may_be_a_matrix or (Sense.NO_CHANCE, "P") in grammar.document.senses
        are_named = _are_named_events(following.inside) and not is_another
        return "P" if are_named or _is_event(following.inside) else ""
    capital = any(is_capital(letter) for letter in following.letters)
    free = grammar.notes and grammar.is_free("E")
    return "E" if capital or free or not following.is_bracket(ROUND) else ""


def starts_moment(parser: Parser) -> bool:
    return bool(_moment_name(parser)) or parser.next.text in _INDICATORS


def read(parser: Parser) -> Node | None:
    if name := _moment_name(parser):
        return _moment(parser, name)
    atom, following = parser.next, parser.ahead(1)
    if atom.kind not in ("letter", "number") or atom.text not in _INDICATORS | _PLAIN_INDICATORS:
        return None
    styled = atom.text in _INDICATORS and (atom.text != r"\chi" or bool(atom.sub))
    named = bool(atom.sub) and (styled or atom.text == "1") and is_capital(atom.sub[0].text)
    if atom.sub and (_is_event(atom.sub) or named or (atom.sub[0].kind == "bracket" and styled)):
        parser.take()
        event = _event(parser, atom.sub)
        if following.is_bracket(ROUND) and not _is_event(atom.sub) and len(following.inside) == 1:  # 1_A(x)
            event = tree.Relation(parser.parse(parser.take().inside), event, r"\in")
        return parser.raised(tree.Indicator(event), atom.sup)
    is_marked = styled or (atom.text == "1" and following.is_bracket(CURLY))
    if not atom.scripted and following.is_bracket(*ENCLOSING) and (is_marked or _is_event(following.inside)):
        if atom.text == "I" and has(following.inside, {";"}):
            return None
        parser.position += 2
        return parser.scripts(tree.Indicator(_event(parser, following.inside)), following)
    return None


def _event(parser: Parser, atoms: Atoms) -> Node:
    """An event, which may be described in words."""
    if parser.is_mark(atoms):
        return notation(atoms)
    if atoms[2:] and atoms[0].sign in (r"\bigcup", r"\bigcap") and has(atoms, INEQUALITIES | {"="}):
        event = Atom("bracket", ROUND, atoms[1].start, atoms[-1].end, (atoms[1:],))  # ⋃ᵢ Xᵢ > t
        atoms = (atoms[0], event)
    try:
        parts = split(atoms, {"'and'"})
        if len(parts) > 1 and all(parts) and not any(map(has_words, parts)):
            return tree.Junction(tuple(map(parser.parse, parts)))
        return parser.parse(atoms)
    except Unread:
        if not (parser.grammar.notes and has_words(walk(atoms))):
            raise
        return notation(atoms)


def _moment(parser: Parser, name: str) -> Node:
    start = parser.position
    atom = parser.take()
    is_marked = bool(atom.sup) and written(atom.sup) != "2"
    law = notation(atom.sup) if is_marked and not atom.sub else _law(parser, atom.sub)  # as in E^π
    following, enclosed = parser.next, _encloses_operand(parser, name)
    if enclosed:
        parser.take()
        are_events = name == "P" and _are_named_events(following.inside)
        inside, *given = split(
            _with_intersections(following.inside) if are_events else following.inside, {r"\mid"}
        )
        if len(given) > 1:
            raise Unread("there are two conditioning bars '|'")
        parts = split(inside, {","}) if name == "Cov" else [inside]
        operands = [_event(parser, part) for part in parts]
        condition = _event(parser, given[0]) if given else None
    else:
        factors = [parser.factor()]
        while parser.starts_operand(parser.next) and not _moment_name(parser):
            factors.append(parser.factor())
        operands, condition = [product_of(factors)], None
    name = "Var" if name == "Cov" and len(operands) == 1 and parser.grammar.notes else name
    if len(operands) != 1 + (name == "Cov"):
        raise Unread(f"'{name}' has the wrong number of arguments")
    source = (atom, unscripted(following)) if enclosed else parser.since(start)
    moment: Node = tree.Moment(name, tuple(operands), condition, law, source=source)
    if is_marked and (atom.sub or not parser.grammar.notes or not atom.sup[0].letters):
        moment = notation(source)
    elif atom.sup and not is_marked:
        moment = parser.raised(moment, atom.sup)
    return parser.scripts(moment, following) if enclosed else moment


def _encloses_operand(parser: Parser, name: str) -> bool:
    """E(X)² is the square of a mean, but E(X − μ)² and E(X − a)(Y − b) are means of products."""
    bracket = parser.next
    if bracket.kind == "group":
        return not bracket.scripted
    if not bracket.is_bracket(*ENCLOSING):
        return False
    continued = bool(bracket.sup) or parser.ahead(1).is_bracket(ROUND)
    if name != "E" or not (continued and bracket.is_bracket(ROUND)) or has(bracket.inside, {r"\mid"}):
        return True
    compound = has(bracket.inside, {"+", "-", r"\sum"})
    doubt = f"the reach of 'E' over '{written([bracket])[:30]}'"
    return parser.grammar.choose(doubt, not compound, settled=not compound)


def _law(parser: Parser, sub: Atoms) -> Node | None:
    if not sub:
        return None
    if parser.is_mark(sub):  # as in the 𝔼_* of the bootstrap
        return notation(sub)
    if (cut := find(sub, {r"\sim", r"\in", r"\gets", r"\mid"})) is not None:
        return tree.Drawn(parser.parse(sub[:cut]), source=notation(sub).source)
    if len(sub) == 2 and sub[1].is_bracket(ROUND) and sub[0].kind == "letter":  # E_{q(z | x)} draws z
        drawn = parser.parse(split(sub[1].inside, {r"\mid", ";"})[0])
        return tree.Drawn(drawn, source=notation(sub).source)
    return replace(parser.parse(sub), source=sub)


def angle(parser: Parser, atom: Atom) -> Node:
    """⟨x, y⟩ is an inner product, and ⟨X⟩ a physicist's mean."""
    parts = split(atom.inside, {",", r"\mid"})
    whole = (replace(atom, sup=()),)
    if len(parts) == 2 and not atom.sub:
        return tree.Inner(parser.parse(parts[0]), parser.parse(parts[1]))
    indexed = len(atom.sub) == 1 and atom.sub[0].text in ("t", "n", "T", "s", "k")
    bra = any(each.is_bracket(BARS) for each in atom.inside[1:-1])  # ⟨ψ|H|ψ⟩
    if len(parts) == 1 and not (indexed or bra) and parser.grammar.notes:
        return tree.Moment("E", (parser.parse(atom.inside),), None, _law(parser, atom.sub), source=whole)
    return notation(whole)
