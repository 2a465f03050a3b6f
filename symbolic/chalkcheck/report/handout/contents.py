"""handout.toml, which stands beside a course's scripts and gives its title and the order of its sections."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chalkcheck.check.checker import Run
from chalkcheck.files import relative
from chalkcheck.messages import InputError
from chalkcheck.script.load import Script

FILE = "handout.toml"


@dataclass(frozen=True)
class Contents:
    title: str = ""
    author: str = ""
    order: tuple[str, ...] = ()  # scripts

    def arranged(self, run: Run) -> Run:
        """The listed scripts first. Each still comes after those whose results it uses."""
        by_file = {_file(script): script for script in run.scripts if script.documents}
        placed: dict[str, Script] = {}

        def place(file: str) -> None:
            script = by_file.pop(file, None)
            if script:
                needed = set(map(_file, script.imports))
                for earlier in (each for each in files if each in needed):
                    place(earlier)
                placed[file] = script

        files = [*self.order, *by_file]
        for file in files:
            place(file)
        return replace(run, scripts=tuple(placed.values()))


def _file(script: Script) -> str:
    return relative(script.documents[0].file)


def contents_of(paths: Sequence[str]) -> Contents:
    """From the first of these folders that has the file."""
    file = next((each for path in paths if (each := Path(path, FILE)).is_file()), None)
    if file is None:
        return Contents()
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"cannot be read: {error}", str(file)) from None
    title, author, order = (
        table.pop(key, default) for key, default in (("title", ""), ("author", ""), ("order", []))
    )
    if table or not isinstance(order, list) or not all(isinstance(x, str) for x in (title, author, *order)):
        raise InputError(
            "it may hold `title` and `author`, which are strings, and `order`, a list of scripts", str(file)
        )
    if missing := [name for name in order if not (file.parent / name).is_file()]:
        raise InputError(f"no such script: {missing[0]}", str(file))
    return Contents(title, author, tuple(relative(file.parent / name) for name in order))
