"""The commands that define macros, environments and theorems, and what an environment then stands for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.read.source.environments import DISPLAYS, HIDDEN, kind_of
from chalkcheck.read.source.expansion import Expander
from chalkcheck.read.source.files import Project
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
from chalkcheck.read.source.meanings import Doubt
from chalkcheck.read.source.tokens import Token, leave, spell, written
from chalkcheck.read.source.tree import Reason

# The keys of thmtools that name another theorem, and say nothing of this one's kind.
_COUNTER = re.compile(r"\b(sibling|numberlike|sharenumber|parent|(number)?within)\s*=[^,]*")

# Signs that authors build from boxes.
_DRAWN = {
    r"\perp": re.compile(r"\\mathpalette.{0,40}\\perp|\\rotatebox.{0,40}\\models"),
    ":=": re.compile(r"^\\mathrel\{\\(vcenter|rlap)[^=]*(\.\}|\\cdot)[^=]*(\}\s*=|=\s*\})$"),
}


class Definitions(Expander):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.meanings.table |= {f"\\begin {name}": reason for name, reason in HIDDEN.items()}
        self.titles: dict[str, str] = {}  # the word that each of the author's theorems prints
        self.commands |= {
            **dict.fromkeys(DEFINERS, self._new_macro),
            **dict.fromkeys(["\\newenvironment", "\\renewenvironment"], self._new_environment),
            **dict.fromkeys([f"\\{verb}DocumentEnvironment" for verb in VERBS], self._new_environment),
            **dict.fromkeys(["\\NewEnviron", "\\RenewEnviron"], self._new_environment),
            **dict.fromkeys(["\\newtheorem", "\\newtcbtheorem"], self._new_theorem),
            **dict.fromkeys(["\\excludecomment", "\\includecomment", "\\@verbatim"], self._set_hidden),
            **dict.fromkeys(["\\comment", "\\verbatim"], self._hide_rest),
            **dict.fromkeys(["\\begin", "\\end"], self.environment),
            "\\let": self._let,
        }
        self.expansions["\\newif"] = self._new_switch

    def _defined_until(self, stream: Stream, token: Token) -> None:
        if (last := stream.last) and not (token.made or last.made) and last.source is token.source:
            self.project.leave(token.source, token.start, max(token.end, last.end), Reason.DEFINITION)

    def _new_macro(self, stream: Stream, token: Token) -> None:
        stream.take("*")
        name = spell(stream.single()) if stream.peek() != "{" else stream.name()
        macro = DEFINERS[token.text](stream, token)
        self._defined_until(stream, token)
        if token.made:
            leave(macro.body, Reason.DEFINITION, self.project)
        if sign := next((sign for sign, look in _DRAWN.items() if look.search(macro.spelled[:400])), None):
            macro = macro if macro.parameters else Macro(written(sign, token))
        if token.text in ("\\edef", "\\xdef"):
            macro = replace(macro, body=self.written_out(macro.body))
        self.everywhere |= token.text in ("\\gdef", "\\xdef")
        if not ("provide" in token.text.lower() and self.meanings.defined(name)):
            self.define(name, macro)

    def _let(self, stream: Stream, token: Token) -> None:
        name = spell(stream.single())
        stream.take("=")
        for old in stream.single():
            self._defined_until(stream, token)
            if old.text in ("\\relax", "\\undefined", "\\@undefined"):
                self.define(name, None)
            else:
                meaning = self.meanings.of(old)
                self.define(name, Macro([old._replace(primitive=True)]) if meaning is None else meaning)

    def _new_switch(self, stream: Stream, token: Token) -> Sequence[Token]:
        switch = [each._replace(primitive=False) for each in stream.single()]
        for value in ("true", "false"):
            body = [*written("\\let", token), *switch, *written(f"\\if{value}", token)]
            self.meanings.set(f"\\{spell(switch)[3:]}{value}", Macro(body))
        return body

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
        if name.rstrip("*") not in DISPLAYS:
            self.define(f"\\begin {name}", Macro(opening, parameters))
            self.define(f"\\end {name}", Macro(closing))

    def _new_theorem(self, stream: Stream, token: Token) -> None:
        stream.take("*")
        stream.optional()
        name = spell(self.written_out(stream.argument()))
        self.define(f"\\c@{spell(stream.optional() or ())}", None)  # Each theorem steps that counter.
        title = _COUNTER.sub("", spell(self.written_out(stream.argument())))
        printed = re.findall(r"[^\W\d]+", title.replace("name", ""))
        stream.optional()
        self.titles[name] = next((word for word in (*printed, name) if kind_of(word)), "remark")
        self.define(f"\\begin {name}", None)
        self.define(f"\\end {name}", None)
        if token.text == "\\newtcbtheorem":
            stream.argument()
            options = written(rf"[{{#2}}]\label{{{stream.name()}:#3}}", token)
            body = [token.saying(f"\\begin{{{name}}}"), *options]
            self.define(f"\\begin {name}", Macro(body, [OPTIONAL, Parameter(), Parameter()]))
        self._defined_until(stream, token)

    def _set_hidden(self, stream: Stream, token: Token) -> None:
        reason = {"\\excludecomment": Reason.COMMENT, "\\@verbatim": Reason.CODE}.get(token.text)
        name = stream.name()
        self.define(f"\\begin {name}", reason)
        self.define(f"\\end {name}", None)

    def environment(self, stream: Stream, token: Token) -> Sequence[Token]:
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
            expansion = self.call(meaning, stream, token)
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
            trouble = f"the environment '{name}' is never closed"
            self.project.warn(token.place, f"{trouble}, so what follows is read")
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
