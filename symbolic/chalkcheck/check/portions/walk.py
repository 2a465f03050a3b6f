"""A walk through the notes that takes a section from an earlier reading wherever that gives the same."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from chalkcheck.check.describing import wording_of
from chalkcheck.check.digests import anonymous_digest
from chalkcheck.check.portions.fingerprints import Names, fingerprints, inlines_of
from chalkcheck.check.portions.flaws import KnownFlaws
from chalkcheck.check.portions.packing import Folded, Packer, Unpacker
from chalkcheck.check.shelves import Shelf, Walked
from chalkcheck.notions.registry import NOTIONS
from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.clauses import Sentence
from chalkcheck.read.scope.facts import Frame
from chalkcheck.read.scope.ledger import Entries, Inquiry, Ledger
from chalkcheck.read.scope.outline import Opening, Portion, portions, reassembled
from chalkcheck.read.scope.walk import Part, Survey, Walk
from chalkcheck.read.source.tree import Document

Heard = Callable[[KnownFlaws, Notes | None], None]

# A section adds to these. The rest of a walk's state is small, and is handed on whole from one to the next.
_GROWING = ("statements", "proofs", "contexts", "offered", "named")
_NOT_HANDED_ON = {*_GROWING, "events", "record", "ledger", "table", "section", "memory"}
_NOT_HANDED_ON |= {"steps", "_on_line", "_read"}  # of its record
_UNREADABLE = (
    pickle.UnpicklingError,
    AttributeError,
    EOFError,
    ImportError,
    LookupError,
    TypeError,
    ValueError,
)


@dataclass
class Conditions:
    """All that the reading of a portion took from outside it."""

    inquiry: Inquiry
    lines: list[tuple[str, int]]  # those on which it has steps, which it may share with another
    digest: str = ""  # of the answers, and of the state that it was handed


@dataclass
class Effects:
    """All that it left behind."""

    entries: Entries
    additions: list[Any]  # to each store
    state: list[dict[str, Any]]
    digest: str  # of that state


@dataclass
class _Outlook:
    """What a portion can see of the rest, as it begins."""

    given: object
    frames: Sequence[Frame]
    ledger: Ledger
    lines: Counter[tuple[str, int]]

    def digest(self, conditions: Conditions, names: Names) -> str:
        answers = self.ledger.answers(conditions.inquiry, self.frames)
        return names.digest((self.given, answers, [self.lines[each] for each in conditions.lines]))


@dataclass
class _Memory:
    document: Document
    shelf: Shelf
    heard: Heard
    coming: Iterator[str]  # the fingerprints of the portions that are yet to be surveyed
    flaws: KnownFlaws = field(default_factory=KnownFlaws)
    names: Names = field(default_factory=Names)
    keys: dict[Survey, str] = field(default_factory=dict)
    state: str = ""  # a digest of what the next portion is handed
    resumed: list[Part] = field(default_factory=list)  # the theorems that this portion proves


def notes_of(document: Document, shelf: Shelf, heard: Heard) -> tuple[Notes, KnownFlaws]:
    """`heard` is given each portion that is read afresh, and None for the others. It may raise."""
    keys = fingerprints(document)
    if shelf.latest is None or keys != list(shelf.latest.surveys):
        memory = _Memory(document, shelf, heard, iter(keys))
        notes = Notes(document, _RememberingWalk(document, memory))
        shelf.latest = Walked(dict(zip(keys, memory.keys, strict=True)), notes, memory.flaws)
    surveys, notes, flaws = shelf.latest
    children = reassembled(document.children, (survey.portion for survey in surveys.values()))
    return Notes(replace(document, children=children), notes.walk), flaws


def spliced(whole: Document, part: Document, file: str) -> Document | None:
    """A guess at the tree of a whole document, from its former tree and that of one file as it is now."""
    former = list(portions(whole.children))
    places = [at for at, each in enumerate(former) if each.heading and each.heading.place.file == file]
    present = [each for each in portions(part.children) if each.heading and each.heading.place.file == file]
    if not places or len(places) != len(present):
        return None
    for at, portion in zip(places, present, strict=True):
        if all(node.place.file == file for node in former[at].nodes):  # Else it runs on into another file.
            former[at] = portion
    children = reassembled(whole.children, iter(former))
    return replace(whole, children=children, texts={**whole.texts, **part.texts})


class _RememberingWalk(Walk):
    def __init__(self, document: Document, memory: _Memory) -> None:
        self.memory = memory
        super().__init__(document)
        del self.memory

    def survey(self, portion: Portion) -> Survey:
        """One that is still in memory brings its own part of the tree, which is the same but for identity."""
        memory, shelf = self.memory, self.memory.shelf
        memory.heard(memory.flaws, None)
        if (key := next(memory.coming)) not in shelf.surveys:
            try:
                unpacker = Unpacker(shelf.packed[key][0], _beneath(portion).__getitem__)
                shelf.surveys[key] = unpacker.load()
            except _UNREADABLE:
                shelf.packed.pop(key, None)
                shelf.surveys[key] = super().survey(portion)
        memory.keys[shelf.surveys[key]] = key
        return shelf.surveys[key]

    def follow(self, survey: Survey) -> None:
        memory = self.memory
        memory.names.learn(f"usage {self.section}", self.table.usage(self.section))
        if not self.section:
            memory.state = memory.names.digest(self._state())
            memory.shelf.retain(memory.keys.values())
        self.ledger.inquiry, self.ledger.entries = Inquiry(), Entries()
        if kept := self._recall(survey):
            self._replay(*kept)
        memory.heard(memory.flaws, None if kept else self._read(survey))

    def resume(self, proof: Part, theorem: Part, *, certain: bool) -> None:
        self.memory.resumed.append(theorem)
        super().resume(proof, theorem, certain=certain)

    def _stores(self) -> list[Any]:
        own = [getattr(self, name) for name in _GROWING]
        return [
            *own,
            self.record.steps,
            self.table.declared,
            self.memory.flaws.by_formula,
            self.record._on_line,
        ]

    def _state(self) -> list[dict[str, Any]]:
        own = ({k: v for k, v in vars(x).items() if k not in _NOT_HANDED_ON} for x in (self, self.record))
        return [*own, {"explained": self.ledger.explained}]

    def _outlook(self, survey: Survey) -> _Outlook:
        usage = self.table.usage(self.section)
        titles = (each.title for each in survey.events if isinstance(each, Opening) and each.title)
        theorems = [name in self.named for name in ("", *(title.name for title in titles))]
        given = (self.memory.state, self.section, usage.facts, usage.habits, set(usage.lenders), theorems)
        return _Outlook(given, [part.frame for part in self.parts], self.ledger, self.record._on_line)

    def _recall(self, survey: Survey) -> tuple[Effects, dict[str, object]] | None:
        with suppress(*_UNREADABLE):
            own, others = _parts_of(survey), self.memory.names.things
            packed = self.memory.shelf.packed[self.memory.keys[survey]][1]
            unpacker = Unpacker(packed, lambda name: own[name] if isinstance(name, int) else others[name])
            conditions: Conditions = unpacker.load()
            if conditions.digest == self._outlook(survey).digest(conditions, self.memory.names):
                effects, named = unpacker.load()
                return effects, named
        return None

    def _replay(self, effects: Effects, named: dict[str, object]) -> None:
        for name, thing in named.items():
            self.memory.names.learn(name, thing)
        self.ledger.replay(effects.entries)
        for store, additions in zip(self._stores(), effects.additions, strict=True):
            if store is self.table.declared:
                for each in additions:
                    self.table.declare(*each)
            elif isinstance(store, list):
                store += additions
            else:
                dict.update(store, additions)
        frames = [part.frame for part in self.parts]
        for holder, state in zip((self, self.record, self.ledger), effects.state, strict=True):
            vars(holder).update(state)
        for frame in frames[len(self.parts) :]:
            frame.open = False
        self.memory.state = effects.digest

    def _read(self, survey: Survey) -> Notes:
        memory, names = self.memory, self.memory.names
        before, known = [store.copy() for store in self._stores()], len(names.things)
        outlook = replace(self._outlook(survey), ledger=self.ledger.copy(), lines=before[-1])
        theorems, memory.resumed = set(self.named.values()), []
        counts = len(self.contexts), len(self.record.steps)
        super().follow(survey)
        memory.flaws.learn(alone := self._alone(survey, *counts))
        for step in alone.steps:  # These stay with the step, and so are packed with it.
            anonymous_digest(step), wording_of(step)
        for fact in self.ledger.entries.facts:  # So do these, which every later section asks for.
            _ = fact.features
        additions = list(map(_added, before, self._stores()))
        conditions = Conditions(self.ledger.inquiry, list(additions[-1]))
        conditions.digest = outlook.digest(conditions, names)
        names.digest(self.ledger.entries)
        memory.state = names.digest(state := self._state())
        named = dict(islice(names.things.items(), known, None))
        references: dict[int, str | int] = {id(x): name for name, x in islice(names.things.items(), known)}
        reading = Packer(references | _positions(_parts_of(survey)))
        with suppress(
            pickle.PicklingError, AttributeError, RecursionError, TypeError
        ):  # It is read each time.
            if theorems.isdisjoint(memory.resumed):  # Else it alters another section, and is always read.
                reading.pack(
                    conditions, (Effects(self.ledger.entries, additions, state, memory.state), named)
                )
            self._shelve(survey, reading.pack())
        return alone

    def _alone(self, survey: Survey, sentences: int, steps: int) -> Notes:
        """As if the notes had nothing before this portion, which has just been read."""
        walk = copy(self)
        walk.events, walk.proofs = survey.events, []
        walk.contexts = dict(islice(self.contexts.items(), sentences, None))
        walk.record = replace(self.record, steps=self.record.steps[steps:])
        return Notes(self.memory.document, walk)

    def _shelve(self, survey: Survey, reading: bytes) -> None:
        shelf, key = self.memory.shelf, self.memory.keys[survey]
        if key in shelf.packed:
            packed = shelf.packed[key][0]
        else:
            packed = Packer(_positions(_beneath(survey.portion))).pack(_lightened(survey))
        shelf.changed |= shelf.packed.get(key) != (packed, reading)
        shelf.packed[key] = packed, reading


def _lightened(survey: Survey) -> Survey:
    """Most of it is atoms and syntax trees that only a new reading of its portion looks at."""
    for formula in _formulas_of(survey):
        for name in ("_atoms", "_sides"):  # They are made again on demand.
            vars(formula).pop(name, None)
    vars(survey.usage)["statements"] = Folded(survey.usage.statements)
    return survey


def _beneath(portion: Portion) -> list[object]:
    """What its survey refers to, and does not hold."""
    return [portion, *inlines_of(portion), *NOTIONS]


def _formulas_of(survey: Survey) -> list[object]:
    return [each for event in survey.events if isinstance(event, Sentence) for each in event.formulas]


def _parts_of(survey: Survey) -> list[object]:
    return [*survey.events, *_formulas_of(survey), *inlines_of(survey.portion)]


def _positions(things: Sequence[object]) -> dict[int, str | int]:
    return {id(thing): position for position, thing in enumerate(things)}


def _added(before: Any, after: Any) -> Any:
    if isinstance(after, list):
        return after[len(before) :]
    return {key: value for key, value in after.items() if before.get(key) is not value}
