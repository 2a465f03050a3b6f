"""Expand macros and environments, as TeX would and within limits. Nothing is executed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from chalkcheck.read.source.conditionals import ENDS, TEST, Conditionals, Undecided
from chalkcheck.read.source.environments import DISPLAYS, HIDDEN, kind_of
from chalkcheck.read.source.files import Project, refusal
from chalkcheck.read.source.macros import (
    BODY,
    DEFINERS,
    END_OF_BODY,
    OPTIONAL,
    VERBS,
    Macro,
    Parameter,
    Stream,
    document_parameters,
    latex_parameters,
)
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
    r"|chapter|(sub)*section|paragraph|caption|[][()\\]|[lg]eq?|(over|under)(brace|line)|(wide)?bar|widecheck)"
)
_BOXES = re.compile(r"\\(text(rm|bf|it|sf|tt|up|normal)?|[mhf]box|(short)?intertext|tag)")
_MODES = {"\\[": "D", "\\(": "$", "\\]": "", "\\)": "", "\\par": ""}

Action = Callable[[Stream, Token], Sequence[Token] | None]


class _Endless(Exception):
    pass


class Expander(Conditionals):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.meanings.table |= {f"\\begin {name}": reason for name, reason in HIDDEN.items()}
        self.titles: dict[str, str] = {}  # the word that each of the author's theorems prints
        self.allowance = MOST_AT_START
        self.made = 0  # by the latest call in the source
        self.depth = 0
        self.everywhere = False  # the next definition outlasts its group
        self.grouping = True  # MathJax has no local definitions
        # These act, and give what is printed.
        self.commands: dict[str, Action] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(["\\newenvironment", "\\renewenvironment"], self._new_environment),
            **dict.fromkeys([f"\\{verb}DocumentEnvironment" for verb in VERBS], self._new_environment),
            **dict.fromkeys(["\\NewEnviron", "\\RenewEnviron"], self._new_environment),
            **dict.fromkeys(["\\newtheorem", "\\newtcbtheorem"], self._new_theorem),
            **dict.fromkeys(["\\excludecomment", "\\includecomment", "\\@verbatim"], self._set_hidden),
            **dict.fromkeys(["\\comment", "\\verbatim"], self._hide_rest),
            **dict.fromkeys(["\\begin", "\\end"], self._environment),
            **dict.fromkeys(["\\newcount", "\\advance", "\\@assign"], self._count),
            **dict.fromkeys([DISPLAY, INLINE], self._formula),
            "\\begingroup": lambda *_: self.meanings.open(),
            "\\endgroup": lambda *_: self.meanings.close(),
            "\\global": lambda *_: setattr(self, "everywhere", True),
            "\\noexpand": lambda *_: None,
            "\\let": self._let,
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
            "\\forcsvlist": self._for_each,
            "\\newif": self._new_switch,
        }

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        stream, result = Stream(tokens), list[Token]()
        waiting = stream.waiting
        unread, open_tests, self.open_tests = (
            len(waiting),
            self.open_tests,
            0,
        )  # how much of the source is left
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
        if self.allowance < 0 or not any(re.search(r"\\(if|@)", macro.spelled) for macro in macros):
            cause = "is it defined in terms of itself, or is a brace or a conditional left open?"
            raise refusal(call.place, f"{call.text} passes the limit on macro expansion; {cause}")
        self.project.warn(call.place, f"{call.text} could not be expanded, and is left as it is")
        self.meanings.set(call.text, None, everywhere=True)

    def step(self, stream: Stream, token: Token) -> Sequence[Token] | None:
        name, meaning = token.text, self.meanings.of(token)
        expansion: Sequence[Token] | None = None
        if isinstance(meaning, Macro):
            expansion = self._call(meaning, stream, token)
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

    def _call(self, macro: Macro, stream: Stream, token: Token) -> list[Token]:
        expansion, dropped = macro.call(token, stream, self.allowance)
        leave(
            dropped, Reason.DEAD_BRANCH if token.text.endswith("oftwo") else Reason.NOT_PRINTED, self.project
        )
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

    # Definitions

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if not (_FIXED.fullmatch(name) or name in self.expansions) and (
            name not in self.commands or name in ("\\comment", "\\verbatim")
        ):
            self.meanings.set(name, meaning, everywhere=self.everywhere or not self.grouping)
        self.everywhere = False

    def _defined_until(self, stream: Stream, token: Token) -> None:
        if (last := stream.last) and not (token.made or last.made) and last.source is token.source:
            self.project.leave(token.source, token.start, max(token.end, last.end), Reason.DEFINITION)

    def _define(self, stream: Stream, token: Token) -> None:
        stream.take("*")
        name = spell(stream.single()) if stream.peek() != "{" else stream.name()
        macro = DEFINERS[token.text](stream, token)
        self._defined_until(stream, token)
        if token.made:
            leave(macro.body, Reason.DEFINITION, self.project)
        if token.text in ("\\edef", "\\xdef"):
            macro = replace(macro, body=self.written_out(macro.body))
        self.everywhere |= token.text in ("\\gdef", "\\xdef")
        if not ("provide" in token.text.lower() and self.meanings.defined(name)):
            self._set(name, macro)

    def _let(self, stream: Stream, token: Token) -> None:
        name = spell(stream.single())
        stream.take("=")
        for old in stream.single():
            self._defined_until(stream, token)
            if old.text in ("\\relax", "\\undefined", "\\@undefined"):
                self._set(name, None)
            else:
                meaning = self.meanings.of(old)
                self._set(name, Macro([old._replace(primitive=True)]) if meaning is None else meaning)

    def _new_switch(self, stream: Stream, token: Token) -> Sequence[Token]:
        switch = [each._replace(primitive=False) for each in stream.single()]
        for value in ("true", "false"):
            body = [*written("\\let", token), *switch, *written(f"\\if{value}", token)]
            self.meanings.set(f"\\{spell(switch)[3:]}{value}", Macro(body))
        return body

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
            self._set(name, value)
        elif token.text == "\\@assign":
            stream.argument()
        self.everywhere = False
        return ()

    # Environments

    def _new_environment(self, stream: Stream, token: Token) -> None:
        stream.take("*")
        name = spell(self.written_out(stream.argument()))
        parameters = document_parameters(stream) if "Document" in token.text else latex_parameters(stream)
        opening = stream.argument()
        closing = (stream.optional() or []) if token.text.endswith("Environ") else stream.argument()
        self._defined_until(stream, token)
        if token.text.endswith("Environ"):
            parameters, body = [*parameters, BODY], written(f"#{len(parameters) + 1}", token)
            opening = [new for old in opening for new in (body if old.text == "\\BODY" else [old])]
        word = next((each.text for each in opening if each.text.istitle() and kind_of(each.text)), name)
        if kind_of(word) and not re.search(rf"\\\[|\$\$|\\begin\{{({'|'.join(DISPLAYS)})", spell(opening)):
            self.titles[name] = word
            if BODY not in parameters and not re.search(r"comment|\\iffalse", spell(opening)):
                title = " ".join(f"#{number + 1}" for number in range(len(parameters)))
                opening, closing = written(f"[{{{title}}}]" if title else "", token), []
            opening = [token.saying(f"\\begin{{{name}}}"), *opening]
            closing = [*closing, token.saying(f"\\end{{{name}}}")]
        if name.rstrip("*") not in (*DISPLAYS, "document", "frame", "itemize", "enumerate", "cases"):
            self._set(f"\\begin {name}", Macro(opening, parameters))
            self._set(f"\\end {name}", Macro(closing))

    def _new_theorem(self, stream: Stream, token: Token) -> None:
        stream.take("*")
        stream.optional()
        name = spell(self.written_out(stream.argument()))
        self._set(f"\\c@{spell(stream.optional() or ())}", None)  # Each theorem steps that counter.
        printed = re.findall(r"[^\W\d]+", spell(self.written_out(stream.argument())).replace("name", ""))
        stream.optional()
        self.titles[name] = next((word for word in (*printed, name) if kind_of(word)), "remark")
        self._set(f"\\begin {name}", None)
        self._set(f"\\end {name}", None)
        if token.text == "\\newtcbtheorem":
            stream.argument()
            body = [
                token.saying(f"\\begin{{{name}}}"),
                *written(rf"[{{#2}}]\label{{{stream.name()}:#3}}", token),
            ]
            self._set(f"\\begin {name}", Macro(body, [OPTIONAL, Parameter(), Parameter()]))
        self._defined_until(stream, token)

    def _set_hidden(self, stream: Stream, token: Token) -> None:
        reason = {"\\excludecomment": Reason.COMMENT, "\\@verbatim": Reason.CODE}.get(token.text)
        name = stream.name()
        self._set(f"\\begin {name}", reason)
        self._set(f"\\end {name}", None)

    def _environment(self, stream: Stream, token: Token) -> Sequence[Token]:
        r"""Make one token of `\begin{name}`, or put the author's definition in its place."""
        inside, begins = stream.argument(), token.text == "\\begin"
        if (last := stream.last) and last.source is token.source:
            token = token._replace(end=max(token.end, last.end))
        name = spell(self.written_out(inside)).replace(" ", "")
        table = self.meanings.table
        meaning, hidden = table.get(f"{token.text} {name}"), table.get(f"\\begin {name}")
        if meaning is None and f"\\end{name}" in table and not kind_of(name) and name not in DISPLAYS:
            meaning = table.get(f"\\{name}" if begins else f"\\end{name}")
        if begins and name != "document":
            self.meanings.open("D" if name.rstrip("*") in (*DISPLAYS, "math") else "")
        if isinstance(meaning, Macro):
            if BODY in meaning.parameters and (count := self._length(stream, name, nests=True)) is not None:
                stream.push([*stream.pop(count), token.saying(END_OF_BODY)])
            expansion = self._call(meaning, stream, token)
            stream.push(expansion if begins else [*expansion, *written("\\endgroup", token)])
            stream.taken += len(expansion)
            self.made += len(expansion)
            return ()
        if isinstance(meaning, Reason):
            self._hide(stream, token, name, meaning)
        elif isinstance(meaning, Doubt) and begins and (count := self._length(stream, name, nests=True)):
            stream.push(self.undecided(stream, meaning.test, [stream.pop(count), []]))
        elif not begins:
            self.meanings.close()
        return () if hidden is Reason.COMMENT else [token.saying(f"{token.text}{{{name}}}")]

    def _hide_rest(self, stream: Stream, token: Token) -> Sequence[Token]:
        r"""\comment hides the rest of the environment whose definition ends with \endcomment."""
        if stream.peek() == "{":
            return [token]
        self._hide(stream, token, token.text[1:], HIDDEN[token.text[1:]])
        return ()

    def _hide(self, stream: Stream, token: Token, name: str, reason: Reason) -> None:
        if (count := self._length(stream, name, nests=reason is not Reason.COMMENT)) is None:
            self.project.warn(
                token.place, f"the environment '{name}' is never closed, so what follows is read"
            )
        else:
            leave(stream.pop(count), reason, self.project)

    def _length(self, stream: Stream, name: str, nests: bool) -> int | None:
        """How many tokens stand before the end of the environment, which a macro may hold."""
        waiting, depth = stream.waiting, 0
        begin, end = f"\\begin{{{name}}}", f"\\end{{{name}}}"
        for count, token in enumerate(reversed(waiting)):
            stream.taken += 1
            if (text := token.text)[0] != "\\":
                continue
            key = text
            if text in ("\\begin", "\\end"):
                inner = spell(waiting[-count - 2 : -count - 16 : -1]).partition("}")[0].strip("{ ")
                key, text = f"{text} {inner}", f"{text}{{{inner}}}"
            if text not in (begin, end) and isinstance(macro := self.meanings.table.get(key), Macro):
                text = macro.spelled
            depth += (nests and begin in text) - (end in text or f"\\end{name}" in text)
            if depth < 0:
                return count
        return None

    # Expansions

    def _if_next(self, stream: Stream, _: Token) -> Sequence[Token]:
        wanted, yes, no = spell(stream.single()), stream.argument(), stream.argument()
        live, dead = (yes, no) if stream.peek() == {"\\bgroup": "{"}.get(wanted, wanted) else (no, yes)
        leave(dead, Reason.DEAD_BRANCH, self.project)
        return live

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
