"""The blocks of Markdown and its dialects, as the tokens of the LaTeX that says the same.

A formula may hold lines that look like lists or headings. So the text is scanned once from start to end,
and a block that the Markdown parser found counts only if it does not start within a formula.
"""

import re

from chalkcheck.read.source.delimiters import OPENER, Delimiters
from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.layout import Part, directive, is_code, parts_of
from chalkcheck.read.source.looks import veiled
from chalkcheck.read.source.markup import BULLETS, MarkupReader, after
from chalkcheck.read.source.tokens import DISPLAY, NEW_ROW, Token
from chalkcheck.read.source.tree import Look, Reason

MARKDOWN = frozenset({".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb"})
FRONT_MATTER = re.compile(r"\s*+---[^\S\n]*\n(\s*+(?:#|[\w-]+ *:)(?s:.*?))\n(?:---|\.\.\.)[^\S\n]*(?=\n|\Z)")

_MARGIN = re.compile(r"(?:[^\S\n]|>)*+")
_CALLOUT = re.compile(r"\[!([\w-]+)[^]\n]*\][-+]?|#+ *(\{ *\..*\})")
_OPTION = re.compile(r"(?:[^\S\n]|>)*+(?:---[^\S\n]*\n(?s:.*?)---|:[\w-]+:(?!`).*)[^\S\n]*\n")
_TITLE = re.compile(r"""\b(?:name|title) *= *(["'])(.{0,500}?)\1""")
_LABEL = re.compile(r"""(?:#|, *|label *= *["'])([\w:-]++)(?! *=)""")
_TITLED = re.compile(r"callout|#\w{3}-|\.(proof|rem|sol)")  # Quarto takes the heading of these for a title.
_HIDDEN = re.compile(r"(^|\.)(notes|(content-)?hidden)(?![\w-])|\bwhen-profile\b")  # of a div
_HEADING = re.compile(r"\s*#+ ([^\n{]*)")
_CHILD = re.compile(r"""^\{include\}\s*(\S+)|^\{r\b.*\bchild *= *["'](.*?)["']""")
_GAP = re.compile(r"(?<=\S)[^\S\n]*\n[^\S\n]*\n\s*+(?![-+=<>&]|\Z)")


def markdown_tokens(source: Source, project: Project) -> list[Token]:
    return _Reader(source, project).read()


