"""LaTeX as MathML, which browsers typeset by themselves."""

from functools import cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from chalkcheck.report.prose import rendered

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_LONGEST = 4000  # characters


@cache
def formula(latex: str, displayed: bool = False) -> Markup:
    """What cannot be typeset, such as a macro of the notes, is shown as it is typed."""
    try:
        if len(latex) <= _LONGEST:
            source = rf"\displaystyle {latex}" if displayed else latex
            return Markup(_CONVERTER.convert_with_local_state(source, displaystyle=False))
    except (LatexError, UnicodeError):
        pass
    return Markup("<code>{}</code>").format(latex)


def prose(text: str) -> Markup:
    return Markup(rendered(text, escape, formula))
