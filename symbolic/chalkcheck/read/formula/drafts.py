"""A chain between the page and the parser: its sides are cut out, but not yet read."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import propositions, reach
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.ranges import UNIVERSAL, ranges, states
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, find, has, key, split, walk, written
from chalkcheck.read.formula.tex.spellings import BINARY, RELATIONS

CLAUSE_WORDS = {"'if'", "'for'", "'such that'", *UNIVERSAL}


@dataclass(eq=False)
class Row:
    labels: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Draft:
    connective: str = ""
    aside: bool = False
    braced: bool = False
    sides: list[Atoms] = field(default_factory=lambda: [()])
    signs: list[Atom] = field(default_factory=list)
    rows: list[list[Row]] = field(default_factory=list)  # for each sign, those that its right side takes up
    clauses: list[Atoms] = field(default_factory=list)
    hedges: list[str] = field(default_factory=list)  # qualifications that cannot be read

    def extend(self, atoms: Atoms, row: Row) -> None:
        if (law := find(atoms, {r"\sim"})) and find(atoms[:law], {r"\mid"}):  # Y | X = x ∼ N(x, 1)
            given = Atom("error", "cannot read a conditional law", atoms[0].start, atoms[law - 1].end)
            atoms = (given, *atoms[law:])
        first, *others = split(atoms, RELATIONS)
        self.sides[-1] += first
        for sign, side in zip((atom for atom in atoms if atom.sign in RELATIONS), others, strict=True):
            if sign.text == r"\gets" and _is_an_update(self.sides[-1], side):
                sign = replace(sign, text="=")
            if self.signs and written(self.sides[-1]) == r"\dots" and self.signs[-1] == sign:
                del self.signs[-1], self.sides[-1], self.rows[-1]  # a ≤ ⋯ ≤ b says that a ≤ b
            self.signs.append(sign)
            self.sides.append(side)
            self.rows.append([row])
        if self.rows and row not in self.rows[-1]:
            self.rows[-1].append(row)

    def spoil(self, complaint: str) -> None:
        """The last side may not be all there."""
        self.sides[-1] += (Atom("error", complaint, 0, 0),)

    @property
    def ends_in_a_number(self) -> bool:
        return bool(self.sides[-1]) and self.sides[-1][-1].kind == "number"

    @property
    def unfinished(self) -> bool:
        last = self.sides[-1]
        return last[-1].sign in BINARY or reach.is_large(last[-1]) if last else bool(self.signs)

    def side(self, position: int, grammar: Grammar) -> Node | Unread:
        after = self.signs[position - 1] if position else None
        try:
            return propositions.side(self.sides[position], after, grammar)
        except Unread as error:
            return error

    def link(self, sign: Atom, left: Node | Unread, right: Node | Unread, grammar: Grammar) -> Node | Unread:
        try:
            if len(self.signs) == 1 and has(self.sides[0], {":"}):  # f : A → B
                return propositions.parse((*self.sides[0], sign, *self.sides[1]), grammar)
            if isinstance(left, Node) and isinstance(right, Node):
                return propositions.relation(sign, left, right)
        except Unread as error:
            return error
        return left if isinstance(left, Unread) else right


def _is_an_update(entry: Atoms, value: Atoms) -> bool:
    """xₜ₊₁ ← xₜ − gₜ gives each round its own entry, and so is an equation. wᵢ ← 1 may be overwritten."""
    rounds = {"t", "k"}.intersection(*(each.letters for each in entry))
    is_read = any(
        (each.text, each.sub, each.sup) == (x.text, x.sub, x.sup) for x in entry for each in walk(value)
    )
    return len(entry) == 1 and not is_read and any(each.letters & rounds for each in value)


def parse_clause(clause: Atoms, grammar: Grammar) -> tuple[tuple[str, ...], Node | None]:
    """The names that a side condition quantifies, and what it says."""
    if key(clause[0]) in UNIVERSAL:
        return ranges(clause[1:], grammar)
    atoms = clause[1:] if key(clause[0]) in CLAUSE_WORDS else clause
    if not states(atoms):
        raise Unread(f"cannot read '{written(clause)[:60]}' as a condition")
    return (), propositions.parse(atoms, grammar)


def statements(drafts: Iterable[Draft], grammar: Grammar) -> list[Node]:
    """Every link, lone side and clause that can be parsed, as evidence of how the letters are used."""
    found: list[Node | Unread | None] = []
    for draft in drafts:
        sides = [draft.side(position, grammar) for position in range(len(draft.sides))]
        found += (draft.link(sign, sides[i], sides[i + 1], grammar) for i, sign in enumerate(draft.signs))
        if not draft.signs or any(isinstance(side, Unread) for side in sides):
            found += sides
        for clause in draft.clauses:
            with suppress(Unread):
                found.append(parse_clause(clause, grammar)[1])
    return [each for each in found if isinstance(each, Node)]
