"""A place in a run of atoms, and what all the readers of an operand share: scripts and unknown notation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.grammar import BOTH_SIGNS, Grammar, unexpected
from chalkcheck.read.formula.syntax.habits import split_name
from chalkcheck.read.formula.syntax.tree import Node, Nodes
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    DOUBLE_BARS,
    ROUND,
    Atom,
    Atoms,
    has,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.spellings import INTEGRALS, KNOWN_SIGNS, RELATIONS

END = Atom("sign", "the end", 0, 0)
SIGNS = ("+", "-", r"\pm", r"\mp")
UNIONS, INTERSECTIONS = (r"\cup", r"\vee", r"\bigcup"), (r"\cap", r"\wedge", r"\bigcap")
_OPERAND_SIGNS = {r"\infty", r"\dots", r"\emptyset", r"\nabla", r"\partial", r"\angle", r"\#"}
_OPERAND_SIGNS |= {r"\sum", r"\prod", *INTEGRALS}
_MARKS = {*SIGNS, r"\cdot", r"\perp", "*", "?"}


def notation(atoms: Atoms, index: bool = False) -> tree.Notation:
    """Notation that is not taken apart. It must still be made of signs that are known."""
    for atom in walk(atoms):
        if atom.kind == "error" or (atom.kind == "sign" and atom.text not in KNOWN_SIGNS):
            raise unexpected(atom)
    names = (split_name(atom) for atom in walk(atoms) if atom.kind == "letter")
    letters = dict.fromkeys(name for name, sub, _, _ in names if not sub)
    return tree.Notation(tuple(map(tree.Symbol, letters)), index, source=atoms)


def unscripted(atom: Atom) -> Atom:
    return replace(atom, sub=(), sup=()) if atom.scripted else atom


def product_of(factors: Sequence[Node], joint: Literal["", "dot", "times"] = "") -> Node:
    return factors[0] if len(factors) == 1 else tree.Product(tuple(factors), joint)


def in_degrees(angle: Node) -> Node:
    return tree.Quotient(tree.Product((angle, tree.Symbol(r"\pi"))), tree.Number("180"))


class Parser(ABC):
    def __init__(self, atoms: Atoms, grammar: Grammar) -> None:
        self.atoms, self.grammar, self.position, self.parse = atoms, grammar, 0, grammar.parse

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def juxtaposed(self) -> Node: ...

    @abstractmethod
    def denominator(self) -> Node: ...

    def ahead(self, count: int) -> Atom:
        position = self.position + count
        return self.atoms[position] if 0 <= position < len(self.atoms) else END

    @property
    def next(self) -> Atom:
        return self.atoms[self.position] if self.position < len(self.atoms) else END

    def take(self) -> Atom:
        if self.next is END:
            after = f"after '{written(self.atoms[-1:])[:40]}'" if self.atoms else "here"
            raise Unread(f"something is missing {after}")
        self.position += 1
        return self.ahead(-1)

    def take_sign(self) -> str:
        if self.next.scripted:
            raise Unread(f"cannot read the script on '{self.next.text}'")
        return self.take().text

    def since(self, start: int) -> Atoms:
        return self.atoms[start : self.position]

    def optional(self, atoms: Atoms) -> Node | None:
        return self.parse(atoms) if atoms else None

    def listed(self, atoms: Atoms, separators: Sequence[str] = (",",)) -> Nodes:
        return tuple(self.parse(part) for part in split(atoms, separators))

    def arguments(self, atoms: Atoms, separators: Sequence[str] = (",", ";"), index: bool = False) -> Nodes:
        """In notes an argument need be no expression: it may be a mere mark, as in N(ε, ‖·‖) and P(D | +)."""
        parts = split(atoms, separators)
        return tuple(notation(part, index) if self.is_mark(part) else self.parse(part) for part in parts)

    def is_mark(self, atoms: Atoms) -> bool:
        inner = atoms[0].inside if len(atoms) == 1 and atoms[0].is_bracket(BARS, DOUBLE_BARS) else atoms
        return self.grammar.notes and len(inner) == 1 and inner[0].sign in _MARKS

    def starts_operand(self, atom: Atom) -> bool:
        if atom.sign in UNIONS or atom.sign in INTERSECTIONS:
            return bool(atom.sub)
        if atom.kind == "sign":
            return atom.text in _OPERAND_SIGNS
        return atom.kind not in ("text", "remark", "label", "error")

    def signed(self, operand: Callable[[], Node]) -> Node:
        if self.next.sign not in SIGNS:
            return operand()
        sign = self.take_sign()
        if sign not in "+-" and not self.grammar.notes:
            raise Unread(f"'{sign}' makes two formulas of one")
        plus = sign == "+" if sign in "+-" else self.grammar.choose(BOTH_SIGNS, sign == r"\pm")
        with self.grammar.deeper():
            return self.signed(operand) if plus else tree.Negative(self.signed(operand))

    def indices(self, sub: Atoms) -> Nodes:
        """The indices in a subscript: two in a_{ij} and a_{i,j}, one in a_{2k}."""
        is_signed = any(each and each[-1].sign in ("+", "-") for each in split(sub, {","}))  # as JS+, i is
        marked = sub[-1].sign or is_signed or sub[0].sign in (r"\cdot", r"\bullet", ".", "*")
        if marked or has(sub, RELATIONS | {":", r"\mid"}) or (len(sub) == 1 and sub[0].is_bracket(ROUND)):
            return (notation(sub, index=True),)
        if len(sub) in (2, 3) and all(atom.kind == "letter" or atom.text in "01" for atom in sub):
            if self.grammar.choose(f"the subscript '{written(sub)}'", True, settled=True):
                return tuple(self.parse((atom,)) for atom in sub)
        return self.arguments(sub, (",",), index=True)

    def scripts(self, base: Node, atom: Atom) -> Node:
        """The scripts on anything but a letter."""
        if written(atom.sub) in ("+", "-"):
            base = tree.Part(base, atom.sub[0].text)
        elif has(atom.sub, {"=", r"\in", r"\ge", r"\le"}):
            return tree.Family(base)
        elif atom.sub:
            base = tree.Entry(base, self.indices(atom.sub))
        return self.raised(base, atom.sup)

    def raised(self, base: Node, exponent: Atoms) -> Node:
        text, numeral = written(exponent), isinstance(base, tree.Number)
        if not text:
            return base
        letters = (each.name for each in base.free)
        if self.grammar.is_a_transpose(text, letters) or (text == "T" and self.transposes(base)):
            return tree.Transpose(base)
        if text == r"\circ" and numeral:
            return in_degrees(base)
        if text in (r"- \top", r"- \mathrm{T}", r"- \mathsf{T}"):
            return tree.Transpose(tree.Power(base, tree.Negative(tree.Number("1"))))
        if text in ("+", "-") and isinstance(base, tree.Brackets):
            return tree.Part(base, text)
        if exponent[0].sign in ("*", r"\dagger", r"\perp", "+") and not numeral and not text[-1].isalpha():
            notation(exponent)
            if len(exponent) == 1 or exponent[1].sign == "/":
                return tree.Marked(base, text)
        is_a_label = exponent[0].sign == r"\setminus" or (exponent[0].sign and has(exponent[1:2], {","}))
        if is_a_label and not numeral:  # as in Q^{±, H}
            notation(exponent)
            return tree.Marked(base, text)
        if exponent[0].sign == r"\otimes":
            return tree.Named((base, self.parse(exponent[1:])), r"#(1)^{\otimes #2}")
        if text in (r"\dagger", r"\perp"):
            return tree.Marked(base, text)
        if text in (r"\mathrm{c}", r"\mathsf{c}", r"\complement"):
            return tree.Not(base)
        if all(atom.sign == r"\prime" for atom in exponent):
            return tree.Prime(base, len(exponent))
        return tree.Power(base, self.parse(exponent))

    def transposes(self, base: Node) -> bool:
        """x^T y and x x^T are products of vectors, but γ^T x may be a power, where T counts the rounds."""
        match base if isinstance(base, tree.Number | tree.Symbol) else [base.core]:
            case tree.Number() | tree.Symbol("e") | [tree.Sum((tree.Number(), *_))]:
                return False
        is_outer = written([self.ahead(-2)]) == written([replace(self.ahead(-1), sup=())])
        if not self.grammar.notes or not (is_outer or self.starts_operand(self.next)):
            return False
        counts = "T" in self.grammar.document.horizons or "T" in self.grammar.formula.horizons
        return self.grammar.choose("the exponent 'T'", not counts)
