"""Turns of phrase that the grammar knows in another order.

A $ stands for the next of their formulas. Between two, a new formula is made of the first and the second.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.read.prose.formulas import Form, Formula, of_text
from chalkcheck.read.prose.tables import Table, phrase
from chalkcheck.read.prose.words import Token, Words
from chalkcheck.remarks import Place

_MOMENT = r"(mean|expectation|expected value)"
_IS = r"(is|be|equals|are)( known( and| to be)?)?( equal to| given by)? \$(?! -)"
_OF = r"of( each| every| all)?( of)?( the)?"
_WITH = r"(with|(, )?each (having|with))( an?)?( common)?"
_DEVIATION = r"standard deviation \$"
_NORMAL = r"(gaussian|normal)s?( random variables?)?"
_CENTRED = r"(zero[- ]mean|mean[- ]zero|cent(e?red))"

_PLAINER = Table(
    {
        rf"the( common)? {_MOMENT} {_OF} \$ {_IS}": "$ has mean $",
        rf"the( common)? variances? {_OF} \$ {_IS}": "$ has variance $",
        rf"(and )?(its|their|whose) {_MOMENT} {_IS}": "with mean $",
        rf"(and )?(its|their|whose) variances? {_IS}": "with variance $",
        rf"{_CENTRED} {_NORMAL} with variance \$": "normal with mean $0$ with variance $",
        rf"{_WITH} mean \$ and( common)? variance \$": "with mean $ with variance $",
        rf"{_WITH} mean \$ and( common)? {_DEVIATION}": "with mean $ with variance $#2^2$",
        rf"{_WITH} {_DEVIATION}": "with variance $#1^2$",
        rf"{_WITH} mean \$": "with mean $",
        rf"{_WITH} variance \$": "with variance $",
        r"with parameters \$ and \$": "with parameter $ with parameter $",
        r"means \$ and \$(( ,)? respectively)?": "means $ $",
        r"variances \$ and \$(( ,)? respectively)?": "variances $ $",
        r"\$ -valued random variables?(?! \$)": "random variables in $",
        r"(and )?(that )?its (sub)?gradients are bounded( in norm)? by \$": "with gradients bounded by $",
        r"independent , identically distributed": "i.i.d",
        r"(, )?uncorrelated (errors|noises|random variables)": "uncorrelated random variables",
        r"(?<=distributed )between \$ and \$|(?<=uniform )between \$ and \$": "on $[#1,#2]$",
        r"(?<=bounded )between \$ and \$|(?<=values )between \$ and \$": "in $[#1,#2]$",
        r"(?<=[io]n )the unit interval": "$[0,1]$",
        r"uniform(ly)? random signs?": "rademacher random variables",
        r"the gradient of \$ (is|be) \$ -lipschitz( continuous)?": "$ is $ -smooth",
    }
)
_ADJECTIVE = (
    r"(\$ )?(-?\w+ly )?-?(convex|concave|smooth|lipschitz|differentiable|continuous|symmetric|real|bounded"
    rf"|non-?negative|positive|(semi-?)?definite|\S*creasing|closed|proper|invertible|independent|{_CENTRED})"
)
_ADJECTIVES = phrase(rf"an?(( {_ADJECTIVE}){{1,2}} ,)+")
_INTERVAL = re.compile(r"(\\left)?[\[(][^,]+,[^,]+[\])]")
_OF_ONE_LETTER = re.compile(r"[^=()]+\(\s*(\\?[A-Za-z]+)\s*\)\s*:?=")
_INDICES = re.compile(r"(?P<i>[a-z])\s*=\s*1\s*,(\s*2\s*,)?\s*\\[lc]?dots\s*,?\s*(?P<last>[A-Za-z])")


def reworded(words: Words) -> Words:
    words = _with_domains(_with_families_listed(_without_commas_between_adjectives(words)))
    if not words.have(_PLAINER.pattern):
        return words
    tokens: list[Token] = []
    position = 0
    while position < len(words):
        plainer, end = words.look_up(_PLAINER, position) or ("", position + 1)
        formulas = words.formulas(position, end)
        if plainer and not any(each.states or each.displayed for each in formulas):
            tokens += _filled(plainer, formulas, words.place)
        else:
            tokens += words.tokens[position:end]
        position = end
    return replace(words, tokens=tokens)


def _filled(plainer: str, formulas: tuple[Formula, ...], place: Place) -> Iterator[Token]:
    following = iter(formulas)
    texts = [each.bare if each.form is Form.NAME else f"({each.bare})" for each in formulas]
    for word in plainer.split():
        if word.startswith("$") and word != "$":
            text = re.sub(r"#(\d)", lambda hole: texts[int(hole[1]) - 1], word.strip("$"))
            yield of_text(text, formulas[-1].place if formulas else place)
        else:
            yield next(following) if word == "$" else word


def _without_commas_between_adjectives(words: Words) -> Words:
    """After "a convex" the noun is still to come, so a comma there ends nothing."""
    commas = set[int]()
    for found in _ADJECTIVES.finditer(words.text):
        start = words.text.count(" ", 0, found.start())
        commas |= {at for at, each in enumerate(found[0].split(), start) if each == ","}
    kept = [each for at, each in enumerate(words.tokens) if at not in commas]
    return replace(words, tokens=kept) if commas else words


def _with_domains(words: Words) -> Words:
    """ "f(x) = 2x on [0, 1]" is "f(x) = 2x for x ∈ [0, 1]"."""
    tokens = list(words.tokens)
    for position in range(len(tokens) - 2):
        match tokens[position : position + 3]:
            case [Formula() as rule, "on", Formula() as domain] if _INTERVAL.fullmatch(domain.bare):
                if named := _OF_ONE_LETTER.match(rule.bare):
                    within = of_text(rf"{named[1]} \in {domain.bare}", domain.place)
                    tokens[position + 1 : position + 3] = ["for", within]
    return words if tokens == list(words.tokens) else replace(words, tokens=tokens)


def _with_families_listed(words: Words) -> Words:
    """ "Xᵢ, i = 1, …, n, are" is "X₁, …, Xₙ are"."""
    for position in range(len(words) - 4):
        match words.tokens[position : position + 5]:
            case [Formula() as name, "," | "(", Formula() as indices, "," | ")", "be" | "are"]:
                listed = _INDICES.fullmatch(indices.bare)
                if listed and (letter := re.fullmatch(rf"(\\?[A-Za-z]+)_\{{?{listed['i']}\}}?", name.bare)):
                    family = of_text(rf"{letter[1]}_1, \dots, {letter[1]}_{listed['last']}", name.place)
                    return replace(
                        words, tokens=[*words.tokens[:position], family, *words.tokens[position + 4 :]]
                    )
    return words
