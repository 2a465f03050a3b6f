"""An author's words as LaTeX that prints those very words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from chalkcheck.report.prose import rendered

_ESCAPES = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "\u00a0": "~",
}
_SIGNS = {
    "−": "-",
    "′": "{}'",
    "″": "{}''",
    "·": r"\cdot",
    "×": r"\times",
    "±": r"\pm",
    "…": r"\dots",
    "√": r"\surd",
    "ε": r"\varepsilon",
    "φ": r"\varphi",
    "𝔼": r"\mathbb{E}",
    "⟹": r"\implies",
    "⟺": r"\iff",
    **{sign: f"{{}}^{{{plain}}}" for sign, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True)},
    **{sign: f"{{}}_{{{plain}}}" for sign, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₜᵢₖ", "0123456789+-ntik", strict=True)},
}
# What pylatexenc spells with commands of LaTeX and amssymb alone.
_SPELT = re.compile(
    "[¡£§©«®°¶»¿À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț‚„†‡•‰‹›€™"
    "ΓΔΘΛΞΠΣΥΦΨΩα-ξπ-ωϑϕϵℓℂℕℙℚℝℤ←-↕↦⇐⇒⇔∀∂∃∅∇∈∉∏∑∓∖∗∘∝∞∠∣∥∧-∫∼≃≅≈≠≡≤≥≪≫⊂⊃⊆⊇⊕⊗⊤⊥⋅⋯⌈-⌋⟨⟩÷¬]"
)
# Commands with which a formula could hide or change the page around it.
_PROGRAMS = re.compile(
    r"\^\^|\\(?:[egx]?def|let|global|(?:re)?newcommand|input|include|if(?!f\b)[a-z]+|else|fi|csname|catcode"
    r"|write|openout|immediate|special|verb|par|endinput|aftergroup|[be]group|(?:begin|end)group)(?![A-Za-z])"
    r"|\\(?:begin|end)\s*\{(?![pbvBV]?matrix|smallmatrix|cases|array|aligned)|\\[\[\]()]"
)


def tex(prose: str) -> str:
    """A character that LaTeX has no command for is kept, for a preamble that knows it."""
    return rendered(" ".join(re.split(r"[ \t\n\r\f\v]+", prose.strip())), _words, _formula)


def _words(words: str) -> str:
    words = re.sub(r'(^|(?<=[\s(\[]))"(?=\S)', "“", unicodedata.normalize("NFC", words)).replace('"', "”")
    return "-{}".join(piece.translate(_table()) for piece in re.split("-(?=-)", words))


@cache
def _table() -> dict[int, str]:
    spelt = {
        code: spelling if spelling.startswith(r"\ensuremath") else f"{{{spelling}}}"
        for code, spelling in get_builtin_uni2latex_dict().items()
        if _SPELT.match(chr(code))
    }
    unseen = dict.fromkeys((*range(32), *range(127, 160), 0xAD, 0x200B, 0xFEFF), "")
    spaces = dict.fromkeys((*range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F), " ")
    signs = {sign: rf"\ensuremath{{{spelling}}}" for sign, spelling in _SIGNS.items()}
    return spelt | unseen | spaces | str.maketrans(signs | _ESCAPES)


def _formula(source: str) -> str:
    bare = re.sub(r"\\[\\{}]", "", source)
    depths = list(accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", bare)))
    if _PROGRAMS.search(bare) or min(depths, default=0) < 0 or any(depths[-1:]):
        return _words(f"${source}$")
    special = r"(?<!\\)[%#]" if r"\begin" in source else r"(?<!\\)[%#&]"
    source = re.sub(special, r"\\\g<0>", unicodedata.normalize("NFC", source))
    return "$" + re.sub(r"[^ -~]", lambda found: _in_a_formula(found[0]), source) + "$"


def _in_a_formula(character: str) -> str:
    spelling = _words(character)
    if spelling.startswith(r"\ensuremath{"):
        return spelling.removeprefix(r"\ensuremath{")[:-1] + " "
    return rf"\text{{{spelling}}}"


def unknown_characters(latex: str) -> list[str]:
    return sorted(set(re.findall(r"[^\0-\x7f]", latex)))


def enumerated(items: Sequence[str]) -> str:
    """A, B and C. There is a comma before the last if the items have joints of their own."""
    if len(items) < 2:
        return "".join(items)
    jointed = any(" and " in item for item in items)
    return ", ".join(items[:-1]) + (", and " if jointed else " and ") + items[-1]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capitalised(text) + ("" if text.endswith((".", "?", "!")) else ".")
