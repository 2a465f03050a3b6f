"""The files that a document draws on: includes, packages, and the main document that it is a part of."""

import re
from collections.abc import Sequence
from pathlib import Path

from chalkcheck.messages import InputError
from chalkcheck.read.source.conditionals import Undecided
from chalkcheck.read.source.definitions import Definitions
from chalkcheck.read.source.expansion import MOST_GROWTH
from chalkcheck.read.source.files import Project, Source, refusal
from chalkcheck.read.source.macros import Macro, Stream
from chalkcheck.read.source.markdown import MARKDOWN, markdown_tokens
from chalkcheck.read.source.meanings import Meaning
from chalkcheck.read.source.notebooks import markdown_cells
from chalkcheck.read.source.sites import CONFIGURATIONS, configured
from chalkcheck.read.source.tokens import COMMENT, END_OF_COMMENT, Token, leave, spell, tokenize_file, written
from chalkcheck.read.source.tree import Missing, Reason

_PACKAGES = {path.stem: path for path in Path(__file__).with_name("packages").glob("*.sty")}
_INSTALLED = re.compile(
    r"(xy(pic)?|epsf|psfig|glyphtounicode|amssym|pdfcolor|insbox|pictex|binhex)(\.\w+)?|.*\.(clo|def|cfg|code\.tex)"
)
_DISTRIBUTED = "generated with the docstrip utility"  # heads the copy of an installed package
_DEFINES = re.compile(
    r"\\((re)?new|provide|Declare|New|[gex]?def\b|let\b|input|include\b|set[bc]|\w+(true|false)\b)"
)


class _Reached(Exception):
    """The main document has come to the part that is to be read."""


