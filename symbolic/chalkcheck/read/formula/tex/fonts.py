"""Fonts and accents, which become part of a letter's name or make a word of several letters."""

import re
from dataclasses import replace
from functools import lru_cache

from chalkcheck.read.formula.tex.atoms import Atom, Atoms, written
from chalkcheck.read.formula.tex.spellings import BARE_FUNCTIONS, BARE_NAMES, GREEK, OPERATOR_NAMES
from chalkcheck.read.formula.tex.tokens import phrases
from chalkcheck.terms.printing.arithmetic import SUPERSCRIPTED

_PROSE = re.compile(
    r"is|are|be|in|of|at|on|to|by|so|with|not|true|false|converges|holds|let|and|or", re.IGNORECASE
)
_UPRIGHT = (r"\mathrm", r"\operatorname", r"\text")


@lru_cache(maxsize=1024)
def bare_letter(name: str) -> str:
    r"""The letter beneath the fonts and accents: \mu for \hat{\mu}^*."""
    found = re.search(r"(\\[A-Za-z]+|[A-Za-z0-9]+)(?![A-Za-z{])", name)
    return found[0] if found else name


def is_capital(name: str) -> bool:
    return bare_letter(name).lstrip("\\")[:1].isupper()


@lru_cache(maxsize=1024)
def is_bold(name: str) -> bool:
    return any(font in name for font in (r"\mathbf", r"\boldsymbol", r"\vec"))


def without_bold(name: str) -> str:
    r"""\hat{\beta} for \hat{\boldsymbol{\beta}}."""
    return re.sub(r"\\(?:mathbf|boldsymbol|vec)\{([^{}]*)\}", r"\1", name)


def entry_names(array: str, axes: int) -> tuple[str, ...]:
    """The entries of 𝐱 may be written xᵢ or x⁽ⁱ⁾, and those of 𝐀 or A either Aᵢⱼ or aᵢⱼ."""
    plain = without_bold(array)
    return array, plain, plain.lower() if axes > 1 else plain + SUPERSCRIPTED


def row_names(matrix: str) -> tuple[str, ...]:
    """The rows of X or 𝐗 may be written xᵢ, 𝐱ᵢ or 𝐱⁽ⁱ⁾."""
    small = (matrix.lower(), without_bold(matrix).lower(), rf"\mathbf{{{without_bold(matrix).lower()}}}")
    return tuple(each + mark for each in small for mark in ("", SUPERSCRIPTED))


def is_word(letters: str, called: bool) -> bool:
    """Regret and poly are names, though set as products. But cabd, pqrs and tudv are products."""
    spoken = re.fullmatch(r"[B-DF-HJ-NP-TVWb-df-hl-np-tv][lr]?[aeiou][a-pr-wy]{2,}", letters)
    product = re.search(r"d[r-w]$|^[a-fA-F]*$", letters)
    return letters in BARE_NAMES or (called and letters in BARE_FUNCTIONS) or bool(spoken and not product)


def named(font: str, prose: str, place: Atom) -> list[Atom]:
    r"""What \mathrm{Var} or \text{OPT} names, or nothing if it is not a name."""
    prose = re.sub(r"^([sS])\.([edED])\.?$", r"\1\2", prose)  # a standard error or deviation
    word = prose.replace(" ", "")
    if word in OPERATOR_NAMES:
        return [replace(place, kind="operator", text=OPERATOR_NAMES[word])]
    if font == r"\text" and len(prose) == 1 and prose.isascii() and prose.isalpha():
        return in_font(r"\mathrm", [replace(place, kind="letter", text=prose)])
    if len(word) == 1 and place.text == r"\textbf" and word.isascii() and word.isalpha():
        return in_font(font, [replace(place, kind="letter", text=word)])
    if len(word) < (4 if font == r"\mathbf" else 2) or font in (r"\mathbb", r"\mathcal", r"\mathop"):
        return []
    if font == r"\operatorname":
        return [replace(place, kind="operator", text=word)]
    pieces = phrases(prose)
    logical = pieces != [word] or phrases(word + " x") != [word + " x"] or _PROSE.fullmatch(word)
    if re.fullmatch(r"[A-Za-z]+(-[A-Za-z]+)?", word) and not logical and (font != r"\text" or prose == word):
        return [replace(place, kind="word", text=word)]
    return [] if font == r"\text" else [replace(place, kind="text", text=each) for each in pieces]


def in_font(font: str, atoms: list[Atom], is_switched: bool = False) -> list[Atom]:
    def restyle(atom: Atom) -> Atom:
        if font == r"\mathop":
            return replace(atom, kind="operator") if atom.kind == "word" else atom
        special = atom.kind == "number" and atom.text in ("0", "1") and font in (r"\mathbf", r"\mathbb")
        if font == r"\mathit" or not (atom.kind == "letter" or (special and len(atoms) == 1)):
            return atom
        if font == r"\mathcal" and is_switched and not re.fullmatch("[A-Z]", atom.text):
            return atom  # \cal reaches to the end of its group, but only capitals have the font
        chosen = r"\mathrm" if font in _UPRIGHT else r"\mathbf" if special else font
        if chosen == r"\mathrm" and (atom.text == "e" or len(atom.text) > 1):
            return atom
        if chosen == r"\mathbf" and is_bold(atom.text):
            return atom
        if chosen == r"\mathbf" and bare_letter(atom.text) in GREEK:
            chosen = r"\boldsymbol"
        return replace(atom, kind="letter", text=f"{chosen}{{{atom.text}}}")

    return [restyle(atom) for atom in atoms]


def accented(accent: str, atoms: Atoms, place: Atom) -> list[Atom]:
    if accent == r"\underline" and len(atoms) > 1:  # for emphasis
        signed = atoms[0].sign in ("+", "-")
        return list(atoms) if signed else [replace(place, kind="group", text="", parts=(atoms,))]
    if len(atoms) == 1 and atoms[0].sign == r"\nabla":  # the name of an estimate
        atoms = (replace(atoms[0], kind="letter"),)
    if len(atoms) == 1 and atoms[0].kind == "operator" and atoms[0].text in ("Var", "Cov"):
        atoms = (replace(atoms[0], kind="word"),)
    powered = len(atoms) == 1 and atoms[0].sup and not (atoms[0].sub and written(atoms[0].sup) in ("t", "k"))
    if len(atoms) != 1 or atoms[0].kind not in ("letter", "word") or powered:
        return [replace(place, kind="accent", text=accent, parts=(atoms,))]
    name = atoms[0].text if atoms[0].kind == "letter" else rf"\mathrm{{{atoms[0].text}}}"
    return [replace(atoms[0], kind="letter", text=f"{accent}{{{name}}}", start=place.start, end=place.end)]
