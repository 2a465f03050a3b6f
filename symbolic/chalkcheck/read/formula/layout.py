"""Cutting a display into chains, each with its sides, its side conditions and the remarks in its margin."""

import re
from contextlib import suppress
from dataclasses import replace

from chalkcheck.read.formula.drafts import CLAUSE_WORDS, Draft, Row
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax.propositions import may_share_a_range
from chalkcheck.read.formula.syntax.ranges import UNIVERSAL, quantifier_prefix, states, trimmed
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    ROUND,
    SQUARE,
    Atom,
    Atoms,
    has,
    has_words,
    key,
    split,
    written,
)
from chalkcheck.read.formula.tex.spellings import BINARY, CONNECTIVES, RELATIONS

_GAP, _NEW_ROW, _WORDS = r"\quad", r"\\", "words"
_STOPS = {",", ";", ".", ":", _GAP}
_BREAKS = {*_STOPS, *CONNECTIVES, r"\forall", r"\exists"}
_EXISTENTIAL = {r"\exists", "'exists'", "'for some'"}
_HEDGES = {*_EXISTENTIAL, "'with probability'", "'as'", "'eventually as'", "'otherwise'"}
_ASIDES = {"'where'", "'with'"}
_JUNCTIONS = {r"\wedge": "and", r"\vee": "or"}
_CLAUSE_ENDS = {*CONNECTIVES, *_HEDGES, *_ASIDES, "'if'", *UNIVERSAL}
_LEAD_IN = re.compile(r"and|surely|i\.e\.?|that is|so|by .*|(we )?(let|denote|define|have|get|set)", re.I)
_REASON = re.compile(r"(by|as|from|in|which|so|Q\.?E\.?D)\b", re.I)
# Words that weaken the formula beside them.
_QUALIFYING = re.compile(
    r"\b(not|unless|except|only|in (expectation|distribution|probability|law)|asymptotically|eventually"
    r"|often|large|small|up to|modulo|mod)\b"
)


def drafts(atoms: Atoms) -> list[Draft]:
    cutter = _Cutter()
    for row in split(atoms, {_NEW_ROW}):
        cutter.row(row)
    return cutter.finish()


def _pieces(row: Atoms) -> list[Atoms]:
    """Runs of mathematics, with each stop, phrase, connective and quantifier as a piece between them."""
    pieces: list[Atoms] = []
    run: list[Atom] = []
    columns, mapping = 0, has(row, {r"\to"})
    for position, atom in enumerate(row):
        if atom.sign == "&":
            columns += 1
            if columns == 1 or _relates(row[position - 1 : position + 2]):
                continue
            atom = replace(atom, text=_GAP)
        if atom.sign in _JUNCTIONS and states(tuple(run[-40:])) and states(row[position : position + 40]):
            atom = replace(atom, kind="text", text=_JUNCTIONS[atom.sign])
        if _is_mathematics((atom,)) or (atom.sign == ":" and mapping and len(run) == 1):
            run.append(atom)
        else:
            pieces += [tuple(run), (atom,)]
            run = []
    return _with_ranges_whole([piece for piece in (*pieces, tuple(run)) if piece])


def _with_ranges_whole(pieces: list[Atoms]) -> list[Atoms]:
    """The comma of 1 ≤ i, j ≤ n parts two letters, and not two formulas."""
    whole: list[Atoms] = []
    for piece in pieces:
        match whole[-2:]:
            case [(Atom("number"), _, _) as first, (comma,)] if comma.sign == ",":
                if may_share_a_range(first, piece):
                    piece, whole = (*first, comma, *piece), whole[:-2]
        whole.append(piece)
    return whole


def _is_mathematics(piece: Atoms) -> bool:
    return bool(piece) and piece[0].kind != "text" and piece[0].sign not in _BREAKS


def _relates(piece: Atoms) -> bool:
    return has(piece, RELATIONS)


