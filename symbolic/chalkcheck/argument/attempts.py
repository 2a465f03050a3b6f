"""The attempts to prove a step, from the least that will do to all that the text offers.

Each attempt has its own small share of work, so more context only adds attempts, and costs no proof. If all
fail, the likeliest of each kind gets much more. Trials at a few points tell which those are.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, islice

from chalkcheck.argument import plausibility, ranges
from chalkcheck.argument.accounts import accounted
from chalkcheck.argument.finiteness import finite_means, finite_parts, second_moments
from chalkcheck.argument.optimising import at_their_best
from chalkcheck.argument.proofs import (
    EFFORT,
    Grounds,
    Proof,
    Search,
)
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.recursions import ends, recursions
from chalkcheck.argument.substitution import for_its_signs, substitutions
from chalkcheck.argument.support import for_each_term, support
from chalkcheck.argument.tails import at_the_claims_level, chances
from chalkcheck.argument.trials import FEW, looks_like_algebra, second_look, things, trial
from chalkcheck.argument.views import (
    Offered,
    View,
    bearing,
    gives_a_part,
    is_covered,
    is_sampled,
    restated,
    signs_a_form,
    useful,
    views,
    written_out,
)
from chalkcheck.argument.weakening import allowing_zero, weakened
from chalkcheck.hints import Offer
from chalkcheck.library.instances import Instance, instances
from chalkcheck.notions.defined.sub_gaussian import SUB_GAUSSIAN
from chalkcheck.notions.registry import notions_in
from chalkcheck.prove.leap.citing import distance
from chalkcheck.prove.leap.reduction import upward
from chalkcheck.prove.needs import needs
from chalkcheck.prove.polynomials import is_inequality
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import DEEPEST, WORK, Prover
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sharing import shared
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import what_is_said
from chalkcheck.steps import Step
from chalkcheck.terms import (
    MOMENTS,
    OVER_A_RANGE,
    RELATIONS,
    Array,
    Op,
    Term,
    all_of,
    conjuncts,
    substitute,
    subterms,
)
from chalkcheck.terms.opaque import spine, template_of

_PATIENCE = 3  # with a step that a comment helps, so many times the attempts get so many times the work
_MOST_BLIND = 3  # attempts from the text that no trial speaks for
_BLIND = 0.7 * EFFORT  # the first work for an attempt that no trial speaks for
_IN_ALL = 75 * EFFORT  # for a step that no comment helps. Hardly a proof is found after so much.
_BEST = 3  # offers, which are tried before all of them are
_APART = {Op.INDEPENDENT: "independent", Op.COVARIANCE: "uncorrelated"}  # as the library's titles say
_AMPLE, _FAIR, _SOME = 12 * EFFORT, 6 * EFFORT, 3 * EFFORT  # further work


class Hope(IntEnum):
    NONE = 0
    LIKELY = 1  # nothing speaks against it
    SURE = 2  # the claim held wherever it was tried, or the author points this way


@dataclass(frozen=True)
class Attempt:
    view: View
    search: Search
    offered: Sequence[Offered] = ()
    hope: Hope = Hope.NONE
    looks_true: bool = False  # on these grounds the claim held at several points

    @property
    def further(self) -> float:
        """The work that it deserves if the first share does not suffice.

        What follows from formulas of the text is mostly found soon or never. It may be hard all by itself.
        """
        if not self.offered or (self.looks_true and len(self.offered) < _BEST):
            return _AMPLE
        if self.looks_true or _is_cited(self.offered):
            return _FAIR
        return _SOME if len(self.offered) <= _BEST else 0


class Attempts:
    def __init__(self, step: Step, most_blind: int = _MOST_BLIND) -> None:
        self.step = step
        self.unfinished: list[list[Attempt]] = []  # of each kind, the likeliest first
        self.tried: set[tuple[object, ...]] = set()
        self.patience = _PATIENCE if step.reading.helped else 1
        self.most_blind = most_blind * self.patience * (1 + bool(step.reading.declared))

    def alone(self) -> Proof | None:
        """A proof from what is assumed, and perhaps some plain ranges."""
        return self.in_some_view(lambda view: (x for each in _slices(view) for x in _ranged(view, each)))

    def by_restating(self) -> Proof | None:
        """The text says that the step is another form of the formula before it."""
        step, source, view = self.step, restated(self.step), written_out(self.step)
        if source is None or step.reading.restates is None or source.free.isdisjoint(view.claim.free):
            return None
        if (offered := next((each for each in view.statements if each.term == source), None)) is None:
            if any(each.statement == step.reading.restates for each in step.reading.offers):
                return None  # it has an alarm
            offered = Offered(source, step.reading.restates, Offer(step.reading.restates))
        return self.first(each for each in _offering(view, [offered]) if each.hope is Hope.SURE)

    def with_help(self) -> Proof | None:
        found = self.by_its_support() or self.by_an_instance() or self.from_the_text()
        return found or self.by_one_line() or self.by_theorems()

    def by_one_line(self) -> Proof | None:
        """ "Dividing through": a proof from just one earlier formula about the claim's own things."""
        return self.in_some_view(_by_algebra, 1)

    def by_its_support(self) -> Proof | None:
        """A proof from just those earlier formulas that close the step's leaps."""
        return self.first(_supported(view, offered) for view in self.views() if (offered := support(view)))

    def by_an_instance(self) -> Proof | None:
        """A proof from one earlier formula: for each term of a sum in the claim, or at another parameter."""
        return self.first(self._from_instances())

    def _from_instances(self) -> Iterator[Attempt]:
        """As it is written, then written out, and then with no hypotheses but the plain ranges."""
        view = next(self.views())
        found = chain(for_each_term(view), at_the_claims_level(view), at_their_best(view))
        yield from (_supported(view, [each]) for each in found)
        whole = list(views(self.step))[-1]
        yield from (_supported(whole, [each]) for each in for_each_term(whole) if each.term != each.listed)
        lean = replace(view, assumed=tuple(x for x in view.assumed if is_plain_range(what_is_said(x))))
        yield from (_supported(lean, [each]) for each in islice(for_each_term(lean), 1))

    def from_the_text(self) -> Proof | None:
        """A proof that may also use earlier formulas, remarks in passing and distant definitions."""
        ways = (
            (view, simpler, offered)
            for view in self.views()
            for simpler, offered in substitutions(view.claim, [*dict.fromkeys(view.statements + view.laws)])
            if not self.is_spent and self.is_new(simpler, view.assumed)
        )
        hopeful = ((*way, searches) for way in ways if (searches := _searches_for(way[1], way[0])))
        for view, simpler, offered, searches in islice(hopeful, self.most_blind):
            proof = _by_way_of(simpler, searches, view, offered)
            if proof and (proof := accounted(self.step, view, proof, offered)):
                return proof
        return self.in_some_view(
            lambda view: (x for each in _selections(view) for x in _offering(view, each)), self.most_blind
        )

    def by_theorems(self) -> Proof | None:
        """A proof with a theorem of the library, which the author names or which fits the claim."""
        view, reading = list(views(self.step))[-1], self.step.reading
        is_of_a_sum = any(map(_is_the_spread_of_a_sum, occurrences(view.claim)))
        useful_ones = useful(view.claim, view.assumed, view.laws if is_of_a_sum else view.statements)
        offered = useful_ones[:_BEST]
        said = tuple(each.term for each in offered)
        told = {x.op for each in (*view.assumed, *said) if is_of_a_sum for x in occurrences(each)}
        is_a_tail = bool(chances(view.claim)) and SUB_GAUSSIAN in notions_in(*self.step.assumptions)
        names = reading.theorems or (
            *(_APART[op] for op in _APART if op in told),
            *["sub-Gaussian"] * is_a_tail,
        )
        customs = (each.term.args for each in offered if each.offer.usual and each.term.op is Op.EQ)
        named_values = (x.args for x in view.assumed if x.op is Op.EQ and template_of(spine(x.args[0])[0]))
        values = (*(each for each in customs if each[0].random), *named_values)  # as X̄ and KL(p ‖ q) have
        spelled_out = substitute(view.claim, {x: value for x, value in values if x.sort == value.sort})
        assumed = bearing(view.assumed, view.claim, spelled_out)
        leaps = needs(view.claim, Prover(assumed, effort=0)) if reading.theorems else ()

        def attempt(instance: Instance) -> Attempt:
            is_cited = instance.is_named and bool(reading.theorems)
            conditions = (
                each for each in instance.conditions if each.free <= view.claim.free and each not in assumed
            )
            granted = [
                x
                for x in conditions
                if plausibility.is_customary(x)
                or (is_cited and (plausibility.is_qualitative(x, reading.dependent) or _is_a_floor(x)))
            ]
            granted += (*ranges.evident(view.claim, assumed), *second_moments(view.claim))
            is_the_claim = shape(instance.conclusion) == shape(view.claim)
            is_met = all(x in granted or x in assumed or is_numerical(x) for x in instance.conditions)
            asked = {shape(upward(x)) for x in instance.conditions if is_inequality(x)}
            meeting = [x for x in useful_ones if is_inequality(x.term) and shape(upward(x.term)) in asked]
            needed = () if is_the_claim and is_met else [*offered, *(x for x in meeting if x not in offered)]
            quoted = tuple(each.term for each in needed)
            grounds = Grounds(assumed, (), quoted, (instance.premise,)).granting(granted)
            fits = instance.covers(spelled_out) and upward(instance.conclusion).op is upward(view.claim).op
            fits &= (
                is_met
                or sum(x.op in (*MOMENTS, *OVER_A_RANGE, Op.INTEGRAL) for x in subterms(view.claim)) > 1
            )
            hope = Hope.SURE if instance.is_named or is_the_claim or fits else Hope.NONE
            return Attempt(view, Search(view.claim, grounds, 2), needed, hope, looks_true=fits)

        found = instances(spelled_out, leaps, (*assumed, *(x.term for x in useful_ones[: 2 * _BEST])), names)
        named = [each for each in found if each.is_named][:1]
        return self.first(map(attempt, [*found[:_BEST], *(x for x in named if x not in found[:_BEST])]))

    def with_more_work(self) -> Proof | None:
        """It goes where the author or the trials point. A mere hope gets it only if it needs few facts."""
        for kind in self.unfinished:
            turns = self.patience
            for attempt in (each for each in kind if self.patience > 1 or each.further):
                attempt.search.insist()
                if proof := self.run(
                    attempt, self.patience * _AMPLE if self.patience > 1 else attempt.further
                ):
                    return proof
                if not (turns := turns - (not attempt.search.gave_up)):  # One that gives up cost little.
                    break
        return None

    def views(self) -> Iterator[View]:
        """A true assumption must not cost a proof, however hard it makes the search."""
        step = self.step
        yield from views(step)
        if step.reading.declared:
            rest = tuple(each for each in step.assumptions if each not in step.reading.declared)
            yield from views(replace(step, assumptions=rest))

    def is_new(self, *what: object) -> bool:
        new = what not in self.tried
        self.tried.add(what)
        return new

    def in_some_view(
        self, attempts_in: Callable[[View], Iterable[Attempt]], most: int | None = None
    ) -> Proof | None:
        """A claim that looks true as it stands would only be made longer by writing out more."""

        def attempts() -> Iterator[Attempt]:
            defined = {symbol for symbol, _ in self.step.definitions}
            for view in self.views():
                looks_true = False
                for attempt in attempts_in(view):
                    yield attempt
                    is_whole = all(defined & x.term.free <= view.claim.free for x in attempt.offered)
                    looks_true |= attempt.looks_true and is_whole and not attempt.search.gave_up
                if looks_true and not self.step.notions and not self.step.reading.declared:
                    return

        return self.first(attempts(), most)

    def first(self, attempts: Iterable[Attempt], most: int | None = None) -> Proof | None:
        """Of the attempts that no trial speaks for, only the first `most` are made."""
        failed, blind = [], 0
        for attempt in () if self.is_spent else attempts:
            search = attempt.search
            blind += attempt.hope is not Hope.SURE
            if attempt.hope is not Hope.SURE and most is not None and blind > most:
                continue
            if not self.is_new(search.claim, search.grounds, search.induction, search.deepest, search.effort):
                continue
            if proof := self.run(attempt, 2 * EFFORT if attempt.hope is Hope.SURE else _BLIND):
                return proof
            is_hopeless = search.gave_up and not attempt.looks_true  # A trial outweighs a rough model.
            is_hopeless &= not any(map(signs_a_form, search.grounds.facts))  # The model ignores that.
            failed += [attempt] if attempt.hope and search.is_unfinished and not is_hopeless else []
        self.unfinished.append(sorted(failed, key=_promise, reverse=True))
        return None

    @property
    def is_spent(self) -> bool:
        memory, reading = shared(), self.step.reading
        return bool(memory and memory.spent > _IN_ALL * WORK and not (reading.helped or reading.declared))

    def run(self, attempt: Attempt, effort: float) -> Proof | None:
        search = attempt.search
        if self.is_spent:
            return None
        proof = search.run(effort)
        if proof and not (attempt.offered or search.grounds.theorems):
            proof = weakened(search.claim, replace(search.grounds, granted=()), proof)
        elif proof:
            proof = allowing_zero(search, proof)
        return proof and accounted(self.step, attempt.view, proof, attempt.offered)


