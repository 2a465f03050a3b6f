"""TeX's tokens, each with the line on which the author wrote it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from chalkcheck.read.sources import Project, Source, refusal
from chalkcheck.steps import Place

# These stand around the text of a `check:` comment. No source can spell them.
COMMENT, END_OF_COMMENT = "\\check:", "\\:check"
VERBS = ("assume", "strict", "skip")


class Token(NamedTuple):
    text: str  # a command, a run of letters, one space, "\par" for an empty line, or one other character
    source: Source
    line: int
    primitive: bool = False  # it has its built-in meaning, whatever macro has taken its name

    @property
    def place(self) -> Place:
        return self.source.place(self.line)

    def saying(self, text: str) -> "Token":
        return Token(text, self.source, self.line)


_LITERAL = "[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture|tikzcd|pycode|sageblock"
_TOKEN = re.compile(
    rf"""(?P<literal>\\begin\{{(?P<name>(?:{_LITERAL})\*?)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
        | \\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{{\[]).*?(?:(?P=mark)|$)
        | \\(?:url|href|lstinline|path)\{{[^}}\n]*\}}?)
    | %(?P<comment>.*)(?:\n[^\S\n]*+(?!\n))?
    | (?P<space>\s+)
    | \\[A-Za-z@]+ | \\. | [A-Za-z]+ | .""",
    re.VERBOSE | re.MULTILINE,
)
_INVISIBLE = frozenset("\u200b\u200c\u200d\u2060\ufeff\u00ad")


def tokenize(text: str, source: Source, line: int, project: Project) -> Iterator[Token]:
    """The tokens of TeX text that starts on that line, without its comments and verbatim parts."""
    for match in _TOKEN.finditer(text):
        found, kind = match[0], match.lastgroup
        if kind is None:
            if found not in _INVISIBLE:
                yield Token("\\ " if found[0] == "\\" and not found[1:].strip() else found, source, line)
            continue
        breaks = found.count("\n")
        if kind == "comment":
            yield from steering(match["comment"], source, line, project)
        else:
            yield Token("\\par" if kind == "space" and breaks > 1 else " ", source, line)
        line += breaks


def steering(comment: str, source: Source, line: int, project: Project) -> Iterator[Token]:
    """The tokens of a `check:` comment. Any other comment has none."""
    match = re.match(r"[%\s]*([A-Za-z]+)\s*(:?)\s*([A-Za-z]*):?(.*)", comment, re.DOTALL)
    if not match or not get_close_matches(match[1].lower(), ["check", "chalkcheck"], cutoff=0.75):
        return
    opening, verb, rest = match[1] + match[2], match[3].lower(), match[4].strip()
    place = source.place(line)
    if opening.lower() == "check:" and verb in VERBS:
        if verb == "assume" and not rest:
            raise refusal(place, "'check: assume' needs an assumption, as in 'check: assume x > 0'")
        yield Token(COMMENT, source, line)
        yield Token(verb, source, line)
        yield from tokenize(rest if verb == "assume" else rest.replace("%", r"\%"), source, line, project)
        yield Token(END_OF_COMMENT, source, line)
    elif opening == "Check:" and (close := get_close_matches(verb, VERBS, cutoff=0.8)):
        raise refusal(place, f"unknown comment 'Check: {verb}'; did you mean 'check: {close[0]}'?")
    elif opening != "check:":
        if verb in VERBS:
            raise refusal(place, f"'{opening} {verb}' is no checker's comment; did you mean 'check: {verb}'?")
    elif close := get_close_matches(verb, VERBS, cutoff=0.65):
        raise refusal(place, f"unknown comment 'check: {verb}'; did you mean 'check: {close[0]}'?")
    elif re.fullmatch(r"[^<>=\\]*\w\s+\w[^<>=\\]*|.*\?", f"{verb} {rest}"):
        project.warn(place, "this 'check:' comment is not assume, strict or skip, so it steers nothing")
    else:
        raise refusal(place, f"unknown comment 'check: {verb}'; write 'check: assume', 'strict' or 'skip'")


def pieces(tokens: Iterable[Token]) -> Iterator[str]:
    """The text of each token, with a space where a letter follows a command."""
    after_command = False
    for token in tokens:
        yield " " + token.text if after_command and token.text[0].isalpha() else token.text
        after_command = token.text[0] == "\\" and token.text[-1].isalpha()


def spell(tokens: Iterable[Token]) -> str:
    return "".join(pieces(tokens)).strip()


def argument(tokens: Sequence[Token], start: int, brackets: str = "{}") -> tuple[Sequence[Token], int]:
    """The argument that starts there, and where it ends. One in square brackets may be absent."""
    first = start
    while first < len(tokens) and tokens[first].text == " ":
        first += 1
    if first == len(tokens) or tokens[first].text != brackets[0]:
        return (tokens[first : first + 1], first + 1) if brackets == "{}" else ((), start)
    depth = 0
    for index in range(first, len(tokens)):
        text = tokens[index].text
        depth += (text == "{") - (text == "}")
        if text == brackets[1] and not depth:
            return tokens[first + 1 : index], index + 1
        if text == "\\par":
            break
    return (), first + 1
