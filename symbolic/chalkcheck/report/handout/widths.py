"""How wide TeX will set a formula, in ems of Computer Modern. Lines are broken with no TeX at hand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    """TeX's classes of atom, which decide the spaces between them."""

    ORDINARY = auto()
    OPERATOR = auto()
    BINARY = auto()
    RELATION = auto()
    OPENING = auto()
    CLOSING = auto()
    PUNCTUATION = auto()
    WORDS = auto()
    SPACE = auto()


@dataclass(frozen=True)
class Atom:
    """A symbol, a bracket or a fraction, with its scripts. A line is never broken inside one."""

    source: str  # with the blanks before it
    kind: Kind
    width: float  # with the space before it
    depth: int = 0  # how many brackets stand around it


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


_TOKEN = re.compile(r"\s*(?:\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.)", re.DOTALL)
_LARGE = {r"\sum": 1.45, r"\prod": 1.28, r"\bigcup": 1.11, r"\bigcap": 1.11}
_LIMITS = _commands("max min sup inf lim")
_NAMED = _commands("ln log exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det")
_KINDS = {
    **dict.fromkeys([*_LARGE, *_LIMITS, *_NAMED, r"\int", r"\operatorname"], Kind.OPERATOR),
    **dict.fromkeys(["+", "-", *_commands("cdot times cap cup pm")], Kind.BINARY),
    **dict.fromkeys("=<>:", Kind.RELATION),
    **dict.fromkeys(_commands("le ge ne in notin subseteq to mapsto implies iff mid"), Kind.RELATION),
    **dict.fromkeys(["(", "[", *_commands("{ left langle lfloor lceil lvert lVert")], Kind.OPENING),
    **dict.fromkeys([")", "]", *_commands("} right rangle rfloor rceil rvert rVert")], Kind.CLOSING),
    **dict.fromkeys([",", ";", r"\colon"], Kind.PUNCTUATION),
    **dict.fromkeys(_commands(", ; ! quad qquad"), Kind.SPACE),
    r"\text": Kind.WORDS,
}
_WIDTHS = {
    **dict.fromkeys([*"[]|,.;:!'", *_commands("mid cdot lvert rvert ;")], 0.28),
    **dict.fromkeys([*"()bcijlt", *_commands("langle rangle ell")], 0.41),
    **dict.fromkeys([*"0123456789/*aegopqrsz", *_commands(r"{ } | delta varepsilon")], 0.5),
    **dict.fromkeys([*"+-=<>w", *_commands("le ge ne times subseteq pm")], 0.78),
    **dict.fromkeys(["m", *"HKNX"], 0.91),
    **dict.fromkeys([*"MW", *_commands("to mapsto infty quad int")], 1.06),
    **dict.fromkeys(_commands("implies iff qquad"), 2.3),
    **{name: 0.47 * len(name[1:]) for name in (*_LIMITS, *_NAMED)},
    r"\max": 1.87,
    r"\min": 1.67,
    r"\dots": 1.35,
    r"\cdots": 1.35,
    r"\,": 0.17,
    r"\!": -0.17,
    r"\colon": 0.56,
    "I": 0.52,
}
_DRESSED = _commands("hat widehat bar overline underline tilde widetilde check dot vec")
_FONTS = _commands("mathbb mathcal mathbf boldsymbol")
_UPRIGHT = _commands("text mathrm operatorname")
_BRACKET = 0.72  # one that grows with what it holds
_SCRIPT = 0.8  # the small fonts are wide for their size


def width(formula: str, *, displayed: bool = True) -> float:
    return sum(atom.width for atom in atoms(formula, displayed))


@lru_cache(maxsize=4096)
def atoms(formula: str, displayed: bool = True) -> tuple[Atom, ...]:
    return tuple(_Measure(formula).atoms(displayed=displayed))


def text_width(latex: str) -> float:
    """Of words, among which there may be formulas and references."""
    pieces = re.split(r"(?<!\\)\$", re.sub(r"\\ref\{[^}]*\}", "10.10", latex))
    words = re.sub(r"\\[A-Za-z]+|[{}\\]", "", re.sub(r"\\eqref\{[^}]*\}", "(10.10)", "".join(pieces[::2])))
    return sum(map(_letter, words)) + sum(width(each, displayed=False) for each in pieces[1::2])


def _letter(letter: str) -> float:
    if letter in "mwMW":
        return 0.92 if letter.isupper() else 0.82
    return (
        0.3 if letter in "ijlf.,;:'" else 0.38 if letter in " ~()rstI" else 0.75 if letter.isupper() else 0.52
    )


