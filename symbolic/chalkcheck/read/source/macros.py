"""An author's macros: the many ways to define one, and what a call of one stands for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.tokens import Token, spell, tokenize

ABSENT, YES, NO = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


class Stream:
    """Tokens that wait to be read, to whose front an expansion is put back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.waiting = list(tokens)[::-1]
        self.taken = 0  # how many tokens were read as arguments, which is counted as work

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is no space."""
        return next((token.text for token in reversed(self.waiting) if token.text != " "), "")

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self.single())

    def single(self) -> list[Token]:
        """The next token that is no space; of a run of letters, the first letter."""
        while self.waiting:
            token = self.waiting.pop()
            if len(token.text) > 1 and token.text.isalpha():
                self.waiting.append(token.saying(token.text[1:]))
                return [token.saying(token.text[0])]
            if token.text != " ":
                return [token]
        return []

    def until(self, end: str) -> list[Token]:
        """All before `end` that stands outside braces. If it never comes, nothing is read."""
        depth = 0
        for count, token in enumerate(reversed(self.waiting)):
            self.taken += 1
            if token.text == end and not depth:
                return [self.waiting.pop() for _ in range(count + 1)][:-1]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        return []

    def argument(self) -> list[Token]:
        if self.take("{"):
            return self.until("}")
        return [] if self.peek() == "}" else self.single()

    def optional(self, brackets: str = "[]") -> list[Token] | None:
        return self.until(brackets[1]) if self.take(brackets[0]) else None


@dataclass(frozen=True)
class Parameter:
    opening: str = ""  # the token that announces an optional argument
    closing: str = ""  # the token that ends the argument
    default: Sequence[Token] | None = None

    def read(self, stream: Stream, call: Token) -> Sequence[Token]:
        if not self.opening:
            return stream.until(self.closing) if self.closing else stream.argument()
        present = stream.take(self.opening)
        if not self.closing:
            return [call.saying(YES if present else NO)]
        if present:
            return stream.until(self.closing)
        return [call.saying(ABSENT)] if self.default is None else _at(call, self.default)


STAR, OPTIONAL = Parameter("*"), Parameter("[", "]")


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    prefix: str = ""  # a token that follows the name in every call, as in \def\pair(#1,#2)
    unnumbered: int = 0  # how many of the first parameters the body cannot name

    def call(self, name: Token, stream: Stream) -> list[Token]:
        """What the call stands for. The body takes the place of the call; arguments keep their own."""
        if self.prefix:
            stream.take(self.prefix)
        arguments = [parameter.read(stream, name) for parameter in self.parameters][self.unnumbered :]
        result: list[Token] = []
        body = iter(_at(name, self.body))
        for token in body:
            if token.text != "#":
                result.append(token)
            elif (mark := next(body, token)).text in "123456789" and int(mark.text) <= len(arguments):
                result += arguments[int(mark.text) - 1]
            else:
                result.append(mark)
        return result


def _at(call: Token, tokens: Sequence[Token]) -> list[Token]:
    return [Token(token.text, call.source, call.start, call.end, True, token.primitive) for token in tokens]


def written(text: str, at: Token) -> list[Token]:
    """Tokens for LaTeX of our own."""
    return _at(at, list(tokenize(text, Source(at.source.path, text), 0, Project(at.source.path))))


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
        if kind in "dDrR":
            opening, closing = spell(letters.single()), spell(letters.single())
            parameters.append(Parameter(opening, closing, letters.argument() if kind.isupper() else None))
        elif kind in "oOgG":
            opening, closing = ("[", "]") if kind in "oO" else ("{", "}")
            parameters.append(Parameter(opening, closing, letters.argument() if kind.isupper() else None))
        elif kind in "st":
            parameters.append(STAR if kind == "s" else Parameter(spell(letters.single())))
        elif kind == "m":
            parameters.append(Parameter())
    return parameters


def newcommand(stream: Stream, _: Token) -> Macro:
    parameters = latex_parameters(stream)
    return Macro(stream.argument(), parameters)


def document_command(stream: Stream, _: Token) -> Macro:
    parameters = document_parameters(stream)
    return Macro(stream.argument(), parameters)


def tex_def(stream: Stream, _: Token) -> Macro:
    pattern = []
    while stream.peek() not in ("{", "", "\\par"):
        pattern += stream.single()
    parameters: list[Parameter] = []
    for index, token in enumerate(pattern):
        if token.text == "#":
            closing = spell(pattern[index + 2 : index + 3])
            parameters.append(Parameter(closing="" if closing == "#" else closing))
    prefix = spell(pattern[:1])
    return Macro(stream.argument(), parameters, "" if prefix == "#" else prefix)


def math_operator(stream: Stream, at: Token) -> Macro:
    return Macro([*written(r"\operatorname{", at), *stream.argument(), at.saying("}")])


def _delimited(stream: Stream, at: Token) -> tuple[list[Token], list[Token]]:
    return [at.saying("\\left"), *stream.argument()], [at.saying("\\right"), *stream.argument()]


def paired_delimiter(stream: Stream, at: Token) -> Macro:
    left, right = _delimited(stream, at)
    return Macro([*left, *written(" #1 ", at), *right], [STAR, OPTIONAL, Parameter()], unnumbered=2)


def paired_delimiter_x(stream: Stream, at: Token) -> Macro:
    parameters = latex_parameters(stream)
    left, right = _delimited(stream, at)
    return Macro([*left, *stream.argument(), *right], [STAR, OPTIONAL, *parameters], unnumbered=2)


def paired_delimiter_xpp(stream: Stream, at: Token) -> Macro:
    parameters, before = latex_parameters(stream), stream.argument()
    left, right = _delimited(stream, at)
    after, body = stream.argument(), stream.argument()
    return Macro([*before, *left, *body, *right, *after], [STAR, OPTIONAL, *parameters], unnumbered=2)


DEFINERS = {
    **dict.fromkeys(
        ["\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd"],
        newcommand,
    ),
    **{f"\\{verb}DocumentCommand": document_command for verb in ("New", "Renew", "Provide", "Declare")},
    **dict.fromkeys(["\\def", "\\gdef", "\\edef", "\\xdef"], tex_def),
    "\\DeclareMathOperator": math_operator,
    "\\DeclarePairedDelimiter": paired_delimiter,
    "\\DeclarePairedDelimiterX": paired_delimiter_x,
    "\\DeclarePairedDelimiterXPP": paired_delimiter_xpp,
}

# What LaTeX and its common packages define, as far as it bears on the mathematics.
BUILT_IN = r"""
\def\@ifstar#1#2{\@ifnextchar*{\@firstoftwo{#1}}{#2}}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{}
\def\IfBooleanTF#1#2#3{\ifx\BooleanTrue#1#2\else#3\fi}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1#2{\IfBooleanTF{#1}{}{#2}}
\def\IfNoValueTF#1#2#3{\ifstrequal{#1}{\NoValue}{#2}{#3}} \def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1#2{\IfNoValueTF{#1}{}{#2}}
\def\IfValueT#1#2{\IfNoValueTF{#1}{}{#2}} \def\IfValueF#1#2{\IfNoValueTF{#1}{#2}{}}
\def\ifblank#1{\ifstrequal{#1}{}} \let\ifstrempty\ifblank
\def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}
\def\xspace{} \def\protect{} \def\delimsize{} \def\allowbreak{} \def\nobreak{} \def\ignorespaces{}
\NewDocumentCommand\textcolor{o m m}{#3} \NewDocumentCommand\color{o m}{}
\NewDocumentCommand\hyperref{o m}{#2} \NewDocumentCommand\todo{o m}{}
"""

# What KaTeX and MathJax define beyond that, for Markdown.
IN_MARKDOWN = r"""
\def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \let\Reals\R \let\reals\R \let\infin\infty
\def\argmin{\operatorname{argmin}} \def\argmax{\operatorname{argmax}} \let\lang\langle \let\rang\rangle
\let\rarr\to \let\rArr\implies \let\plusmn\pm \let\sdot\cdot \let\isin\in \def\require#1{}
"""

PACKAGES = {
    "physics": r"""
\DeclarePairedDelimiter\abs{|}{|} \DeclarePairedDelimiter\norm{\|}{\|} \def\qty{}
\def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\dd{\mathrm{d}} \def\vb#1{\mathbf{#1}} \def\qq#1{\quad\text{#1}\quad}
\NewDocumentCommand\dv{m g}{\IfValueTF{#2}{\frac{d #1}{d #2}}{\frac{d}{d #1}}}
\NewDocumentCommand\pdv{m g}{\IfValueTF{#2}{\frac{\partial #1}{\partial #2}}{\frac{\partial}{\partial #1}}}
\def\tr{\operatorname{tr}} \def\Tr{\operatorname{tr}} \def\rank{\operatorname{rank}} \def\grad{\nabla}
""",
    "commath": r"""
\DeclarePairedDelimiter\abs{|}{|} \DeclarePairedDelimiter\norm{\|}{\|} \def\dif{\mathrm{d}}
\DeclarePairedDelimiter\del{(}{)} \DeclarePairedDelimiter\sbr{[}{]} \DeclarePairedDelimiter\cbr{\{}{\}}
""",
}
