"""Whether a goal looks true from the ranges alone. The search goes where it does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from chalkcheck.prove.leap.models import OUTCOMES, Model
from chalkcheck.prove.theory import Search
from chalkcheck.terms import INTEGER, REAL, Term, fits, free_variables

_MODELS, _MOST_REPAIRS = 12, 25
_WORK_PER_STEP = 0.0004


class Glance:
    """A few models in which some conditions on plain numbers hold."""

    def __init__(self, search: Search, models: Sequence[Model], conditions: Sequence[Term] = ()) -> None:
        self._search, self._models, self._conditions = search, models, conditions
        self._seen: dict[Term, bool | None] = {}

    @staticmethod
    def blank(search: Search, positive: frozenset[Term]) -> Glance:
        return Glance(search, [Model(seed, positive) for seed in range(_MODELS)])

    def assuming(self, *conditions: Term) -> Glance:
        every = [*self._conditions, *conditions]
        repaired = (self._repaired(model, every) for model in self._models)
        return Glance(self._search, [model for model in repaired if model is not None], every)

    def _holds(self, model: Model, proposition: Term) -> list[bool] | None:
        model.steps = 0
        found = model.holds(proposition)
        self._search.spend(_WORK_PER_STEP * model.steps)
        return found

    def _repaired(self, model: Model, conditions: Sequence[Term]) -> Model | None:
        """The model with new values for the numbers in each condition that fails, until none does."""
        model, chance = replace(model, values=dict(model.values)), Random(model.seed)
        waiting = [each for each in conditions if not each.random]
        for _ in range(_MOST_REPAIRS + len(waiting)):
            failed = next((each for each in waiting if not (self._holds(model, each) or [False])[0]), None)
            if failed is None:
                return model
            numbers = [each for each in free_variables(failed) if fits(each.sort, REAL)]
            if not numbers:
                return None
            for x, value in _draws(chance, numbers):
                model.values[x] = value
                if (self._holds(model, failed) or [False])[0]:
                    break
            waiting = [failed, *(each for each in conditions if not each.random and each != failed)]
        return None

    def at(self, goal: Term) -> bool | None:
        """False if it fails in a model, True if it holds in several, and else None."""
        if goal not in self._seen:
            self._seen[goal] = self._judge(goal)
        return self._seen[goal]

    def _judge(self, goal: Term) -> bool | None:
        events, met = [each for each in self._conditions if each.random], 0
        for model in self._models:
            truths = self._holds(model, goal)
            given = [self._holds(model, each) or [False] * OUTCOMES for each in events]
            found = (
                [truth for truth, *case in zip(truths, *given, strict=True) if all(case)] if truths else []
            )
            if not all(found):
                return False
            met += bool(found)
        return True if met > 1 else None


def _draws(chance: Random, numbers: Sequence[Term]) -> Iterator[tuple[Term, float]]:
    """New values, the likeliest first: small and positive."""
    for attempt in range(12):
        x = chance.choice(numbers)
        if x.sort == INTEGER:
            yield x, chance.randint(1, 5) if attempt < 6 else chance.randint(-3, 12)
        else:
            size = chance.random() if chance.random() < 0.5 else chance.lognormvariate(0.5, 1)
            yield x, size if attempt < 6 or attempt % 2 else chance.choice([-size, round(size)])
