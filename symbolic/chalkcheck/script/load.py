"""Running a script to collect its steps. SymPy is imported only when one is run."""

from __future__ import annotations

import sys
import traceback
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.files import relative
from chalkcheck.messages import InputError
from chalkcheck.script.document import Document, Reference
from chalkcheck.script.errors import UsageError
from chalkcheck.script.modules import Importer
from chalkcheck.steps import Step

if TYPE_CHECKING:
    from chalkcheck.script.proof import Proof


@dataclass(frozen=True)
class Script:
    steps: tuple[Step, ...]
    documents: tuple[Document, ...]  # one for each Proof
    references: tuple[Reference, ...]  # to formulas of the notes
    imports: tuple[Script, ...] = ()  # all the scripts whose results it uses, however indirectly
    files: tuple[Path, ...] = ()  # all the local modules that it imports, however indirectly


def load_script(path: Path | str) -> Script:
    """Run a script, or raise an InputError at the line that fails. What it prints goes to standard error."""
    path = Path(path).resolve()
    importer = Importer(path.parent)
    try:
        with redirect_stdout(sys.stderr):
            module = importer.run(path)
    except (Exception, SystemExit) as error:
        raise _located(error, path, importer.files) from error
    script = script_of(module.proofs)
    files = {each.path for each in module.closure()}
    files |= {Path(document.file).resolve() for each in script.imports for document in each.documents}
    return replace(script, files=tuple(sorted(files - {path})))


def names_in(path: Path) -> Mapping[str, object]:
    """What a script that loads defines at its top level."""
    path = path.resolve()
    return vars(Importer(path.parent).run(path).contents)


def script_of(proofs: Sequence[Proof]) -> Script:
    """The script that these proofs make up."""
    every = list(proofs)
    for proof in every:
        every += [each for each in proof.foundations() if each not in every]
    others = every[len(proofs) :]
    files = dict.fromkeys(proof.file for proof in others)
    imports = (_gathered([proof for proof in others if proof.file == file]) for file in files)
    return replace(_gathered(proofs), imports=tuple(imports))


def _gathered(proofs: Sequence[Proof]) -> Script:
    steps = tuple(step for proof in proofs for step in proof.steps)
    keys = Counter(step.key for step in steps)
    if repeated := next((step for step in reversed(steps) if keys[step.key] > 1), None):
        place = repeated.place
        raise InputError(f"two proofs in this file use the name {repeated.label!r}", place.file, place.line)
    references = tuple(reference for proof in proofs for reference in proof.references)
    return Script(steps, tuple(proof.document for proof in proofs), references)


def _located(error: BaseException, script: Path, own: Collection[Path]) -> InputError:
    """At the innermost line that the author wrote."""
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename:
        lines.append((error.filename, error.lineno))
        message = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ImportError) and error.path:
        advice = ": `chalkcheck library` lists its theorems" if error.name == "chalkcheck.library" else ""
        message = message.replace(f" ({error.path})", advice)  # Where it is installed is no part of a report.
    elif isinstance(error, SystemExit):
        message = "the script exits before its end"
    elif "truth value of Relational" in message:
        message = "Python cannot chain relations, or join them by and/or: write Between(a, x, b), & or |"
    file, line = next((each for each in reversed(lines) if Path(each[0]) in own), (str(script), 0))
    return InputError(" ".join(message.split()), relative(file), line or 0)
