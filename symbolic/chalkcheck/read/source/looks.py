"""How prose looks in print. Only the HTML report asks: nothing here bears on what is read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.read.source.tokens import Token
from chalkcheck.read.source.tree import Inline, Look, Run, Text

_OF_THE_ARGUMENT = {
    f"\\{name}": look
    for look, names in {
        Look.ITALIC: "emph textit textsl underline",
        Look.BOLD: "textbf alert",
        Look.CODE: "texttt",
        Look.HIDDEN: "phantom hphantom vphantom note invisible pdfcomment nocite",
    }.items()
    for name in names.split()
}
_OF_THE_GROUP = dict.fromkeys(["\\em", "\\it", "\\itshape", "\\sl"], Look.ITALIC)
_OF_THE_GROUP |= {"\\bf": Look.BOLD, "\\bfseries": Look.BOLD, "\\tt": Look.CODE, "\\ttfamily": Look.CODE}
_CLOSES = re.compile(r"\}|\\end\{.+\}")
_SKIPS, _UNITS = ("\\hskip", "\\vskip", "\\kern"), ("em", "ex", "pt", "cm", "mm", "in")
_OPTIONS = re.compile(r"\*?(<[^<>]*>)?(\[[^][]*\])?(<[^<>]*>)? ?\{")
_PRINTED = {"\\\\": "\n", "\\newline": "\n", "\\LaTeX": "LaTeX", "\\TeX": "TeX", "\\textbackslash": "\\"}
_PRINTED |= {"\\textendash": "–", "\\textemdash": "—", "\\ae": "æ", "\\aa": "å", "\\l": "ł", "\\O": "Ø"}
_PRINTED |= dict.fromkeys(
    ["\\textrm", "\\textsf", "\\textup", "\\textnormal", "\\text", "\\mbox", "\\index"], ""
)
_PRINTED |= dict.fromkeys([*_OF_THE_ARGUMENT, *_OF_THE_GROUP], "")
_UNPRINTED = re.compile(
    r"(?m)^ {0,3}\[[^]^$\n]{1,200}\]: +(?:[#<]|\S*[./]\w).*"
    r"|(?<=\])\[[\w -]{1,99}\]|\{-\}|\{[\w:]{1,20}\}(?=`[^`])"
)
_LITERAL = re.compile(r"\\(?:url|nolinkurl)\{(.*)\}|\\(?:[vV]erb\*?|lstinline)[^A-Za-z[](.*).")


def dressed(tokens: Sequence[Token]) -> list[Token]:
    r"""Each with the look that commands such as \emph and \bf give it."""
    result, groups, waiting = [], [Look.PLAIN], Look.PLAIN
    length_ends = -1  # the position of the unit, in a length such as that of \vskip 2em
    for at, token in enumerate(tokens):
        if token.text[0] not in "{}\\":
            pass
        elif token.text == "{" or token.text.startswith("\\begin{"):
            groups.append(
                groups[-1] | waiting | (token.look & Look.HIDDEN) if waiting or token.look else groups[-1]
            )
            waiting = Look.PLAIN
        elif _CLOSES.fullmatch(token.text) and len(groups) > 1:
            groups.pop()
        elif token.text in _OF_THE_GROUP and len(groups) > 1:
            groups[-1] |= _OF_THE_GROUP[token.text]
        elif token.text in _OF_THE_ARGUMENT:
            if _OPTIONS.match("".join(each.text for each in tokens[at + 1 : at + 20])):
                waiting = _OF_THE_ARGUMENT[token.text]
        elif token.text in _SKIPS:
            ahead = [each.text for each in tokens[at + 1 : at + 9]]
            length_ends = at + 1 + next((n for n, text in enumerate(ahead) if text in _UNITS), -1)
        look = Look.HIDDEN if at <= length_ends else groups[-1] | waiting if waiting else groups[-1]
        result.append(token._replace(look=token.look | look) if look else token)
    return result


def in_bold(inline: Inline) -> Inline:
    if not isinstance(inline, Text):
        return inline
    return replace(inline, printed=tuple(Run(text, look | Look.BOLD) for text, look in inline.printed))


def veiled(tokens: Sequence[Token], markdown: str) -> list[Token]:
    """With the markup hidden that the reader takes for words, such as the definition of a link."""
    hidden = {at for found in _UNPRINTED.finditer(markdown) for at in range(*found.span())}
    return [x._replace(look=Look.HIDDEN) if x.start in hidden else x for x in tokens]


def run_of(token: Token, said: str) -> Run:
    """What is printed for a token, where the reader is told `said`."""
    if token.text == "\\verb" and (found := _LITERAL.fullmatch(token.source.text[token.start : token.end])):
        return Run(found[1] or found[2] or "", token.look | Look.CODE)
    return Run(token.shown or (said if said.strip() else _PRINTED.get(token.text, said)), token.look)
