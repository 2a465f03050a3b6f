"""Which variable a large operator binds, and how far its body reaches."""

import re
from dataclasses import replace

from chalkcheck.read.formula.syntax.parser import Parser
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    ENCLOSING,
    Atom,
    Atoms,
    find,
    has,
    written,
)
from chalkcheck.read.formula.tex.spellings import BINARY, INTEGRALS, TIMES

_LARGE_SIGNS = {r"\sum": "sum", r"\prod": "prod", r"\bigcup": "union", r"\bigcap": "intersection"}
_STAND_INS = {r"\cup": "union", r"\vee": "union", r"\cap": "intersection", r"\wedge": "intersection"}
_LARGE_NAMES = {"min", "max", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax", "diag"}
PAIR = re.compile(r"[i-l] (\\ne|<|>) [i-l]")


def large_name(atom: Atom) -> str:
    if atom.sign in _LARGE_SIGNS:
        return _LARGE_SIGNS[atom.sign]
    if atom.kind == "letter" and atom.text in (r"\Sigma", r"\Pi") and atom.sub:
        ranged = has(atom.sub, {"=", r"\in"}) or (atom.text == r"\Pi" and written(atom.sub) in "ijk")
        return {r"\Sigma": "sum", r"\Pi": "prod"}[atom.text] if ranged else ""
    if atom.kind == "operator" and atom.text in _LARGE_NAMES and atom.sub:
        return atom.text
    return _STAND_INS.get(atom.sign, "") if atom.sub else ""


def is_large(atom: Atom) -> bool:
    return bool(large_name(atom)) or atom.sign in INTEGRALS


def assignment(atoms: Atoms) -> tuple[Atoms, Atoms]:
    cut = find(atoms, {"="})
    return ((), atoms) if cut is None else (atoms[:cut], atoms[cut + 1 :])


def is_a_differential(atoms: Atoms, position: int) -> bool:
    match atoms[position : position + 2]:
        case [Atom(text="d" | r"\mathrm{d}", scripted=False) as d, following]:
            return following.kind == "letter" or (d.text != "d" and following.kind == "bracket")
    return False


def summand_end(atoms: Atoms, start: int) -> int:
    for position in range(start + 1, len(atoms)):
        before, atom = atoms[position - 1], atoms[position]
        adds = atom.sign in ("+", "-") and before.sign not in BINARY and not is_large(before)
        if adds or (atom.sign in _STAND_INS and not atom.sub):
            return position
    return len(atoms)


def _binds(atom: Atom) -> frozenset[str]:
    """The letter that a large operator binds, judged by its subscript alone."""
    letters = [each.text for each in atom.sub if each.kind == "letter"]
    return frozenset(letters[:1]) if large_name(atom) else frozenset()


def mentions(atoms: Atoms, letters: frozenset[str]) -> bool:
    """Does one of the letters occur, other than under an operator that binds it anew?"""
    for position, atom in enumerate(atoms):
        is_a_pair = _binds(atom) and PAIR.fullmatch(written(atom.sub)) and atom.letters <= letters
        letters -= atom.letters if is_a_pair else _binds(atom)
        if atom.text in letters and written(atom.sup) != "*":
            return True
        parts = (*atom.parts, atom.sub, atom.sup)
        if atom.letters & letters and any(mentions(part, letters) for part in parts):
            return True
        if atom.sign in INTEGRALS:
            letters -= {
                atoms[at + 1].text for at in range(position, len(atoms)) if is_a_differential(atoms, at)
            }
    return False


def body(parser: Parser, name: str, bound: tuple[str, ...]) -> Node:
    letters = frozenset(each.partition("^")[0].rstrip("'") for each in bound)
    start, parser.position = parser.position, body_end(parser, name, letters)
    return replace(parser.grammar, bound=parser.grammar.bound | letters).parse(parser.since(start))


def body_end(parser: Parser, name: str, letters: frozenset[str]) -> int:
    """A body ends at the next plus or minus, unless the variable is still in use beyond it."""
    atoms, start, grammar = parser.atoms, parser.position, parser.grammar
    first = summand_end(atoms, start)
    for cut in range(start + 1, first):
        if _binds(atoms[cut]) & letters and not is_large(atoms[cut - 1]):  # ∑ᵢ aᵢ / ∑ᵢ bᵢ
            return cut - (atoms[cut - 1].sign in BINARY)
    end = scanned = first
    while scanned + 1 < len(atoms) and atoms[scanned].sign in ("+", "-"):
        if _binds(atoms[scanned + 1]) & letters:
            break
        further = summand_end(atoms, scanned + 1)
        end = further if mentions(atoms[scanned:further], letters) else end
        scanned = further
    if name != "sum":
        return _without_trailing_factors(parser, name, end, letters) if end == first else end
    bracketed = end == first == start + 1 and atoms[start].kind == "bracket"
    if scanned > first and grammar.notes and not bracketed:
        if not grammar.choose(f"the reach of the sum over '{written(atoms[first : first + 2])[:30]}'", True):
            return first if end > first else summand_end(atoms, first + 1)
    return end


def _without_trailing_factors(parser: Parser, name: str, end: int, letters: frozenset[str]) -> int:
    """In ∏ aᵢ · c, the c may be outside."""
    atoms, start = parser.atoms, parser.position
    used = [position for position in range(start, end) if mentions(atoms[position : position + 1], letters)]
    if not used or has(atoms[start:end], {r"\int"}) or (name != "prod" and atoms[start].sign == r"\sum"):
        return end
    inner = frozenset[str]().union(*map(_binds, atoms[start : used[-1]]))  # the i of max_w ∏ᵢ p(yᵢ | w) p(xᵢ)
    used += (position for position in range(used[-1], end) if atoms[position].letters & inner)
    for cut in range(used[-1] + 1, end):
        after_bracket = atoms[cut - 1].is_bracket(*ENCLOSING) and parser.starts_operand(atoms[cut])
        if atoms[cut].sign in TIMES or is_large(atoms[cut]) or after_bracket:
            doubt = f"the reach of '{name}' over '{written(atoms[cut:end])[:30]}'"
            return end if parser.grammar.choose(doubt, name == "lim", settled=name == "lim") else cut
    return end
