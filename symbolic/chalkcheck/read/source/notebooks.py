"""The Markdown cells of a Jupyter notebook, with the place of each character in its JSON. Nothing is run."""

import json
import re
from array import array
from collections.abc import Iterator

from chalkcheck.messages import InputError
from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.tree import Reason

_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


def markdown_cells(notebook: Source, project: Project) -> Iterator[Source]:
    text, name = notebook.text, str(notebook.path)
    try:
        cells = json.loads(text)["cells"]
        # The parser tells no places, so it also reads a copy in which each string is its own offset.
        places = json.loads(_STRING.sub(lambda found: found[0] if found[2] else str(found.start()), text))
        for cell, place in zip(cells, places["cells"], strict=True):
            lines, starts = cell["source"], place["source"]
            if isinstance(lines, str):
                lines, starts = [lines], [starts]
            source = _joined(notebook, lines, starts)
            if cell["cell_type"] == "markdown":
                project.count(len(source.text), notebook.path)
                yield source
            elif source.text:
                project.leave(source, 0, len(source.text), Reason.CODE)
    except json.JSONDecodeError as error:
        raise InputError(f"this notebook is not valid JSON: {error.msg}", name, error.lineno) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError("this is no notebook of format 4; open it in Jupyter and save it", name) from None


def _joined(notebook: Source, lines: list[str], starts: list[int]) -> Source:
    text, offsets, end = "".join(lines), array("l"), 0
    for start in starts:
        if string := _STRING.match(notebook.text, start):
            end = string.end(1) - 1
            offsets.extend(each.start() for each in _CHARACTER.finditer(notebook.text, start + 1, end))
    offsets.append(end)
    return Source(notebook.path, re.sub("[\r\0\ud800-\udfff]", " ", text), notebook, offsets)
