"""A formula as TeX groups it, and the places at which it may be cut: into rows, cells and lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\s*\[\s*-?[\d.]+\s*(?:[a-z]{2}|\\[a-z]+)\s*\])?"
    r"|\\[A-Za-z@]+|\\.|\s+|.",
    re.DOTALL,
)
_DEEPEST = 60  # groups
_SHORTEST_LINE = 24  # tokens
_OF_ROWS = re.compile(r"\\begin\{(align(ed)?(at)?|split|gather(ed)?|multlined?|equation|eqnarray)\*?\}")
_RELATION = re.compile(
    r"[=<>]|\\([lg]eq?(slant)?|[lg]t|neq?|in|sim|approx|equiv|(sub|sup)set(eq)?|(prec|succ)(eq)?|coloneqq"
    r"|triangleq|to|iff|implies|(Long)?([lL]eft)?[rR]ightarrow|overset|stackrel)"
)
_AWAITS = re.compile(r"[-+_^:,(\[|/]|\\(not|[bB]igg?[lrm]?|middle|right|mathrel|mathbin|cdot|times|\{)")
_GAPS = ("\\quad", "\\qquad")
_SWITCHES = re.compile(r"\\(over|choose|atop|rm|bf|it|cal|sf|tt|(display|text|script)style)")


@dataclass
class Atom:
    """A token; or a brace or a \\begin, with all that it encloses."""

    text: str
    start: int = -1  # its offset in the formula
    inside: list["Atom"] = field(default_factory=list)

    @property
    def is_group(self) -> bool:
        return self.text == "{" or self.text.startswith("\\begin{")

    @property
    def is_relation(self) -> bool:
        return bool(_RELATION.fullmatch(self.text))


def atoms_of(latex: str) -> list[Atom]:
    """A group that is left open ends with the formula."""
    groups = [Atom("")]
    for found in _TOKEN.finditer(latex):
        text = " " if found[0].isspace() else re.sub(r"(?<=[nd])\s+\{", "{", found[0])
        atom = Atom("\\\\" if text.startswith("\\\\") else text, found.start())
        if text == "}" or text.startswith("\\end{"):
            del groups[max(len(groups) - 1, 1) :]
        elif not atom.is_group or len(groups) < _DEEPEST:
            groups[-1].inside.append(atom)
            groups += [atom] * atom.is_group
    return groups[0].inside


def every(atoms: Sequence[Atom]) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        yield from every(atom.inside)


def spelled(atoms: Sequence[Atom]) -> str:
    """Without its braces, as a name is."""
    return "".join(each.text for each in every(atoms) if not each.is_group).strip()


class Cursor:
    """Goes through atoms, and lets a command take its arguments."""

    def __init__(self, atoms: Sequence[Atom]) -> None:
        self._waiting = list(reversed(atoms))

    def __iter__(self) -> Iterator[Atom]:
        while self._waiting:
            yield self._waiting.pop()

    def take(self, text: str) -> bool:
        ahead = [each.text for each in self._waiting[:-3:-1]]
        count = 1 if ahead[:1] == [text] else 2 if ahead == [" ", text] else 0
        del self._waiting[len(self._waiting) - count :]
        return count > 0

    def until(self, text: str) -> list[Atom]:
        taken = []
        while self._waiting and (atom := self._waiting.pop()).text != text:
            taken.append(atom)
        return taken

    def options(self) -> None:
        """Step over a star and an optional argument."""
        self.take("*")
        if self.take("["):
            self.until("]")

    def argument(self) -> list[Atom]:
        atom = next((each for each in self if each.text != " "), Atom("{"))
        return atom.inside if atom.text == "{" else [atom]


@dataclass
class Line:
    """A row of a display."""

    cells: list[list[Atom]] = field(default_factory=lambda: [[]])
    labels: list[str] = field(default_factory=list)
    tag: list[Atom] | None = None
    is_text: bool = False  # it stands between the rows

    @property
    def atoms(self) -> list[Atom]:
        return [atom for cell in self.cells for atom in cell]


def lines_of(atoms: Sequence[Atom]) -> list[Line]:
    lines, cursor = [Line()], Cursor(_unwrapped(atoms))
    for atom in cursor:
        if atom.text in ("\\\\", "\\cr"):
            lines.append(Line())
        elif atom.text == "&":
            lines[-1].cells.append([])
        elif atom.text == "\\label":
            lines[-1].labels.append(spelled(cursor.argument()))
        elif atom.text == "\\tag":
            cursor.take("*")
            tag = cursor.argument()
            lines[-1].tag = None if "\\theequation" in spelled(tag) else tag
        elif atom.text in ("\\intertext", "\\shortintertext"):
            lines += [Line([[Atom("\\text"), Atom("{", inside=cursor.argument())]], is_text=True), Line()]
        else:
            lines[-1].cells[-1].append(atom)
    kept: list[Line] = []
    for line in lines:
        if spelled(line.atoms) or not kept:
            kept.append(line)
        else:
            kept[-1].labels += line.labels
    return kept


def _unwrapped(atoms: Sequence[Atom]) -> Sequence[Atom]:
    """The rows of a formula that is one `aligned` or the like, but for its label and its full stop."""
    cursor, rest = Cursor(atoms), []
    for atom in cursor:
        if atom.text in ("\\label", "\\tag"):
            cursor.options()
            cursor.argument()
        elif not re.fullmatch(r"[ .,;]|\\([ ,;\\]|nonumber|notag|qedhere)", atom.text):
            rest.append(atom)
    if len(rest) != 1 or not _OF_ROWS.fullmatch(rest[0].text):
        return atoms
    inside = _unwrapped(rows_in(rest[0]))
    return [*inside, *(each for each in atoms if each is not rest[0] and each.text != "\\\\")]


def rows_in(environment: Atom) -> list[Atom]:
    """What it encloses, without the arguments that only say how to lay it out."""
    cursor = Cursor(environment.inside)
    if re.match(r"\s*\[[tbclr]\]", "".join(each.text for each in environment.inside[:4])):
        cursor.options()
    if re.search(r"at\*?\}", environment.text):
        cursor.argument()
    return list(cursor)


def pieces(atoms: Sequence[Atom]) -> list[list[Atom]]:
    """Browsers break no formula, so a long one is cut at its gaps and before some of its signs."""
    if any(_SWITCHES.fullmatch(each.text) for each in atoms):
        return [list(atoms)]
    found: list[list[Atom]] = [[]]
    length, fences, brackets, before = 0, 0, 0, Atom("(")
    for atom in atoms:
        is_long = length >= _SHORTEST_LINE * (3 if brackets > 0 else 1)
        is_sign = atom.is_relation or atom.text in ("+", "-")
        is_seam = is_sign and is_long and not (before.is_relation or _AWAITS.fullmatch(before.text))
        if not fences and (is_seam or (length and before.text in _GAPS and atom.text not in (" ", *_GAPS))):
            found.append([Atom("{")] if is_seam else [])  # A sign keeps its spacing after an empty group.
            length = 0
        found[-1].append(atom)
        length += sum(each.text != " " for each in every([atom]))
        fences += (atom.text == "\\left") - (atom.text == "\\right")
        brackets += (atom.text in ("(", "[", "\\{")) - (atom.text in (")", "]", "\\}"))
        before = before if atom.text == " " else atom
    return found
