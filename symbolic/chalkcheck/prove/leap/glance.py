"""Whether a goal looks true from the ranges alone. The search goes where it does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from chalkcheck.prove.leap.index import is_definition, subjects
from chalkcheck.prove.leap.models import OUTCOMES, Model
from chalkcheck.prove.polynomials import is_comparison
from chalkcheck.prove.theory import Search
from chalkcheck.terms import INTEGER, REAL, Op, Term, fits, free_variables, subterms

_MODELS, _FEWEST, _MOST_REPAIRS = 12, 3, 20
_ENOUGH_FOR_AN_EQUATION = 5  # models, if it has no kinks
_KINKS = frozenset(
    {Op.ABS, Op.MIN, Op.MAX, Op.IF, Op.INDICATOR, Op.FLOOR, Op.CEILING, Op.MAXIMUM, Op.MINIMUM}
)
_WORK_PER_STEP = 0.0004


class Glance:
    """A few models in which some conditions on plain numbers hold."""

    def __init__(self, search: Search, models: Sequence[Model], conditions: Sequence[Term] = ()) -> None:
        self._search, self._models, self._conditions = search, models, conditions
        self._seen: dict[Term, bool | None] = {}
        self.is_faithful = True  # every condition was met

    @staticmethod
    def blank(search: Search, positive: frozenset[Term]) -> Glance:
        return Glance(search, [Model(seed, positive) for seed in range(_MODELS)])

    def assuming(self, *conditions: Term) -> Glance:
        """A condition that chance will not meet is left out."""
        every, definitions = [*self._conditions, *conditions], dict(self._models[0].definitions)
        for x, value in (each.args for each in conditions if is_definition(each) and not each.random):
            if x not in definitions and x not in _drawn(definitions, value):
                definitions[x] = value
        models, lost = [], 0
        for model in self._models:
            repaired = self._repaired(
                replace(model, values=dict(model.values), definitions=definitions), every
            )
            models += [] if repaired is None else [repaired]
            lost += repaired is None
            if lost > 2 * len(models) + 2:
                break
        if len(models) >= _FEWEST:
            glance = Glance(self._search, models, every)
        elif len(conditions) > 1:
            half = len(conditions) // 2
            return self.assuming(*conditions[:half]).assuming(*conditions[half:])
        else:
            glance = Glance(self._search, self._models, self._conditions)
        glance.is_faithful = self.is_faithful and len(models) >= _FEWEST
        return glance

    def _holds(self, model: Model, proposition: Term) -> list[bool] | None:
        model.steps = 0
        found = model.holds(proposition)
        self._search.spend(_WORK_PER_STEP * model.steps)
        return found

    def _repaired(self, model: Model, conditions: Sequence[Term]) -> Model | None:
        """The model with new values for the numbers in each condition that fails, until none does."""
        chance = Random(model.seed)
        waiting = [each for each in conditions if not each.random]
        for _ in range(_MOST_REPAIRS):
            failed = next((each for each in waiting if not (self._holds(model, each) or [False])[0]), None)
            if failed is None:
                return model
            numbers = [each for each in _drawn(model.definitions, failed) if fits(each.sort, REAL)]
            if not numbers:
                return None
            for x, value in _draws(chance, numbers):
                model.give(x, value)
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
        if (
            goal.op is Op.NE and is_comparison(goal) and subjects(goal.free)
        ):  # It vanishes if it changes sign.
            signs = {self.at(goal.args[0] < goal.args[1]), self.at(goal.args[0] > goal.args[1])}
            return True if True in signs else None if None in signs else False
        events, met = [each for each in self._conditions if each.random], 0
        is_smooth = not any(each.op in _KINKS for each in subterms(goal))
        for model in self._models:
            truths = self._holds(model, goal)
            given = [self._holds(model, each) or [False] * OUTCOMES for each in events]
            found = (
                [truth for truth, *case in zip(truths, *given, strict=True) if all(case)] if truths else []
            )
            if not all(found):
                return False
            met += bool(found)
            if met == _ENOUGH_FOR_AN_EQUATION and goal.op is Op.EQ and is_smooth:
                break
        return True if met > 1 else None


def _drawn(definitions: dict[Term, Term], term: Term) -> list[Term]:
    """The variables on which the term depends, once those that have definitions are written out."""
    found = (_drawn(definitions, definitions[x]) if x in definitions else [x] for x in free_variables(term))
    return list(dict.fromkeys(x for each in found for x in each))


def _draws(chance: Random, numbers: Sequence[Term]) -> Iterator[tuple[Term, float]]:
    """New values, the likeliest first: small and positive."""
    for attempt in range(12):
        x = chance.choice(numbers)
        if x.sort == INTEGER:
            yield x, chance.randint(1, 5) if attempt < 6 else chance.randint(-3, 12)
        else:
            size = chance.random() if chance.random() < 0.5 else chance.lognormvariate(0.5, 1)
            yield x, size if attempt < 6 or attempt % 2 else chance.choice([-size, round(size)])
