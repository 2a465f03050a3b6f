"""Show what was understood at a line of the notes.

It lists the symbols with their sorts, the facts in force, and the sentences that could not be parsed.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from chalkcheck.check.settings import load_settings
from chalkcheck.check.sources import find_sources, is_script
from chalkcheck.messages import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE:LINE", help="as a report gives it")
    about = "read macros from this file first"
    parser.add_argument("--preamble", action="append", default=[], metavar="FILE", help=about)


def run(arguments: argparse.Namespace) -> int:
    from chalkcheck.check.reading import Reader
    from chalkcheck.read.understanding import understanding_at
    from chalkcheck.report.understanding import understanding_report

    if not (place := re.fullmatch(r"(.+?):(\d{1,9})(:\d+)?:?", arguments.place)) or Path(place[1]).is_dir():
        raise InputError("name a file and a line, as in `chalkcheck context notes.tex:12`")
    settings = load_settings()
    settings = replace(settings, preamble=(*settings.preamble, *arguments.preamble))
    (file,), line = find_sources([place[1]], settings), int(place[2])
    if is_script(file):
        raise InputError("a script states its own context; this command is for notes", file)
    if line > Path(file).read_bytes().count(b"\n") + 1:
        raise InputError(f"it has no line {line}", file)
    reader = Reader(settings)
    found = understanding_at(reader.notes_in(reader.document_of(file)), Path(file), line)
    if found is None:
        raise InputError("no text has been read by this line", file, line)
    print(understanding_report(found, file))
    return 0
