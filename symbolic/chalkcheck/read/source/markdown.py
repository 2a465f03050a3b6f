"""Markdown and Quarto, as the tokens of the LaTeX that says the same."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from chalkcheck.read.source.environments import DISPLAYS, kind_of
from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.macros import written
from chalkcheck.read.source.tokens import Token, steering, tokenize

MARKDOWN = frozenset({".md", ".markdown", ".qmd", ".rmd", ".txt"})

_SECTIONS = ("chapter", "section", "subsection", "subsubsection")
_IN_A_PARAGRAPH = r"(?:[^\n]|\n(?![^\S\n]*\n))"
_MARKUP = re.compile(
    rf"""(?P<front>\A---[^\S\n]*\n(?s:.*?)\n(?:---|\.\.\.)[^\S\n]*$)
    | ^[^\S\n]*(?:>[^\S\n]*)*\#{{1,6}}[^\S\n]*(?P<block>\{{[^\S\n]*\..*\}})[^\S\n]*$
    | ^[^\S\n]*:::+(?P<division>.*)
    | <!--(?P<comment>(?s:.*?))(?:-->|\Z)
    | \{{\{{<\s*include\s+(?P<include>[^\s>]+)\s*>\}}\}}
    | (?::eqlabel:`|\{{\#(?=eq))(?P<label>[^`\s}}]+)[`}}]
    | (?:(?::|\{{)(?:eqref|eq)(?::|\}})`|@(?=eq-|thm-|lem-)|\[(?=[\w:-]{{1,99}}\]\(\)))
      (?P<reference>[\w:+-]*\w)(?:`|\]\(\)(?:\{{[^}}\n]*\}})?)?
    | \$`(?P<quoted>[^`\n]+)`\$
    | (?P<code>(?<!`)(?P<ticks>`++){_IN_A_PARAGRAPH}{{1,2000}}?(?<!`)(?P=ticks)(?!`)
      | <(?P<tag>pre|code|script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z))
    | \$\$(?P<display>(?:[^\\$]|\\(?s:.)|\$(?!\$))*+)\$\$
    | \\\\?\[(?P<bracketed>{_IN_A_PARAGRAPH}{{1,5000}}?)\\\\?\]
    | \\\\?\((?P<parenthesized>{_IN_A_PARAGRAPH}{{1,2000}}?)\\\\?\)
    | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(sorted(DISPLAYS))})\*?)\}}
      (?s:.*?)(?:\\end\{{(?P=name)\}}|\Z))
    | \$(?P<inline>(?![\d.,]+[kKM]?[\s,.]+[A-Za-z]{{2,}}\s)(?:\\.|(?!\$){_IN_A_PARAGRAPH})++)\$(?!\d)
    | (?P<noise>\]\([^)\s]*\)|</?[A-Za-z][^<>$\n]*>|[*_\[]+|^[^\S\n]*>)
    | (?P<plain>\\[^A-Za-z\n]|[$%])
    | \n""",
    re.VERBOSE | re.MULTILINE,
)
_DEFINITION = re.compile(r"[^\S\n]*\\((re)?newcommand|providecommand|def|let|Declare[A-Za-z]+)\b.*")


def markdown_tokens(source: Source, project: Project) -> Iterator[Token]:
    return _Reader(source, project).tokens()


class _Reader:
    def __init__(self, source: Source, project: Project) -> None:
        from markdown_it import MarkdownIt

        self.source, self.project, self.text = source, project, source.text
        self.starts = [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text)]
        self.divisions: list[str] = []
        blocks = MarkdownIt("commonmark").disable("inline").parse(self.text.replace("\u00a0", " "))
        self.blocks = {
            self.starts[block.map[0]]: block
            for block in blocks
            if block.map and block.type in ("fence", "code_block", "heading_open", "list_item_open")
        }
        self.admonitions = bool(re.search(r"^(!!!|\?\?\?) ", self.text, re.MULTILINE))  # they indent prose

    def line(self, position: int) -> int:
        return bisect_right(self.starts, position, hi=len(self.starts) - 1)

    def say(self, latex: str, position: int) -> list[Token]:
        return written(latex, Token(" ", self.source, position, position))

    def tex(self, start: int, end: int) -> Iterator[Token]:
        return tokenize(self.text[start:end], self.source, start, self.project)

    def tokens(self) -> Iterator[Token]:
        position = 0
        while position < len(self.text):
            if position == 0 or self.text[position - 1] == "\n":
                tokens, after = self.line_start(position)
                yield from tokens
                if after > position:
                    position = after
                    continue
            match = _MARKUP.search(self.text, position)
            yield from self.tex(position, match.start() if match else len(self.text))
            if not match:
                return
            yield from self.markup(match)
            position = match.end()

    def line_start(self, position: int) -> tuple[list[Token], int]:
        """What a block that opens on this line stands for, and where to read on."""
        line = self.line(position)
        if _DEFINITION.match(self.text, position):
            return list(self.tex(position, self.starts[line])), self.starts[line]
        if not self.text[position : self.starts[line]].strip("> \t\n\u00a0"):
            return self.say(r"\par ", position), position
        block = self.blocks.get(position)
        if block is None or block.map is None or (block.type == "code_block" and self.admonitions):
            return [], position
        end = self.starts[min(block.map[1], len(self.starts) - 1)]
        if block.type == "list_item_open":
            return self.say(r"\item ", position), position
        if block.type == "heading_open":
            title = self.text[position : self.starts[line]].strip("#>*_ \n")
            if not block.markup.startswith("#") and re.search(r"[$\\]", self.text[position:end]):
                return [], position  # a line of a formula that holds only "=" underlines nothing
            if title.startswith("{") or kind_of(re.split(r"\W", title)[0]):
                return self.say(r"\par ", position), position
            words = " ".join(re.findall(r"[A-Za-z]+", title))
            return self.say(f"\\{_SECTIONS[min(int(block.tag[1]), 4) - 1]}{{{words}}}", position), end
        language = block.info.strip()
        inside = (self.starts[line], self.starts[max(line, block.map[1] - 1)])
        if language in ("math", "{math}"):
            return list(self.math(*inside, "\\[", "\\]")), end
        if language in ("{=latex}", "{=tex}"):
            return list(self.tex(*inside)), end
        return self.say(r"\par ", position), end

    def math(self, start: int, end: int, opening: str, closing: str) -> Iterator[Token]:
        text = self.text[start:end]
        if self.text[self.starts[self.line(start) - 1] : start][:9].lstrip().startswith(">"):
            text = re.sub(r"\n[^\S\n]*>", "\n", text)
        text = re.sub(r"(?m)^:label:\s*(\S+)", r"\\label{\1}", text)
        text = re.sub("&(amp|lt|gt);", lambda entity: html.unescape(entity[0]), text)
        yield from self.say(opening, start)
        for token in tokenize(text, self.source, start, self.project):
            escaped = {"\\_": "_", "\\*": "*", "\\par": " "}.get(token.text)
            yield token.saying(escaped) if escaped else token
        yield from self.say(closing, end)

    def markup(self, match: re.Match[str]) -> Iterator[Token]:
        kind, start = match.lastgroup, match.start()
        if kind in ("display", "bracketed"):
            yield from self.math(*match.span(kind), "\\[", "\\]")
        elif kind in ("inline", "parenthesized", "quoted"):
            yield from self.math(*match.span(kind), "\\(", "\\)")
        elif kind == "environment":
            yield from self.math(*match.span(kind), "", "")
        elif kind == "comment":
            yield from steering(match[kind], self.source, start, self.project)
        elif kind in ("label", "reference", "include"):
            command = {"label": "eqlabel", "reference": "eqref", "include": "input"}[kind]
            yield from self.say(f"\\{command}{{{match[kind].replace('%', '')}}}", start)
        elif kind == "block":
            yield from self.say(rf"\par {self.environment(match[kind])}. ", start)
        elif kind == "division":
            yield from self.say(self.division(match[kind].strip(": \t")), start)
        elif kind != "noise":
            yield Token(" ", self.source, start, start)

    @staticmethod
    def environment(attributes: str) -> str:
        """The environment that `{.proof}`, `{#thm-name}` or `{prf:lemma}` asks for."""
        names = re.findall(r"(?:^|[.#:{])([A-Za-z]+)", attributes)
        return next((name.capitalize() for name in names if kind_of(name)), "")

    def division(self, attributes: str) -> str:
        if not attributes:
            name = self.divisions.pop() if self.divisions else ""
            return rf"\end{{{name}}}\par " if name else r"\par "
        name = self.environment(attributes)
        self.divisions.append(name)
        if not name:
            return r"\par "
        proves = "".join(rf"[\ref{{{each}}}]" for each in re.findall(r'ref="([\w:-]+)"', attributes))
        labels = "".join(rf"\label{{{each}}}" for each in re.findall(r"#([\w:-]+)", attributes))
        return rf"\par\begin{{{name}}}{proves}{labels} "
