"""The ways in which a step may be meant: each takes some of the text's facts to hold with equality."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.views import View, restated, written_out
from chalkcheck.library.instances import instances
from chalkcheck.prove.matching import match
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import variables
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.models import ARITHMETIC, Sample, Values, is_a_stand_in, samples, solutions
from chalkcheck.steps import Step
from chalkcheck.terms import (
    INFINITE,
    INTEGER,
    OVER_A_RANGE,
    REAL,
    ZERO,
    Op,
    SortError,
    Term,
    bind,
    equal,
    fits,
    fresh,
    substitute,
    subterms,
    unbind,
)
from chalkcheck.terms.printing import latex

COMPARISONS = (Op.EQ, Op.LE, Op.LT, Op.GE, Op.GT)
_BY_CASES = (Op.MIN, Op.MAX, Op.ABS, Op.INDICATOR, Op.IF, Op.SIGN)
_FEWEST_SAMPLES, _MOST_FACTS, _LARGEST = 4, 14, 250


@dataclass(frozen=True, eq=False)
class Setting:
    written: Term  # the claim, in the author's symbols
    write: Callable[[Term], Term]  # it writes out the definitions, or leaves them
    facts: tuple[Term, ...]
    given: Values
    conditions: tuple[Term, ...]

    @cached_property
    def claim(self) -> Term:
        return self.write(self.written)

    @cached_property
    def slackened(self) -> "Setting":
        """The same, with some room between the sides of each bound."""
        facts = [_with_room(each) for each in self.facts]
        return self if facts == list(self.facts) else replace(self, given=_solved(facts, self.claim)[1])

    @cached_property
    def samples(self) -> list[Sample]:
        found = samples(self.given, self.conditions, self.claim)
        return found if len(found) >= _FEWEST_SAMPLES else []

    def always(self, claim: Term, truth: bool = True) -> bool:
        """Has it that truth in enough samples, and the other in none?"""
        count = 0
        for at, found in enumerate(each.truth(claim) for each in self.samples):
            if found is (not truth) or (found is None and at > count + 1):
                return False
            count += found is not None
        return count >= _FEWEST_SAMPLES

    def is_tight(self, claim: Term) -> bool:
        return self.always(equal(*claim.args))

    def failures(self) -> float:
        """The share of the samples in which the claim fails. It is 0 if a bound holds for small numbers."""
        failed = [each for each in self.samples if each.truth(self.claim) is False]
        is_excused = self.claim.op is not Op.EQ and not any(each.is_small for each in failed)
        return 0 if is_excused else len(failed) / len(self.samples)

    def is_degenerate(self) -> bool:
        """Made-up values say nothing of an event that they make sure or impossible, or of a limit's value."""
        left, right = (
            Counter(x.op for x in occurrences(side) if is_a_stand_in(x)) for side in self.claim.args
        )
        if (left.keys() != right.keys() and not self.facts) or left[Op.LIMIT] != right[Op.LIMIT]:
            return True
        events = (part.args[0] for part in subterms(self.claim) if part.op in (Op.INDICATOR, Op.IF))
        return any(
            len({truth for each in self.samples for truth in each.holds(~event) or ()}) == 1
            for event in events
            if event.random
        )

    def holds_for_either_sign(self, claim: Term) -> bool:
        """|x| = x is no correction of |x| = −x."""
        if not any(part.op in _BY_CASES or part.spelling == "root" for part in occurrences(claim)):
            return True
        signed = any(part.op in _BY_CASES for part in occurrences(claim))
        more = (Sample(seed, frozenset(), given=self.given, signed=signed) for seed in range(100, 118))
        admissible = (each for each in more if all(each.truth(x) is not False for x in self.conditions))
        return all(each.truth(claim) is not False for each in admissible)

    def fails(self, other: Term, facts: tuple[Term, ...]) -> bool:
        """Does another reading of the claim fail too, or the same with more facts?"""
        admissible = (each for each in self.samples if all(each.truth(x) is not False for x in facts))
        return any(each.truth(other) is False for each in admissible)

    def correction(self, message: str, claim: Term | None, *parts: Term) -> Correction:
        """The `parts` are those that are at fault."""
        given = " and ".join(f"${latex(each)}$" for each in self.facts[:2])
        reason = f"{message} It is taken to use {given}." if given else message
        letters = frozenset(each.name for part in parts for each in variables(part))
        return Correction(reason, claim, letters=letters, fails=self.fails)

    @cached_property
    def strangers(self) -> set[Term]:
        """The symbols that only one side depends on."""
        left, right = (self._reached(side, 4) for side in self.claim.args)
        return {each for each in left ^ right if each.sort != INTEGER}

    def _reached(self, term: Term, depth: int) -> set[Term]:
        if term in self.given and depth:
            return self._reached(self.given[term], depth - 1)
        return (
            {term} if term.op is Op.VARIABLE else set().union(*(self._reached(x, depth) for x in term.args))
        )


@lru_cache(maxsize=2)
def failing(step: Step) -> list[Setting]:
    """Those in which the step fails with much the same symbols on both sides. None, if it is tight in one."""
    likely = [each for each in settings(step) if len(each.strangers) <= 2 and each.samples]
    if any(each.is_tight(each.claim) for each in likely):
        return []
    return [each for each in likely if each.failures() and not each.is_degenerate()]