def _is_the_spread_of_a_sum(term: Term) -> bool:
    return term.op is Op.VARIANCE and any(x.op is Op.SUM for x in occurrences(term))


def _is_a_floor(condition: Term) -> bool:
    """As the p > 1 of Hölder's inequality is."""
    return condition.op in (Op.GT, Op.GE) and is_plain_range(condition) and not condition.args[1].free


def _promise(attempt: Attempt) -> tuple[bool, bool, Hope]:
    return _is_cited(attempt.offered), attempt.looks_true, attempt.hope


def _is_cited(offered: Sequence[Offered]) -> bool:
    return bool(offered) and all(each.offer.cited for each in offered)


def _slices(view: View) -> list[tuple[Term, ...]]:
    """The assumptions that are worth a try by themselves."""
    assumed = tuple(filter(is_sampled, bearing(view.assumed, view.claim)))
    plain = tuple(each for each in assumed if is_plain_range(each))
    return list(
        dict.fromkeys([assumed] if all(map(is_numerical, assumed)) and len(assumed) < 4 else [plain, assumed])
    )


def _ranged(view: View, assumed: tuple[Term, ...]) -> Iterator[Attempt]:
    """With the fewest ranges under which the claim holds at the points tried, and then with all."""
    claim, grounds = view.claim, Grounds(assumed)
    rungs = ranges.ladder(claim, assumed)
    for plain in rungs:
        found = trial(claim, (*assumed, *plain))
        if found.counterexample:
            continue
        if not found.tested:
            plain = (*plain, *ranges.evident(claim, assumed))
        fewest = Search(claim, grounds.granting(plain), DEEPEST if found.tested else 2)
        yield Attempt(view, fewest)
        if not second_look(claim, (*assumed, *plain)).counterexample:
            is_endless = any(each.op is Op.SERIES for each in occurrences(claim))  # its ratio may be a rate
            widest = grounds.granting([*plain, *(rungs[-1] if is_endless else ranges.widest(claim, assumed))])
            widest = widest.granting(second_moments(claim))
            hope = Hope.SURE if found.tested else Hope(is_covered(claim, assumed))
            is_the_same = widest == fewest.grounds
            search = fewest if is_the_same else Search(claim, widest)
            search.deepest = DEEPEST
            yield Attempt(view, search, hope=hope, looks_true=found.tested >= FEW)
            return


