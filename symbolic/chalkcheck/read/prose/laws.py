"""Named laws in the prose, which authors cut into words and formulas in many ways.

Poisson($λ$), Poisson$(λ)$ and $\\mathrm{Poisson}(λ)$ all become the word and its bracket of parameters. After
a formula that ends in ∼, they become part of that formula.
"""

import re
from dataclasses import replace

from chalkcheck.notions.defined.laws import LAWS
from chalkcheck.read.formula.syntax.notions import plain_name
from chalkcheck.read.formula.tex.atoms import ROUND, SQUARE, split, written
from chalkcheck.read.prose.formulas import Formula, of_text
from chalkcheck.read.prose.paraphrases import DENSITY
from chalkcheck.read.prose.tables import phrase
from chalkcheck.read.prose.words import Token, Words

# By each spelling, the law's word and the number of its parameters.
_LAWS = {
    spelling: (law.name.split()[0], len(law.takes))
    for law in LAWS
    for spelling in law.spellings
    if spelling[0].isupper() and law.takes
}
_BRACKET = phrase(r"\( (\$|[\d.]+)( , (\$|[\d.]+))? \)")
_BEFORE = phrase(r"is|are|be|an?|i\.?i\.?d|independent|from|as|to|the|has|have|follows?")
_DRAWN = phrase(r"(i\.?i\.?d|independent|(samples?|draws?|drawn|sampled)( \S+)? from|distributed as)( an?)?$")
_AFTER = phrase(r"random variables?|r\.v\S*|distribution|(- ?)?distributed|law|trials")
_AND_ZERO = phrase(rf"{DENSITY}( \S+)+? (?P<what>(, )?and (is )?(zero|0|\$) (otherwise|elsewhere))")
_OF_A_VECTOR = re.compile(r"(?<![A-Za-z\\])I(?![A-Za-z])|\\Sigma|\\(mathbf|bm|boldsymbol)")
_DRAWS = re.compile(r"\\sim\s*\}?$")


def without_the_zero(words: Words) -> Words:
    """A density is 0 outside its range, whether or not the sentence adds that."""
    for found in _AND_ZERO.finditer(words.text):
        if all(each.bare == "0" for each in words.within(found)):
            start, end = (words.text.count(" ", 0, each) for each in found.span("what"))
            return replace(words, tokens=[*words.tokens[:start], *words.tokens[end + 1 :]])
    return words


def with_laws_spelled(words: Words) -> Words:
    tokens: list[Token] = []
    position = 0
    while position < len(words):
        if (found := _law_at(words, position)) is None:
            tokens.append(words.tokens[position])
            position += 1
            continue
        name, parameters, position = found
        if tokens and isinstance(drawn := tokens[-1], Formula) and _DRAWS.search(drawn.bare):
            law = of_text(rf" \mathrm{{{name}}}{parameters.text}", parameters.place)
            tokens[-1] = Formula((*drawn.parts, *law.parts))
        else:
            tokens += (_LAWS[name][0], parameters)
    return words if tokens == words.tokens else replace(words, tokens=tokens)


def _law_at(words: Words, position: int) -> tuple[str, Formula, int] | None:
    """The law's spelling, its parameters in their bracket, and where it ends."""
    token = words.tokens[position]
    if isinstance(token, Formula) and position and words.are(_BEFORE, position - 1, position):
        atoms = token.atoms[: len(token.atoms) - bool(token.stop)]
        if token.displayed or len(atoms) != 2 or atoms[0].scripted or not atoms[1].is_bracket(ROUND, SQUARE):
            return None
        name, end = plain_name(atoms[0]), position + 1
        parameters = of_text(written(atoms[1:]), token.place)
    elif isinstance(token, str) and (name := token) in _LAWS:
        if end := words.at(_BRACKET, position + 1):
            said = (x.bare if isinstance(x, Formula) else str(x) for x in words.tokens[position + 1 : end])
            parameters = of_text("".join(said), next(iter(words.formulas(position, end)), words).place)
        elif following := words.formulas(position + 1, position + 2):
            parameters, end = following[0], position + 2
        else:
            return None
    else:
        return None
    return (name, parameters, end) if _is_a_law(name, parameters, words, position, end) else None


def _is_a_law(name: str, parameters: Formula, words: Words, start: int, end: int) -> bool:
    """N(ε, F) may be a covering number, so one letter needs a word about chance beside it."""
    bracket = parameters.atoms[:1]
    if name not in _LAWS or not bracket or not bracket[0].is_bracket(ROUND, SQUARE):
        return False
    if len(split(bracket[0].inside, {","})) != _LAWS[name][1] or _OF_A_VECTOR.search(parameters.text):
        return False
    is_drawn = any(_DRAWS.search(each.bare) for each in words.formulas(max(start - 1, 0), start))
    if _LAWS[name][0] == "uniform" and written(bracket[0].inside[:1]) == "1" and not is_drawn:
        return False  # It may be on the whole numbers.
    is_centred = name == "N" and written(bracket[0].inside[:1]) in ("0", r"\mu")
    by_chance = words.have(_DRAWN, 0, start) or words.at(_AFTER, end)
    return bool(len(name) > 1 or is_drawn or is_centred or by_chance)
