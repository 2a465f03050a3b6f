"""How a symbol is shown. A name may be decorated, but it must never look like a formula."""

import re
from functools import cache

from sympy import Symbol, latex

from chalkcheck.script.errors import UsageError

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi "
    "Omega ell imath jmath"
)
_STYLES = "hat widehat bar overline underline tilde widetilde check dot vec mathcal mathbb mathbf boldsymbol"
_LETTER = rf"(?:[A-Za-z]|\\(?:{'|'.join(_GREEK.split())})(?![A-Za-z]))"
_WORD = r"\\(?:mathrm|operatorname)\{[A-Za-z]+\}"
_MARK = r"(?:[*+-]|\\(?:star|ast|prime|dagger)(?![A-Za-z]))"
_STYLED = re.compile(rf"\\(?:{'|'.join(_STYLES.split())})(?![A-Za-z])(?:\{{ *{_LETTER} *\}}| *{_LETTER})")
_TAG = rf"(?:{_LETTER}|{_WORD}|{_MARK}|[0-9]|\\(?:max|min)(?![A-Za-z]))"
_SUBSCRIPT = rf"_(?:{_TAG}|\{{(?:{_TAG}|[ ,])+\}})"
_SUPERSCRIPT = rf"\^(?:{_MARK}|\{{(?:{_MARK}|{_WORD}|\([0-9]+\))\}})"
_NAME = re.compile(
    rf"(?:{_LETTER}|{_WORD})(?:'*(?:{_SUBSCRIPT})?|(?:{_SUBSCRIPT})?{_SUPERSCRIPT}(?:{_SUBSCRIPT})?)"
)


@cache
def shown(name: str) -> str:
    """The LaTeX of a name, which is either LaTeX already or spelt as in SymPy: `lambda`, `muhat`, `x_1`."""
    text = name if "\\" in name else str(latex(Symbol(name)))
    text = re.sub(r"^[A-Za-z]{2,}", lambda word: rf"\mathrm{{{word[0]}}}", text)
    bare, styles = text, 1
    while styles:
        bare, styles = _STYLED.subn(" x", bare)
    if text == "e":
        raise UsageError("a symbol called e would be taken for Euler's number: choose another name")
    if not _NAME.fullmatch(bare.strip(" ").replace("_ x", "_x")):
        raise UsageError(
            f"{name!r} cannot name a symbol: use a letter or a word, with an accent, a subscript, "
            r"a prime or a star if you like, such as 'lambda^*' or r'\hat{\mu}'"
        )
    return text
