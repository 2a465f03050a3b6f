"""What stands within a paragraph of Markdown, as the tokens of the LaTeX that says the same."""

import html
import re

from chalkcheck.read.source.delimiters import CLOSER, OPENER, Delimiters
from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.tokens import (
    DISPLAY,
    END_OF_FORMULA,
    INLINE,
    UNCLOSED,
    Token,
    steering,
    tokenize,
    written,
)
from chalkcheck.read.source.tree import Look, Reason

BULLETS = re.compile(r"(?:[^\S\n]|>|(?:[-+*]|\d{1,9}[.)])(?=\s)){0,200}+")
_HIDING = {"<!--": "-->", "%%": "%%"} | {f"<{tag}": f"</{tag}>" for tag in ("pre", "code", "script", "style")}
_HIDING |= {"{% comment %}": "{% endcomment %}", "{% highlight": "{% endhighlight %}"}
_FORMS = {
    "hidden": rf"(?:{'|'.join(map(re.escape, _HIDING))})(?!(?<=[\w%])\w)",
    "input": r"\{\{<\s*include\s+([^\s>]{1,500})\s*>\}\}",
    "eqlabel": r"(?::eqlabel:`|\{#(?=eq))([^`\s}$]{1,200})[`}]",
    "eqref": r"[:{](?:eqref|eq|numref|ref|prf:ref)[:}]`(?:[^`<\n$]{0,200}<)?([^`<>\n$%]{1,200})>?`"
    r"|(?<!\w)@((?:eq|thm|lem|cor|prp|def|exm|exr|sec)-[\w-]*\w)|\\@ref\((?:(?!eq:)\w+:)?([\w:/-]+)\)"
    r"|\[([\w:-]{1,99})\]\(\)(?:\{[^}\n$]{0,99}\})?",
    "cite": r"[:{]cite[:a-z]{0,9}[:}]`[^`\n$]{1,200}`|\[-?@(?!eq-|thm-|lem-)[^]\n$\\]{1,200}\]",
    "footnote": r"\^\[(?:[^][$\n]|\$[^$]{1,500}\$|\[[^][\n]{0,200}\]){1,1000}+\]",
    "quoted": r"\$`(?!r )([^`\n]+)`\$|(?:\{math\}|:math:)`([^`]{1,2000})`",
    "code": r"(?<!`)`++",
    "formula": OPENER,
    "closer": CLOSER,
    "definition": r"\\(?:(?:re)?newcommand|providecommand|def|let|Declare[A-Za-z]+)\b",
    "division": r"<div\b[^<>$]{0,500}>|</div>",
    "par": r"</?(?:p|li|t[dhr]|h[1-6]|summary)\b[^<>$\n]{0,500}>",
    "address": r"\]\([^)\s]{0,500}\)|\bhttps?://[^\s<>)\]]++",
    "noise": r"</?[A-Za-z][^<>$\\\n]{0,500}>|\{%[^%$\\]{0,200}%\}|\{:? ?[.#][^}$\\\n]{0,200}\}|\[\^\w+\]:?"
    r"|[*_]+|!?\[|\]",
    "plain": r"&#?\w{1,9};|\\[^A-Za-z\n]|[%&|\n]",
}
_MARKUP = re.compile(
    r"(?=[]<%{:@\\[$`h*_^!&|\n])(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()) + ")"
)
_IN_MATH = re.compile(
    r"(?m)(?P<kept>\\[\\%]|%.*)|&(?:amp|lt|gt);|\\[_*]|\(\\#(?P<label>eq:[\w:/-]+)\)|^:label: *(?P<name>\S+)"
)
_COMPUTED = re.compile(r"r |\{\w+\} ")  # R Markdown and Quarto print the value of such code
_LABEL = re.compile(r" +\(([\w:.-]+)\) *(?=\n|\Z)")


