"""From a file to its document tree."""

import re
from collections.abc import Sequence
from pathlib import Path

from chalkcheck.read.source.expansion import Expander
from chalkcheck.read.source.files import Project
from chalkcheck.read.source.outline import outline
from chalkcheck.read.source.tokens import Token
from chalkcheck.read.source.tree import Document, LeftAlone


def read_document(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Document:
    """Read notes, with the macros of the preambles. No include reaches outside `root`, or else their folder.

    Notes that cannot be read raise `InputError`.
    """
    project = Project(root or path.parent)
    source = project.read(path)
    expander = Expander(project, source)
    if main := re.search(r"(?im)^%\s*!\s*TeX\s+root\s*=\s*(.*\S)", source.text[:2000]):
        expander.use_root(main[1], Token(" ", source, *main.span()))
    for preamble in preambles:
        if preamble.resolve() != path.resolve():
            expander.file(project.read(preamble), preamble_only=True)
    children = outline(expander.file(source), {}, project)
    left_alone = (
        LeftAlone(reason, source.text[start:end], source.place(start, end))
        for source, start, end, reason in dict.fromkeys(project.left_alone)
        if source.path == path or source.path in project.included
    )
    return Document(
        children,
        tuple(dict.fromkeys(project.warnings)),
        tuple(project.files),
        tuple(project.included),
        tuple(left_alone),
        tuple(project.missing),
    )
