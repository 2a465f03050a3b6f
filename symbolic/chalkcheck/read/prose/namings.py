"""Equations in words: "let a be b + c" and "denote b + c by a" both become "let a = b + c"."""

import re
from dataclasses import replace

from chalkcheck.read.formula.tex.atoms import has, walk
from chalkcheck.read.prose.formulas import Form, Formula, of_text
from chalkcheck.read.prose.tables import phrase
from chalkcheck.read.prose.words import Token, Words

_NAME = r"( the( (?!of |in |on |to |at |by |for |from |with )[a-z]+){1,2})? (?P<name>\$)"
_VALUE = (  # Only after these nouns is a formula the thing itself: not in "the largest integer below x".
    r"( the( [a-z]+)? (gap|difference|ratio|quotient|fraction|sum|product|quantity|constant|value|number|mean"
    r"|variance|average|expression|vector|matrix|error|residual|loss|probability|integral))? (?P<value>\$)"
)
_END = r"(?=$| [.;]| ,(?! (if|when|with|or|up|plus|say|\w+ly) )| (and \$ (be|to)|gives|yields|we|then)( |$))"
_IS = r"(be|is|denotes?|equals?|(be |is )?equal to|is short(hand)? for|stands? for)"
_SUPPOSING = r"let|suppose( that)?|assume( that)?|where|here|if"
_CHOOSING = r"define|take|taking|choose|choosing|set|setting"

# Each with the word to put before the equation, unless it keeps its opener.
_NAMINGS = {
    phrase(rf"(?P<opener>{_SUPPOSING}){_NAME} {_IS}{_VALUE}{_END}"): "",
    phrase(rf"(?P<opener>{_CHOOSING}){_NAME} (to be|as|equal to){_VALUE}{_END}"): "",
    phrase(rf"(?P<opener>set|setting){_NAME} to{_VALUE}{_END}"): "",
    phrase(rf"(?<!of \$ )(?P<opener>and){_NAME} be{_VALUE}{_END}"): "",
    phrase(rf"write{_NAME} for{_VALUE}{_END}"): "let",
    phrase(rf"(write|use){_NAME} to denote{_VALUE}{_END}"): "let",
    phrase(rf"denote by{_NAME}{_VALUE}{_END}"): "let",
    phrase(rf"denote{_VALUE} by{_NAME}{_END}"): "let",
    phrase(rf"substituting{_VALUE} for{_NAME}{_END}"): "setting",
}
# A law, a class of functions, a set or a rate describes a symbol, and is no value of it.
_DESCRIBES = re.compile(
    r"\\math(cal|scr)|\\mathbb\s*\{?[^EP{]|^[CLH]\W*\^|^(\\\w+\{)?([A-Z][a-z]+|[NOUo]|\\Theta|\\Omega)\W*\("
)
_NO_VALUE = {r"\times", r"\pm", r"\infty", r"\dots"}


def with_equations(words: Words) -> Words:
    for pattern, opener in _NAMINGS.items():
        for found in reversed(list(pattern.finditer(words.text))):
            (name,), (value,) = words.within(found, "name"), words.within(found, "value")
            start = words.text.count(" ", 0, found.start())
            rest = words.tokens[start + len(found[0].split()) :]
            if name.form is Form.NAME and not name.names[1:] and _is_a_value(value, name, rest):
                equation = of_text(f"{name.bare} = {value.bare}", value.place)
                said = [*(opener or found["opener"]).split(), equation]
                words = replace(words, tokens=[*words.tokens[:start], *said, *rest])
    return words


def _is_a_value(value: Formula, name: Formula, rest: list[Token]) -> bool:
    if value.form is not Form.EXPRESSION or value.displayed or _DESCRIBES.search(value.bare):
        return False
    is_listed = any(isinstance(each, Formula) and not each.states for each in rest[1:2]) and rest[0] == ","
    is_a_set = any(has(each.inside, {",", ":"}) for each in value.atoms[:1] if each.kind == "bracket")
    return not (
        is_listed or is_a_set or has(tuple(walk(value.atoms)), _NO_VALUE) or name.heads & value.letters
    )
