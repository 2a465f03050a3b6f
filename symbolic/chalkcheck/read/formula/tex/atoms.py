"""The pieces of a formula as TeX sees them: a nucleus with its scripts."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeAlias

Sort: TypeAlias = Literal[
    "letter",  # x, \hat{\mu}, \mathbb{E}
    "number",
    "operator",  # \ln, \operatorname{Var}: the text is the bare name
    "word",  # \mathrm{OPT}
    "text",  # prose
    "sign",  # any other character or command
    "bracket",  # the text is the opening and closing sign, as in "( ]"
    "group",
    "frac",
    "binom",
    "sqrt",  # the parts are the radicand and the degree
    "accent",  # over more than a letter
    "cases",  # the parts are the rows
    "matrix",
    "label",
    "remark",
    "error",  # the text is the complaint
]


@dataclass(frozen=True)
class Atom:
    kind: Sort
    text: str
    start: int = field(compare=False)
    end: int = field(compare=False)
    parts: tuple[Atoms, ...] = ()
    sub: Atoms = ()
    sup: Atoms = ()
    spaced: bool = field(default=False, compare=False)  # a thin space comes before it
    side: str = field(default="", compare=False)  # of a bar that says which: "left", "right" or "middle"
    note: str = field(default="", compare=False)  # what \overset writes on it

    @cached_property
    def sign(self) -> str:
        return self.text if self.kind == "sign" else ""

    @property
    def scripted(self) -> bool:
        return bool(self.sub or self.sup)

    @property
    def inside(self) -> Atoms:
        return self.parts[0]

    def is_bracket(self, *shapes: str) -> bool:
        return self.kind == "bracket" and self.text in shapes

    @cached_property
    def latex(self) -> str:
        scripts = (("_", self.sub), ("^", self.sup))
        return _nucleus(self) + "".join(f"{mark}{{{written(part)}}}" for mark, part in scripts if part)

    @cached_property
    def letters(self) -> frozenset[str]:
        inner = (atom.letters for part in (*self.parts, self.sub, self.sup) for atom in part)
        return frozenset([self.text] if self.kind == "letter" else ()).union(*inner)


Atoms: TypeAlias = tuple[Atom, ...]

ROUND, SQUARE, CURLY, BARS, DOUBLE_BARS = "( )", "[ ]", r"\{ \}", "| |", r"\| \|"
ANGLES = r"\langle \rangle"
ENCLOSING = (ROUND, SQUARE, CURLY)


def made(text: str, sub: Atoms = ()) -> Atom:
    """A sign that the author did not type."""
    return Atom("sign", text, 0, 0, sub=sub)


def unplaced(atom: Atom) -> Atom:
    """The atom for use in another formula."""
    sub, sup, *parts = (tuple(map(unplaced, each)) for each in (atom.sub, atom.sup, *atom.parts))
    return replace(atom, start=0, end=0, sub=sub, sup=sup, parts=tuple(parts))


def walk(atoms: Sequence[Atom]) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for part in filter(None, (*atom.parts, atom.sub, atom.sup)):
            yield from walk(part)


def has_words(atoms: Iterable[Atom]) -> bool:
    return any(atom.kind == "text" for atom in atoms)


def key(atom: Atom) -> str:
    """What to look for when splitting: a sign, or a phrase in quotes."""
    return f"'{atom.text}'" if atom.kind == "text" else atom.sign


def find(atoms: Sequence[Atom], keys: Container[str]) -> int | None:
    return next((position for position, atom in enumerate(atoms) if key(atom) in keys), None)


def has(atoms: Sequence[Atom], keys: Container[str]) -> bool:
    return find(atoms, keys) is not None


def split(atoms: Atoms, keys: Container[str]) -> list[Atoms]:
    cuts = [-1, *(position for position, atom in enumerate(atoms) if key(atom) in keys), len(atoms)]
    return [atoms[start + 1 : end] for start, end in pairwise(cuts)]


def written(atoms: Sequence[Atom]) -> str:
    """The atoms as LaTeX again, in one spelling."""
    return " ".join(atom.latex for atom in atoms).replace(" ,", ",") if atoms else ""


def _nucleus(atom: Atom) -> str:
    parts = [written(part) for part in atom.parts]
    match atom.kind:
        case "operator" | "word":
            return rf"\operatorname{{{atom.text}}}"
        case "text":
            return rf"\text{{ {atom.text} }}"
        case "bracket":
            left, right = atom.text.split()
            return f"{left}{' ' * left[-1].isalpha()}{parts[0]}{right}"
        case "sqrt":
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}" if parts[1] else rf"\sqrt{{{parts[0]}}}"
        case "cases" | "matrix":
            return rf"\begin{{{atom.text}}}" + r" \\ ".join(parts) + rf"\end{{{atom.text}}}"
    return atom.text + "".join(f"{{{part}}}" for part in parts)
