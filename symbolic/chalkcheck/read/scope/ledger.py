"""All that the course has said so far, by its symbols and its labels, and how far each thing carries."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from enum import Enum, auto

from chalkcheck.read.scope.context import Context
from chalkcheck.read.scope.facts import ITEM, Fact, Frame, Standing
from chalkcheck.read.scope.symbols import Letter, is_literal, letter
from chalkcheck.read.scope.terminology import Explanation
from chalkcheck.read.source.tree import Kind

MOST_PER_LETTER = 120  # of the latest facts, among which a step looks; definitions are kept apart


class Reach(Enum):
    CITED = auto()
    NEAR = auto()
    FAR = auto()  # it was said in another section


class Ledger:
    def __init__(self) -> None:
        self._about: defaultdict[Letter, list[Fact]] = defaultdict(list)
        self._definitions: defaultdict[Letter, list[Fact]] = defaultdict(list)
        self._labelled: defaultdict[str, list[Fact]] = defaultdict(list)
        self._ended: set[Fact] = set()
        self.explained: dict[str, Explanation] = {}  # by the word

    def enter(self, fact: Fact) -> None:
        for each in fact.subjects:
            (self._definitions if fact.defines else self._about)[each].append(fact)

    def label(self, label: str, facts: Iterable[Fact]) -> None:
        self._labelled[label] += facts

    def end(self, facts: Iterable[Fact]) -> None:
        """Their case is over, or their letters have other meanings now."""
        self._ended.update(facts)

    def cited(self, labels: Iterable[str]) -> list[Fact]:
        return [fact for label in labels for fact in self._labelled.get(label, ())]

    def about(
        self, letters: Iterable[Letter], context: Context, proving: Container[Frame]
    ) -> Iterator[tuple[Fact, Reach]]:
        """What may still be meant of these symbols, though it is not in force."""
        found = {fact: None for each in letters for fact in self._about.get(each, [])[-MOST_PER_LETTER:]}
        for fact in found:
            if reach := self._reach(fact, context, proving):
                yield fact, reach
        for each in letters:
            definitions = reversed(self._definitions.get(each, [])[-MOST_PER_LETTER:])
            reaching = (
                (fact, reach) for fact in definitions if (reach := self._reach(fact, context, proving))
            )
            if (latest := next(reaching, None)) and context.definition(latest[0].term) is None:
                yield latest

    def _reach(self, fact: Fact, context: Context, proving: Container[Frame]) -> Reach | None:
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