class _Reader(MarkupReader):
    def __init__(self, source: Source, project: Project) -> None:
        self.start = 0 if source.whole else after(FRONT_MATTER, source.text, 0)
        self.chunks = source.path.suffix.lower() in (".qmd", ".rmd")  # there ```{name} is code, as a rule
        self.parts = parts_of(source, self.start, self.chunks)
        fences = (part.start for parts in self.parts.values() for part in parts if part.kind == "fence")
        super().__init__(source, project, Delimiters(source.text, fences))
        self.myst = not self.chunks and bool(re.search(r"(?m)^(`{3,}|:{3,})\{[a-z]|^jupytext:", self.text))
        self.open: list[tuple[Part, str]] = []  # each with the environment that it began
        self.divisions: list[str] = []

    def read(self) -> list[Token]:
        position = self.leave(0, self.start, Reason.NOT_PRINTED) if self.start else 0
        while position < len(self.text):
            if position == 0 or self.text[position - 1] == "\n":
                position = self.line_start(position)
            position, tag = self.inline(position, len(self.text))
            if tag == "</div>":
                self.end_division(position)
            elif tag:
                classes = ".".join(re.findall(r"""class=["']([^"']*)""", tag)).replace(" ", ".")
                self.divisions.append(self.begin(classes, position, (position, position)))
        while self.open:
            self.end(self.open.pop()[1], position)
        self.say(r"\par", position)
        return veiled(self.tokens, self.text)

    def line_start(self, position: int) -> int:
        """Take in the blocks that open on this line, and say where its text begins."""
        text, end = self.text, self.line_end(position)
        while self.open and (
            self.open[-1][0].end <= position
            or (text.startswith(":::", position) and self.open[-1][0].kind != "fence")
        ):
            self.end(self.open.pop()[1], position)
        if self.open and self.open[-1][0].kind == "fence" and position >= self.open[-1][0].inside[1]:
            return end
        start = after(_MARGIN, text, position)
        for part in self.parts.get(position, ()):
            start = start if part.kind in ("table", "code") else min(after(BULLETS, text, position), end)
            if (rest := self.block(part, start, end)) is not None:
                return rest
        self.in_table = bool(self.open) and self.open[-1][0].kind == "table"
        if text.startswith(":::", start):
            return self.division(text[start:end].strip(": \t"), start, end)
        if self.myst and text.startswith("%", start):
            self.tex(start, end)
            return end
        empty = re.fullmatch(r"[-=*_+|:\s]*|\([\w:-]+\)=\s*", text[start:end])
        if empty or self.in_table:
            self.say(r"\par", position)
            self.emphases.clear()
        if self.in_table:
            self.mark(NEW_ROW, position)
        return end if empty else start

    def block(self, part: Part, start: int, end: int) -> int | None:
        """Open a block on the line from `start` to `end`, and say where to go on if that line is done."""
        line = self.text[start:end]
        if part.kind in ("fence", "code"):
            return self.fence(part, start, end)
        if part.kind == "heading" and not (part.end > end + 1 and re.search(OPENER, line)):
            self.mark(f"\\heading:{part.info}", start, end)
            self.braced(end - len(line.lstrip("# ")), start + len(line.rstrip("# ")))
            self.say("".join(rf"\label{{{name}}}" for name in re.findall(r"\{#([\w:-]+)", line)), end)
            return part.end - 1
        if part.kind == "admonition":
            title = (start + line.find('"') + 1, start + line.rfind('"')) if '"' in line else (end, end)
            self.open.append((part, self.begin(line[4:].partition('"')[0].strip(), start, title)))
            return end
        if part.kind == "quote" and (callout := _CALLOUT.match(line)):
            title = (start + callout.end(), end)
            self.open.append((part, self.begin(callout[1] or callout[2], start, title)))
            return end
        if part.kind in ("list", "table"):
            self.open.append((part, "itemize" if part.kind == "list" else "tabu"))
            self.mark(f"\\begin{{{self.open[-1][1]}}}", start)
        if part.kind == "item":
            number = re.search(r"(\d+[.)])\s*$", self.text[part.start : start])
            self.tokens.append(
                Token("\\item", self.source, start, start, True, shown=number[1] if number else "")
            )
            self.say(r"\relax", start)
            self.emphases.clear()
        return None

    def begin(self, attributes: str, start: int, title: tuple[int, int], label: str = "") -> str:
        """Open the environment that `{.proof}`, `{#thm-name}` or `{prf:lemma}` asks for, and name it."""
        names = re.findall(r"(?:^|[.#:{])([A-Za-z]++)(?!:)", _TITLE.sub("", attributes))
        name = next(filter(kind_of, names), "block")
        if _TITLE.search(attributes) and (named := _TITLE.search(self.text, start)):
            title = named.span(2)
        self.say(r"\par", start)
        look = Look.HIDDEN if _HIDDEN.search(_TITLE.sub("", attributes)) else Look.PLAIN
        self.tokens.append(Token(f"\\begin{{{name}}}", self.source, start, start, look=look))
        self.say("" if name == "block" else "[", start)
        self.braced(*title)
        if name != "block":
            proves = "".join(rf"\ref{{{each}}}" for each in re.findall(r'ref="([\w:-]+)"', attributes))
            label = label or "".join(_LABEL.findall(_TITLE.sub("", attributes))[:1])
            self.say(rf"{proves}]\label{{{label}}}", title[1])
        return name

    def end(self, name: str, position: int) -> None:
        self.mark(f"\\end{{{name}}}", position)
        self.say(r"\par", position)

    def end_division(self, position: int) -> int:
        self.end(self.divisions.pop() if self.divisions else "", position)
        return position

    def division(self, info: str, start: int, end: int) -> int:
        """A line of colons, which opens or closes a div of Pandoc or a directive of MyST."""
        if not info:
            return self.end_division(end)
        title, position, label = (end, end), end + 1, ""
        if name := directive(info):
            last = self.delimiters.wall(end)
            literal = name == "math" or (self.myst and is_code(info, self.chunks))
            if literal and self.text.startswith(":::", after(_MARGIN, self.text, last)):
                part = Part("fence", start, self.line_end(last) + 1, info, (end + 1, last))
                return self.fence(part, start, end)
            title, (position, label) = (self.text.index("}", start) + 1, end), self.options(end + 1)
        elif _TITLED.search(info) and (heading := _HEADING.match(self.text, end)):
            title, position = heading.span(1), heading.end() + 1
        self.divisions.append(self.begin(info, start, title, label))
        return min(position - 1, len(self.text))

    def options(self, start: int) -> tuple[int, str]:
        """Where the options of a directive end, and the label among them."""
        position = start
        while option := _OPTION.match(self.text, position, self.delimiters.wall(position)):
            position = self.leave(*option.span(), Reason.NOT_PRINTED)
        return position, "".join(re.findall(r"\b(?:label|name): *([\w:.-]+)", self.text[start:position])[:1])

    def fence(self, part: Part, start: int, end: int) -> int:
        name, last, (first, stop) = directive(part.info), min(part.end - 1, len(self.text)), part.inside
        title = (self.text.find("}", start, end) + 1 or end if name else end, end)
        if not part.closed and self.delimiters.last > start:
            self.warn(start, "this block is never closed, so it is taken to end at the next empty line")
        if name == "math" or part.info in ("math", "{.math}"):
            first, label = self.options(first) if name else (first, "")
            first = title[0] if self.text[slice(*title)].strip() else min(first, stop)
            for gap in () if "\\begin" in self.text[first:stop] else _GAP.finditer(self.text, first, stop):
                self.math(DISPLAY, start, first, gap.start(), gap.start())
                start = first = gap.end()
            self.math(DISPLAY, start, first, stop, last)
            self.say(rf"\eqlabel{{{label}}}" if label else "", last)
        elif re.fullmatch(r"\{=(la)?tex\}|\{raw\}\s*latex", part.info):
            self.tex(first, stop)
        elif (child := _CHILD.search(part.info)) or is_code(part.info, self.chunks):
            self.leave(part.start, last, Reason.CODE)
            self.say(rf"\par\input{{{child[1] or child[2]}}}\par" if child else r"\par", start, end)
            if part.kind == "code" and self.text.startswith(("$$", "\\begin{", "\\["), start):
                self.warn(
                    start, "this formula is indented so far that it is shown as code, so it is not read"
                )
            elif name == "eval-rst" and re.search("math::|:math:", self.text[first:stop]):
                self.warn(start, "formulas in reStructuredText are not read; write them in Markdown")
        elif name.endswith("-end"):
            self.end_division(last)
        else:
            first, label = self.options(first)
            opened = self.begin(part.info.partition("} ")[0], start, title, label)
            self.divisions += [opened] * name.endswith("-start")
            self.open.append((part, "" if name.endswith("-start") else opened))
            return max(end, min(first, stop) - 1)
        return last
