"""Put a step together: the facts that bear on it, what else it may use, and the doubts that touch it."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import product

from chalkcheck.hints import Offer
from chalkcheck.notions.defined.characteristics import CHARACTERISTICS
from chalkcheck.notions.defined.gradient import GRADIENT
from chalkcheck.notions.defined.rates import approaches
from chalkcheck.read.formula import (
    Unread,
    adaptedness,
    as_claim,
    copies,
    draws,
    fixed_starts,
    generalised,
    independences,
    index_ranges,
    laws,
    masses,
    members_at_hand,
    named_moments,
    nestings,
    occurrences,
    optimal_values,
    points_of_domains,
    projections,
    ranges_of_laws,
    read_assumption,
    sample_means,
    tacit,
    two_values,
    usual_ranges,
    weights_of_norms,
    whole_values,
)
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.tree import Key
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.read.prose.clauses import Weight
from chalkcheck.read.prose.marks import WORD
from chalkcheck.read.scope.dependence import as_functions, held_fixed
from chalkcheck.read.scope.facts import Fact, Frame, Standing
from chalkcheck.read.scope.features import Feature
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.ledger import Ledger, Reach, is_being_proved
from chalkcheck.read.scope.offers import as_laws, at_the_choices, offer_of
from chalkcheck.read.scope.relevance import ranked
from chalkcheck.read.scope.sizes import sized_in_turn, sized_like
from chalkcheck.read.scope.symbols import (
    Letter,
    as_random_as,
    as_the_claim_has_it,
    bound_letters,
    capture,
    head,
    in_terms_of,
    is_called,
    letter,
    letters_of,
    variables,
)
from chalkcheck.steps import Premise, Role, Step
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    MOMENTS,
    REAL,
    TRIVIAL,
    Array,
    Op,
    SortError,
    Term,
    all_of,
    equal,
    in_order,
    subterms,
    unfold,
)
from chalkcheck.terms.opaque import template_of

LARGEST_UNFOLDED = 5_000  # parts

Definitions = tuple[tuple[Term, Term], ...]


@dataclass(frozen=True)
class Drafter:
    context: InForce
    ledger: Ledger
    proving: Container[Frame]  # the theorems in whose proofs the step stands
    lingering: Sequence[Fact]  # the conditions of the sentences before, which may still be meant
    offered: dict[str, list[Fact]]  # filled with what each step, by its key, may use
    reasons: Sequence[Fact] = ()  # those that the sentence itself gives
    another_law: bool = False  # its sentence says "conditionally on X > 1", or the like

    def complete(
        self,
        step: Step,
        references: Sequence[str],
        reasons: Sequence[Term],
        chain: object,
        stones: Sequence[Fact],
    ) -> Step:
        """`reasons` are the formulas beside it. The other links of its own chain are no premises."""
        assert step.claim is not None
        if self.another_law and _has_a_plain_mean(step.claim):
            hedge = "its sentence may take the means under another law"
            return self._with_doubts(replace(step, reading=replace(step.reading, hedge=hedge)), step.claim)
        context, own = self.context, letters_of(step.claim, *step.assumptions)
        own |= {Letter(x.name[-1], 0) for x in step.claim.free if CHARACTERISTICS.has(x)}  # the X of M_X
        chosen = list(
            (dict.fromkeys(stones, Reach.CITED) | dict(self._choose(step.claim, references, chain))).items()
        )
        self.offered[step.key] = [fact for fact, _ in chosen]
        offers = [Offer(each) for each in reasons]
        offers += filter(
            None, (offer_of(*each, step.claim, context, each[0] not in stones) for each in chosen)
        )
        facts, _ = context.bearing(own | letters_of(*(each.statement for each in offers)))
        facts = [each for each in facts if not _is_an_event_of(step.claim, each)]
        claim = sized_like(step.claim, (fact.term for fact in facts if fact.defines))
        claim = as_random_as(claim, _ordered(facts, claim))
        definitions = _ordered(facts, claim)
        definitions = tuple(
            (as_random_as(x, definitions), as_random_as(y, definitions)) for x, y in definitions
        )
        claim = _captured(as_claim(claim), definitions)
        if varying := dict(as_functions(claim, context)):
            claim = _captured(claim, tuple(varying.items()))
            definitions = tuple((varying | dict(definitions)).items())
        hypotheses = [in_terms_of(claim, fact.term) for fact in facts if not fact.defines]
        tied = {y for y, x in context.scope.dependences if (x, 0) in letters_of(claim)}
        tied -= {each.name for each, _ in definitions}
        beside = (*step.assumptions, *tacit(claim), *approaches(claim, context.limits, tied))
        picked = [
            x for fact in facts if not fact.defines for x in fact.term.free if x.name in fact.particular
        ]
        assumptions = (*generalised(hypotheses, [claim, *step.assumptions, *picked]), *beside)
        in_prose = (
            in_terms_of(claim, fact.term)
            for fact in facts
            if not fact.defines and fact.standing is not Standing.DECLARED
        )
        undeclared = {*generalised(in_prose, [claim, *step.assumptions, *picked]), *beside}
        single = {in_terms_of(claim, fact.term) for fact in facts if context.is_for_one_index(fact)}
        lawlike = [each for each in hypotheses if each not in single]
        unfolded = _unfoldable(replace(step, claim=claim, definitions=definitions)).sequent.claim
        nested = (*nestings(claim, hypotheses), *index_ranges(unfolded))
        general = laws(lawlike, claim) or laws(lawlike, unfolded)
        habits = context.scope.usage.habits
        undefined = (
            each for each in sample_means(claim, hypotheses, habits) if each.args[0] not in dict(definitions)
        )
        reasons_given = [each.statement for each in offers if each.cited]
        usual = (*optimal_values(claim), *masses(claim, context.scope.laws))
        usual = (
            *members_at_hand(claim, unfolded, [x.statement for x in offers if x.near]),
            *points_of_domains(unfolded),
            *(each for each in weights_of_norms(claim) if each not in assumptions),
            *ranges_of_laws(claim, assumptions),
            *fixed_starts(claim),
            *usual_ranges(claim, (*assumptions, *_equations(definitions)), reasons_given),
            *draws(unfolded, context.scope.laws),
            *projections(unfolded, (*assumptions, *(each.statement for each in offers))),
            *(each for each in usual if each.free.isdisjoint(dict(definitions))),
            *named_moments(
                claim, (*assumptions, *dict(definitions), *(x.statement for x in offers if x.stated))
            ),
        )
        offers[:0] = (Offer(each, usual=True) for each in usual)
        is_a_sample = (Sense.SAMPLE, "") in habits.senses
        nearby = (*assumptions, *(each.statement for each in offers if each.near))
        alike = copies(unfolded, nearby) if is_a_sample else ()
        offers[:0] = (Offer(each, usual=True) for each in (*alike, *two_values(claim, nearby)))
        if "independent" in step.reading.theorems and not context.dependent:
            offers[:0] = (Offer(each, cited=True) for each in independences(claim, assumptions))
        elif alike and not context.dependent:
            apart = independences(claim, assumptions)
            offers += (Offer(each, usual=True) for each in apart if each.op is Op.FORALL)
        offers += (Offer(each, usual=True) for each in (*nested, *undefined))
        said = (*assumptions, *(each.statement for each in offers))
        offers += (Offer(each, usual=True) for each in adaptedness(claim, said, definitions, habits))
        offers[:0] = (Offer(each, cited=True) for each in self._by_their_words(claim, references, said))
        offers += (*map(Offer, general), *as_laws(lawlike, claim, picked))
        if any(each.stated and each.statement == claim for each in offers):
            return replace(step, role=Role.REPEAT, remark="It repeats an earlier definition or hypothesis.")
        equations = (each.statement for each in offers if each.near and each.statement.op is Op.EQ)
        solved = [each for each in equations if each.args[0].op is Op.VARIABLE]
        held = tuple(held_fixed(claim, (*hypotheses, *solved), context))
        sources = {each.key: each for fact, _ in chosen for each in fact.steps}
        step = replace(
            step,
            claim=claim,
            assumptions=assumptions,
            definitions=definitions,
            premises=tuple(Premise(key, each.sequent) for key, each in sources.items()),
            reading=replace(
                step.reading,
                offers=tuple(dict.fromkeys(offers)),
                presumable=(*whole_values(claim, hypotheses, context.scope.reals), *nested),
                laws=general,
                unsized=context.scope.unsized(claim, *said, *(value for _, value in definitions)),
                rivals=(*step.reading.rivals, *held),
                hedge=step.reading.hedge or ("another letter may vary in the derivative" if held else ""),
                declared=tuple(each for each in assumptions if each not in undeclared),
            ),
        )
        return _with_guesses(_unfoldable(self._with_doubts(step, claim)), context, self.offered[step.key])

    def with_its_proof(self, step: Step, said: Sequence[Fact], choices: Sequence[tuple[Term, Term]]) -> Step:
        """A theorem may use what its proof establishes, and its hypotheses at the values chosen there."""
        assert step.claim is not None
        lines = [(each, Reach.NEAR) for each in said if each.steps]
        chosen = [fact for fact, _ in ranked(step.claim, (), lambda *_: lines)]
        free = {each.name for each in variables(all_of([step.claim, *step.assumptions]))}
        choices = [each for each in choices if each[0].name not in free]
        found = (offer_of(each, Reach.NEAR, step.claim, self.context, on_trust=False) for each in chosen)
        offers = [
            *filter(None, found),
            *(Offer(each, on_trust=False) for each in step.assumptions if each.op is Op.FORALL),
        ]
        offers = [at_the_choices(each, choices) for each in offers]
        offers = [each for each in offers if each.statement not in step.assumptions]
        self.offered[step.key] = [*chosen, *self.offered[step.key]]
        premises = (Premise(each.key, each.sequent) for fact in chosen for each in fact.steps)
        return replace(
            step,
            premises=tuple(dict.fromkeys((*step.premises, *premises))),
            reading=replace(step.reading, offers=(*offers, *step.reading.offers)),
        )

    def _by_their_words(self, claim: Term, references: Sequence[str], said: Sequence[Term]) -> Iterator[Term]:
        """What "by convexity" or "by smoothness" says of f in ∇f, if the text has no such law for it."""
        functions = dict.fromkeys(each.args[0].args[1] for each in GRADIENT.uses(claim))
        ruled = frozenset[Term]().union(*(each.free for each in said if each.op is Op.FORALL))
        constants = [each.name for each in in_order(claim.free) if each.name in ("L", r"\beta")]
        words = ["convex"] * (WORD + "convex" in references)
        words += [f"${each}$-smooth" for each in constants[:1] if WORD + "smooth" in references]
        for f, word in product((x for x in functions if x.op is Op.VARIABLE and x not in ruled), words):
            with suppress(Unread, SortError):
                facts = read_assumption(f"${f.name}$ is {word}", self.context.scope.declare(f)).facts
                yield from (as_the_claim_has_it(claim, each) for each in facts[-1:])

    def _choose(self, claim: Term, references: Sequence[str], chain: object) -> list[tuple[Fact, Reach]]:
        def is_usable(fact: Fact) -> bool:
            return fact.chain is not chain and (fact.is_asserted or not self.context.holds(fact))

        def about(letters: frozenset[Letter], features: frozenset[Feature]) -> Iterator[tuple[Fact, Reach]]:
            reached = self.context.bearing(letters)[1] if self.lingering else frozenset()
            found = self.ledger.about(
                sorted(self.context.bearing_definitions(letters)), features, self.context, self.proving
            )
            lingering = ((each, Reach.NEAR) for each in self.lingering if each.subjects & reached)
            return ((fact, reach) for fact, reach in (*found, *lingering) if is_usable(fact))

        cited = (each for each in self.ledger.cited(references) if not is_being_proved(each, self.proving))
        beneath = self.context.bearing_definitions(letters_of(claim))
        values = [x.value for x in self.context.facts if x.value is not None and letter(x.term) in beneath]
        rules = (each.term.args for each in self.context.facts if each.term.op is Op.EQ)
        values += (y for x, y in rules if x.op is Op.APPLY and head(x) in claim.free & y.free)  # vₖ₊₁ = T vₖ
        return ranked(claim, filter(is_usable, (*self.reasons, *cited)), about, values)

    def _with_doubts(self, step: Step, claim: Term) -> Step:
        context = self.context
        own = context.bearing_definitions(letters_of(claim))
        _, reached = context.bearing(own)
        grave = [each for each in context.doubts if each.weight is Weight.EQUATION and each.bears_on(own)]
        doubted = sorted({name for each in grave for name in each.subjects})
        hedge = next((each.reason for each in grave), "")
        if context.refuting and claim.op is not Op.EQ:
            hedge = "it stands in a proof by contradiction"
        if context.arithmetic:
            hedge = f"the text speaks of '{context.arithmetic}', so it may not be about real numbers"
        reading = replace(
            step.reading,
            dependent=context.dependent,
            unconventional=(*step.reading.unconventional, *sorted(context.unconventional)),
            foreign=bool(context.arithmetic),
            hedge=step.reading.hedge or hedge,
            doubted=() if step.reading.hedge or context.arithmetic or context.refuting else tuple(doubted),
            loose=step.reading.loose
            or context.refuting
            or any(each.bears_on(reached) for each in context.doubts),
        )
        closed = not claim.free and not context.refuting
        return replace(step, reading=reading, complete=not reading.hedge and (closed or context.strict))


def _has_a_plain_mean(claim: Term) -> bool:
    return any(each.op in MOMENTS and each.args[-2:] == (BASE_LAW, TRIVIAL) for each in occurrences(claim))


def _is_an_event_of(claim: Term, fact: Fact) -> bool:
    """After "suppose that X ≥ t", a bound on ℙ(X ≥ t) does not take that event to be sure."""
    if not fact.is_a_case or fact.defines or claim.random or not all(side.free for side in claim.args):
        return False
    chances = (each.args[0] for each in subterms(claim) if each.op is Op.EXPECTATION)
    return any(each.op is Op.INDICATOR and each.args[0] == in_terms_of(claim, fact.term) for each in chances)


def _ordered(facts: Sequence[Fact], claim: Term) -> Definitions:
    """The definitions, each after those that it uses."""
    values = {
        in_terms_of(claim, fact.term): in_terms_of(claim, fact.value)
        for fact in facts
        if fact.value is not None
    }
    values = sized_in_turn(claim, values)
    uses = {
        symbol: [each for each in variables(value) if each in values and each != symbol]
        for symbol, value in values.items()
    }
    with suppress(CycleError):
        return tuple((symbol, values[symbol]) for symbol in TopologicalSorter(uses).static_order())
    return tuple(values.items())


def _equations(definitions: Definitions) -> Iterator[Term]:
    """A sequence has no equation, so its value stands for one."""
    return (equal(x, value) if x.sort == REAL else value for x, value in definitions)


def _captured(claim: Term, definitions: Definitions) -> Term:
    bound = bound_letters(claim)
    written_out: dict[Term, Term] = {}
    with suppress(SortError):
        for symbol, value in definitions if bound else ():
            written_out[symbol] = unfold(value, list(written_out.items()))
            if written_out[symbol].size > LARGEST_UNFOLDED:
                break
            if any(each.name in bound for each in letters_of(written_out[symbol])):
                claim = capture(claim, symbol, written_out[symbol])
    return claim


def _unfoldable(step: Step) -> Step:
    """The step without the definitions that do not fit where their symbols stand, or that grow too large."""
    kept: list[tuple[Term, Term]] = []
    for definition in reversed(step.definitions):
        with suppress(SortError):
            if replace(step, definitions=(definition, *kept)).sequent.claim.size <= LARGEST_UNFOLDED:
                kept.insert(0, definition)
    if len(kept) == len(step.definitions):
        return step
    reading = replace(step.reading, hedge="a definition of its symbols could not be written out")
    return replace(step, definitions=tuple(kept), reading=reading, complete=False)


def _with_guesses(step: Step, context: InForce, said: Sequence[Fact]) -> Step:
    """Writing out a definition may bring more symbols under an expectation."""
    assert step.claim is not None
    claim = step.sequent.claim
    beneath = [each for part in subterms(claim) if part.op in MOMENTS for each in variables(part.args[0])]
    new = [each for each in beneath if each not in step.claim.free and not each.random]
    new = [each for each in new if each.sort == REAL or isinstance(each.sort, Array)]
    guessed = (*step.reading.guessed, *(each for each in new if not context.scope.is_constant(each)))
    guessed += tuple(each for each in beneath if _is_doubtful(each, claim, said))
    unsure = (each for each in guessed if each.sort == INTEGER or each.name not in context.constants)
    designs = (x for x in beneath if isinstance(x.sort, Array) and bare_letter(x.name) == "X")
    designs = (x for x in designs if not x.random and context.scope.stated.random.get(Key(x.name), True))
    unsure = (each for each in (*unsure, *designs) if each in claim.free)
    return replace(step, reading=replace(step.reading, guessed=tuple(dict.fromkeys(unsure))))


def _is_doubtful(symbol: Term, claim: Term, said: Sequence[Fact]) -> bool:
    """Standing outside a mean too does not show it constant, if nothing is random, or it was so elsewhere."""
    if symbol.random or symbol.sort == INTEGER or is_called(symbol) or template_of(symbol) is not None:
        return False
    elsewhere = (each for fact in said for each in variables(fact.term) if letter(each) == letter(symbol))
    return not any(each.random for each in claim.free) or any(each.random for each in elsewhere)
