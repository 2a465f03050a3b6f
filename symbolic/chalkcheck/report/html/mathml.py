"""LaTeX as MathML, which browsers typeset by themselves."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from chalkcheck.report.html.dialect import SIGN, Dialect
from chalkcheck.report.html.tex import Atom, atoms_of, pieces
from chalkcheck.report.prose import rendered

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, ignore_unknown_commands=True)
_LONGEST = 6000  # characters, of a piece that cannot be cut
_MOST_COMPARED = 1000  # symbols
_SYMBOL = re.compile(r"<(m[ino]|mtext)\b[^>]*>(.*?)</\1>|<(m(?:frac|sqrt|root|su[bp]+|subsup))\b")


def typeset(atoms: Sequence[Atom], dialect: Dialect, *, displayed: bool = False) -> Markup:
    """What cannot be typeset is shown as LaTeX. The sign of each step names it in `data-step`."""
    style = r"\displaystyle " * displayed
    return Markup("<wbr>").join(_piece(each, dialect, style) for each in pieces(atoms))


def _piece(atoms: Sequence[Atom], dialect: Dialect, style: str) -> Markup:
    if marked := _converted(style + dialect.math(atoms)):
        return Markup(SIGN.sub(lambda found: f'{found[2]} data-step="{found[1]}"' * bool(found[2]), marked))
    latex = Dialect(name_of=dialect.name_of).math(atoms)
    return Markup(_converted(style + latex)) or Markup('<code class="raw">{}</code>').format(latex)


def _converted(latex: str) -> str:
    try:
        return "" if len(latex) > _LONGEST else _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    except (LatexError, UnicodeError):
        return ""


@lru_cache(maxsize=2**12)
def formula(latex: str, displayed: bool = False) -> Markup:
    return typeset(atoms_of(latex), Dialect(), displayed=displayed)


def prose(text: str) -> Markup:
    return Markup(rendered(text, escape, formula))


def compared(old: str, new: str) -> tuple[Markup, Markup]:
    """Two formulas, with marks on the symbols that differ, or else on the fractions and scripts."""
    versions = formula(old, displayed=True), formula(new, displayed=True)
    a, b = (list(_SYMBOL.finditer(version)) for version in versions)
    symbols = [each for each in a if each[1]], [each for each in b if each[1]]
    gone, come = _differences(*symbols)
    gone, come = (gone, come) if gone or come else _differences(a, b)
    return _marked(versions[0], gone, "gone"), _marked(versions[1], come, "come")


def _differences(a: Sequence[re.Match[str]], b: Sequence[re.Match[str]]) -> tuple[set[int], set[int]]:
    """The offsets of the elements that each has and the other lacks."""
    if max(len(a), len(b)) > _MOST_COMPARED:
        return set(), set()
    matcher = SequenceMatcher(None, [x[2] or x[3] for x in a], [x[2] or x[3] for x in b], autojunk=False)
    edits = [edit for kind, *edit in matcher.get_opcodes() if kind != "equal"]
    gone = {each.start() for i, j, _, _ in edits for each in a[i:j]}
    return gone, {each.start() for _, _, i, j in edits for each in b[i:j]}


def _marked(mathml: str, offsets: Collection[int], name: str) -> Markup:
    mark = f' class="{name}"'
    return Markup(re.sub(r"<\w+", lambda tag: tag[0] + mark * (tag.start() in offsets), str(mathml)))
