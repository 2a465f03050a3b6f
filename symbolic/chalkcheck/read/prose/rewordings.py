"""Turns of phrase that the grammar knows in another order. A $ stands for the next of their formulas."""

from dataclasses import replace

from chalkcheck.read.prose.tables import Table
from chalkcheck.read.prose.words import Token, Words

_MOMENT = r"(mean|expectation|expected value)"
_IS = r"(is|be|equals|are)( known( and| to be)?)?( equal to| given by)? \$(?! -)"
_OF = r"of( each| every| all)?( of)?( the)?"

_PLAINER = Table(
    {
        rf"the( common)? {_MOMENT} {_OF} \$ {_IS}": "$ has mean $",
        rf"the( common)? variances? {_OF} \$ {_IS}": "$ has variance $",
        rf"(and )?(its|their|whose) {_MOMENT} {_IS}": "with mean $",
        rf"(and )?(its|their|whose) variances? {_IS}": "with variance $",
        r"with mean \$ and variance \$": "with mean $ with variance $",
        r"with parameters \$ and \$": "with parameter $ with parameter $",
    }
)


def reworded(words: Words) -> Words:
    if not words.have(_PLAINER.pattern):
        return words
    tokens: list[Token] = []
    position = 0
    while position < len(words):
        plainer, end = words.look_up(_PLAINER, position) or ("", position + 1)
        formulas = list(words.formulas(position, end))
        if plainer and not any(each.states or each.displayed for each in formulas):
            tokens += (formulas.pop(0) if each == "$" else each for each in plainer.split())
        else:
            tokens += words.tokens[position:end]
        position = end
    return replace(words, tokens=tokens)
