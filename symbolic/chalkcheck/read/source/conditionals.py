"""Conditionals take the branch that TeX takes. Where that cannot be told, no branch is trusted."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from chalkcheck.read.source.files import Project
from chalkcheck.read.source.inlines import has_formula
from chalkcheck.read.source.macros import Macro, Stream
from chalkcheck.read.source.meanings import Doubt, Meanings, likeness
from chalkcheck.read.source.tokens import UNDECIDED, Token, leave, spell, written
from chalkcheck.read.source.tree import Reason

ENDS = ("\\else", "\\or", "\\fi")
TEST = re.compile(r"\\(?!iff$)(@?if[A-Za-z@]*|If[A-Z]\w+)")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NAMING = ("\\newif", "\\let", "\\ifx", "\\ifdefined")
# The class or the engine decides whether these are defined.
_OF_THE_RUN = re.compile(r"\\((the|c@)?chapter|pdf\w+|XeTeX\w+|luatex\w+|directlua)")
_MOST_ROUNDS = 6  # of a loop whose test cannot be made


class Undecided(Exception):
    """The test needs what only a run of TeX knows, such as a width or a page number."""


class Conditionals(ABC):
    def __init__(self, project: Project) -> None:
        self.project = project
        self.meanings = Meanings()
        self.open_tests = 0  # whose live branch is being read
        self.testing = False
        self.doubts = 0  # how many undecided tests are open
        self.tests: dict[str, Callable[[Stream], bool | int]] = {
            "\\iftrue": lambda _: True,
            "\\iffalse": lambda _: False,
            "\\ifmmode": lambda _: self.meanings.in_math,
            "\\if": lambda stream: self._character(stream) == self._character(stream),
            "\\ifx": self._same,
            "\\ifdefined": lambda stream: self.defined(spell(stream.single())),
            "\\ifcsname": lambda stream: self.defined("\\" + self.text(stream.until("\\endcsname"))),
            "\\ifnum": self._compared,
            "\\ifodd": lambda stream: self.number(stream) % 2 == 1,
            "\\ifcase": self.number,
            "\\if@same": lambda stream: spell(self._tested(stream)) == spell(self._tested(stream)),
            "\\if@then": lambda stream: self._expression(Stream(self._tested(stream))),
        }

    @abstractmethod
    def step(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        """What the token expands to in one step, if it expands."""

    @abstractmethod
    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        """What the tokens print, once all that they define is defined."""

    def written_out(self, tokens: Sequence[Token]) -> list[Token]:
        r"""The tokens with their macros expanded, as by \edef."""
        stream, result = Stream(tokens), []
        while stream.waiting:
            token = stream.waiting.pop()
            if token.text in ("\\noexpand", "\\unexpanded"):
                result += stream.argument()
                continue
            if isinstance(self.meanings.of(token), Macro) and token.text[-1].isalpha():
                stream.skip_spaces()
            if (expansion := self.step(stream, token)) is None:
                result.append(token)
            else:
                stream.push(expansion)
        return result

    def text(self, tokens: Sequence[Token]) -> str:
        if UNDECIDED in (text := spell(self.written_out(tokens))):
            raise Undecided
        return text

    # Branches

    def conditional(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        """Make the test, and skip to the branch that it chooses."""
        negated = token.text == "\\unless"
        name = self._built_in(*stream.single() or [token]) if negated else token.text
        if name not in self.tests:
            return self._unknown(stream, token)
        testing, self.testing = self.testing, True
        try:
            stream.skip_spaces()
            answer: bool | int | None = self.tests[name](stream)
        except Undecided:
            answer = None
        finally:
            self.testing = testing
        if answer is None:
            return self._unknown(stream, token._replace(text=name)) or []
        case = answer if name == "\\ifcase" else 0 if answer != negated else -1
        while case:
            end = self._skip(stream, token)
            if end == "\\fi":
                return []
            case = case - 1 if end == "\\or" else 0
        self.open_tests += 1
        return []

    def end_branch(self, stream: Stream, token: Token) -> Sequence[Token]:
        if self.open_tests:
            self.open_tests -= 1
            end = token.text
            while end in ("\\else", "\\or"):
                end = self._skip(stream, token)
        return []

    def _skip(self, stream: Stream, token: Token) -> str:
        """Drop a dead branch, and say what ended it. One that never ends is read after all."""
        if found := self._branch(stream):
            leave(found[0], Reason.DEAD_BRANCH, self.project)
            return found[1]
        self.project.warn(token.place, f"{_typed(token)} has no \\fi, so what follows it is read")
        return ""

    def _branch(self, stream: Stream) -> tuple[list[Token], str] | None:
        waiting, depth, before = stream.waiting, 0, ""
        for count, token in enumerate(reversed(waiting)):
            stream.taken += 1
            if token.text[0] == "\\":
                name = self._built_in(token)
                if name in ENDS and not depth:
                    return stream.pop(count + 1)[:-1], name
                if name in self.tests or name == "\\fi":
                    depth += -1 if name == "\\fi" else 1
                elif name.startswith("\\if") and TEST.fullmatch(name) and before not in _NAMING:
                    depth += count + 1 < len(waiting) and waiting[-count - 2].text != "{"
                before = token.text
        return None

    def _built_in(self, token: Token) -> str:
        """The command that the token is or stands for; nothing for a macro."""
        meaning = self.meanings.of(token)
        return meaning.alias if isinstance(meaning, Macro) else token.text

    def _unknown(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        r"""A test of the form `\iffoo{yes}{no}` or `\iffoo yes\else no\fi`, whose answer is not known."""
        branches: list[list[Token]] = []
        while token.text not in self.tests and stream.peek() == "{" and len(branches) < 5:
            branches.append(stream.argument())
        if len(branches) > 1:
            return self.undecided(stream, token, branches[-2:])
        if branches:
            stream.push([*written("{", token), *branches.pop(), *written("}", token)])
        end, complete = "", False
        while end != "\\fi" and token.text.startswith("\\if") and (found := self._branch(stream)):
            branch, end = found
            branches.append(branch)
            complete |= end == "\\else"
        if branches and spell(branches[-1][-1:]).endswith("oftwo"):
            branches = [stream.argument(), stream.argument()]
        return self.undecided(stream, token, branches if complete else [*branches, []]) if branches else None

    def undecided(self, stream: Stream, token: Token, branches: list[list[Token]]) -> Sequence[Token]:
        """Try each branch. What they define differently is in doubt, and their formulas are not read."""
        before, trials, outputs = self.meanings, [], []
        looping = token.made and self.doubts >= _MOST_ROUNDS
        self.doubts += 1
        try:
            for branch in branches:
                stream.taken += len(before.table) // 50
                self.meanings = Meanings(dict(before.table), before.mode)
                outputs.append(branch if looping else self.expand(branch))
                trials.append(self.meanings)
        finally:
            self.meanings, self.doubts = before, self.doubts - 1
        for name in {name: None for trial in trials for name in trial.changed}:
            first, *others = meanings = [trial.table.get(name) for trial in trials]
            if all(likeness(each) == likeness(first) for each in others):
                before.set(name, first)
            else:
                formulas = any(isinstance(each, Macro) and has_formula(each.body) for each in meanings)
                before.set(name, Doubt(token, formulas), everywhere=True)
        matters = bool(before.mode) or any(map(has_formula, outputs))
        alike = len({spell(output) for output in outputs}) == 1
        for output in outputs[alike:]:
            leave(output, Reason.UNDECIDED, self.project)
        if alike or not (matters or self.testing or looping):
            return outputs[0]
        if matters:
            advice = "so the formulas that depend on it are not read"
            self.project.warn(token.place, f"cannot tell which branch of {_typed(token)} TeX takes, {advice}")
        return written(UNDECIDED, token)

    def doubted(self, token: Token, doubt: Doubt) -> Sequence[Token]:
        if self.meanings.mode or doubt.formulas:
            cause = f"cannot tell which branch of {_typed(doubt.test)} TeX takes"
            self.project.warn(doubt.test.place, f"{cause}, so the formulas with {token.text} are not read")
        return written(UNDECIDED, token)

    # Tests

    def _tested(self, stream: Stream) -> list[Token]:
        if has_formula(tokens := stream.argument()):
            leave(tokens, Reason.NOT_PRINTED, self.project)
        return tokens

    def defined(self, name: str) -> bool:
        meaning = self.meanings.table.get(name)
        if isinstance(meaning, Doubt) or (meaning is None and _OF_THE_RUN.fullmatch(name)):
            raise Undecided
        return self.meanings.defined(name) or name in self.tests

    def _next(self, stream: Stream) -> Token | None:
        """The next token that does not expand."""
        open_tests = self.open_tests
        while taken := stream.single(spaces=True):
            token = taken[0]
            if token.text[0] == "\\" and token.text[-1].isalpha():
                stream.skip_spaces()
            if token.text in ENDS and self.open_tests <= open_tests:
                stream.push(taken)
                return written("\\relax", token)[0]
            if token.text == UNDECIDED:
                raise Undecided
            if (expansion := self.step(stream, token)) is None:
                return token
            stream.push(expansion)
        return None

    def _character(self, stream: Stream) -> str:
        r"""For \if, all commands are alike."""
        token = self._next(stream)
        return token.text[0] if token else ""

    def _same(self, stream: Stream) -> bool:
        pair = stream.single()
        pair += stream.single(spaces=not spell(pair).startswith("\\"))
        missing = [each for each in pair if each.text[0] == "\\" and not self.defined(each.text)]
        # We do not know all commands, so one is taken to be missing only if the test is about that.
        asked = ("undef" in x.text.lower() or (x.primitive and x.text != "\\relax") for x in missing)
        if len(missing) == 2 and any(asked):
            return True
        likenesses = [likeness(self.meanings.of(each)) or each.text for each in pair]
        return likenesses[:1] == likenesses[1:]

    def _compared(self, stream: Stream) -> bool:
        left = self.number(stream)
        stream.skip_spaces()
        if (sign := self._next(stream)) is None or sign.text not in _RELATIONS:
            raise Undecided
        return bool(_RELATIONS[sign.text](left, self.number(stream)))

    def number(self, stream: Stream) -> int:
        sign, digits = 1, ""
        while (token := self._next(stream)) and token.text in " +-":
            sign *= -1 if token.text == "-" else 1
        if token and isinstance(value := self.meanings.of(token), int):
            return sign * value
        if token and token.text in ("\\numexpr", "("):
            value = self._sum(stream)
            stream.take(")" if token.text == "(" else "\\relax")
            return sign * value
        while token and token.text in "0123456789" and len(digits) < 10:
            digits += token.text
            token = self._next(stream)
        if token and token.text != " ":
            stream.push([token])
        if not digits:
            raise Undecided
        return sign * int(digits)

    def _sum(self, stream: Stream) -> int:
        total, term = 0, self.number(stream)
        while (sign := stream.peek()) in ("+", "-", "*", "/") and stream.take(sign):
            value = self.number(stream)
            if (sign == "/" and not value) or abs(term) >= 2**31:
                raise Undecided
            if sign in "+-":
                total, term = total + term, value if sign == "+" else -value
            elif sign == "*":
                term *= value
            else:  # TeX rounds a half away from zero.
                term = int(term / value + (0.5 if term * value > 0 else -0.5))
        return total + term

    def _expression(self, stream: Stream) -> bool:
        r"""The test of \ifthenelse or \ifboolexpr, which both go from left to right."""
        value = self._operand(stream)
        while (word := stream.peek().lstrip("\\").lower()) in ("and", "or"):
            stream.skip_spaces()
            stream.pop(1)
            other = self._operand(stream)
            value = value and other if word == "and" else value or other
        return value

    def _operand(self, stream: Stream) -> bool:
        stream.skip_spaces()
        if not stream.waiting:
            raise Undecided
        token = stream.waiting.pop()
        match token.text.lstrip("\\"):
            case "not" | "NOT":
                return not self._operand(stream)
            case "(":
                value = self._expression(stream)
                stream.single()
                return value
            case "equal":
                return self.text(stream.argument()) == self.text(stream.argument())
            case "isempty":
                return not stream.name()
            case "isundefined":
                return not self.defined(stream.name())
            case "isodd":
                return self.number(Stream(stream.argument())) % 2 == 1
            case "boolean" | "bool" | "togl" as word:
                name = ("\\if@toggle@" if word == "togl" else "\\if") + self.text(stream.argument())
                name = self._built_in(token._replace(text=name))
                if name not in ("\\iftrue", "\\iffalse", "\\ifmmode"):
                    raise Undecided
                return bool(self.tests[name](stream))
            case "test":
                return self.text([*stream.argument(), *written("10", token)]) == "1"
        if (expansion := self.step(stream, token)) is not None:
            stream.push(expansion)
            return self._operand(stream)
        stream.push([token])
        return self._compared(stream)


def _typed(token: Token) -> str:
    """The command that the author typed, which may have made this one."""
    command = re.match(r"\\[A-Za-z@]+", token.source.text[token.start : token.start + 50])
    return command[0] if command else token.text