def _searches_for(simpler: Term, view: View) -> list[Search]:
    """Those on grounds under which it holds at the points tried."""
    for assumed in reversed(_slices(view := replace(view, claim=simpler))):
        searches = [each.search for each in _ranged(view, assumed)]
        found = [
            x for x in searches if distance(upward(simpler)) == 0 or trial(simpler, x.grounds.facts).tested
        ]
        if found or not searches:  # Else no point met the assumptions, and it may hold without them.
            return found
    return []


def _by_way_of(simpler: Term, searches: list[Search], view: View, offered: Sequence[Offered]) -> Proof | None:
    """A proof of the simpler claim, and of the view's claim from that."""
    if (first := next(filter(None, (each.run(2 * EFFORT) for each in searches)), None)) is None:
        return None
    assumed = searches[0].grounds.assumed
    first = weakened(simpler, Grounds(assumed), first)
    said = (*(each.term for each in offered), simpler)
    signs = ranges.evident(view.claim, assumed) if any(each.op is Op.IMPLIES for each in said) else ()
    grounds = Grounds(assumed, first.provided, said).granting([*finite_parts(said[:-1]), *signs])
    if (second := Search(view.claim, grounds, 2).run(_AMPLE)) is None:
        return None
    provided = dict.fromkeys(each for each in (*second.provided, *first.provided) if each != simpler)
    return Proof(tuple(provided), (*first.outline, *second.outline), only_definedness=False)


