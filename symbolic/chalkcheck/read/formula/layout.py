"""Cutting a display into chains, each with its sides, its side conditions and the remarks in its margin."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import binders, propositions
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import ROUND, SQUARE, Atom, Atoms, find, key, split, written
from chalkcheck.read.formula.tex.spellings import BINARY, CONNECTIVES, RELATIONS

_STOPS = {",", ";", ".", ":", r"\quad", r"\\"}
_CLAUSES = {"'if'", "'for'", "'such that'", *propositions.UNIVERSAL}
_HEDGES = {"'with probability'", "'exists'", r"\exists", "'for some'", "'as'", "'otherwise'"}
_ASIDES = {"'where'", "'with'"}
_HARMLESS = re.compile(
    r"(and|surely|i\.e\.?|that is|so|by .*|(we )?(let|denote|define|have|get|obtain|set))", re.IGNORECASE
)
_MODIFIERS = re.compile(
    r"\b(not|unless|except|only|expectation|distribution|asymptotically|eventually|often|large|small|constants?|factors?|terms?|modulo)\b"
)


@dataclass
class Row:
    labels: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass
class Draft:
    """A chain whose sides are not yet parsed."""

    connective: str = ""
    aside: bool = False
    sides: list[Atoms] = field(default_factory=lambda: [()])
    signs: list[Atom] = field(default_factory=list)
    rows: list[list[Row]] = field(
        default_factory=list
    )  # for each sign, the rows that its right side takes up
    clauses: list[Atoms] = field(default_factory=list)
    hedges: list[str] = field(default_factory=list)  # qualifications that cannot be read
    maps: bool = False  # it is f : A → B

    def extend(self, atoms: Atoms, row: Row) -> None:
        for atom in atoms:
            if atom.sign in RELATIONS:
                self.signs.append(atom)
                self.sides.append(())
                self.rows.append([row])
        for count, side in enumerate(parts := split(atoms, RELATIONS)):
            self.sides[count - len(parts)] += side
        if self.rows and all(each is not row for each in self.rows[-1]):
            self.rows[-1].append(row)

    def spoil(self, complaint: str) -> None:
        """The last side may not be all there."""
        self.sides[-1] += (Atom("error", complaint, 0, 0),)

    @property
    def unfinished(self) -> bool:
        last = self.sides[-1]
        return bool(self.signs) if not last else last[-1].sign in BINARY or binders.is_large(last[-1])


def drafts(atoms: Atoms) -> list[Draft]:
    cutter = _Cutter()
    for row in split(atoms, {r"\\"}):
        cutter.row(row)
    return cutter.finish()


def _pieces(row: Atoms) -> list[Atoms]:
    """Runs of mathematics, with each stop, phrase, connective and quantifier between them as a piece of its own."""
    pieces: list[Atoms] = []
    run: list[Atom] = []
    columns = 0
    mapping = find(row, {r"\to"}) is not None
    for position, atom in enumerate(row):
        if atom.sign == "&":
            columns += 1
            around = (each.sign in RELATIONS for each in row[max(position - 1, 0) : position + 2])
            if columns == 1 or any(around):
                continue
            atom = replace(atom, text=r"\quad")
        declares = atom.sign == ":" and mapping and len(run) == 1
        joins = (
            atom.sign in (r"\wedge", r"\vee")
            and propositions.states(tuple(run))
            and propositions.states(row[position + 1 : position + 40])
        )
        if joins:
            atom = replace(atom, kind="text", text="and" if atom.sign == r"\wedge" else "or")
        if atom.kind == "text" or (
            key(atom) in {*_STOPS, *CONNECTIVES, r"\forall", r"\exists"} and not declares
        ):
            pieces += [tuple(run), (atom,)]
            run = []
        else:
            run.append(atom)
    return [piece for piece in (*pieces, tuple(run)) if piece]


def _is_mathematics(piece: Atoms) -> bool:
    return piece[0].kind != "text" and key(piece[0]) not in {*_STOPS, *CONNECTIVES, r"\forall", r"\exists"}


def _relates(piece: Atoms) -> bool:
    return find(piece, RELATIONS) is not None


def _is_condition(piece: Atoms) -> bool:
    """x > 0, 0 < p < 1, i ∈ [n] and their like, as they stand beside a formula."""
    sides = split(piece, RELATIONS)
    plain = any(len(side) == 1 and side[0].kind == "letter" for side in sides) or any(
        len(side) == 1 and side[0].is_bracket("| |") for side in sides
    )
    return plain and find(piece, {"=", ":=", r"\sim", r"\gets"}) is None and len(piece) <= 9


class _Cutter:
    def __init__(self) -> None:
        self.done: list[Draft] = []
        self.main: Draft | None = None  # the chain that a row beginning with a relation sign continues
        self.coming = Draft()  # what is known already of the next chain
        self.pieces: list[Atoms] = []
        self.here = Row()
        self.on_row: Draft | None = None  # the last chain that this row has added to
        self.stop = ""  # what has come since the last mathematics

    def finish(self) -> list[Draft]:
        if self.main is not None:
            self.main.clauses += self.coming.clauses
            self.main.hedges += self.coming.hedges
        return self.done

    def row(self, atoms: Atoms) -> None:
        content = tuple(atom for atom in atoms if atom.kind not in ("label", "remark"))
        if any(atom.sign not in ("&", r"\quad") for atom in content):
            self.here = Row()
        self.here.labels += (atom.text for atom in atoms if atom.kind == "label")
        self.here.remarks += (atom.text for atom in atoms if atom.kind == "remark")
        self.pieces, self.on_row = _pieces(content)[::-1], None
        self.stop = self.stop if self.stop in (",", ";", ".", "words") else r"\\"
        indented = bool(content) and content[0].sign == "&"
        while self.pieces:
            piece = self.pieces.pop()
            if _is_mathematics(piece):
                self.mathematics(piece, indented)
            else:
                self.phrase(piece[0])

    def upcoming(self) -> Atoms:
        return self.pieces[-1] if self.pieces else ()

    def begin(self, piece: Atoms) -> None:
        draft, self.coming = self.coming, Draft()
        self.done.append(draft)
        self.main = self.main if draft.aside and self.main is not None else draft
        self.add(draft, piece)

    def add(self, draft: Draft, piece: Atoms) -> None:
        draft.maps = draft.maps or find(piece, {":"}) is not None
        draft.extend(piece, self.here)
        self.on_row, self.stop = draft, ""

    def mathematics(self, piece: Atoms, indented: bool) -> None:
        last = self.done[-1] if self.done else None
        current = self.on_row or self.main
        plainly = self.stop in ("", r"\quad", r"\\")
        if last is not None and last.unfinished and plainly:
            repeated = (
                piece[0].sign in BINARY and last.sides[-1][-1:] == piece[:1]
            )  # + at the end and at the start
            echoed = not last.sides[-1] and piece[0].sign == last.signs[-1].sign
            self.add(last, piece[repeated or echoed :])
        elif (piece[0].sign in RELATIONS and current is not None and not self.coming.connective) or (
            piece[0].sign in BINARY
            and current is not None
            and plainly
            and (piece[0].sign != "-" or not _relates(piece) or (indented and not self.on_row))
        ):
            self.add(current, piece)
        elif not _relates(piece):
            self.without_relation(piece, current)
        elif (
            self.on_row is not None
            and self.on_row.signs
            and self.stop in (",", r"\quad")
            and not self.coming.aside
            and (_is_condition(piece) or self.enumerates(piece))
        ):
            self.on_row.clauses.append((*piece, *self.values()))
        elif self.upcoming()[:1] and self.upcoming()[0].sign == ":" and _is_condition(piece):
            self.coming.clauses.append(piece)
        elif self.enumerates(piece):
            self.coming.clauses.append((*piece, *self.values()))
        else:
            self.begin(piece)

    def enumerates(self, piece: Atoms) -> bool:
        """Is it the start of t = 1, 2, …?"""
        listed = len(self.pieces) > 1 and self.pieces[-1][0].sign == "," and _is_mathematics(self.pieces[-2])
        return (
            listed
            and len(piece) > 2
            and piece[1].sign == "="
            and not _relates(self.pieces[-2])
            and len(self.pieces[-2]) <= 3
            and len(piece) <= 5
        )

    def values(self) -> Atoms:
        taken: list[Atom] = []
        while (
            len(self.pieces) > 1
            and self.pieces[-1][0].sign == ","
            and _is_mathematics(self.pieces[-2])
            and not _relates(self.pieces[-2])
        ):
            taken += self.pieces.pop() + self.pieces.pop()
        return tuple(taken)

    def without_relation(self, piece: Atoms, current: Draft | None) -> None:
        if self.upcoming()[:1] and self.upcoming()[0].sign == ",":  # the first subjects of x, y > 0
            listed = (*piece, *self.values())
            if len(self.pieces) > 1 and self.pieces[-1][0].sign == "," and _relates(self.pieces[-2]):
                joined = (*listed, *self.pieces.pop(), *self.pieces.pop())
                conditional = (
                    self.on_row is not None
                    and self.on_row.signs
                    and not self.coming.aside
                    and find(joined, {"="}) is None
                )
                return (
                    self.on_row.clauses.append(joined) if self.on_row and conditional else self.begin(joined)
                )
            piece = listed
        bracketed = len(piece) == 1 and piece[0].is_bracket(ROUND, SQUARE)
        if self.on_row is None and (current is None or not current.signs or self.stop != r"\\"):
            self.begin(piece)
        elif self.on_row and bracketed and _relates(piece[0].inside) and piece[0].inside[0].kind != "text":
            self.on_row.clauses.append(piece[0].inside)
        elif self.stop == "words" or (
            self.on_row and self.stop == r"\quad" and (bracketed or len(piece) == 1)
        ):
            self.here.remarks.append(f"${written(piece)}$")
        elif (
            self.coming.connective
            or self.stop in (":", ";", ".")
            or (current is not None and self.on_row is None and self.row_begins_chain())
        ):
            self.begin(piece)
        elif current is not None:
            current.spoil(f"cannot tell how '{written(piece)[:40]}' joins what comes before it")

    def row_begins_chain(self) -> bool:
        return any(piece[0].sign in RELATIONS for piece in self.pieces[-2:])

    def phrase(self, atom: Atom) -> None:
        word = key(atom)
        if word in _STOPS:
            self.stop = self.stop if word == r"\quad" and self.stop not in ("", r"\\") else word
            return None
        last = self.done[-1] if self.done else None
        following = self.upcoming()
        operand_before = last is not None and last.unfinished and not self.stop
        operand_after = (
            bool(following)
            and following[0].sign in RELATIONS | BINARY
            and self.on_row is None
            and (self.main is None or not self.main.signs)
        )
        if word in CONNECTIVES:
            self.coming.connective = CONNECTIVES[word]
        elif word in _CLAUSES:
            self.clause(atom)
        elif word in _HEDGES:
            self.owner().hedges.append(written((atom, *self.gather(atom))))
        elif word == "'or'":
            for draft in (self.on_row or self.main, self.coming):
                if draft is not None:
                    draft.hedges.append(r"\text{or}")
        elif word in _ASIDES:
            self.coming.aside = self.main is not None
        elif operand_before or (operand_after and not _HARMLESS.fullmatch(atom.text)):
            return self.add(last, (atom,)) if last is not None and operand_before else self.begin((atom,))
        else:
            self.words(atom)
        self.stop = "words"

    def words(self, atom: Atom) -> None:
        if atom.text == "and":
            self.coming.aside = self.coming.aside or bool(self.on_row and self.on_row.aside)
            return
        self.here.remarks.append(atom.text)
        glued = (
            self.on_row is not None and not self.stop and self.upcoming() and _is_mathematics(self.upcoming())
        )
        if self.on_row and glued and self.upcoming()[0].sign in BINARY | RELATIONS:
            self.on_row.spoil(f"cannot read the words '{atom.text[:40]}' as mathematics")
        elif _MODIFIERS.search(atom.text) and not atom.text.startswith("by"):
            self.owner().hedges.append(rf"\text{{{atom.text}}}")
        elif self.on_row is not None and self.on_row.signs:
            self.coming.aside = True

    def owner(self) -> Draft:
        """The chain that a qualification belongs to: the one before it on its row, or else the next."""
        return (
            self.on_row if self.on_row and self.on_row.signs and not self.coming.connective else self.coming
        )

    def clause(self, word: Atom) -> None:
        owner = self.owner()
        if word.sub:
            owner.clauses.append((replace(word, sub=()), *word.sub))
        elif owner is self.coming and key(word) == "'such that'" and owner.hedges:
            return
        elif atoms := self.gather(word):
            owner.clauses.append((word, *atoms))

    def gather(self, word: Atom) -> Atoms:
        """The rest of a clause: up to the end of the row if it comes after its chain, and else up to the chain."""
        leading = self.owner() is self.coming
        ends = {*CONNECTIVES, *_HEDGES, *_ASIDES, "'if'", *propositions.UNIVERSAL}
        taken: list[Atom] = []
        while self.pieces and key(self.upcoming()[0]) not in ends:
            first = self.upcoming()[0]
            if leading and taken and key(first) in _STOPS and not self.goes_on(tuple(taken)):
                break
            if leading and key(first) == "'such that'" and key(word) in _HEDGES:
                break
            taken += self.pieces.pop()
        atoms = propositions.trimmed(tuple(taken))
        if leading and not self.pieces and self.main is None and key(word) in propositions.UNIVERSAL:
            with suppress(Unread):  # only a thin space may part the range from the formula
                atoms, rest = propositions.quantifier_prefix((word, *atoms))
                self.pieces = _pieces(rest)[::-1]
        return atoms

    def goes_on(self, taken: Atoms) -> bool:
        """Does the comma ahead part the names in ∀ x, y ∈ ℝ, or the values in ∀ i = 1, …, n?"""
        if (
            len(self.pieces) < 3
            or self.upcoming()[0].sign != ","
            or not _is_mathematics(after := self.pieces[-2])
        ):
            return False
        if find(taken, {"="}) is not None:
            return not _relates(after)
        return not _relates(taken) and (len(after) == 1 or _is_condition(after))


def statements(atoms: Atoms, grammar: Grammar) -> list[Node]:
    """Every link, lone side and clause that can be parsed, as evidence of how the letters are used."""
    found: list[Node] = []
    for draft in drafts(atoms):
        sides = parse_sides(draft, grammar)
        for sign, left, right in zip(draft.signs, sides, sides[1:], strict=False):
            with suppress(Unread):
                found.append(link(draft, sign, left, right, grammar))
        if not draft.signs or any(isinstance(side, Unread) for side in sides):
            found += (side for side in sides if isinstance(side, Node))
        for clause in draft.clauses:
            with suppress(Unread):
                found.append(parse_clause(clause, grammar)[1])
    return found


def parse_side(draft: Draft, position: int, grammar: Grammar) -> Node | Unread:
    try:
        return propositions.side(
            draft.sides[position], draft.signs[position - 1] if position else None, grammar
        )
    except Unread as error:
        return error


def parse_sides(draft: Draft, grammar: Grammar) -> list[Node | Unread]:
    return [parse_side(draft, position, grammar) for position in range(len(draft.sides))]


def link(draft: Draft, sign: Atom, left: Node | Unread, right: Node | Unread, grammar: Grammar) -> Node:
    if draft.maps and len(draft.signs) == 1:
        return propositions.parse((*draft.sides[0], sign, *draft.sides[1]), grammar)
    if isinstance(left, Unread):
        raise left
    if isinstance(right, Unread):
        raise right
    return propositions.relation(sign, left, right)


def parse_clause(clause: Atoms, grammar: Grammar) -> tuple[tuple[str, ...], Node]:
    """The names that a side condition quantifies, and what it says."""
    if key(clause[0]) in propositions.UNIVERSAL:
        return propositions.ranges(clause[1:], grammar)
    atoms = clause[1:] if key(clause[0]) in _CLAUSES else clause
    if not propositions.states(atoms):
        raise Unread(f"cannot read '{written(clause)[:60]}' as a condition")
    return (), propositions.parse(atoms, grammar)