def _is_condition(piece: Atoms) -> bool:
    """x > 0, 0 < p < 1, i ∈ [n] and their like, as they stand beside a formula."""
    alone = [side[0] for side in split(piece, RELATIONS) if len(side) == 1]
    plain = any(atom.kind == "letter" or atom.is_bracket(BARS) for atom in alone)
    plain = plain and piece[0].text not in (r"\mathbb{P}", "Pr")  # ℙ(B) ≤ δ is a claim of its own
    return (
        plain
        and len(piece) <= 9
        and _relates(piece)
        and not has(piece, {"=", ":=", r"\sim", r"\gets", r"\partial"})
    )


def _is_reason(row: Atoms) -> bool:
    """Does the row begin like (Hoeffding) & ≤ or (x ≤ 1) & ≤, with its reason in the left margin?"""
    if len(row) < 3 or not row[0].is_bracket(ROUND) or row[1].sign != "&" or row[2].sign not in RELATIONS:
        return False
    return states(row[0].inside) or all(each.kind == "word" and not each.scripted for each in row[0].inside)


class _Cutter:
    def __init__(self) -> None:
        self.done: list[Draft] = []
        self.main: Draft | None = None  # the chain that a row beginning with a sign continues
        self.on_row: Draft | None = None  # the last chain that this row has added to
        self.coming = Draft()  # what is known already of the next chain
        self.here = Row()
        self.pieces: list[Atoms] = []  # the rest of the row, with the next piece last
        self.stop = ""  # what has come since the last mathematics
        self.elided: Atoms = ()  # the dots that stood for some rows
        self.explaining = False  # any further chain on this row is an aside

    def finish(self) -> list[Draft]:
        if self.main is not None:
            self.main.clauses += self.coming.clauses
            self.main.hedges += self.coming.hedges
        return self.done

    def row(self, atoms: Atoms) -> None:
        content = tuple(atom for atom in atoms if atom.kind not in ("label", "remark"))
        reason = content[:1] if self.main and self.main.signs and _is_reason(content) else ()
        content = content[len(reason) :]
        if written(trimmed(content)) == r"\dots" and self.main and not self.main.unfinished:
            self.elided = trimmed(content)
            return
        self.pieces, self.on_row, self.explaining = _pieces(content)[::-1], None, False
        if any(map(_is_mathematics, self.pieces)):
            self.here = Row()
        self.here.labels += (atom.text for atom in atoms if atom.kind == "label")
        self.here.remarks += (atom.text for atom in atoms if atom.kind == "remark")
        self.here.remarks += (f"${written(atom.inside)}$" for atom in reason)
        self.stop = self.stop if self.stop in (",", ";", ".") else _NEW_ROW
        while self.pieces:
            piece = self.pieces.pop()
            if _is_mathematics(piece):
                self.mathematics(piece, indented=content[0].sign == "&")
            else:
                self.phrase(piece[0])

    def ahead(self, count: int = 0) -> Atoms:
        return self.pieces[-1 - count] if count < len(self.pieces) else ()

    def sees(self, *signs: str) -> bool:
        return bool(self.pieces) and key(self.ahead()[0]) in signs

    @property
    def stated(self) -> Draft | None:
        """The chain that this row has already stated, to which a qualification would belong."""
        return self.on_row if self.on_row and self.on_row.signs and not self.coming.connective else None

    def begin(self, piece: Atoms) -> None:
        draft, self.coming = self.coming, Draft()
        draft.aside = draft.aside or (self.explaining and not draft.connective)
        self.done.append(draft)
        self.main = self.main if draft.aside and self.main else draft
        self.add(draft, piece)

    def add(self, draft: Draft, piece: Atoms) -> None:
        draft.extend(piece, self.here)
        self.on_row, self.stop = draft, ""

    def mathematics(self, piece: Atoms, indented: bool) -> None:
        last, current = self.done[-1] if self.done else None, self.on_row or self.main
        elided, self.elided = self.elided, ()
        if elided and current and current.signs and piece[0].sign in RELATIONS:
            piece = (current.signs[-1], *elided, *piece)
        if last and last.unfinished and self.stop in ("", _GAP, _NEW_ROW):
            ending = last.sides[-1][-1] if last.sides[-1] else last.signs[-1]
            repeated = piece[0].sign and piece[0] == ending
            self.add(last, piece[1:] if repeated else piece)
        elif current and self.goes_on(piece, indented):
            self.explaining = self.explaining or (self.on_row is None and bool(current.signs))
            self.add(current, piece)
        elif not _relates(piece):
            self.without_relation(piece, current)
        elif self.enumerates(piece) or (_is_condition(piece) and (self.beside_a_chain() or self.sees(":"))):
            (self.stated or self.coming).clauses.append((*piece, *self.values()))
        else:
            self.begin(piece)

    def goes_on(self, piece: Atoms, indented: bool) -> bool:
        """Does the piece begin with a sign that joins it to the chain before?"""
        sign = piece[0].sign
        if self.coming.connective or sign not in RELATIONS | BINARY:
            return False
        if sign == "-" and _relates(piece):
            return indented and self.stop == _NEW_ROW
        return sign in RELATIONS or self.on_row is None or self.stop == _GAP

    def beside_a_chain(self) -> bool:
        return self.stated is not None and self.stop in (",", _GAP) and not self.coming.aside

    def lists_on(self) -> bool:
        return self.sees(",") and _is_mathematics(self.ahead(1)) and not _relates(self.ahead(1))

    def enumerates(self, piece: Atoms) -> bool:
        """Is it the start of t = 1, 2, …?"""
        return self.lists_on() and 2 < len(piece) <= 5 and piece[1].sign == "=" and len(self.ahead(1)) <= 3

    def values(self) -> Atoms:
        taken: list[Atom] = []
        while self.lists_on():
            taken += self.pieces.pop() + self.pieces.pop()
        return tuple(taken)

    def without_relation(self, piece: Atoms, current: Draft | None) -> None:
        piece = (*piece, *self.values())
        bracketed = len(piece) == 1 and piece[0].is_bracket(ROUND, SQUARE)
        worded = self.stop == _WORDS or (self.stop == "," and has_words(self.ahead()))
        runs_on = current and not self.on_row and self.stop == _NEW_ROW
        apart = (self.stop in (_GAP, ",") and bracketed) or (self.stop == _GAP and len(piece) == 1)
        if self.sees(",") and _relates(self.ahead(1)) and not runs_on:
            self.subjects((*piece, *self.pieces.pop(), *self.pieces.pop()))
        elif self.sees(":") and len(piece) == 1:
            self.here.remarks.append(f"${written(piece)}$")
            if piece[0].kind == "number" or (piece[0].text == "H" and piece[0].sub):  # a ratio, or a test
                self.coming.hedges.append(written(piece))
        elif self.stated and bracketed and piece[0].inside and key(piece[0].inside[0]) == "'where'":
            self.here.remarks += (f"${written(each)}$" for each in split(piece[0].inside[1:], {","}))
        elif self.stated and bracketed and _relates(piece[0].inside) and piece[0].inside[0].kind != "text":
            self.stated.clauses.append(piece[0].inside)
        elif self.on_row and (worded or apart):
            self.here.remarks.append(f"${written(piece)}$")
        elif self.stop == ":" and self.stated and not self.pieces:
            self.stated.spoil("cannot read ':' as a ratio")
        elif current is None or self.starts_afresh():
            self.begin(piece)
        else:
            current.spoil(f"cannot tell how '{written(piece)[:40]}' joins what comes before it")

    def starts_afresh(self) -> bool:
        """Is a piece with no relation sign the first side of a new chain, not more of the last side?"""
        if self.coming.connective or self.stop in (":", ";", "."):
            return True
        if self.on_row is None and self.pieces and re.match(r"(is|are)\b", self.ahead()[0].text):
            return True  # a statement in words
        signed = any(piece[0].sign in RELATIONS for piece in self.pieces[-2:])
        return self.on_row is None and (signed or self.stop != _NEW_ROW)

    def subjects(self, piece: Atoms) -> None:
        """x, y > 0 is a side condition if it comes after a chain."""
        if self.stated and not self.coming.aside and not has(piece, {"="}):
            self.stated.clauses.append(piece)
        else:
            self.begin(piece)

    def phrase(self, atom: Atom) -> None:
        word = key(atom)
        if word in _STOPS:
            self.stop = self.stop if word == _GAP and self.stop else word
        elif not self.is_operand(atom):
            self.prose(atom, word)
            self.stop = _WORDS
        elif self.on_row:
            self.add(self.on_row, (atom,))
        else:
            self.begin((atom,))

    def is_operand(self, atom: Atom) -> bool:
        """Do the words stand for a quantity, as in "= number of heads"?"""
        if key(atom) in {*CONNECTIVES, *CLAUSE_WORDS, *_HEDGES, *_ASIDES} or _LEAD_IN.fullmatch(atom.text):
            return False
        if self.on_row:
            return self.on_row.unfinished and not self.stop
        return not (self.main and self.main.signs) and self.sees(*RELATIONS, *BINARY)

    def prose(self, atom: Atom, word: str) -> None:
        owner = self.stated or self.coming
        if word in CONNECTIVES:
            self.coming.connective = CONNECTIVES[word]
        elif word in CLAUSE_WORDS:
            self.clause(atom, owner)
        elif word in _HEDGES and (word != "'as'" or has(self.ahead(), {r"\to", r"\uparrow", r"\downarrow"})):
            owner.hedges.append(written((atom, *self.gather(atom))))
        elif word == "'or'":
            for draft in filter(None, (self.on_row or self.main, self.coming)):
                draft.hedges.append(r"\text{or}")
        elif word in _ASIDES:
            self.coming.aside = self.main is not None
        elif word == "'and'":
            self.explaining = bool(self.on_row and self.on_row.aside)
        elif self.on_row and not self.stop and self.sees(*RELATIONS, *BINARY):
            self.on_row.spoil(f"cannot read the words '{atom.text[:40]}' as mathematics")
        elif _QUALIFYING.search(atom.text) and not atom.text.startswith("by"):
            owner.hedges.append(written((atom,)))
        elif self.on_row and not self.stop and self.on_row.ends_in_a_number and not _REASON.match(atom.text):
            owner.hedges.append(written((atom,)))  # a unit, or "million"
        else:
            self.here.remarks.append(atom.text)
            self.explaining = self.stated is not None

    def clause(self, word: Atom, owner: Draft) -> None:
        if word.sub:
            owner.clauses.append((replace(word, sub=()), *word.sub))
        elif key(word) == "'such that'" and owner is self.coming:
            return  # what follows is the formula itself
        elif atoms := self.gather(word):
            owner.clauses.append((word, *atoms))

    def gather(self, word: Atom) -> Atoms:
        """The rest of a clause: up to the next gap if it comes after its chain, and else up to the chain."""
        leading = self.stated is None
        taken: list[Atom] = []
        while self.pieces and not self.sees(*_CLAUSE_ENDS):
            if leading and key(word) in _HEDGES and self.sees("'such that'"):
                break
            if leading and taken and self.sees(*_STOPS) and not self.lists_more(tuple(taken)):
                break
            if trimmed(tuple(taken)) and self.sees(_GAP) and not _is_condition(self.ahead(1)):
                break
            taken += self.pieces.pop()
        atoms = trimmed(tuple(taken))
        if leading and not self.pieces and self.main is None and key(word) in UNIVERSAL:
            with suppress(Unread):  # only a thin space may part the range from the formula
                atoms, rest = quantifier_prefix((word, *atoms))
                self.pieces = _pieces(rest)[::-1]
        return atoms

    def lists_more(self, taken: Atoms) -> bool:
        """Does the comma ahead part the names in ∀ x, y ∈ ℝ, or the values in ∀ i = 1, …, n?"""
        if has(taken, {"="}):
            return self.lists_on()
        following = self.ahead(1) if self.sees(",") and len(self.pieces) > 2 else ()
        names = _is_mathematics(following) and (len(following) == 1 or _is_condition(following))
        return names and not _relates(taken)