class MarkupReader:
    def __init__(self, source: Source, project: Project, delimiters: Delimiters) -> None:
        self.source, self.project, self.text, self.delimiters = source, project, source.text, delimiters
        self.tokens: list[Token] = []
        self.in_table = False
        self.emphases: dict[str, int] = {}  # for each open one, as "**", the position of its token

    def say(self, latex: str, start: int, end: int = 0) -> None:
        self.tokens += written(latex, Token("", self.source, start, max(start, end)))

    def mark(self, text: str, start: int, end: int = 0) -> None:
        self.tokens.append(Token(text, self.source, start, max(start, end)))

    def show(self, text: str, at: int, look: Look = Look.PLAIN) -> None:
        """Print what the reader is not told, with a command that says nothing."""
        self.tokens.append(Token("\\/", self.source, at, at, True, look=look, shown=text))

    def emphasis(self, signs: str, start: int, end: int) -> None:
        """Signs that neither open nor close an emphasis are printed."""
        before, after = self.text[start - 1 : start].strip(), self.text[end : end + 1].strip()
        within_a_word = "_" in signs and before.isalnum() and after.isalnum()
        if before and not within_a_word and (first := self.emphases.pop(signs, None)) is not None:
            look = Look(min(len(signs), Look.ITALIC | Look.BOLD))
            self.tokens[first] = self.tokens[first]._replace(shown="")
            self.tokens[first:] = [each._replace(look=each.look | look) for each in self.tokens[first:]]
            return
        if after and not within_a_word and len(signs) <= 3:
            self.emphases[signs] = len(self.tokens)
        self.show(signs, start)

    def tex(self, start: int, end: int) -> None:
        self.tokens += tokenize(self.text[start:end], self.source, start, self.project)

    def leave(self, start: int, end: int, reason: Reason) -> int:
        self.project.leave(self.source, start, end, reason)
        return end

    def warn(self, start: int, text: str) -> None:
        self.project.warn(self.source.place(start, start), text)

    def line_end(self, position: int) -> int:
        return self.source.starts[self.source.line(position)] - 1

    def inline(self, position: int, end: int) -> tuple[int, str]:
        """Read to `end`, to the next line or past a tag that bears on blocks. Say how far, and that tag."""
        while match := _MARKUP.search(self.text, position, end):
            self.tex(position, match.start())
            position = self.markup(match, end)
            if match[0] == "\n" or match.lastgroup == "division":
                return position, match[0].strip()
        self.tex(position, end)
        return end, ""

    def braced(self, start: int, end: int) -> None:
        self.say("{", start)
        while start < end:
            start, _ = self.inline(start, end)
        self.say("}", end)

    def markup(self, match: re.Match[str], limit: int) -> int:
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "formula":
            return self.formula(match, min(limit, self.line_end(start)) if self.in_table else limit)
        if kind == "hidden":
            return self.hidden(match, limit)
        end = self.delimiters.code_end(match, limit) if kind == "code" else end
        if kind == "address" or end > match.end():
            self.leave(start, end, Reason.CODE)
            if kind == "code" and not _COMPUTED.match(code := self.text[start:end].strip("`")):
                if self.text.endswith("}", 0, start):  # a role, as in {doc}`words <target>`
                    self.show(code.partition(" <")[0], start)
                else:
                    self.show(code, start, Look.CODE)
        elif match[0][0] in "*_":
            self.emphasis(match[0], start, end)
        elif kind == "footnote":
            self.say(r"\footnote", start)
            self.braced(start + 2, end - 1)
        elif kind == "definition":
            self.tex(start, end := self.delimiters.definition_end(start, limit))
        elif kind in ("quoted", "input", "eqlabel", "eqref"):
            group = max(number for number, part in enumerate(match.groups(), 1) if part)
            if kind == "quoted":
                self.math(INLINE, start, *match.span(group), end)
            else:
                self.say(f"\\{kind}{{{match[group]}}}", start, end)
        elif kind in ("cite", "par") or (match[0] == "|" and self.in_table):
            self.say({"cite": r"\cite{}", "par": r"\par", "plain": "&"}[kind or ""], start, end)
        elif kind == "closer" and self.delimiters.after_mathematics(start):
            self.warn(start, f"{match[0]} closes a formula that was never opened")
        elif kind in ("plain", "closer"):
            if kind == "closer":
                self.leave(start, end, Reason.DOLLAR)
            sign = html.unescape(match[0])[-1:].strip("\\").strip() or " "
            self.mark(f"\\{sign}" if sign in "%&$#_{}" else sign, start, end)
        return end

    def hidden(self, match: re.Match[str], limit: int) -> int:
        """Step over a comment, or over code in HTML."""
        (start, end), closer = match.span(), _HIDING[match[0]]
        if closer == "%%" and self.line_end(start) > end:
            limit = min(limit, self.delimiters.gap(end))
        if not 0 <= (stop := self.delimiters.find(closer, end)) <= limit - len(closer):
            if closer == "-->" and self.delimiters.last > start:
                self.warn(start, "this comment is never closed, so what follows it is read")
            return end
        if closer.startswith("</") or "highlight" in closer:
            return self.leave(start, stop + len(closer), Reason.CODE)
        self.tokens += steering(self.text[end:stop], self.source, end, self.project)
        return self.leave(start, stop + len(closer), Reason.COMMENT)

    def formula(self, match: re.Match[str], limit: int) -> int:
        (start, first), opener = match.span(), match[0]
        stop, end = self.delimiters.extent(match, limit)
        if stop is None:
            self.leave(start, first, Reason.DOLLAR)
            self.mark("\\$" if opener == "$" else opener[-1], start, first)
        elif opener.startswith("\\begin") and end > stop:
            self.math("" if match["display"] else DISPLAY, start, start, end, end)
        else:
            displayed = opener not in ("$", "\\(", "\\\\(", "{% m %}", "{%m%}")
            self.math(DISPLAY if displayed else INLINE, start, first, stop, end, closed=end > stop)
            if displayed and (label := _LABEL.match(self.text, end, limit)):
                self.say(rf"\eqlabel{{{label[1]}}}", *label.span())
                return label.end()
        return end

    def math(self, kind: str, start: int, first: int, stop: int, end: int, closed: bool = True) -> None:
        """A formula from `start` to `end`, whose delimiters leave the text from `first` to `stop`."""
        text, at = self.text[first:stop], 0
        line = self.source.starts[self.source.line(start) - 1]
        if ">" in text and (depth := self.text.count(">", line, after(BULLETS, self.text, line))):
            margin = rf"(?<=\n)(?:[^\S\n]*>){{1,{depth}}}"
            text = re.sub(margin, lambda marks: " " * len(marks[0]), self.text[first - 1] + text)[1:]
        if kind:
            self.mark(kind, start, first)
        for match in (each for each in _IN_MATH.finditer(text) if not each["kept"]):
            self.tokens += tokenize(text[at : match.start()], self.source, first + at, self.project)
            label, at = match["label"] or match["name"], match.end()
            latex = rf"\label{{{label}}}" if label else html.unescape(match[0])[-1]
            self.say(latex, first + match.start(), first + at)
        self.tokens += tokenize(text[at:], self.source, first + at, self.project)
        if kind:
            self.mark(END_OF_FORMULA if closed else UNCLOSED, max(first, stop), end)


def after(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
