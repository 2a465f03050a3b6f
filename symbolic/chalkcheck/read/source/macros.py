"""An author's macros: the many ways to define one, and what a call of one stands for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from chalkcheck.read.source.tokens import COMMENT, DISPLAY, INLINE, Token, spell, written

ABSENT, YES, NO = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
END_OF_BODY = "\\:body"  # stands before the \end of an environment that takes its body as an argument
_DELIMITERS = ("$", "\\(", "\\)", "\\[", "\\]")
_NO_ARGUMENT = frozenset({"}", "$", "\\)", "\\]", "\\par", COMMENT, DISPLAY, INLINE})


class Stream:
    """Tokens that wait to be read, to whose front an expansion is put back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.waiting = list(tokens)[::-1]
        self.taken = 0  # how many tokens were looked through, which is counted as work
        self.last: Token | None = None  # of the latest argument

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting.extend(reversed(tokens))

    def pop(self, count: int) -> list[Token]:
        return [self.waiting.pop() for _ in range(count)]

    def peek(self) -> str:
        """The next token that is no space."""
        waiting = self.waiting
        while len(waiting) > 1 and waiting[-1].text == " " == waiting[-2].text:
            waiting.pop()
        return next((token.text for token in waiting[:-3:-1] if token.text != " "), "")

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self.single())

    def skip_spaces(self) -> None:
        while self.waiting and self.waiting[-1].text == " ":
            self.waiting.pop()

    def single(self, *, spaces: bool = False) -> list[Token]:
        """The next token, which is a space only if `spaces`; of a run of letters, the first letter."""
        if not spaces:
            self.skip_spaces()
        if not self.waiting:
            return []
        token = self.waiting.pop()
        if len(token.text) > 1 and token.text.isalpha():
            self.taken += len(token.text) // 100
            self.waiting.append(token._replace(text=token.text[1:], start=token.start + (not token.made)))
            token = token._replace(text=token.text[0], end=token.end if token.made else token.start + 1)
        self.last = token
        return [token]

    def until(self, end: str) -> list[Token]:
        """All before `end` that stands outside braces. If it never comes, nothing is read."""
        depth = 0
        for count, token in enumerate(reversed(self.waiting)):
            self.taken += 1
            if token.text == end and not depth:
                self.last = token
                return self.pop(count + 1)[:-1]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        return []

    def argument(self) -> list[Token]:
        if self.take("{"):
            return self.until("}")
        return [] if self.peek() in _NO_ARGUMENT else self.single()

    def optional(self, brackets: str = "[]") -> list[Token] | None:
        return self.until(brackets[1]) if self.take(brackets[0]) else None

    def name(self) -> str:
        return spell(self.argument())


@dataclass(frozen=True)
class Parameter:
    opening: str = ""  # the token that announces an optional argument
    closing: str = ""  # the token that ends the argument
    default: Sequence[Token] | None = None
    flag: bool = False  # it says only whether `opening` is there

    def read(self, stream: Stream, call: Token) -> Sequence[Token]:
        present = not self.opening or stream.take(self.opening)
        if self.flag:
            return written(YES if present else NO, call)
        if present:
            return stream.until(self.closing) if self.closing else stream.argument()
        return written(ABSENT, call) if self.default is None else _at(call, self.default)


STAR, OPTIONAL, BODY = Parameter("*", flag=True), Parameter("[", "]"), Parameter(closing=END_OF_BODY)


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    prefix: str = ""  # a token that follows the name in every call, as in \def\pair(#1,#2)
    unnumbered: int = 0  # how many of the first parameters the body cannot name

    @cached_property
    def spelled(self) -> str:
        return spell(self.body)

    @property
    def alias(self) -> str:
        r"""The built-in command that \let made it a name for."""
        return self.body[0].text if len(self.body) == 1 and self.body[0].primitive else ""

    def call(self, name: Token, stream: Stream, most: int) -> tuple[list[Token], list[Token]]:
        """What the call stands for, up to about `most` tokens, and what it drops.

        The body takes the span of the whole call; arguments keep their own.
        """
        stream.last, arguments = None, []
        marks: list[Token | None] = [stream.last] if self.prefix and stream.take(self.prefix) else []
        for parameter in self.parameters:
            arguments.append(parameter.read(stream, name))
            marks += [stream.last] * bool(parameter.closing)
        eaten = [each for each in marks if each and each.text in _DELIMITERS]  # as by \def\half#1${…}
        if (last := stream.last) and last.source is name.source and last.end > name.end:
            name = name._replace(end=last.end)
        unused = dict(enumerate(arguments, 1 - self.unnumbered))
        result: list[Token] = []
        body = iter(_at(name, self.body))
        for token in body:
            if token.text == "#" and (token := next(body, token)).text in "123456789":
                if int(token.text) + self.unnumbered <= len(arguments) and len(result) <= most:
                    result += arguments[int(token.text) + self.unnumbered - 1]
                    unused.pop(int(token.text), None)
                    continue
            result.append(token)
        return result, [*eaten, *(token for argument in unused.values() for token in argument)]


