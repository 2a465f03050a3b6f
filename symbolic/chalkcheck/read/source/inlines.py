"""From expanded tokens to what a paragraph holds: prose, formulas and references."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from chalkcheck.read.source.environments import DISPLAYS
from chalkcheck.read.source.files import Project
from chalkcheck.read.source.looks import dressed, run_of
from chalkcheck.read.source.tokens import (
    COMMENT,
    DISPLAY,
    END_OF_COMMENT,
    END_OF_FORMULA,
    INLINE,
    UNCLOSED,
    Token,
    leave,
    pieces,
    runs,
    span,
    spell,
)
from chalkcheck.read.source.tree import Comment, Inline, Math, Reason, Ref, Run, Text, Tombstone
from chalkcheck.remarks import Place

_LONGEST_OPTION = 250  # tokens between square brackets, a group counting as one

_DISPLAYS = {
    f"\\begin{{{name}{star}}}": f"\\end{{{name}{star}}}" for name in DISPLAYS for star in ("", "*")
} | {"\\[": "\\]", DISPLAY: END_OF_FORMULA}
CLOSERS = _DISPLAYS | {"$": "$", "\\(": "\\)", "\\begin{math}": "\\end{math}", INLINE: END_OF_FORMULA}
_STRAY = frozenset(CLOSERS.values()) - {END_OF_FORMULA}
_NEVER_IN_A_FORMULA = frozenset({"\\item", "\\section", "\\subsection", DISPLAY, INLINE})
_WITH_COLUMNS = re.compile(r"x*alignat|IEEEeqnarray|empheq")
_REFERENCE = re.compile(r"\\(eq|[cCvV]|[aA]uto|name|labelc)?ref")
_CITATION = re.compile(r"\\([cC]ite[a-z]*|(paren|text|auto|foot)cite)")
# How many arguments of a command are no part of the text.
_UNPRINTED = dict.fromkeys(
    ["includegraphics", "hspace", "vspace", "index", "pageref", "path", "bibliography"], 1
)
_UNPRINTED |= dict.fromkeys(["bibliographystyle", "pagestyle", "thispagestyle", "parbox", "colorbox"], 1)
_UNPRINTED |= dict.fromkeys(["scalebox", "raisebox", "hypertarget", "hyperlink", "captionof", "cline"], 1)
_UNPRINTED |= dict.fromkeys(["setlength", "addtolength", "rule", "resizebox", "multicolumn", "multirow"], 2)
_UNPRINTED |= {"addcontentsline": 3}
_SIGNS = frozenset("=<>≤≥")
_OVERLAY = re.compile(r"<[-+.,\d()|@: a-z]*>")
_TOMBSTONES = frozenset(
    {"\\qed", "\\qedsymbol", "\\QED", "∎", "□", "■", "\\square", "\\blacksquare", "\\Box"}
)
_SPACING = re.compile(r"[ ~{}&]|\\([ ,;:!\\]|q?quad|hfill|tag)")
_ACCENTS = dict(
    zip("`'^~=u.\"Hvc", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030b\u030c\u0327", strict=True)
)
_PRINTED = {"~": " ", "{": "", "}": "", "\\-": "", "\\/": "", "\\@": "", "\\ss": "ß", "\\o": "ø", "\\S": "§"}
_PRINTED |= {"\\ldots": "…", "\\dots": "…"} | {f"\\{sign}": sign for sign in "%&$#_{}"}
_PRINTED |= {f"\\{name}": "" for name in ("emph", "textbf", "textit", "textsc", "texttt", "underline")}


def has_formula(tokens: Sequence[Token]) -> bool:
    return any(token.text in CLOSERS or token.text in (COMMENT, "\\ensuremath") for token in tokens)


def is_known(command: str) -> bool:
    return command in _PRINTED or command[1:] in _UNPRINTED or command in ("\\ensuremath", COMMENT)


class InlineReader:
    """Reads the tokens from `at` to `stop`, and gathers the inlines of one paragraph at a time."""

    def __init__(self, tokens: Sequence[Token], project: Project) -> None:
        self.tokens, self.project = dressed(tokens), project
        self.at, self.stop = 0, len(tokens)
        self.inlines: list[Inline] = []
        self.words: list[tuple[str, Token]] = []  # the prose since the last of them
        self.printed: list[Run] = []  # the same as it looks
        self.partners: dict[int, int] = {}  # where each brace is closed
        self.odd: set[int] = set()  # the dollar signs from which on their paragraph has an odd number
        opened: list[int] = []
        dollars: list[int] = []
        for index, text in [
            (at, x.text) for at, x in enumerate(tokens) if x.text in ("{", "}", "$", "\\par")
        ]:
            if text == "{":
                opened.append(index)
            elif text == "$":
                dollars.append(index)
            elif text != "}":
                self.odd.update(dollars[::-2])
                dollars = []
            elif opened:
                self.partners[opened.pop()] = index
        self.odd.update(dollars[::-2])

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if index < self.stop else ""

    def argument(self, brackets: str = "{}") -> range:
        """Step over what stands next in those brackets, if anything does."""
        first = last = self.at + (self.text_at(self.at) == " ")
        if self.text_at(first) == brackets[0]:
            for _ in range(_LONGEST_OPTION):
                last = self.partners.get(last, last)
                if self.text_at(last) == brackets[1]:
                    self.at = last + 1
                    return range(first + 1, last)
                if brackets == "{}" or self.text_at(last) in ("\\par", ""):
                    break
                last += 1
        return range(0)

    def options(self) -> None:
        """Step over a star and optional arguments."""
        self.at += self.text_at(self.at) == "*"
        self.overlay()
        for _ in range(2):
            self.drop(self.argument("[]"))

    def overlay(self) -> None:
        """Step over the slides on which something shows, as in <2->."""
        if self.text_at(self.at) == "<" and _OVERLAY.match(spell(self.tokens[self.at : self.at + 20])):
            self.argument("<>")

    def drop(self, part: range) -> None:
        if has_formula(tokens := self.tokens[part.start : part.stop]):
            leave(tokens, Reason.NOT_PRINTED, self.project)

    def name(self) -> str:
        """The argument that stands next, as a label."""
        part = self.argument()
        self.drop(part)
        return spell(self.tokens[part.start : part.stop])

    def inline(self, token: Token) -> None:
        text = token.text
        if text in CLOSERS:
            self.formula(token)
        elif text in _TOMBSTONES:
            self.add(Tombstone(token.place))
        elif text[0] != "\\" or text in _PRINTED:
            self.say(_PRINTED.get(text, text), token)
        elif text == COMMENT:
            self.comment()
        elif text in _STRAY:
            self.project.warn(token.place, f"{text} closes a formula that was never opened")
        elif text == "\\ensuremath":
            if inside := self.argument():
                self.enclosed(inside, token)
        elif _REFERENCE.fullmatch(text):
            self.options()
            labels = tuple(label.strip() for label in self.name().split(","))
            self.add(Ref(labels, span(token, self.tokens[self.at - 1])))
        elif _CITATION.fullmatch(text):
            self.options()
            self.say("[cite]", token._replace(shown=f"[{self.name() or 'citation'}]"))
        elif text[1:] in _ACCENTS:
            self.accent(_ACCENTS[text[1:]])
        else:
            if text == "\\\\" and self.text_at(self.at + 1)[:1] in "-.0123456789":
                self.options()
            elif text[1:] in _UNPRINTED:
                self.options()
                for _ in range(_UNPRINTED[text[1:]]):
                    self.drop(self.argument())
            self.overlay()
            self.say(" ", token)

    def enclosed(self, inside: range, opening: Token) -> None:
        """A formula that has no delimiters of its own."""
        tokens, self.at = self.tokens[inside.start : inside.stop], inside.stop + 1
        self.project.formulas += runs(tokens)
        self.add(
            _math(tokens, opening._replace(end=self.tokens[inside.start - 1].end), self.tokens[inside.stop])
        )

    def accent(self, mark: str) -> None:
        self.at += self.text_at(self.at) in ("{", " ")
        if (word := self.text_at(self.at)).isalpha():
            self.say(unicodedata.normalize("NFC", word[0] + mark) + word[1:], self.tokens[self.at])
            self.at += 1

    def say(self, text: str, token: Token) -> None:
        self.printed.append(run_of(token, text))
        spaced = self.words[-1][0] == " " if self.words else not self.inlines
        if text and not (text == " " and spaced):
            self.words.append((text, token))

    def add(self, inline: Inline) -> None:
        self.end_text()
        self.inlines.append(inline)
        match self.inlines[-3:]:
            case [Math(displayed=False) as left, Text() as sign, Math(displayed=False) as right]:
                if sign.text.strip() in _SIGNS and left.closed and left.place.file == right.place.file:
                    self.inlines[-3:] = [_joined(left, sign, right)]

    def end_text(self) -> None:
        if self.words:
            texts, tokens = zip(*self.words, strict=True)
            place, printed = span(tokens[0], tokens[-1]), tuple(self.printed)
            self.inlines.append(Text("".join(texts), place, _locator(texts, tokens), printed))
        self.words, self.printed = [], []

    def gathered(self) -> tuple[Inline, ...]:
        """Hand over the inlines so far."""
        if self.words and self.words[-1][0] == " ":
            self.words.pop()
        self.end_text()
        inlines, self.inlines = self.inlines, []
        return tuple(inlines)

    def comment(self) -> None:
        start = self.at
        while self.text_at(self.at) not in (END_OF_COMMENT, ""):
            self.at += 1
        if words := self.tokens[start : self.at]:
            self.add(Comment(words[0].text, spell(words[1:]), words[0].place))
        self.at = min(self.at + 1, self.stop)

    def formula(self, opening: Token) -> None:
        closer = CLOSERS[opening.text]
        if opening.text == "$" == self.text_at(self.at):
            opening = opening._replace(text="$$", end=self.tokens[self.at].end)
            self.at += 1
        environment = opening.text[7:-1].rstrip("*") if opening.text.startswith("\\begin") else ""
        if _WITH_COLUMNS.fullmatch(environment):
            self.options()
            self.name()
        end, closed = self.extent(opening.text, closer)
        inside: list[Token] = []
        while self.at < end:
            token = self.tokens[self.at]
            self.at += 1
            if token.text == COMMENT:
                self.comment()
            else:
                inside.append(token.saying(" ") if token.text == "\\par" else token)
        closing = self.tokens[end - 1]._replace(start=self.tokens[end - 1].end)
        if closed:
            closing, self.at = self.tokens[end], end + 1
            if opening.text == "$$" and (closed := self.text_at(self.at) == "$"):
                closing, self.at = closing._replace(end=self.tokens[self.at].end), end + 2
        if not closed:
            mark = opening.source.text[opening.start : opening.end] if ":" in opening.text else opening.text
            self.project.warn(opening.place, f"the formula that opens with {mark} is never closed")
        if opening.source is closing.source:
            self.project.formulas.append((opening.source, opening.start, closing.end))
        marks = [token.text for token in inside[:40] if not _SPACING.fullmatch(token.text)]
        if len(marks) == 1 and marks[0] in _TOMBSTONES:
            self.add(Tombstone(span(opening, closing)))
        elif not spell(inside):
            leave([opening, *inside, closing], Reason.NOT_PRINTED, self.project)
        else:
            self.add(_math(inside, opening, closing, environment if environment != "math" else "", closed))

    def extent(self, opener: str, closer: str) -> tuple[int, bool]:
        """Where the formula ends, and whether by its closer. If not, it ends as early as it can."""
        depth = environments = 0
        early = None
        lenient = opener.startswith("\\begin") or closer == END_OF_FORMULA
        for index in range(self.at, self.stop):
            text = self.tokens[index].text
            if text == UNCLOSED:
                return index, False
            if text == closer and (depth <= 0 or closer != "$"):
                return index, not (opener == "$" and self.at - 1 in self.odd and self.opens(index))
            if text[0] != "\\":
                depth += (text == "{") - (text == "}")
                continue
            environments += text.startswith("\\begin{") - text.startswith("\\end{")
            doubtful = text == "\\par" or environments < 0 or (text in _DISPLAYS and depth <= 0)
            if doubtful and early is None:
                early = index
            nested = text.startswith(("\\begin", "\\end")) and opener in ("\\[", "$$") and environments >= 0
            again = text == opener and (depth <= 0 or opener != "\\(")
            if again or text in _NEVER_IN_A_FORMULA or (doubtful and not (lenient or nested)):
                return (index if early is None else early), False
        return (self.stop if early is None else early), False

    def opens(self, index: int) -> bool:
        """Does that dollar sign, which TeX takes for a closer, stand as one that opens a formula?"""
        return self.text_at(index - 1) in (" ", "(", "~") and self.text_at(index + 1) not in " .,;:)"


def _math(
    inside: Sequence[Token], opening: Token, closing: Token, environment: str = "", closed: bool = True
) -> Math:
    texts = list(pieces(inside))
    start, end = opening.end, closing.start
    if opening.source is not closing.source:
        end = start
    elif end < start:  # One call of a macro made it all.
        start, end = opening.start, closing.end
    displayed = opening.text in _DISPLAYS or opening.text == "$$"
    locate = _locator(texts, inside or [opening])
    typed = opening.source.text[start:end]
    place = span(opening, closing)
    return Math("".join(texts), place, displayed, locate, typed, environment, "", closed, opening.look)


def _joined(left: Math, sign: Text, right: Math) -> Math:
    """$a$ = $b$ is one formula."""
    parts: tuple[Math | Text, ...] = (left, sign, right)
    starts = [0, len(left.text), len(left.text) + len(sign.text)]

    def locate(offset: int) -> Place:
        at = bisect_right(starts, offset) - 1
        return parts[at].locate(offset - starts[at])

    place = replace(left.place, end_line=right.place.end_line, end_column=right.place.end_column)
    text, typed = left.text + sign.text + right.text, f"{left.typed}${sign.text}${right.typed}"
    return Math(text, place, False, locate, typed, closed=right.closed)


def _locator(texts: Sequence[str], tokens: Sequence[Token]) -> Callable[[int], Place]:
    ends = list(accumulate(map(len, texts)))
    return lambda offset: tokens[min(bisect_right(ends, offset), len(tokens) - 1)].place
