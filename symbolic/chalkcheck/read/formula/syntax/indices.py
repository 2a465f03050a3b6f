"""The index of a large operator, where it is left out or has a subscript of its own."""

import re
from dataclasses import replace

from chalkcheck.read.formula.syntax.habits import Habits, script
from chalkcheck.read.formula.syntax.parser import Parser
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, has, split, walk, written
from chalkcheck.read.formula.tex.spellings import RELATIONS

_USUAL = frozenset("ijkmnr")
_SHIFTED = re.compile(r"(\\?[A-Za-z]+)(?: ([-+] \d+))?|(\d+)")


def subscripts(atoms: Atoms) -> set[str]:
    return {letter for each in walk(atoms) for index in each.sub for letter in index.letters}


def unsaid(operator: Atom, body: Atoms, formula: Habits) -> str:
    """The one letter that is a subscript in the body, that other sums run over, or that is usual for that."""
    letters = {x for each in body for x in each.letters}.difference(*(each.letters for each in operator.sup))
    sizes = subscripts(tuple(each for each in walk(body) if each.text.startswith(r"\bar")))  # the n of X̄ₙ
    candidates = (letters & subscripts(body), letters & formula.summed, letters & subscripts(body) - sizes)
    usual = letters & _USUAL if operator.sup else set()
    return next((each.pop() for each in (*candidates, usual) if len(each) == 1), "")


def with_plain_names(parser: Parser, operator: Atom) -> Atom:
    """In a sum over x₁ or aₜ the subscript is part of the bound letter's name, here and in the body."""
    named = split(split(operator.sub, RELATIONS | {":"})[0], {","})
    bound = tuple(each[0] for each in named if len(each) == 1 and each[0].kind == "letter")
    if not parser.grammar.notes or len(bound) < len(named) or has(operator.sub, {"<", r"\le", r"\ne"}):
        return operator
    operator, *rest = renamed(bound, (operator, *parser.atoms[parser.position :]))
    parser.atoms = (*parser.atoms[: parser.position], *rest)
    return operator


def renamed(bound: Atoms, atoms: Atoms) -> Atoms:
    """Nothing is renamed if another entry, such as xᵢ or x itself, may be the one that is bound."""
    bound = tuple(each for each in bound if each.sub)
    if not bound:
        return atoms
    rebound = {x.sub[0].text for x in walk(atoms[1:]) if x.sub and x.kind in ("sign", "operator")}
    alike = ((x, y) for x in bound for y in walk(atoms) if x.text == y.text)
    if (
        has(tuple(walk(atoms)), {r"\dots"})
        or rebound & subscripts(bound)
        or not all(map(_are_told_apart, alike))
    ):
        return atoms

    def rename(atom: Atom) -> Atom:
        if any((atom.text, atom.sub) == (each.text, each.sub) for each in bound):
            return replace(atom, text=atom.text + script("_", atom.sub), sub=())
        sub, sup, *parts = (tuple(map(rename, each)) for each in (atom.sub, atom.sup, *atom.parts))
        return replace(atom, sub=sub, sup=sup, parts=tuple(parts))

    return tuple(map(rename, atoms))


def _are_told_apart(entries: tuple[Atom, Atom]) -> bool:
    """Are their subscripts the same, or else numerals, or one letter with different shifts?"""
    first, second = (_SHIFTED.fullmatch(written(each.sub)) for each in entries)
    return entries[0].sub == entries[1].sub or bool(first and second and first[1] == second[1])