def _selections(view: View) -> Iterator[list[Offered]]:
    """What is cited, the updates of its terms, what goes without saying, the best few, all, all as laws."""
    cited = [each for each in view.laws if each.offer.cited]
    statements = useful(view.claim, view.assumed, view.statements)
    laws = useful(view.claim, view.assumed, view.laws)
    assumed = bearing(view.assumed, view.claim)
    is_done_alone = all(map(is_sampled, assumed)) and not recursions(view.claim, assumed)
    tried: list[list[Offered]] = [[]] if is_done_alone else []
    best = useful(view.claim, view.assumed, statements[:_BEST])
    usual = [each for each in view.statements if each.offer.usual]
    parts = set(subterms(view.claim))
    updates = [each for each in view.statements if each.offer.near and gives_a_part(each.term, parts)]
    for offered in (*filter(None, (cited, updates, usual)), best, statements, laws):
        if offered not in tried:
            tried.append(offered)
            yield offered


def _by_algebra(view: View) -> Iterator[Attempt]:
    claim, own = view.claim, things(view.claim)
    alone = replace(view, assumed=tuple(x for x in view.assumed if things(x) <= own or is_plain_range(x)))
    lines = (x for x in view.statements if for_its_signs(x.term).op in RELATIONS)
    shared = (x for x in lines if len(things(x.term) & own) > 1 and things(x.term) <= own)
    for line in islice(shared, _BEST):
        grounds = _grounds(alone, [line])
        left = for_its_signs(line.term).args[0]
        is_of_arrays = isinstance(left.sort, Array)  # Few drawn points would meet it.
        if (looks_true := looks_like_algebra(claim, grounds.facts)) or is_of_arrays:
            hope = Hope.SURE if looks_true else Hope.LIKELY
            yield Attempt(view, Search(claim, grounds, 2), [line], hope, looks_true)