def _at(call: Token, tokens: Sequence[Token]) -> list[Token]:
    return [Token(token.text, call.source, call.start, call.end, True, token.primitive) for token in tokens]


def latex_parameters(stream: Stream) -> list[Parameter]:
    r"""The `[2][default]` of \newcommand."""
    count = spell(stream.optional() or ())
    parameters = [Parameter()] * (int(count) if re.fullmatch("[1-9]", count) else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter("[", "]", default)
    return parameters


def document_parameters(stream: Stream) -> list[Parameter]:
    r"""The `{s O{default} m}` of \NewDocumentCommand."""
    letters, parameters = Stream(stream.argument()), []
    while kind := spell(letters.single()):
        if kind in "dDrRoOgG":
            fixed = {"o": ("[", "]"), "g": ("{", "}")}.get(kind.lower())
            opening, closing = fixed or (spell(letters.single()), spell(letters.single()))
            parameters.append(Parameter(opening, closing, letters.argument() if kind.isupper() else None))
        elif kind in "eE":
            marks, defaults = letters.argument(), Stream(letters.argument() if kind == "E" else ())
            for mark in marks:
                parameters.append(Parameter(mark.text, "", defaults.argument() if defaults.peek() else None))
        elif kind in "st":
            parameters.append(STAR if kind == "s" else Parameter(spell(letters.single()), flag=True))
        elif kind in "mvb":
            parameters.append(BODY if kind == "b" else Parameter())
        elif kind in ">=":
            letters.argument()
    return parameters[:9]


def _newcommand(stream: Stream, _: Token) -> Macro:
    parameters = latex_parameters(stream)
    return Macro(stream.argument(), parameters)


def _document_command(stream: Stream, _: Token) -> Macro:
    parameters = document_parameters(stream)
    return Macro(stream.argument(), parameters)


def _def(stream: Stream, _: Token) -> Macro:
    pattern: list[Token] = []
    while stream.peek() not in ("{", "}", "") and len(pattern) < 100:
        pattern += stream.single()
    marks = [spell(pattern[at + 2 : at + 3]) for at, token in enumerate(pattern) if token.text == "#"]
    parameters = [Parameter(closing=mark.strip("#")) for mark in marks[:9]]
    return Macro(stream.argument(), parameters, spell(pattern[:1]).strip("#"))


def _math_operator(stream: Stream, at: Token) -> Macro:
    return Macro([*written(r"\operatorname{", at), *stream.argument(), *written("}", at)])


def _paired_delimiter(stream: Stream, at: Token) -> Macro:
    plain, framed = at.text.endswith("r"), at.text.endswith("PP")
    parameters = [Parameter()] if plain else latex_parameters(stream)
    before = stream.argument() if framed else []
    left, right = stream.argument() or written(".", at), stream.argument() or written(".", at)
    after = stream.argument() if framed else []
    inside = written(" #1 ", at) if plain else stream.argument()
    opening, closing = written(r"\begingroup\left", at), written(r"\endgroup\right", at)
    body = [*before, *opening, *left, *inside, *closing, *right, *after]
    return Macro(body, [STAR, OPTIONAL, *parameters], unnumbered=2)


VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS = {
    **{
        f"\\{verb}{noun}": _newcommand
        for verb in ("new", "renew", "provide")
        for noun in ("command", "robustcmd")
    },
    **{f"\\{verb}{how}DocumentCommand": _document_command for verb in VERBS for how in ("", "Expandable")},
    **{f"\\DeclarePairedDelimiter{variant}": _paired_delimiter for variant in ("", "X", "XPP")},
    **dict.fromkeys(["\\def", "\\gdef", "\\edef", "\\xdef"], _def),
    "\\DeclareRobustCommand": _newcommand,
    "\\DeclareMathOperator": _math_operator,
}
