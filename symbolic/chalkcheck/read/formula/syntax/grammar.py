"""What the parser knows of the letters, and its record of the places where authors differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax.habits import (
    SEPARATORS,
    TRANSPOSES,
    Habits,
    Head,
    Sense,
    is_a_multiple,
    looks_like_a_call,
)
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, has, written
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital
from chalkcheck.read.formula.tex.spellings import KNOWN_COMMANDS

BOTH_SIGNS = "±"  # the doubt whose two readings are both meant
_CONSTANTS = {("e", False), (r"\pi", False)}
_USUAL_FUNCTIONS = {"f", "g", "h", "F", "G", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"}


@dataclass
class Grammar:
    start: Callable[[Atoms, "Grammar"], Node]  # the rule for a whole formula, and for each bracket in it
    notes: bool
    document: Habits
    formula: Habits
    declared: Mapping[Head, bool]  # whether each declared symbol is a function
    flipped: frozenset[str] = frozenset()  # the doubts to settle the other way
    doubts: dict[str, None] = field(default_factory=dict)  # those met so far, in order
    depth: int = 0
    bound: frozenset[str] = frozenset()  # by the sums and extrema around the place

    def parse(self, atoms: Atoms) -> Node:
        return self.start(atoms, self)

    def choose(self, doubt: str, usual: bool, *, settled: bool = False) -> bool:
        """Take the usual reading of something that can be read in two ways.

        In notes the other reading is kept too. A lone claim has one verdict, so there the choice must be
        `settled` by convention, or else the claim is unread.
        """
        if not self.notes and not settled:
            raise Unread(f"{doubt} can be read in two ways; add brackets")
        self.doubts[doubt] = None
        return usual != (doubt in self.flipped)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.depth > limits.DEEPEST_TREE:
            raise Unread(limits.TOO_DEEP)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def is_sequence(self, name: str) -> bool:
        indexed = name in self.formula.sequences or name in self.document.sequences
        return indexed or (name, True) in self.declared

    def may_be_function(self, letter: Atom) -> bool:
        head = (letter.text, bool(letter.sub))
        return letter.text in ("f", "g") or bool(self.declared.get(head) or self.document.calls[head])

    def is_mostly_called(self, letter: Atom) -> bool:
        """The f of f + g stands in a sum, and the n of n(k) before a bracket, so neither shows much."""
        head = (letter.text, bool(letter.sub))
        calls, is_usual = (
            self.document.calls[head] + self.formula.calls[head],
            letter.text in _USUAL_FUNCTIONS,
        )
        is_called = calls > (0 if is_usual else self.document.factors[head] + self.formula.factors[head])
        return letter.kind == "letter" and bool(
            self.declared.get(head) or (is_called and not self.is_matrix(letter.text))
        )

    def is_matrix(self, name: str) -> bool:
        return name in self.formula.matrices or name in self.document.matrices

    def is_a_transpose(self, mark: str, letters: Iterable[str]) -> bool:
        """Where the text writes 𝐱ᵗ𝐱, a t transposes whatever may be an array."""
        if self.notes and any(
            (Sense.TRANSPOSE, mark) in each.senses for each in (self.formula, self.document)
        ):
            return "t" not in self.bound and any(is_bold(x) or is_capital(x) for x in letters)
        return mark in TRANSPOSES or (mark == r"\prime" and self.primes_transpose)

    @property
    def primes_transpose(self) -> bool:
        return self.notes and (self.formula.primes_transpose or self.document.primes_transpose)

    def is_free(self, name: str) -> bool:
        """May the letter have its usual meaning as an operator, as E or Γ may?"""
        return (name, False) not in self.declared and not self.formula.factors[name, False]

    def applies(self, head: Head, bracket: Atom, *, raised: bool) -> bool:
        """Is the symbol a function of what is in the bracket, rather than a factor?"""
        listed = has(bracket.inside, SEPARATORS)
        if self.declared.get(head):
            return True
        if not self.notes:
            return self._applies_in_a_claim(head, listed)
        if not listed and len(bracket.inside) > 1 and self.is_matrix(head[0]):
            return False
        if listed or looks_like_a_call(bracket, raised=raised):
            may_be_called = not is_a_multiple(bracket) or bare_letter(head[0]) in _USUAL_FUNCTIONS
            return listed or not self.formula.factors[head] or (may_be_called and self._doubt(head, True))
        if head in self.declared and not self.formula.calls[head]:
            return False
        if head[1] and head in self.document.bare and not self.document.calls[head]:  # pᵢ(eᵗ − 1)
            is_usual = bare_letter(head[0]) in _USUAL_FUNCTIONS and head not in self.formula.bare
            if not is_usual and not self.formula.calls[head]:
                return self._doubt(head, False)
        if head in self.formula.points and not self.formula.calls[head] and head[0] not in _USUAL_FUNCTIONS:
            return False
        known = head in self.document.called_elsewhere or head in (("f", False), ("g", False))
        for habits in (self.formula, self.document):
            calls, factors = habits.calls[head], habits.factors[head]
            if calls and factors:
                return self._doubt(head, calls >= factors and not bracket.spaced)
            if calls or factors:
                return bool(calls) or (known and self._doubt(head, False))
        if head in _CONSTANTS:
            return False
        usual = bare_letter(head[0]) in _USUAL_FUNCTIONS
        return self._doubt(head, known or usual or not self.formula.raised[head])

    def _applies_in_a_claim(self, head: Head, listed: bool) -> bool:
        name, called = head[0], self.formula.calls[head]
        usual = bare_letter(name) in _USUAL_FUNCTIONS
        raised = self.formula.raised[head] and not (called or usual)
        number = head in self.formula.bare or bool(raised) or head in self.declared or head in _CONSTANTS
        if number and (listed or (called and usual and head not in self.declared)):
            raise Unread(
                rf"'{name}' is used as a number and as a function; "
                rf"assume '{name} \in \mathbb{{R}}' or '{name} \text{{ is a function}}'"
            )
        return not number

    def _doubt(self, head: Head, usual: bool) -> bool:
        return self.choose(f"'{head[0]}' before a bracket", usual)


def unexpected(atom: Atom) -> Unread:
    if atom.kind == "error":
        return Unread(atom.text)
    if atom.kind in ("text", "remark"):
        return Unread(f"cannot read the words '{atom.text[:60]}' as mathematics")
    if atom.sign[1:].isalpha() and atom.sign not in KNOWN_COMMANDS:
        return Unread(
            f"the command '{atom.text[:60]}' is not known; if it is a macro, name its file with --preamble"
        )
    return Unread(f"cannot read '{atom.text if atom.kind == 'sign' else written([atom])[:60]}' here")
