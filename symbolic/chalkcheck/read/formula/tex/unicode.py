"""Unicode letters and scripts, as the LaTeX that would set them."""

import unicodedata

from chalkcheck.read.formula.tex.spellings import GREEK, SYNONYMS

_VARIANTS = {"ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta"}
_STYLES = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


def spelled_out(character: str) -> list[str]:
    """The tokens that a character stands for. A superscript or subscript begins with "^" or "_"."""
    if character.isascii() or character in SYNONYMS:
        return [character]
    if character in _VARIANTS:
        return [_VARIANTS[character]]
    plain, form = unicodedata.normalize("NFKC", character), unicodedata.decomposition(character)
    name = unicodedata.name(character, "")
    if form.startswith(("<super>", "<sub>")):
        return ["^" if form.startswith("<super>") else "_", plain]
    if form.startswith("<fraction>") and len(plain) == 3:
        return [r"\frac", plain[0], plain[2]]
    if plain != character and len(plain) == 1:
        return [font for style, font in _STYLES.items() if style in name][:1] + spelled_out(plain)
    letter = name.rpartition(" ")[2].replace("LAMDA", "LAMBDA")
    command = "\\" + (letter.title() if "CAPITAL" in name else letter.lower())
    return [command if name.startswith("GREEK") and command in GREEK else character]
