"""From a source, be it a script or notes, to the steps that it answers for."""

from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.check.findings import Account
from chalkcheck.check.lock.editions import edition_of
from chalkcheck.check.lock.entries import Pin, Snapshot
from chalkcheck.check.purity import is_pure
from chalkcheck.check.references import obligations
from chalkcheck.check.settings import Settings
from chalkcheck.check.sources import is_fragment, is_script, main_documents_around, root_of
from chalkcheck.files import relative
from chalkcheck.messages import InputError, Message
from chalkcheck.steps import Step

if TYPE_CHECKING:
    from chalkcheck.read.notes import Notes
    from chalkcheck.script.load import Script


@dataclass(frozen=True)
class Intake:
    """What was read from one source."""

    account: Account  # all but the findings
    steps: tuple[Step, ...] = ()
    borrowed: tuple[Step, ...] = ()  # the steps of other scripts that these rest on
    pins: Mapping[str, Pin] = field(default_factory=dict)  # by the key of the step
    script: "Script | None" = None
    entries: Mapping[str, int] = field(
        default_factory=dict
    )  # by the key of a step, where the snapshot has it


class Reader:
    def __init__(self, settings: Settings) -> None:
        self._preambles = tuple(map(Path, settings.preamble))
        self._notes: dict[str, Notes] = {}
        self._ignore = settings.ignore
        self._steps_of = cache(self._lint)
        self._snapshot_of = cache(self._take_snapshot)

    def read(self, source: str) -> Intake:
        try:
            return self._read_script(source) if is_script(source) else self._read_notes(source)
        except InputError as error:
            message = replace(error.message, file=relative(error.message.file or source))
        except Exception as error:  # A fault of ours in one file must not cost the results of the others.
            message = Message(f"chalkcheck failed while reading it ({type(error).__name__}: {error})", source)
        return Intake(Account(errors=(message,), files=(source, message.file)))

    def _read_notes(self, source: str) -> Intake:
        notes, (snapshot, entries) = self.notes_in(source), self._snapshot_of(source)
        account = Account(
            sources=(source,),
            warnings=tuple(replace(each, file=relative(each.file or source)) for each in notes.warnings),
            files=_names(source, *self._preambles, *notes.files),
            included=_names(*notes.included),
            snapshots=(snapshot,),
        )
        return Intake(account, tuple(self._steps_of(source)), entries=entries)

    def _lint(self, source: str) -> list[Step]:
        from chalkcheck.rules.linting import linted

        return linted(self.notes_in(source), self._ignore)

    def _take_snapshot(self, source: str) -> tuple[Snapshot, dict[str, int]]:
        from chalkcheck.check.lock.taking import snapshot_of

        return snapshot_of(self.notes_in(source), source, _names(*self._preambles), self._steps_of(source))

    def notes_in(self, source: str) -> "Notes":
        from chalkcheck.read.notes import read_notes

        if source not in self._notes:
            self._notes[source] = read_notes(Path(source), self._preambles, root_of(source))
        return self._notes[source]

    def document_of(self, notes: str) -> str:
        """A part of a document is read with the whole, which has its macros."""
        for document in main_documents_around(notes):
            with suppress(InputError):
                if notes in _names(*self.notes_in(document).included):
                    return document
        return notes

    def _read_script(self, source: str) -> Intake:
        from chalkcheck.script.load import load_script

        with chdir(Path.cwd()):  # Come back, should the script wander off.
            script = load_script(Path(source))
            named = [load_script(file) for file in _homes_of_named_theorems(script)]
        used = [each for user in (*named, script) for each in (*user.imports, user)]
        known = {step.key: step for each in used for step in each.steps}
        steps, files = list(script.steps), [Path(source), *script.files]
        pins: dict[str, Pin] = {}
        repeatable = is_pure(Path(source), script.files)
        for reference in script.references:
            if not Path(reference.notes).is_file():
                text = f"no such notes: {relative(reference.notes)}"
                raise InputError(text, reference.place.file, reference.place.line)
            document = self.document_of(relative(reference.notes))
            notes = self.notes_in(document)
            owed, pin = obligations(
                reference, known[reference.theorem], notes.steps, *self._snapshot_of(document)
            )
            repeatable &= not is_fragment(document)  # A main document may yet arrive, under any name.
            steps += [step for step in owed if step.key not in pins]
            pins |= {step.key: pin for step in owed}
            files += [*self._preambles, *notes.files]
        account = Account(
            sources=(source,),
            files=_names(*files),
            imports=_imported(used[:-1], script, source),
            snapshots=(Snapshot(source, edition_of(_names(*files), _names(*files))),),
            repeatable=repeatable,
        )
        return Intake(account, tuple(steps), _borrowed(steps, known), pins, script)


def _names(*paths: str | Path) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(relative, paths)))


def _homes_of_named_theorems(script: "Script") -> list[Path]:
    """`matches` may be given a theorem of another script, which nothing else in this one uses."""
    homes = {reference.theorem.partition("::")[0] for reference in script.references}
    return [file for file in script.files if relative(file) in homes]


def _imported(used: Sequence["Script"], script: "Script", source: str) -> tuple[str, ...]:
    """The scripts whose results it uses, wherever they are, and those beside it that it merely imports."""
    beside = (file for file in script.files if file.parent == Path(source).resolve().parent)
    return _names(*(document.file for each in used for document in each.documents), *beside)


def _borrowed(steps: Sequence[Step], known: Mapping[str, Step]) -> tuple[Step, ...]:
    reached, keys = list(steps), {step.key for step in steps}
    for step in reached:
        for premise in step.premises:
            if premise.key in known and premise.key not in keys:
                keys.add(premise.key)
                reached.append(known[premise.key])
    return tuple(reached[len(steps) :])