class _Measure:
    def __init__(self, formula: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(formula.rstrip())
        self.position = 0

    def peek(self) -> str:
        return "".join(self.tokens[self.position : self.position + 1]).strip()

    def take(self) -> str:
        token = self.peek()
        self.position += 1
        return token

    def atoms(self, *, displayed: bool, small: bool = False, until: tuple[str, ...] = ()) -> list[Atom]:
        found: list[Atom] = []
        while self.position < len(self.tokens) and self.peek() not in until:
            found.append(self.atom(displayed, small))
        return list(_spaced(_nested(found), small))

    def atom(self, displayed: bool, small: bool) -> Atom:
        start, token = self.position, self.take()
        size = self.nucleus(token, displayed, small)
        scripts = [0.0]
        while self.peek() in ("^", "_"):
            self.take()
            scripts.append(self.argument(False, True) * (0.88 if small else _SCRIPT) + 0.05)
        stacked = displayed and (token in _LARGE or token in _LIMITS)
        size = max(size, *scripts) if stacked else size + max(scripts)
        return Atom("".join(self.tokens[start : self.position]), _KINDS.get(token, Kind.ORDINARY), size)

    def nucleus(self, token: str, displayed: bool, small: bool) -> float:
        if token == "{":
            self.position -= 1
        if token == "{" or token in _DRESSED or token in _FONTS:
            return self.argument(displayed, small)
        if token in (r"\frac", r"\binom"):
            size = max(self.argument(False, small or not displayed) for _ in range(2))
            return size * (1 if displayed else _SCRIPT) + (0.24 if token == r"\frac" else 2 * _BRACKET)
        if token == r"\sqrt":
            while self.peek() not in ("{", ""):
                self.take()
            return 1 + self.argument(displayed, small)
        if token in _UPRIGHT:
            start = self.position
            self.argument(False, small)
            return text_width("".join(self.tokens[start : self.position]))
        if token in (r"\left", r"\right", r"\middle"):
            return 0.12 if self.take() == "." else _BRACKET
        if token.startswith(r"\begin"):
            return self.table(token.replace("begin", "end"))
        if token in _LARGE:
            return _LARGE[token] if displayed else 1.06
        return _WIDTHS.get(token, 0.77 if token.lstrip("\\")[:1].isupper() else 0.58)

    def argument(self, displayed: bool, small: bool) -> float:
        if self.peek() != "{":
            return self.nucleus(self.take(), displayed, small)
        self.take()
        inside = self.atoms(displayed=displayed, small=small, until=("}",))
        self.take()
        return sum(atom.width for atom in inside)

    def table(self, end: str) -> float:
        columns: dict[int, float] = {}
        column, stop = 0, "&"
        while stop not in (end, ""):
            cell = sum(atom.width for atom in self.atoms(displayed=False, until=("&", r"\\", end)))
            columns[column] = max(columns.get(column, 0), cell)
            stop = self.take()
            column = column + 1 if stop == "&" else 0
        return sum(columns.values()) + len(columns) + _BRACKET


def _nested(row: list[Atom]) -> Iterator[Atom]:
    """With their depths. A bare bar closes the bracket that a bar has opened, and else opens one."""
    opened: list[str] = []
    for atom in row:
        bar = re.match(r"\s*(\\?\|)?", atom.source)
        sign = bar[1] if bar and bar[1] else ""
        if sign:
            atom = replace(atom, kind=Kind.CLOSING if opened[-1:] == [sign] else Kind.OPENING)
        if atom.kind is Kind.CLOSING:
            del opened[-1:]
        yield replace(atom, depth=len(opened))
        if atom.kind is Kind.OPENING:
            opened.append(sign)


def _spaced(row: Iterator[Atom], small: bool) -> Iterator[Atom]:
    before: Atom | None = None
    for atom in row:
        if atom.kind is Kind.BINARY and not (before and before.kind in (Kind.ORDINARY, Kind.CLOSING)):
            atom = replace(atom, kind=Kind.ORDINARY)  # a sign, as in −x
        yield replace(
            atom,
            width=atom.width
            + (_space(before, atom, small) if before else 0.28 * (atom.kind is Kind.RELATION)),
        )
        before = atom


def _space(before: Atom, after: Atom, small: bool) -> float:
    kinds = {before.kind, after.kind}
    if not small and kinds & {Kind.RELATION, Kind.BINARY}:
        return 0.28 if Kind.RELATION in kinds else 0.22
    if before.kind is Kind.OPENING or after.kind in (Kind.CLOSING, Kind.PUNCTUATION):
        return 0
    fenced = after.source.lstrip().startswith(r"\left") or before.source.lstrip().startswith(r"\right")
    return 0.17 * (Kind.OPERATOR in kinds or (not small and (fenced or before.kind is Kind.PUNCTUATION)))
