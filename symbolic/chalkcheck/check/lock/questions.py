"""What the text alone cannot settle. The answers are kept, so that a re-check need not read the notes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from chalkcheck.check.cache import Cache
from chalkcheck.check.lock.alignment import grouped
from chalkcheck.check.lock.entries import Edition
from chalkcheck.check.lock.pieces import Symbols
from chalkcheck.check.settings import Settings


@dataclass(frozen=True)
class Spot:
    """A formula of the present notes, and perhaps one of its steps."""

    document: str
    formula: int  # how many come before it in the document
    step: int | None = None  # how many come before it in the formula


@dataclass(frozen=True)
class AreEqual:
    """Are two expressions equal? If the spot is a step that makes a claim, its assumptions are granted."""

    spot: Spot
    old: Symbols
    new: Symbols


@dataclass(frozen=True)
class HasLostAFact:
    """Is it sure that the notes no longer say something that they said when the first format was locked?"""

    spot: Spot
    shape: str
    context: str = ""
    meaning: str = ""


Question: TypeAlias = AreEqual | HasLostAFact
Answers: TypeAlias = Callable[[Sequence[Question], Edition], Iterable[tuple[Question, bool]]]


class Examiner:
    def __init__(self, editions: Mapping[str, Edition], settings: Settings, answers: Answers) -> None:
        self._editions, self._settings, self._answers = editions, settings, answers

    def knowing(self, document: str, edition: Edition) -> "Examiner":
        """One that can also answer for notes that only a script has read."""
        return Examiner({**self._editions, document: edition}, self._settings, self._answers)

    def affirmed(self, questions: Iterable[Question]) -> set[Question]:
        """Those to which the answer is yes."""
        keys = {each: repr((each, self._editions[each.spot.document])) for each in questions}
        if not keys:
            return set()
        cache = Cache(self._settings)
        answers: dict[Question, bool | None] = {each: cache.get(key) for each, key in keys.items()}
        unknown = (each for each, answer in answers.items() if answer is None)
        for document, asked in grouped(unknown, lambda each: each.spot.document).items():
            for question, answer in self._answers(asked, self._editions[str(document)]):
                answers[question] = answer
                cache.put(keys[question], answer)
        return {each for each, answer in answers.items() if answer}
