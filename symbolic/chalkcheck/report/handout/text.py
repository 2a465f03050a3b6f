"""An author's words as LaTeX that prints those very words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from chalkcheck.report.handout.screening import admits, environment_of, tokens_of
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
    undecoded = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
    return spelt | unseen | spaces | undecoded | str.maketrans(signs | _ESCAPES)


def _formula(source: str) -> str:
    source = unicodedata.normalize("NFC", source)
    if not admits(source):
        return _words(f"${source}$")
    tokens = tokens_of(source)
    special = ("%", "#") if any(map(environment_of, tokens)) else ("%", "#", "&")
    source = "".join("\\" + token if token in special else token for token in tokens)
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
