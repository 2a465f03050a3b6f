"""Expand macros, conditionals and includes, as TeX would and within limits. Nothing is executed."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from chalkcheck.read.source.environments import DISPLAYS, kind_of
from chalkcheck.read.source.files import Project, Source, refusal
from chalkcheck.read.source.macros import (
    BUILT_IN,
    DEFINERS,
    IN_MARKDOWN,
    PACKAGES,
    Macro,
    Stream,
    document_parameters,
    latex_parameters,
    written,
)
from chalkcheck.read.source.markdown import MARKDOWN, markdown_tokens
from chalkcheck.read.source.tokens import Token, spell, tokenize
from chalkcheck.read.source.tree import Missing

MOST_PER_CALL = 100_000  # tokens that one macro call in the source may make
MOST_GROWTH = 20  # tokens that all calls may make, for each token of the source, beyond MOST_AT_START
MOST_AT_START = 1_000_000
MOST_DEPTH = 40  # of includes, and of expansions that wait on one another

# Authors redefine these for their looks alone.
_FIXED = re.compile(
    r"\\(Pr|label|(eq|c|C|auto)?ref|tag|item|left|right|frac|sqrt|sum|prod|int|begin|end|par|text|emph|cite"
    r"|chapter|(sub)*section|paragraph|input|include|[][()\\]|[lg]eq?|(over|under)(brace|line)|bar)"
)
_CONDITIONAL = re.compile(
    r"\\if(x|num|dim|odd|case|cat|[mhv]mode|inner|true|false|defined|csname|pdf|xetex|luatex|@\w+|)"
)


class Expander:
    def __init__(self, project: Project, main: Source) -> None:
        self.project = project
        self.folders = [main.path.parent]  # where TeX would look for an include
        self.macros: dict[str, Macro] = {}
        self.switches: dict[str, bool] = {"\\iftrue": True, "\\ifmmode": True, "\\iffalse": False}
        self.open_files: list[Path] = []
        self.packages: set[Path] = set()
        self.allowance = MOST_AT_START
        self.depth = 0
        self.commands: dict[str, Callable[[Stream, Token], Sequence[Token]]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(["\\newenvironment", "\\renewenvironment"], self._new_environment),
            **dict.fromkeys(["\\NewDocumentEnvironment"], self._new_environment),
            **dict.fromkeys(["\\newtheorem", "\\spnewtheorem", "\\newmdtheoremenv"], self._new_theorem),
            **dict.fromkeys(["\\input", "\\include", "\\subfile", "\\import", "\\subimport"], self._include),
            **dict.fromkeys(["\\usepackage", "\\RequirePackage", "\\documentclass"], self._use_package),
            **dict.fromkeys(["\\begin", "\\end"], self._environment),
            "\\let": self._let,
            "\\newif": self._new_switch,
        }
        self.expansions: dict[str, Callable[[Stream, Token], Sequence[Token]]] = {
            "\\expandafter": self._expand_after,
            "\\csname": self._name,
            "\\@ifnextchar": self._if_next,
            "\\ifstrequal": self._if_equal,
            "\\ifthenelse": self._if_then_else,
        }
        built_in = BUILT_IN + IN_MARKDOWN * (main.path.suffix.lower() in MARKDOWN)
        self.expand(written(built_in, Token(" ", main, 0, 0)))

    def file(self, source: Source, *, preamble_only: bool = False) -> list[Token]:
        if source.path.suffix.lower() in MARKDOWN:
            tokens = list(markdown_tokens(source, self.project))
        else:
            text = source.text.partition("\\begin{document}")[0] if preamble_only else source.text
            tokens = list(tokenize(text, source, 0, self.project))
        self.allowance += MOST_GROWTH * len(tokens)
        self.open_files.append(source.path.resolve())
        expanded = self.expand(tokens)
        self.open_files.pop()
        return expanded

    def expand(self, tokens: Iterable[Token]) -> list[Token]:
        stream, result = Stream(tokens), []
        waiting = stream.waiting
        unread, made = len(waiting), 0  # how much of the source is left, and what its last call has made
        while waiting:
            token = waiting.pop()
            if token.text[0] != "\\":
                result.append(token)
                continue
            if len(waiting) < unread:
                call, unread, made = token, len(waiting), 0
            if token.text == "\\endinput":
                break
            if (expansion := self._once(stream, token)) is not None:
                unread = min(unread, len(waiting))
                stream.push(expansion)
                made += len(expansion) + 1
                self.allowance -= len(expansion) + 1 + stream.taken
                stream.taken = 0
                if made > MOST_PER_CALL or self.allowance < 0:
                    self._stop(call, token)
                    del waiting[unread:]
            elif command := self.commands.get(token.text):
                result += command(stream, token)
                unread = min(unread, len(waiting))
            else:
                result.append(token)
        return result

    def _stop(self, call: Token, latest: Token) -> None:
        """A loop that TeX would end by a test that we cannot make is no fault of the notes."""
        bodies = (self.macros[name].body for name in (call.text, latest.text) if name in self.macros)
        tests = any(re.match(r"\\(if|@)", token.text) for body in bodies for token in body)
        if not (tests and self.allowance >= 0):
            raise refusal(
                call.place,
                f"{call.text} passes the limit on macro expansion; is it defined in terms of itself, "
                "or is a brace left open?",
            )
        self.project.warn(call.place, f"{call.text} could not be expanded, and is left as it is")
        self.macros.pop(call.text, None)

    def _once(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        """What the token expands to in one step, if it expands."""
        name = token.text
        if name in self.macros and not token.primitive:
            return self.macros[name].call(token, stream)
        if name in self.expansions:
            return self._nested(token, lambda: self.expansions[name](stream, token))
        if self._is_conditional(name):
            return self._branch(stream, token)
        if match := re.fullmatch(r"\\(\w+)(true|false)", name):
            if f"\\if{match[1]}" in self.switches:
                self.switches[f"\\if{match[1]}"] = match[2] == "true"
                return []
        elif name in ("\\begin", "\\end") and stream.peek() == "{":
            inside = stream.argument()
            if macro := self.macros.get(f"{name} {spell(inside)}"):
                return macro.call(token, stream)
            stream.push([token.saying("{"), *inside, token.saying("}")])
        return None

    def _nested(self, at: Token, work: Callable[[], Sequence[Token]]) -> Sequence[Token]:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise refusal(at.place, f"{at.text} passes the limit of {MOST_DEPTH} levels of nesting")
        result = work()
        self.depth -= 1
        return result

    # Definitions

    def _define(self, stream: Stream, token: Token) -> Sequence[Token]:
        stream.take("*")
        name = spell(stream.argument())
        macro = DEFINERS[token.text](stream, token)
        if token.text in ("\\edef", "\\xdef"):
            body = self._nested(token, lambda: self.expand(macro.body))
            macro = Macro(body, macro.parameters, macro.prefix)
        if not ("provide" in token.text.lower() and name in self.macros):
            self._set(name, macro)
        return []

    def _set(self, name: str, macro: Macro) -> None:
        if not _FIXED.fullmatch(name) and name not in self.commands:
            self.macros[name] = macro

    def _let(self, stream: Stream, _: Token) -> Sequence[Token]:
        name = spell(stream.single())
        stream.take("=")
        for old in stream.single():
            if old.text in self.switches:
                self.switches[name] = self.switches[old.text]
            elif old.text in ("\\relax", "\\undefined", "\\@undefined"):
                self.macros.pop(name, None)
            else:
                self._set(name, self.macros.get(old.text) or Macro([old._replace(primitive=True)]))
        return []

    def _new_environment(self, stream: Stream, token: Token) -> Sequence[Token]:
        stream.take("*")
        name = spell(stream.argument())
        parameters = document_parameters(stream) if "Document" in token.text else latex_parameters(stream)
        opening, closing = stream.argument(), stream.argument()
        if not kind_of(name) and name.rstrip("*") not in DISPLAYS:
            self.macros[f"\\begin {name}"] = Macro(opening, parameters)
            self.macros[f"\\end {name}"] = Macro(closing)
        return []

    def _new_theorem(self, stream: Stream, token: Token) -> Sequence[Token]:
        stream.take("*")
        stream.optional()
        name = spell(stream.argument())
        stream.optional()
        title = spell(stream.argument())
        stream.optional()
        if not kind_of(name):
            standard = next((word for word in re.findall(r"\w+", title.lower()) if kind_of(word)), "remark")
            for end in ("\\begin", "\\end"):
                self.macros[f"{end} {name}"] = Macro(written(f"{end}{{{standard}}}", token))
        return []

    def _environment(self, stream: Stream, token: Token) -> Sequence[Token]:
        r"""Make one token of `\begin{name}`."""
        return [token.saying(f"{token.text}{{{spell(stream.argument())}}}")]

    # Conditionals

    def _new_switch(self, stream: Stream, _: Token) -> Sequence[Token]:
        self.switches[spell(stream.single())] = False
        return []

    def _is_conditional(self, name: str) -> bool:
        return name.startswith("\\if") and (name in self.switches or bool(_CONDITIONAL.fullmatch(name)))

    def _holds(self, stream: Stream, name: str) -> bool:
        """The answer of a test. One that we cannot make is taken to succeed."""
        if name == "\\ifx":
            first, second = (
                spell(self.macros[text].body) if text in self.macros else text
                for text in (spell(stream.single()), spell(stream.single()))
            )
            return first == second or ("undefined" in first + second and first[:1] == second[:1] == "\\")
        if name == "\\ifdefined":
            return spell(stream.single()) in self.macros
        if name == "\\ifnum":
            left, relation, right = self._integer(stream), spell(stream.single()), self._integer(stream)
            return relation == ("<" if left < right else ">" if left > right else "=")
        return self.switches.get(name, True)

    def _integer(self, stream: Stream) -> int:
        digits = ""
        if stream.peek().startswith("\\"):
            digits = spell(self.macros.get(spell(stream.single()), Macro([])).body)
        while stream.peek().isdecimal():
            digits += spell(stream.single())
        return int(digits[:9]) if digits.isdecimal() else 0

    def _branch(self, stream: Stream, token: Token) -> Sequence[Token]:
        holds = self._holds(stream, token.text)
        branches: list[list[Token]] = [[]]
        depth = 0
        while stream.waiting:
            part = stream.waiting.pop()
            stream.taken += 1
            if part.text == "\\fi" and not depth:
                break
            depth += self._is_conditional(part.text) - (part.text == "\\fi")
            if part.text == "\\else" and not depth:
                branches.append([])
            else:
                branches[-1].append(part)
        chosen = branches[0] if holds else branches[1] if len(branches) > 1 else []
        # A last \expandafter only served to step over the \fi.
        return [*chosen[:-2], chosen[-1]] if spell(chosen[-2:-1]) == "\\expandafter" else chosen

    def _if_next(self, stream: Stream, _: Token) -> Sequence[Token]:
        wanted, yes, no = spell(stream.single()), stream.argument(), stream.argument()
        return yes if stream.peek() == wanted else no

    def _if_equal(self, stream: Stream, _: Token) -> Sequence[Token]:
        first, second, yes, no = (stream.argument() for _ in range(4))
        return yes if spell(first) == spell(second) else no

    def _if_then_else(self, stream: Stream, _: Token) -> Sequence[Token]:
        test, yes, no = spell(stream.argument()), stream.argument(), stream.argument()
        return yes if re.fullmatch(r"\\equal\s*(\{.*\})\s*\1|\\isempty\s*\{\s*\}", test[:200]) else no

    def _expand_after(self, stream: Stream, _: Token) -> Sequence[Token]:
        first = stream.single()
        for second in stream.single():
            expansion = self._once(stream, second)
            return [*first, *([second] if expansion is None else expansion)]
        return first

    def _name(self, stream: Stream, token: Token) -> Sequence[Token]:
        name = spell(self.expand(stream.until("\\endcsname"))).replace(" ", "")
        return [token.saying("\\" + (name or "relax"))]

    # Other files

    def _include(self, stream: Stream, token: Token) -> Sequence[Token]:
        parts = stream.argument() if stream.peek() == "{" else self._bare_name(stream)
        if "import" in token.text:
            parts += [token.saying("/"), *stream.argument()]
        name = spell(self._nested(token, lambda: self.expand(parts))).strip('"')
        folders = [*self.folders, token.source.path.parent, self.project.root]
        path = self.project.find([f"{name}.tex", name], folders)
        if path is None:
            inside = any(self.project.holds(folder / name) for folder in folders)
            trouble = "was not found" if inside else "lies outside the project's folder and was not read"
            self.project.warn(token.place, f"the included file '{name}' {trouble}")
            self.project.missing.append(Missing(name, token.place))
            return []
        if path.resolve() in self.open_files:
            raise refusal(token.place, f"'{name}' is part of an include cycle: it includes itself")
        self.project.included[path] = None
        return self._nested(token, lambda: self.file(self.project.read(path)))

    @staticmethod
    def _bare_name(stream: Stream) -> list[Token]:
        parts = stream.single()
        while stream.waiting and stream.waiting[-1].text[0] not in " \\}":
            parts.append(stream.waiting.pop())
        return parts

    def _use_package(self, stream: Stream, token: Token) -> Sequence[Token]:
        options = spell(stream.optional() or ())
        suffix = ".cls" if token.text == "\\documentclass" else ".sty"
        for name in map(str.strip, spell(stream.argument()).split(",")):
            if name == "subfiles" and suffix == ".cls":
                self.use_root(options, token)
            elif path := self.project.find([name + suffix], [*self.folders, token.source.path.parent]):
                self._load(path, token)
            elif name in PACKAGES:
                self.expand(written(PACKAGES[name], token))
        return []

    def use_root(self, name: str, at: Token) -> None:
        """Take the macros of the document that this file is a chapter of."""
        path = self.project.find([name, f"{name}.tex"], [at.source.path.parent])
        if path is None:
            self.project.warn(at.place, f"the root file '{name}' is not in the project's folder")
        elif path.resolve() != at.source.path.resolve():
            self.folders.insert(0, path.parent)
            self._load(path, at)

    def _load(self, path: Path, at: Token) -> None:
        """Take the macros of a file, once."""
        if path.resolve() not in {*self.packages, *self.open_files}:
            self.packages.add(path.resolve())
            self._nested(at, lambda: self.file(self.project.read(path), preamble_only=True))
