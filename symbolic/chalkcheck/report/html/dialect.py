"""From the LaTeX that authors write to the part of it that math-core typesets."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from chalkcheck.report.html.tex import Atom, Cursor, every, rows_in, spelled

# A step's sign is preceded by a space of a width that no author asks for, and that holds its number.
SIGN = re.compile(r'<mspace width="(\d+)\.125ex"/>(<\w+)?')

_TABLE = tomllib.loads(files("chalkcheck.report.html").joinpath("dialect.toml").read_text("utf-8"))
_SILENT, _TRANSPARENT = (
    {f"\\{name}": count for count, names in enumerate(_TABLE[kind]) for name in names.split()}
    for kind in ("silent", "transparent")
)
_FONTS = {f"\\{name}": f"\\{font}" for font, names in _TABLE["text"].items() for name in names.split()}
_SYNONYMS: Mapping[str, str] = _TABLE["synonyms"]
_REFERENCE = re.compile(r"\\(eq|[cC]|auto)?ref")
_SIZED = re.compile(r"\\(left|right|[bB]igg?[lr]?)")
_IN_TEXT = {sign: f"\\{sign}" for sign in "_&#%$"} | {"~": " ", "^": "ˆ", "\\\\": " ", "\\-": "", "\\/": ""}
_IN_TEXT |= dict.fromkeys(["\\rm", "\\bf", "\\it", "\\sf", "\\tt"], "")
_CLOSERS = {"$": "$", "\\(": "\\)"}
_ACCENTS = {"\\`": "\u0300", "\\'": "\u0301", "\\^": "\u0302", "\\~": "\u0303", '\\"': "\u0308"}


@dataclass(frozen=True)
class Dialect:
    signs: Mapping[int, int] = field(default_factory=dict)  # the number of the step at each offset
    name_of: Callable[[str], str] = str  # what a reference to a label prints

    def math(self, atoms: Sequence[Atom]) -> str:
        cursor, said, before = Cursor(atoms), [], Atom("")
        for atom in cursor:
            text = self._said(atom, cursor)
            said.append(self._marked(text, atom, before) if atom.start in self.signs else text)
            before = before if atom.text == " " else atom
        return "".join(said)

    def _marked(self, text: str, atom: Atom, before: Atom) -> str:
        """The mark must not come between a command and its argument."""
        marked = rf"\hspace{{{self.signs[atom.start]}.125ex}}{text}"
        if atom.text.isalpha():
            return f"{{{marked}}}"
        may_be_an_argument = before.text.startswith("\\") and not atom.is_relation
        is_bound = may_be_an_argument or before.text in ("^", "_", "\\not") or atom.text in "^_'{"
        return text if is_bound else marked

    def _said(self, atom: Atom, cursor: Cursor) -> str:
        text = atom.text
        if text == "{":
            return f"{{{self.math(atom.inside)}}}"
        if atom.is_group:
            return self._environment(atom)
        if text in _SILENT or text in _TRANSPARENT:
            count = _SILENT.get(text) or _TRANSPARENT.get(text, 0)
            if count:
                cursor.options()
            arguments = [cursor.argument() for _ in range(count)]
            return f"{{{self.math(arguments[-1])}}}" if text in _TRANSPARENT else " "
        if text in _FONTS:
            cursor.options()
            return f"{{{''.join(self._text(cursor.argument(), _FONTS[text]))}}}"
        if _REFERENCE.fullmatch(text):
            name = self.name_of(spelled(cursor.argument()))
            name = name.strip("()") if text == "\\ref" else name
            return "".join(self._text([Atom(each) for each in name if each not in "\\{}$"], "\\text"))
        if text == "\\operatorname":
            return self._operator("*" * cursor.take("*"), cursor.argument())
        if _SIZED.fullmatch(text):
            return text + (r"\langle " if cursor.take("<") else r"\rangle " if cursor.take(">") else " ")
        if text == "\\substack":
            return rf"{{\begin{{subarray}}{{c}}{self.math(cursor.argument())}\end{{subarray}}}}"
        if text == "\\hspace":
            cursor.take("*")
            width = spelled(cursor.argument())
            return rf"\hspace{{{width}}}" if re.fullmatch(r"-?[\d.]+ *(em|pt|[cm]m|in)", width) else r"\quad "
        if text[0] == "\\":
            return _SYNONYMS.get(text[1:], text) + " "
        return text

    def _environment(self, atom: Atom) -> str:
        name = atom.text[7:-1].rstrip("*")
        name, cursor, columns = _TABLE["environments"].get(name, name), Cursor(rows_in(atom)), ""
        if name == "array":
            kinds = (each.text.replace("p", "l") for each in cursor.argument())
            columns = f"{{{''.join(each for each in kinds if each in ('l', 'c', 'r', '|'))}}}"
        return rf"\begin{{{name}}}{columns}{self.math(list(cursor))}\end{{{name}}}"

    def _operator(self, star: str, name: Sequence[Atom]) -> str:
        if all(re.fullmatch(r"[\w -]|\\[,; ]", each.text) and each.text != "_" for each in every(name)):
            return rf"\operatorname{star}{{{self.math(name)}}}"
        upright = rf"{{\mathrm{{{self.math(name)}}}}}"
        return rf"\mathop{upright}" if star else upright

    def _text(self, atoms: Sequence[Atom], font: str) -> Iterator[str]:
        """Words and formulas in turn, since math-core takes no formula within a text."""
        cursor, words = Cursor(atoms), ""
        for atom in cursor:
            if atom.text in _CLOSERS:
                formula = f"{{{self.math(cursor.until(_CLOSERS[atom.text]))}}}"
            elif atom.text == "{":
                formula = "".join(self._text(atom.inside, font))
            elif atom.text in _ACCENTS:
                words += spelled(cursor.argument()).lstrip("\\") + _ACCENTS[atom.text]
                continue
            elif atom.text in _IN_TEXT or atom.text[0] != "\\":
                words += _IN_TEXT.get(atom.text, atom.text)
                continue
            else:
                formula = self._said(atom, cursor)
            yield _words(words, font) + formula
            words = ""
        yield _words(words, font)


def _words(words: str, font: str) -> str:
    return f"{font}{{{typographic(words)}}}" if words else ""


def typographic(text: str) -> str:
    """With the dashes and the quotation marks that TeX makes of several signs."""
    for signs, mark in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘"), ("'", "’")):
        text = text.replace(signs, mark)
    return text
