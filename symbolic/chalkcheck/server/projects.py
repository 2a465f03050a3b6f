"""Which folder a file is checked from: the one in which its author would run `chalkcheck check`."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from chalkcheck.check.lock.file import LOCK_FILE
from chalkcheck.check.settings import SETTINGS_FILES


def project_of(file: Path, opened: Collection[Path]) -> Path:
    """The nearest with settings or a lock; or else its repository, or one that the editor has `opened`."""
    folders = [folder for folder in file.parents if os.path.isdir(folder)]
    below_home = takewhile(lambda folder: folder != Path(os.path.expanduser("~")), folders)
    repository = next((each for each in below_home if os.path.exists(each / ".git")), None)
    set_up = (each for each in folders if each.is_relative_to(repository or each) and _is_set_up(each))
    return next(set_up, None) or repository or next((each for each in folders if each in opened), folders[0])


def _is_set_up(folder: Path) -> bool:
    own, shared = SETTINGS_FILES
    if os.path.isfile(folder / own) or os.path.isfile(folder / LOCK_FILE):
        return True
    with suppress(OSError):
        return bool(re.search(rb"(?m)^\s*\[tool\.chalkcheck\]", (folder / shared).read_bytes()))
    return False