@lru_cache(maxsize=2)
def settings(step: Step) -> list[Setting]:
    """With no fact, with each alone, with all the equations, and with those and each bound."""
    assert step.claim is not None
    claim, view, write = step.claim, written_out(step), cache(step.unfold)
    if not {claim.op, view.claim.op} <= {*COMPARISONS} or view.claim.size > _LARGEST or not claim.free:
        return []
    conditions = tuple(each for each in view.assumed if each.op in COMPARISONS[1:] and is_plain(*each.args))
    found = [
        Setting(claim, each, (), {}, conditions) for each in (_as_it_is, write)[: 1 + (claim != view.claim)]
    ]
    source = restated(step)
    said = (
        *[source] * (source is not None),
        *view.assumed,
        *(x.term for x in (*view.statements, *view.laws)),
    )
    said = (*_cited(step, view), *said)
    facts = [x for each in said if each is not None for x in _instances(each, view.claim)]
    facts = [
        each
        for each in dict.fromkeys(facts)
        if each.op is Op.EQ or not (claim.op is Op.EQ or _is_a_sign(each))
    ][:_MOST_FACTS]
    equations = [each for each in facts if each.op is Op.EQ]
    choices = [[each] for each in facts] + [equations] + [[x, *equations] for x in facts if x.op is not Op.EQ]
    for chosen in choices:
        used, given = _solved(chosen, view.claim)
        if given and all(given != each.given for each in found):
            found.append(Setting(claim, write, used, given, conditions))
    return found


def _cited(step: Step, view: View) -> list[Term]:
    """What the theorems that the author names say of the claim's parts."""
    found = instances(view.claim, (), view.assumed, step.reading.theorems) if step.reading.theorems else []
    named = (each for each in found if each.is_named and not each.premise.general)
    return [each.conclusion for each in named if not each.invents_a_value(view.assumed)][:2]


def _as_it_is(term: Term) -> Term:
    return term


def _with_room(fact: Term) -> Term:
    if fact.op is Op.EQ:
        return fact
    low, high = fact.args if fact.op in (Op.LE, Op.LT) else fact.args[::-1]
    sides = (low, high - abs(high) / 8) if low.op not in ARITHMETIC else (low + abs(low) / 8, high)
    return fact.with_args(*(sides if fact.op in (Op.LE, Op.LT) else sides[::-1]))


def is_plain(*terms: Term) -> bool:
    """Are they arithmetic on letters that stand for fixed numbers?"""
    parts = (each for term in terms for each in occurrences(term))
    return all(
        each.op in (*ARITHMETIC, Op.VARIABLE) and not each.random and fits(each.sort, REAL) for each in parts
    )


def _is_a_sign(fact: Term) -> bool:
    """No step is tight because η > 0 is."""
    return any(side == ZERO for side in fact.args) or (is_plain_range(fact) and is_plain(*fact.args))


@lru_cache(maxsize=8)
def _any_index(claim: Term) -> Term:
    ranges = (each.args[-1] for each in subterms(claim) if each.op in OVER_A_RANGE)
    return fresh(next((f.spelling for f in ranges if f.spelling), "i"), [claim], INTEGER)


def _parts(term: Term, claim: Term) -> list[Term]:
    """Those of its sums and products too, at any one index."""
    bodies = (x.args[-1](_any_index(claim)) for x in subterms(term) if x.op in OVER_A_RANGE)
    return list(subterms(term, *bodies))


def _instances(fact: Term, claim: Term) -> Iterator[Term]:
    """The relation that it states, or those of a law that speak of a part of the claim."""
    general = set[Term]()
    while fact.op in (Op.FORALL, Op.IMPLIES):
        variable, fact = unbind(fact.args[0], [claim]) if fact.op is Op.FORALL else (None, fact.args[1])
        general.update([] if variable is None else [variable])
    if fact.op not in COMPARISONS or any(x.sort == INFINITE or x.op is Op.LIMIT for x in fact.args):
        return
    if not general:
        yield fact
    patterns = [each for each in subterms(*fact.args) if general <= each.free and each.op not in ARITHMETIC]
    for pattern in [each for each in patterns if general and each.args][:2]:
        for part in (each for each in _parts(claim, claim) if each.op is pattern.op):
            with suppress(SortError):
                found = match(pattern, part, frozenset(general), {})
                if found is not None and substitute(pattern, found) == part:
                    yield substitute(fact, found)


def _solved(facts: Sequence[Term], claim: Term) -> tuple[tuple[Term, ...], dict[Term, Term]]:
    """Each fact gives a value to one thing that the claim or an earlier value has, with no circle."""
    used, given = list[Term](), dict[Term, Term]()
    left, right = (set(_parts(side, claim)) for side in claim.args)
    for fact in (*facts, *facts):
        present = {*left, *right, *subterms(*given.values())}
        options = [] if fact in used else [each for each in solutions(fact) if each[0] in present]
        options.sort(
            key=lambda each: (
                each[0] in left and each[0] in right,
                each[0] not in fact.args,
                each[0].op is Op.VARIABLE,
            )
        )
        for thing, value in options:
            is_loose = _any_index(claim) in value.free - thing.free
            if not (thing in given or is_loose or _leads_to(thing, value, given)) and _may_be_chosen(thing):
                used, given[thing] = [*used, fact], value
                break
    index = _any_index(claim)  # What is said of it holds beneath each sum.
    general = [(x, value) for x, value in given.items() if index in x.free]
    return tuple(used), given | {bind(index, x).args[0]: bind(index, value).args[0] for x, value in general}


def _may_be_chosen(thing: Term) -> bool:
    """A c may be another constant each time."""
    return thing.sort != INTEGER and not (thing.op is Op.VARIABLE and thing.name in ("c", "C"))


def _leads_to(thing: Term, term: Term, given: Values) -> bool:
    return any(
        each == thing or (each in given and _leads_to(thing, given[each], given)) for each in subterms(term)
    )
