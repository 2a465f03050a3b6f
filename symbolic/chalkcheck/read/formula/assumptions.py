"""Assumptions, as they are given to `--assume`, in a `check:` comment, or in the prose."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkcheck.read.formula.evidence.declarations import declare
from chalkcheck.read.formula.interpret import interpret
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.scope import Scope
from chalkcheck.read.formula.syntax import propositions
from chalkcheck.read.formula.syntax.ranges import trimmed
from chalkcheck.read.formula.syntax.tree import Key
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.tex.scanner import scan
from chalkcheck.remarks import Place
from chalkcheck.terms import INTEGER, Term, conjuncts

_WORD = r"[A-Za-z][a-z.]*(?:-[a-z]+)*"
# Outside \text, words begin with a verb or a word of logic, and go on while longer than a letter.
_BARE_WORDS = re.compile(
    rf"(?:(?<=\s)|^)(?:(?:is|are)(?:\s+(?:an?|(?={_WORD})(?![A-Za-z]\b(?!\.)){_WORD})(?![\w(^]))*"
    r"|and|or|for(?: all| every| each| any| some)?|if|iff|implies|such that|a\.s\.|almost surely)"
    r"(?=\s|$|[,.])"
    r"|-(?:measurable|algebra|Lipschitz|smooth|strongly convex)\b"
)
_TEXT = re.compile(r"(\\(?:text[a-z]*|mbox|mathrm|operatorname)\s*\{[^{}]*\})")
_INLINE = re.compile(r"\$\$?|\\[()]")


@dataclass(frozen=True)
class Assumption:
    scope: Scope  # with what it declares
    facts: tuple[Term, ...]
    declared: tuple[Term, ...]


def atoms_of(text: str) -> Atoms:
    """A statement typed as mathematics, as prose with $…$, or with its words bare."""
    if _INLINE.search(_TEXT.sub("", text)):
        pieces = _INLINE.split(text)
        text = " ".join(
            piece if i % 2 else rf"\text{{ {piece} }}" if piece.strip() else ""
            for i, piece in enumerate(pieces)
        )
    else:
        pieces = _TEXT.split(text)
        text = "".join(
            piece if i % 2 else _BARE_WORDS.sub(r"\\text{ \g<0> }", piece) for i, piece in enumerate(pieces)
        )
    content = tuple(atom for atom in scan(text) if atom.kind != "label" and atom.sign not in ("&", r"\\"))
    if not (atoms := trimmed(content)):
        raise Unread("there is nothing to read")
    return atoms


def read_assumption(text: str, scope: Scope, place: Place | None = None) -> Assumption:
    """All that the text assumes, or else `Unread`. What it declares is recorded as declared at the place."""
    atoms, known = atoms_of(text), scope.stated.functions.keys()
    scope = with_functions([atoms], scope)
    found = interpret([propositions.parse(atoms, scope.grammar([atoms]))], [], scope)
    stated, symbols = found.stated, found.context.record.symbols
    new = {
        key
        for name in ("shapes", "whole", "random")
        for key, value in getattr(stated, name).items()
        if getattr(scope.stated, name).get(key) != value
    }
    declared = tuple(
        each
        for key, each in symbols.items()
        if key in new or stated.functions.get((key.name, bool(key.subscripts)))
    )
    for key, each in symbols.items():  # later formulas must mean the same variables as these facts do
        if key in new and key == Key(key.name):
            stated.whole[key] = each.sort == INTEGER
    functions = (head[0] for head in stated.functions.keys() - known)
    stated.places.update((Key(name), place) for name in (*functions, *(key.name for key in new)))
    facts = tuple(conjuncts(found.terms[0]))
    return Assumption(replace(found.context.scope, stated=stated), facts, declared)


def with_functions(statements: Sequence[Atoms], scope: Scope) -> Scope:
    """The scope with the symbols that the statements declare, since those decide how f(x) is parsed."""
    lenient = replace(scope.grammar(statements), notes=True)
    found = scope.stated.copy()
    for atoms in statements:
        with suppress(Unread):
            declare(propositions.parse(atoms, lenient), found)
    return replace(scope, stated=replace(scope.stated, functions=found.functions))
