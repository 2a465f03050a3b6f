"""Expand macros, as TeX would and within limits. Nothing is executed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from chalkcheck.read.source.conditionals import ENDS, TEST, Conditionals, Undecided
from chalkcheck.read.source.files import Project, refusal
from chalkcheck.read.source.macros import Macro, Stream
from chalkcheck.read.source.meanings import Doubt, Meaning
from chalkcheck.read.source.tokens import (
    DISPLAY,
    END_OF_FORMULA,
    INLINE,
    UNCLOSED,
    UNDECIDED,
    Token,
    leave,
    spell,
    written,
)
from chalkcheck.read.source.tree import Reason

MOST_PER_CALL = 100_000  # tokens that one macro call in the source may make
MOST_GROWTH = 20  # tokens that all calls may make, for each token of the source, beyond MOST_AT_START
MOST_AT_START = 1_000_000
MOST_DEPTH = 40  # of includes, and of expansions that wait on one another

# Authors redefine these for their looks alone.
_FIXED = re.compile(
    r"\\(Pr|label|(eq|c|C|auto)?ref|tag|item|left|right|frac|sqrt|sum|prod|int|par|text|emph|cite|qed|footnote"
    r"|chapter|(sub)*section|paragraph|caption|maketitle|[][()\\]|[lg]eq?|(over|under)(brace|line)|(wide)?bar|widecheck"
    r"|(begin|end) (document|frame|itemize|enumerate|description|cases|tabular|array|figure|table|center))"
)
_BOXES = re.compile(r"\\(text(rm|bf|it|sf|tt|up|normal)?|[mhf]box|(short)?intertext|tag)")
_MODES = {"\\[": "D", "\\(": "$", "\\]": "", "\\)": "", "\\par": ""}

Action = Callable[[Stream, Token], Sequence[Token] | None]


class _Endless(Exception):
    pass


class Expander(Conditionals):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.allowance = MOST_AT_START
        self.made = 0  # by the latest call in the source
        self.depth = 0
        self.everywhere = False  # the next definition outlasts its group
        self.grouping = True  # MathJax has no local definitions
        # These act, and give what is printed.
        self.commands: dict[str, Action] = {
            **dict.fromkeys(["\\newcount", "\\advance", "\\@assign"], self._count),
            **dict.fromkeys([DISPLAY, INLINE], self._formula),
            "\\begingroup": lambda *_: self.meanings.open(),
            "\\endgroup": lambda *_: self.meanings.close(),
            "\\global": lambda *_: setattr(self, "everywhere", True),
            "\\noexpand": lambda *_: None,
        }
        # These give what is read next.
        self.expansions: dict[str, Action] = {
            **dict.fromkeys([*self.tests, "\\unless"], self.conditional),
            **dict.fromkeys(ENDS, self.end_branch),
            **dict.fromkeys(["\\the", "\\number"], self._digits),
            **dict.fromkeys(["\\detokenize", "\\string"], self._characters),
            "\\expandafter": self._expand_after,
            "\\csname": self._command_named,
            "\\@ifnextchar": self._if_next,
            "\\ensuremath": lambda stream, _: stream.argument() if self.meanings.in_math else None,
            **dict.fromkeys(["\\mbox", "\\hbox", "\\text"], self._bold),
            "\\forcsvlist": self._for_each,
        }

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream, result = Stream(tokens), list[Token]()
        waiting = stream.waiting
        unread = len(waiting)  # how much of the source is left
        open_tests, self.open_tests = self.open_tests, 0
        while waiting:
            token = waiting.pop()
            if token.text[0] != "\\":
                result.append(token)
                if token.text in "{}$":
                    self._group(stream, result)
                continue
            if len(waiting) < unread:
                call, unread, self.made = token, len(waiting), 0
            try:
                if (expansion := self.step(stream, token)) is None:
                    result += self._act(stream, token)
                unread = min(unread, len(waiting))
                stream.push(expansion or ())
            except (_Endless, RecursionError):
                self._stop(call, token)
                leave(stream.pop(len(waiting) - unread), Reason.UNDECIDED, self.project)
                result += written(UNDECIDED, call)
        self.open_tests = open_tests
        return result

    def _stop(self, call: Token, latest: Token) -> None:
        """A loop that TeX would end by a test that we make wrongly is no fault of the notes."""
        macros = (each for each in map(self.meanings.of, (call, latest)) if isinstance(each, Macro))
        packaged = call.source.path.suffix in (".sty", ".cls")
        tests = packaged or any(re.search(r"\\(if|@)", macro.spelled) for macro in macros)
        if self.allowance < 0 or not tests:
            cause = "is it defined in terms of itself, or is a brace or a conditional left open?"
            raise refusal(call.place, f"{call.text} passes the limit on macro expansion; {cause}")
        self.project.warn(call.place, f"{call.text} could not be expanded, and is left as it is")
        self.meanings.set(call.text, None, everywhere=True)

    def step(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        name, meaning = token.text, self.meanings.of(token)
        expansion: Sequence[Token] | None = None
        if isinstance(meaning, Macro):
            expansion = self.call(meaning, stream, token)
        elif name in self.expansions or TEST.fullmatch(name):
            with self.nested(token):
                expansion = self.expansions.get(name, self.conditional)(stream, token)
        elif isinstance(meaning, Doubt):
            expansion = self.doubted(token, meaning)
        made = 0 if expansion is None else len(expansion) + 1
        self.made += made
        self.allowance -= made + stream.taken
        stream.taken = 0
        if self.allowance < 0 or (made and self.made > MOST_PER_CALL):
            raise _Endless
        return expansion

    def call(self, macro: Macro, stream: Stream, token: Token) -> list[Token]:
        expansion, dropped = macro.call(token, stream, self.allowance)
        reason = Reason.DEAD_BRANCH if token.text.endswith("oftwo") else Reason.NOT_PRINTED
        leave(dropped, reason, self.project)
        return expansion

    @contextmanager
    def nested(self, at: Token) -> Iterator[None]:
        if self.depth >= MOST_DEPTH:
            raise refusal(at.place, f"{at.text} passes the limit of {MOST_DEPTH} levels of nesting")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def _act(self, stream: Stream, token: Token) -> Sequence[Token]:
        if command := self.commands.get(token.text):
            return command(stream, token) or ()
        if isinstance(self.meanings.of(token), int) and re.fullmatch("[-=0-9]", stream.peek()):
            return self._count(stream, token)
        if token.text in _MODES and self.grouping:
            self.meanings.mode = _MODES[token.text]
        return [token]

    def _group(self, stream: Stream, result: list[Token]) -> None:
        """Follow the brace or the dollar sign that was just printed."""
        meanings, text = self.meanings, result[-1].text
        if text == "{":
            before = result[-2].text if len(result) > 1 else ""
            boxed = meanings.in_math and _BOXES.fullmatch(before)
            meanings.open("T" if boxed else "$" if before == "\\ensuremath" else "")
        elif text == "}":
            meanings.close()
        else:
            double = meanings.mode[-1:] != "$" and stream.waiting and stream.waiting[-1].text == "$"
            result += stream.pop(1) if double else ()
            meanings.mode = meanings.mode[:-1] if meanings.in_math else meanings.mode + "$D"[bool(double)]

    def _formula(self, stream: Stream, token: Token) -> Sequence[Token]:
        """In Markdown no macro or conditional reaches beyond its formula."""
        inside = []
        while stream.waiting and stream.waiting[-1].text not in (END_OF_FORMULA, UNCLOSED, DISPLAY, INLINE):
            inside.append(stream.waiting.pop())
        self.meanings.mode = "D"
        printed = self.expand(inside)
        self.meanings.mode = ""
        return [token, *printed]

    def define(self, name: str, meaning: Meaning | None) -> None:
        acts = name in self.commands and name not in ("\\comment", "\\verbatim")
        if not (acts or name in self.expansions or _FIXED.fullmatch(name)):
            self.meanings.set(name, meaning, everywhere=self.everywhere or not self.grouping)
        self.everywhere = False

    def _count(self, stream: Stream, token: Token) -> Sequence[Token]:
        """Make a counter, or change one that the author made."""
        name = token.text if token.text not in self.commands else spell(stream.single())
        old = self.meanings.table.get(name)
        if token.text == "\\newcount":
            self.meanings.set(name, 0, everywhere=True)
        elif isinstance(old, int | Doubt):
            stream.take("=")
            if stream.peek() == "by":
                stream.skip_spaces()
                stream.pop(1)
            value: Meaning = Doubt(token)
            with suppress(Undecided):
                number = self.number(Stream(stream.argument()) if token.text == "\\@assign" else stream)
                value = number if token.text != "\\advance" else old + number if isinstance(old, int) else old
            self.define(name, value)
        elif token.text == "\\@assign":
            stream.argument()
        self.everywhere = False
        return ()

    # Expansions

    def _if_next(self, stream: Stream, _: Token) -> Sequence[Token]:
        wanted, yes, no = spell(stream.single()), stream.argument(), stream.argument()
        live, dead = (yes, no) if stream.peek() == {"\\bgroup": "{"}.get(wanted, wanted) else (no, yes)
        leave(dead, Reason.DEAD_BRANCH, self.project)
        return live

    def _bold(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        r"""`\mbox{\boldmath$x$}` is the older way to write `\boldsymbol{x}`."""
        if not (self.meanings.in_math and spell(stream.waiting[:-3:-1]) == r"{\boldmath"):
            return None
        inside = stream.argument()
        if not re.fullmatch(r"\\boldmath\s*\$[^$]*\$\s*(\\unboldmath)?", spell(inside)):
            stream.push([*written("{", token), *inside, *written("}", token)])
            return None
        letters = (each for each in inside[1:] if each.text not in ("$", "\\unboldmath"))
        return [*written(r"\boldsymbol{", token), *letters, *written("}", token)]

    def _expand_after(self, stream: Stream, _: Token) -> Sequence[Token]:
        first = stream.single()
        for second in stream.single():
            expansion = self.step(stream, second)
            return [*first, *([second] if expansion is None else expansion)]
        return first

    def _command_named(self, stream: Stream, token: Token) -> Sequence[Token]:
        inside = stream.until("\\endcsname")
        name = "\\" + (spell(self.written_out(inside)).replace(" ", "") or "relax")
        return [token._replace(text=name, made=True, primitive=name not in self.meanings.table)]

    def _digits(self, stream: Stream, token: Token) -> Sequence[Token]:
        try:
            return written(str(self.number(stream)), token)
        except Undecided:
            return written(UNDECIDED, token)

    def _characters(self, stream: Stream, token: Token) -> Sequence[Token]:
        inside = stream.argument() if token.text == "\\detokenize" else stream.single()
        leave(inside, Reason.CODE, self.project)
        return written(re.sub(r"[\\$%{}]", "/", spell(inside)), token)

    def _for_each(self, stream: Stream, token: Token) -> Sequence[Token]:
        """Give each item of a list to a command. As in TikZ, `A,...,Z` is a range."""
        command, items = stream.argument(), stream.argument()
        leave([*command, *items], Reason.DEFINITION, self.project)
        listed = re.sub(
            r"\b(\w)\s*,(?:\s*\w\s*,)?\s*\.\.\.\s*,\s*(\w)\b",
            lambda ends: ",".join(map(chr, range(ord(ends[1]), min(ord(ends[2]), 127) + 1))),
            spell(items),
        )
        names = filter(None, map(str.strip, listed.split(",", MOST_PER_CALL // (len(command) + 3))))
        return [each for name in names for each in (*command, *written(f"{{{name}}}", token))]