class Loader(Definitions):
    def __init__(self, project: Project, main: Source) -> None:
        super().__init__(project)
        self.main = main
        self.folders = [main.path.parent]  # where TeX would look for an include
        self.open_files: list[Path] = []
        self.loaded: set[Path] = set()
        self.options: list[list[str]] = [[]]  # of the class, and of each package that is being loaded
        self.borrowing = False  # only definitions are wanted of what is being read
        # The number of warnings, and the meanings, at its \begin{document}.
        self.body: tuple[int, dict[str, Meaning]] | None = None
        self.title = ""
        self.commands |= {
            **dict.fromkeys(["\\input", "\\include", "\\subfile"], self._include),
            **dict.fromkeys(["\\usepackage", "\\RequirePackage"], self._use),
            **dict.fromkeys(["\\documentclass", "\\LoadClass"], self._use),
            **dict.fromkeys(["\\begin", "\\end"], self._document),
            "\\endinput": self._end_input,
        }
        self.tests["\\if@file"] = self._exists
        self.expansions["\\ProcessOptions"] = self._process_options
        start = Token(" ", main, 0, 0)
        self.grouping = main.path.suffix.lower() not in MARKDOWN
        for name in ("latex", "etoolbox") if self.grouping else ("latex", "etoolbox", "katex"):
            self._standard(name, start)

    def _standard(self, name: str, at: Token) -> None:
        if (path := _PACKAGES.get(name)) and path not in self.loaded:
            self.loaded.add(path)
            self.expand(written(path.read_text("utf-8"), at))

    def file(self, source: Source) -> list[Token]:
        """What the file prints."""
        suffix = source.path.suffix.lower()
        self.open_files.append(source.path.resolve())
        try:
            tokens: list[Token] = []
            if suffix == ".html":  # Indentation makes no code there.
                source = Source(source.path, re.sub(r"(?m)^[ \t]+", "", source.text))
            if suffix in CONFIGURATIONS or suffix in MARKDOWN:
                self._configure(source)
            if suffix in MARKDOWN or suffix == ".html":
                cells = [*markdown_cells(source, self.project)] if suffix == ".ipynb" else [source]
                self.project.pages += () if self.borrowing else cells
                tokens += (token for cell in cells for token in markdown_tokens(cell, self.project))
            elif suffix not in CONFIGURATIONS:
                source, tokens = tokenize_file(source, self.project)
                self.project.pages += () if self.borrowing else [source]
            self.allowance += MOST_GROWTH * len(tokens)
            printed = self.expand(tokens)
        finally:
            self.open_files.pop()
        texts = [token.text for token in printed]
        if "\\begin{document}" in texts and (not self.open_files or "\\end{document}" in texts):
            return self._without_preamble(printed, texts.index("\\begin{document}"))
        return printed

    def _without_preamble(self, tokens: list[Token], start: int) -> list[Token]:
        leave(tokens[:start], Reason.NOT_PRINTED, self.project)
        titles = (at for at in range(start) if tokens[at].text == "\\title")
        if not self.open_files and (at := next(titles, None)) is not None:
            (stream := Stream(tokens[at + 1 : start])).optional()
            self.title = stream.name()
        comments, inside = [], False
        for token in tokens[:start]:
            inside |= token.text == COMMENT
            comments += [token] * inside
            inside &= token.text != END_OF_COMMENT
        return [*comments, *(token for token in tokens[start + 1 :] if token.text != "\\end{document}")]

    def _configure(self, source: Source) -> None:
        """Take the macros that a site's settings or a page's front matter give."""
        at = Token(" ", source, 0, 0)
        latex, names = configured(source, self.project)
        for name in names:
            if path := self.project.find([name, f"docs/{name}"], [source.path.parent]):
                self.borrow(path, at)
        self.expand(written(latex, at))

    def borrow(self, path: Path, at: Token) -> None:
        """Take the definitions of a file, once; of a main document, those before the part that is read."""
        if path.resolve() in {*self.loaded, *self.open_files, self.main.path.resolve()}:
            return
        self.loaded.add(path.resolve())
        outer, self.borrowing, self.body = (self.borrowing, self.body), True, None
        reached, told = False, len(self.project.warnings)
        try:
            source = self.project.read(path)
            if _DISTRIBUTED in source.text[:1000]:
                self._standard(path.stem, at)
            else:
                with self.nested(at):
                    self.file(source)
        except _Reached:
            reached = True
        except InputError:
            if self.body is None:
                raise
        if self.body:  # What goes wrong in the other parts is told where they are read.
            del self.project.warnings[self.body[0] :]
            if not reached:
                self.meanings.table |= self.body[1]
        if path.suffix.lower() in (".sty", ".cls", ".html", *MARKDOWN):  # Only a missing file matters there.
            lines = {(each.place.file, each.place.line) for each in self.project.missing}
            warnings = self.project.warnings
            warnings[told:] = [each for each in warnings[told:] if (each.file, each.line) in lines]
        self.meanings.mode = ""
        self.borrowing, self.body = outer

    def _document(self, stream: Stream, token: Token) -> Sequence[Token]:
        printed = self.environment(stream, token)
        if spell(printed) not in ("\\begin{document}", "\\end{document}"):
            return printed
        if token.source.path.suffix.lower() in MARKDOWN:
            return ()
        if token.text == "\\end":
            self._end_input(stream, token)
        elif self.borrowing and self.body is None:
            self.body = len(self.project.warnings), dict(self.meanings.table)
        if token.text == "\\begin" and "\\@begindocumenthook" in self.meanings.table:
            stream.push(written(r"\@begindocumenthook\global\let\@begindocumenthook\relax", token))
        return printed

    def _end_input(self, stream: Stream, _: Token) -> None:
        leave(stream.pop(len(stream.waiting)), Reason.NOT_PRINTED, self.project)

    def _find(self, names: Sequence[str], token: Token) -> Path | None:
        return self.project.find(names, [*self.folders, token.source.path.parent, self.project.root])

    def _exists(self, stream: Stream) -> bool:
        parts = stream.argument()
        name = self.text(parts)
        if parts and self._find([name, f"{name}.tex"], parts[0]):
            return True
        if name.endswith((".sty", ".cls")) or not self.project.holds(self.folders[0] / name):
            raise Undecided
        return False

    def _missing(self, name: str, token: Token) -> None:
        folders, names = (*self.folders, token.source.path.parent), (name, f"{name}.tex")
        inside = any(all(self.project.holds(folder / each) for each in names) for folder in folders)
        trouble = "was not found" if inside else "lies outside the project's folder and was not read"
        if not self.body:
            self.project.warn(token.place, f"the included file '{name}' {trouble}")
            self.project.missing.append(Missing(name, token.place))

    def _include(self, stream: Stream, token: Token) -> Sequence[Token]:
        if stream.peek() == "{":
            parts = stream.argument()
        else:
            parts = stream.single()
            while stream.waiting and stream.waiting[-1].text[0] not in " \\}":
                parts.append(stream.waiting.pop())
        name = spell(self.written_out(parts)).strip('"')
        path = self._find([f"{name}.tex", name if self.grouping else name.lstrip("/")], token)
        if path is None:
            if not _INSTALLED.fullmatch(name):
                self._missing(name, token)
            return ()
        if self.borrowing and path.resolve() == self.main.path.resolve():
            raise _Reached
        if path.resolve() in self.open_files:
            raise refusal(token.place, f"'{name}' is part of an include cycle: it includes itself")
        source = self.project.read(path)
        if self.body and not _DEFINES.search(source.text):
            return ()
        if not self.borrowing:
            self.project.included[path] = None
        with self.nested(token):
            return self.file(source)

    def _use(self, stream: Stream, token: Token) -> None:
        options = [option.strip() for option in spell(self.written_out(stream.optional() or ())).split(",")]
        suffix = ".cls" if token.text.lower().endswith("class") else ".sty"
        if token.text == "\\documentclass":
            self.options[0] = options
        for name in map(str.strip, spell(self.written_out(stream.argument())).split(",")):
            self.options.append(options)
            self.meanings.set(f"\\ver@{name}{suffix}", Macro([]), everywhere=True)
            if name == "subfiles" and suffix == ".cls":
                self.use_root(options[0], token)
            elif path := self._find([name + suffix], token):
                self.borrow(path, token)
            elif "/" in name:
                self._missing(name + suffix, token)
            else:
                self._standard(name, token)
            self.options.pop()

    def _process_options(self, stream: Stream, token: Token) -> Sequence[Token]:
        stream.take("*")
        given = {f"\\ds@{option}" for option in (*self.options[0], *self.options[-1])}
        stream.taken += len(self.meanings.table)
        return [token._replace(text=name, made=True) for name in self.meanings.table if name in given]

    def use_root(self, name: str, at: Token) -> None:
        """Take the macros of the document that this file is a chapter of."""
        if path := self.project.find([name, f"{name}.tex"], [at.source.path.parent]):
            self.folders.insert(0, path.parent)
            self.borrow(path, at)
        elif not self.loaded - set(_PACKAGES.values()):
            self.project.warn(at.place, f"the root file '{name}' is not in the project's folder")
