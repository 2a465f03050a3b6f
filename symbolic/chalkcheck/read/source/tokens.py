"""TeX's tokens, each with its span in the file that the author edits."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from chalkcheck.read.source.environments import VERBATIM
from chalkcheck.read.source.files import Project, Source, refusal
from chalkcheck.read.source.tree import Look, Reason
from chalkcheck.remarks import Place

# These stand around the text of a `check:` comment. No source can spell them.
COMMENT, END_OF_COMMENT = "\\check:", "\\:check"
# These stand around a formula of Markdown, whose extent is settled before macros are expanded.
DISPLAY, INLINE, END_OF_FORMULA = "\\display:", "\\inline:", "\\:formula"
UNCLOSED = "\\:unclosed"  # ends such a formula if the author did not
NEW_ROW = "\\row:"  # of a table in Markdown
UNDECIDED = "\\undecided"  # stands for what depends on a test that could not be made
VERBS = ("assume", "strict", "skip", "by", "via", "ignore")


class Token(NamedTuple):
    text: str  # a command, a run of letters, one space, "\par" for an empty line, or one other character
    source: Source
    start: int
    end: int
    made: bool = False  # by a macro, whose call is its span
    primitive: bool = False  # it has its built-in meaning, whatever macro has taken its name
    look: Look = Look.PLAIN
    shown: str = ""  # what Markdown prints here, of which the reader is told nothing

    @property
    def place(self) -> Place:
        return self.source.place(self.start, self.end)

    def saying(self, text: str) -> "Token":
        return Token(text, self.source, self.start, self.end, self.made)


_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}"
_OPTION = r"(?:\[[^]\n]{0,200}\])?"
_TOKEN = re.compile(
    rf"""[A-Za-z]+
    | (?P<literal>(?<!\{{)\\begin\{{(?P<name>{"|".join(map(re.escape, VERBATIM))})\}}(?!\}})
          (?!(?s:.){{0,200}}?\}}[%\s]*+\{{[%\s]*+\\end\{{(?P=name)\}})  # as in a \newenvironment
          (?:[^\\]++|\\(?!(?:begin|end)\{{(?P=name)\}}))*+\\end\{{(?P=name)\}}
        | \\(?<!\\def.)(?<!ommand.)(?:(?:url|nolinkurl|href|Sexpr){_BRACED}
          | (?:[vV]erb\*?|(?:lstinline|Verb){_OPTION}|mint(?:inline)?{_OPTION}\{{\w+\}})
            (?:(?P<mark>[^\sA-Za-z{{}}\[\\]).{{0,500}}?(?P=mark)|{_BRACED})))
    | %(?P<comment>.*)(?:\n[^\S\n]*+(?!\n))?
    | (?P<space>\s+)
    | \\[A-Za-z@]+ | \\. | .""",
    re.VERBOSE,
)
_INVISIBLE = frozenset("\u200b\u200c\u200d\u2060\ufeff\u00ad")


def tokenize(text: str, source: Source, start: int, project: Project) -> Iterator[Token]:
    """The tokens of TeX text that starts at that offset, without its comments and verbatim parts."""
    for match in _TOKEN.finditer(text):
        found, kind, (low, high) = match[0], match.lastgroup, match.span()
        span = low, high = start + low, start + high
        if kind is None:
            if found not in _INVISIBLE:
                yield Token("\\ " if found[0] == "\\" and not found[1:].strip() else found, source, low, high)
        elif kind == "comment":
            project.leave(source, span[0], start + match.end("comment"), Reason.COMMENT)
            yield from steering(match["comment"], source, span[0] + 1, project)
        elif kind == "literal":
            project.leave(source, *span, Reason.CODE)
            yield Token("\\verb", source, *span)
        else:
            yield Token("\\par" if found.count("\n") > 1 else " ", source, *span)


def tokenize_file(source: Source, project: Project) -> tuple[Source, list[Token]]:
    """A file that has not changed gives the tokens that it gave before, with the source that they lie in."""
    known = _latest(source.path)
    if source.text not in known:
        notes = Project(project.root)
        tokens = list(tokenize(source.text, source, 0, notes))
        known.clear()
        known[source.text] = source, tokens, notes
    source, tokens, notes = known[source.text]
    project.left_alone += notes.left_alone
    project.warnings += notes.warnings
    return source, tokens


@lru_cache(maxsize=256)
def _latest(_: Path) -> dict[str, tuple[Source, list[Token], Project]]:
    return {}


@lru_cache(maxsize=256)
def _words(latex: str) -> tuple[str, ...]:
    matches = _TOKEN.finditer(latex)
    return tuple(" " if match.lastgroup else match[0] for match in matches if match.lastgroup != "comment")


def written(latex: str, at: Token) -> list[Token]:
    """Tokens for LaTeX that the author did not type, with the span of `at`."""
    return [Token(word, at.source, at.start, at.end, True) for word in _words(latex)]


def steering(comment: str, source: Source, start: int, project: Project) -> Iterator[Token]:
    """The tokens of a `check:` comment. Any other comment has none."""
    match = re.match(r"[%\s]*([A-Za-z]{3,14})\b\s*(:?)\s*([A-Za-z]*):?(.*)", comment, re.DOTALL)
    if not match or not get_close_matches(match[1].lower(), ["check", "chalkcheck"], cutoff=0.75):
        return
    opening, verb, rest = match[1] + match[2], match[3].lower(), match[4].strip()
    span = (start, start + len(comment))
    place = source.place(*span)
    if opening.lower() == "check:" and verb in VERBS:
        if verb == "assume" and not rest:
            raise refusal(place, "'check: assume' needs an assumption, as in 'check: assume x > 0'")
        if verb == "ignore" and not rest:
            raise refusal(place, "'check: ignore' needs a rule, as in 'check: ignore stray-symbol'")
        yield Token(COMMENT, source, *span)
        yield Token(verb, source, *span)
        yield from written(rest if verb == "assume" else rest.replace("%", r"\%"), Token("", source, *span))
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


def runs(tokens: Iterable[Token]) -> list[tuple[Source, int, int]]:
    """The stretches of the source in which the author typed these tokens."""
    found: list[tuple[Source, int, int]] = []
    for token in tokens:
        if not token.made:
            joins = found and found[-1][2] == token.start and found[-1][0] is token.source
            found.append((token.source, found.pop()[1] if joins else token.start, token.end))
    return found


def leave(tokens: Iterable[Token], reason: Reason, project: Project) -> None:
    for run in runs(tokens):
        project.leave(*run, reason)
