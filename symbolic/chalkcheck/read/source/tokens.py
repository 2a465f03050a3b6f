"""TeX's tokens, each with the line on which the author wrote it."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from chalkcheck.read.source.files import Project, Source, refusal
from chalkcheck.read.source.tree import Reason
from chalkcheck.steps import Place

# These stand around the text of a `check:` comment. No source can spell them.
COMMENT, END_OF_COMMENT = "\\check:", "\\:check"
# These stand around a formula of Markdown, whose extent is settled before macros are expanded.
DISPLAY, INLINE, END_OF_FORMULA = "\\display:", "\\inline:", "\\:formula"
VERBS = ("assume", "strict", "skip")


class Token(NamedTuple):
    text: str  # a command, a run of letters, one space, "\par" for an empty line, or one other character
    source: Source
    start: int
    end: int
    made: bool = False  # by a macro, whose call is its span
    primitive: bool = False  # it has its built-in meaning, whatever macro has taken its name

    @property
    def place(self) -> Place:
        return self.source.place(self.start, self.end)

    def saying(self, text: str) -> "Token":
        return Token(text, self.source, self.start, self.end, self.made)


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


def tokenize(text: str, source: Source, start: int, project: Project) -> Iterator[Token]:
    """The tokens of TeX text that starts at that offset, without its comments and verbatim parts."""
    for match in _TOKEN.finditer(text):
        found, kind = match[0], match.lastgroup
        span = (start + match.start(), start + match.end())
        if kind is None:
            if found not in _INVISIBLE:
                yield Token("\\ " if found[0] == "\\" and not found[1:].strip() else found, source, *span)
        elif kind == "comment":
            project.leave(source, span[0], start + match.end("comment"), Reason.COMMENT)
            yield from steering(match["comment"], source, span[0] + 1, project)
        else:
            if kind == "literal":
                project.leave(source, *span, Reason.CODE)
            yield Token("\\par" if kind == "space" and found.count("\n") > 1 else " ", source, *span)


def steering(comment: str, source: Source, start: int, project: Project) -> Iterator[Token]:
    """The tokens of a `check:` comment. Any other comment has none."""
    match = re.match(r"[%\s]*([A-Za-z]+)\s*(:?)\s*([A-Za-z]*):?(.*)", comment, re.DOTALL)
    if not match or not get_close_matches(match[1].lower(), ["check", "chalkcheck"], cutoff=0.75):
        return
    opening, verb, rest = match[1] + match[2], match[3].lower(), match[4].strip()
    span = (start, start + len(comment))
    place = source.place(*span)
    if opening.lower() == "check:" and verb in VERBS:
        if verb == "assume" and not rest:
            raise refusal(place, "'check: assume' needs an assumption, as in 'check: assume x > 0'")
        yield Token(COMMENT, source, *span)
        yield Token(verb, source, *span)
        yield from tokenize(rest if verb == "assume" else rest.replace("%", r"\%"), source, start, project)
        yield Token(END_OF_COMMENT, source, *span)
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


def span(first: Token, last: Token) -> Place:
    """From the one to the other, or the first alone if they stand in different files."""
    if first.source is not last.source:
        return first.place
    return first.source.place(min(first.start, last.start), max(first.end, last.end))


def leave(tokens: Iterable[Token], reason: Reason, project: Project) -> None:
    """Record that those of the tokens that the author typed are not read."""
    runs: list[list[Token]] = []
    for token in tokens:
        if token.made:
            continue
        if runs and runs[-1][1].end == token.start and runs[-1][1].source is token.source:
            runs[-1][1] = token
        else:
            runs.append([token, token])
    for first, last in runs:
        project.leave(first.source, first.start, last.end, reason)
