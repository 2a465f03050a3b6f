"""All that the course has said so far, by its symbols and its labels, and how far each thing carries."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

from chalkcheck.read.scope.facts import ITEM, Fact, Frame, Standing
from chalkcheck.read.scope.features import Feature
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.symbols import Letter, is_literal, letter
from chalkcheck.read.scope.terminology import Explanation
from chalkcheck.read.source.tree import Kind

MOST_PER_LETTER = 120  # of the latest facts, among which a step looks; definitions are kept apart


class Reach(Enum):
    CITED = auto()
    NEAR = auto()
    FAR = auto()  # it was said in another section


@dataclass
class Inquiry:
    """All that one section has looked up. While the answers stay the same, it need not be read again."""

    letters: set[Letter] = field(default_factory=set)
    features: set[Feature] = field(default_factory=set)
    definitions: dict[Letter, int] = field(default_factory=dict)  # how many of the latest were looked at
    labels: set[str] = field(default_factory=set)


@dataclass
class Entries:
    """All that one section has written."""

    facts: list[Fact] = field(default_factory=list)
    labels: list[tuple[str, list[Fact]]] = field(default_factory=list)
    ended: list[Fact] = field(default_factory=list)


class Ledger:
    def __init__(self) -> None:
        self._about: defaultdict[Letter, list[Fact]] = defaultdict(list)
        self._definitions: defaultdict[Letter, list[Fact]] = defaultdict(list)
        self._labelled: defaultdict[str, list[Fact]] = defaultdict(list)
        self._ended: set[Fact] = set()
        self.explained: dict[str, tuple[Explanation, ...]] = {}  # by the word, the latest first
        self.inquiry, self.entries = Inquiry(), Entries()

    def enter(self, fact: Fact) -> None:
        self.entries.facts.append(fact)
        for each in fact.subjects:
            (self._definitions if fact.defines else self._about)[each].append(fact)

    def label(self, label: str, facts: Iterable[Fact]) -> None:
        self.entries.labels.append((label, facts := list(facts)))
        self._labelled[label] += facts

    def end(self, facts: Iterable[Fact]) -> None:
        """Their case is over, or their letters have other meanings now."""
        self.entries.ended += (facts := list(facts))
        self._ended.update(facts)

    def cited(self, labels: Iterable[str]) -> list[Fact]:
        self.inquiry.labels.update(labels := list(labels))
        return [fact for label in labels for fact in self._labelled.get(label, ())]

    def about(
        self, letters: Sequence[Letter], features: Set[Feature], context: InForce, proving: Container[Frame]
    ) -> Iterator[tuple[Fact, Reach]]:
        """What may still be meant of these symbols, though it is not in force.

        Of other sections, that is only their definitions and the facts with one of the features.
        """
        self.inquiry.letters.update(letters)
        self.inquiry.features.update(features)
        found = {fact: None for each in letters for fact in self._about.get(each, [])[-MOST_PER_LETTER:]}
        for fact in found:
            near = fact.frame.section.open or fact.frame.block in proving
            if near or not features.isdisjoint(fact.features):
                if reach := self._reach(fact, context, proving):
                    yield fact, reach
        for each in letters:
            definitions = self._definitions.get(each, [])[: -MOST_PER_LETTER - 1 : -1]
            reaching = (
                (count, fact, reach)
                for count, fact in enumerate(definitions, 1)
                if (reach := self._reach(fact, context, proving))
            )
            count, latest, reach = next(reaching, (MOST_PER_LETTER, None, None))
            self.inquiry.definitions[each] = max(count, self.inquiry.definitions.get(each, 0))
            if latest and reach and context.definition(latest.term) is None:
                yield latest, reach

    def answers(self, inquiry: Inquiry, around: Container[Frame]) -> list[list[tuple[int, Fact]]]:
        """All that a section within these frames could find by its inquiry, and how far back each lies."""

        def lasts(fact: Fact) -> bool:
            closed = takewhile(lambda frame: frame not in around, fact.frame.outwards())
            return fact not in self._ended and all(_outlasts(fact, frame) for frame in closed)

        about = (
            [
                (count, fact)
                for count, fact in enumerate(self._about.get(each, [])[: -MOST_PER_LETTER - 1 : -1])
                if fact.frame.section in around or not inquiry.features.isdisjoint(fact.features)
            ]
            for each in sorted(inquiry.letters)
        )
        definitions = (
            enumerate(self._definitions.get(each, [])[: -count - 1 : -1])
            for each, count in inquiry.definitions.items()
        )
        cited = (list(enumerate(self._labelled.get(each, ()))) for each in sorted(inquiry.labels))
        return [*([each for each in found if lasts(each[1])] for found in (*about, *definitions)), *cited]

    def copy(self) -> "Ledger":
        twin = Ledger()
        for table in ("_about", "_definitions", "_labelled"):
            getattr(twin, table).update((key, facts.copy()) for key, facts in getattr(self, table).items())
        twin._ended = self._ended.copy()
        return twin

    def replay(self, entries: Entries) -> None:
        for fact in entries.facts:
            self.enter(fact)
        for label, facts in entries.labels:
            self.label(label, facts)
        self.end(entries.ended)

    def _reach(self, fact: Fact, context: InForce, proving: Container[Frame]) -> Reach | None:
        if fact in self._ended or fact.standing is Standing.TERMED or is_being_proved(fact, proving):
            return None
        reach = Reach.NEAR
        for frame in fact.frame.outwards():
            if frame.open or frame in proving:
                break
            if not _outlasts(fact, frame):
                return None
            reach = Reach.FAR if frame.kind is None and frame.level <= 1 else reach
        general = fact.standing is Standing.CONCLUDED or _kind(fact) is Kind.DEFINITION
        own = letter(fact.term) if fact.defines else None
        changed = (
            each != own and not context.meaning(each).continues(meaning)
            for each, meaning in fact.meanings.items()
        )
        if own is not None and context.meaning(own).introduced > fact.clause:
            return None
        return reach if general or fact.defines or not any(changed) else None


def _kind(fact: Fact) -> Kind | None:
    return block.kind if (block := fact.frame.block) else None


def is_being_proved(fact: Fact, proving: Container[Frame]) -> bool:
    """A theorem's conclusion is no premise inside its own proof."""
    return fact.standing is Standing.CONCLUDED and fact.frame.block in proving


def _outlasts(fact: Fact, frame: Frame) -> bool:
    """Hypotheses do not leak from a theorem, an example or a case."""
    match frame.kind:
        case Kind.THEOREM:
            return fact.standing is Standing.CONCLUDED
        case Kind.DEFINITION:
            return fact.is_asserted or fact.defines
        case Kind.ASSUMPTION:
            return fact.standing is not Standing.CONDITION
        case None if fact.is_asserted:
            return True
        case None if frame.level > 1:
            chosen = fact.standing is Standing.SUPPOSED and not (fact.defines and frame.level == ITEM)
            return fact.standing is not Standing.CONDITION and not (chosen or is_literal(fact.value))
        case None:
            return fact.is_background
    return False
