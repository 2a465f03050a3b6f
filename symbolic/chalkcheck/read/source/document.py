"""From a file to its document tree."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from chalkcheck.read.source.environments import DISPLAYS
from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.includes import Loader
from chalkcheck.read.source.markdown import FRONT_MATTER, MARKDOWN
from chalkcheck.read.source.outline import outline
from chalkcheck.read.source.roots import main_document_of
from chalkcheck.read.source.sites import site_files
from chalkcheck.read.source.tokens import Token
from chalkcheck.read.source.tree import Document, LeftAlone

_DELIMITER = re.compile(rf"(\$|\\[][()]|\\begin\{{(?:{'|'.join(DISPLAYS)})\*?\}})|\\.")


def read_document(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Document:
    """Read notes, with the macros of the preambles. Notes that cannot be read raise `InputError`.

    No include reaches outside `root`, or else the folder of the notes, unless within the same repository.
    """
    project = Project(root or path.parent)
    source = project.read(path)
    loader = Loader(project, source)
    start = Token(" ", source, 0, 0)
    settings = list(site_files(path, source.text, project)) if path.suffix.lower() in MARKDOWN else []
    loader.folders += (each.parent for each in (*preambles, *settings))
    for each in (*settings, *preambles):
        loader.borrow(each, start)
    if main := re.search(r"(?im)^%\s*!\s*TeX\s+root\s*=\s*(.*\S)", source.text[:2000]):
        loader.use_root(main[1], Token(" ", source, *main.span()))
    elif not preambles and (whole := main_document_of(source, project)):
        loader.use_root(os.path.relpath(whole, path.parent), start)
    children = outline(loader.file(source), loader.titles, project)
    _audit(project)
    left_alone = (
        LeftAlone(reason, part.text[start:end], part.place(start, end))
        for part, start, end, reason in dict.fromkeys(project.left_alone)
        if part.path == path or part.path in project.included
    )
    return Document(
        children,
        {str(page.path): (page.whole or page).text for page in project.pages},
        tuple(dict.fromkeys(project.warnings)),
        tuple(project.files),
        tuple(project.included),
        tuple(left_alone),
        tuple(project.missing),
        loader.title or _title_in_front_matter(source.text),
    )


def _title_in_front_matter(text: str) -> str:
    title = (matter := FRONT_MATTER.match(text)) and re.search(
        r"""(?m)^title: *("[^"]*|'[^']*|\w[^#\n]*)""", matter[1]
    )
    return title[1].strip("\"' ") if title else ""


def _audit(project: Project) -> None:
    """Warn of each delimiter that is in no formula, was not left alone, and has no warning yet."""
    spans: dict[Source, list[tuple[int, int]]] = defaultdict(list)
    for source, start, end in (*project.formulas, *(each[:3] for each in project.left_alone)):
        spans[source].append((start, end))
    warned = {(warning.file, warning.line) for warning in project.warnings}
    for page in project.pages:
        waiting, reach = sorted(spans[page], reverse=True), 0
        for found in _DELIMITER.finditer(page.text):
            while waiting and waiting[-1][0] <= found.start():
                reach = max(reach, waiting.pop()[1])
            if found[1] and reach <= found.start():
                place = page.place(*found.span())
                if (place.file, place.line) not in warned:
                    project.warn(place, f"{found[1]} stands where no formula is expected, so it was not read")