def _supported(view: View, offered: Sequence[Offered]) -> Attempt:
    grounds = _grounds(view, offered)
    grounds = grounds.granting([*finite_parts(grounds.said)])
    return Attempt(view, Search(view.claim, grounds, 2), offered, Hope.SURE, looks_true=True)


def _grounds(view: View, offered: Sequence[Offered]) -> Grounds:
    claim, said = view.claim, tuple(each.term for each in offered)
    assumed = bearing(view.assumed, claim, *said)
    conditions = (part for each in said if each.op is Op.IMPLIES for part in conjuncts(each.args[0]))
    plain = (
        *ranges.evident(all_of([claim, *said]), assumed),
        *(ranges.rounds(claim, (*assumed, *said)) if _looks_back(claim) else ()),
        *(x for each in conditions for x in plausibility.to_meet(each)),
        *second_moments(claim, said),
        *finite_means((*said, *assumed)),
    )
    return Grounds(assumed, said=said).granting(
        [each for each in plain if each not in assumed and not is_plain_range(claim)]
    )


def _looks_back(claim: Term) -> bool:
    """To the round before, as xₜ₋₁ does."""
    indices = (each.args[1] for each in subterms(claim) if each.op is Op.APPLY)
    return any(each.op is Op.ADD and each.args[-1].op is Op.NEG for each in indices)


def _offering(view: View, offered: Sequence[Offered]) -> Iterator[Attempt]:
    claim, grounds = view.claim, _grounds(view, offered)
    if not is_covered(claim, (*grounds.assumed, *grounds.said)):
        return
    found = trial(claim, tuple(filter(is_sampled, grounds.facts)))
    if found.counterexample and all(map(is_sampled, grounds.facts)):
        return
    looks_true = found.tested >= FEW // 2 and not found.counterexample
    may_be_true = not (found.counterexample and offered)  # the trial has left out the laws that are assumed
    hope = Hope.SURE if looks_true or _is_cited(offered) else Hope(may_be_true)
    yield Attempt(view, Search(claim, grounds, 2 if hope is Hope.SURE else 1), offered, hope, looks_true)
    for count, rule in recursions(claim, grounds.facts)[:2]:
        kept = [x for x in offered if x.term == rule or x.term.op is not Op.FORALL or x.offer.usual]
        alone = replace(grounds, said=tuple(each.term for each in kept))
        alone = alone.granting([count >= 0, *ranges.of_a_rate(claim, grounds.assumed)])
        for induction in (None, count)[: 1 + (count not in ends(claim))]:
            yield Attempt(view, Search(claim, alone, 2, induction), kept, Hope.SURE)
