"""From a source, be it a script or notes, to the steps that it answers for."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from chalkcheck.check.audience import Audience
from chalkcheck.check.findings import Account
from chalkcheck.check.lock.editions import edition_of
from chalkcheck.check.lock.entries import Pin, Snapshot
from chalkcheck.check.purity import is_pure
from chalkcheck.check.settings import LONGEST_TIMEOUT, Settings
from chalkcheck.check.shelves import Shelves
from chalkcheck.check.sources import is_fragment, is_script, main_documents_around, root_of
from chalkcheck.files import relative
from chalkcheck.messages import InputError, Message
from chalkcheck.remarks import Fix
from chalkcheck.steps import Result, Step

if TYPE_CHECKING:
    from chalkcheck.check.pool import Workers
    from chalkcheck.check.portions.flaws import KnownFlaws
    from chalkcheck.read.notes import Notes
    from chalkcheck.read.source.tree import Document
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
    """It reads each document once. Scripts that are run `apart` can neither harm this process nor linger."""

    def __init__(self, settings: Settings, shelves: Shelves | None = None, *, apart: bool = False) -> None:
        self._settings, self._preambles = settings, tuple(map(Path, settings.preamble))
        self._shelves, self._apart = shelves or Shelves(settings, lasting=False), apart
        self._runner: Workers | None = None
        self._documents: dict[tuple[str, tuple[str, ...]], Document] = {}
        self._notes: dict[tuple[str, tuple[str, ...]], Notes] = {}
        self._flaws: dict[tuple[str, tuple[str, ...]], KnownFlaws] = {}
        self._steps: dict[str, list[Step]] = {}
        self._snapshots: dict[str, tuple[Snapshot, dict[str, int]]] = {}
        self.audience = Audience()
        self.heard: Callable[[str, Sequence[Step]], None] = lambda *_: (
            None
        )  # of steps as soon as they are read

    def close(self) -> None:
        if self._runner:
            self._runner.close()
            self._runner = None

    def read(self, source: str) -> Intake:
        try:
            if not is_script(source):
                return self._read_notes(source)
            return self._run_apart(source) if self._apart else self._read_script(source)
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

    def _steps_of(self, source: str) -> list[Step]:
        from chalkcheck.rules.linting import linted

        if source not in self._steps:
            notes, flaws = self.notes_in(source), self._flaws.get((source, _names(*self._preambles)))
            self._steps[source] = linted(notes, self._settings.ignore, flaws.all if flaws else None)
        return self._steps[source]

    def fix(self, source: str, result: Result) -> Fix | None:
        if not result.outcome.rule or is_script(source):
            return None
        from chalkcheck.rules.linting import fix_for

        return fix_for(self.notes_in(source), result)

    def _snapshot_of(self, source: str) -> tuple[Snapshot, dict[str, int]]:
        from chalkcheck.check.lock.taking import snapshot_of

        if source not in self._snapshots:
            notes, preambles = self.notes_in(source), _names(*self._preambles)
            self._snapshots[source] = snapshot_of(notes, source, preambles, self._steps_of(source))
        return self._snapshots[source]

    def _tree_of(self, source: str, preambles: tuple[str, ...]) -> "Document":
        from chalkcheck.read.source.document import read_document

        if (key := (source, preambles)) not in self._documents:
            self._documents[key] = read_document(Path(source), list(map(Path, preambles)), root_of(source))
        return self._documents[key]

    def notes_in(self, source: str, preambles: Sequence[str] | None = None) -> "Notes":
        from chalkcheck.check.portions.walk import notes_of
        from chalkcheck.read.notes import Notes
        from chalkcheck.read.scope.walk import Walk

        key = source, _names(*(self._preambles if preambles is None else preambles))
        if key not in self._notes:
            document = self._tree_of(*key)
            if self._shelves.are_of_use:
                shelf = self._shelves.take(source)
                self._notes[key], self._flaws[key] = notes_of(document, shelf, partial(self._hear, source))
                self._shelves.keep(source, shelf)
            else:
                self._notes[key] = Notes(document, Walk(document))
            self.audience.read(self._notes[key])
        return self._notes[key]

    def read_ahead(self, source: str, file: str) -> None:
        """Read an edited file into the former tree of its document, which is quicker than making a new one.

        Its steps are heard of early. The reading counts only if the true tree turns out the same.
        """
        from chalkcheck.check.portions.walk import notes_of, spliced
        from chalkcheck.read.source.document import read_document

        if file != source and (latest := (shelf := self._shelves.take(source)).latest):
            with suppress(InputError):
                part = read_document(Path(file), [*self._preambles, Path(source)], root_of(source))
                if guess := spliced(latest.notes.document, part, str(Path(file))):
                    notes_of(guess, shelf, partial(self._hear, source))

    def _hear(self, source: str, flaws: "KnownFlaws", section: "Notes | None") -> None:
        from chalkcheck.rules.linting import linted

        self.audience.attend()
        with suppress(InputError):  # It is raised again when all has been read.
            self.heard(source, linted(section, self._settings.ignore, flaws.so_far) if section else ())

    def document_of(self, notes: str, formerly: str = "") -> str:
        """A part of a document is read with the whole, which has its macros.

        It stays with the one that it was `formerly` part of, even while that cannot be read.
        """
        for document in sorted(main_documents_around(notes), key=lambda each: each != formerly):
            try:
                if notes in _names(*self._tree_of(document, _names(*self._preambles)).included):
                    return document
            except InputError:
                if document == formerly:
                    return document
        return notes

    def _run_apart(self, source: str) -> Intake:
        from chalkcheck.check.pool import Interrupted, Workers

        self._runner = self._runner or Workers(f"{__name__}:intake_of", programs=True)
        try:
            intake = self._runner.call((source, self._settings), LONGEST_TIMEOUT, self.audience.is_stale)
        except Interrupted as cause:
            self.audience.attend()
            raise InputError(f"it could not be run. {cause}", source) from None
        assert isinstance(intake, Intake)
        return intake

    def _read_script(self, source: str) -> Intake:
        from chalkcheck.check.references import obligations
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
        return Intake(account, tuple(steps), premises_of(steps, known), pins, script)


def intake_of(request: tuple[str, Settings]) -> Intake:
    """What a worker does with a script. SymPy's objects stay with it."""
    source, settings = request
    return replace(_reader_for(settings).read(source), script=None)


@cache
def _reader_for(settings: Settings) -> Reader:
    return Reader(settings)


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


def premises_of(steps: Sequence[Step], known: Mapping[str, Step]) -> tuple[Step, ...]:
    """The other steps that these may rest on, however indirectly."""
    reached, keys = list(steps), {step.key for step in steps}
    for step in reached:
        for premise in step.premises:
            if premise.key in known and premise.key not in keys:
                keys.add(premise.key)
                reached.append(known[premise.key])
    return tuple(reached[len(steps) :])
