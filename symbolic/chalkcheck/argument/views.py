"""A step as an attempt sees it: folded or written out, and with only what bears on its claim."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from chalkcheck.hints import Offer
from chalkcheck.kernel.evaluation import holds
from chalkcheck.notions.defined.sets import SETS
from chalkcheck.read.formula import is_singled_out, occurrences
from chalkcheck.read.scope.symbols import head, letters_of, recast, subjects_of, variables, what_is_said
from chalkcheck.steps import Step
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    LIMITING,
    MOMENTS,
    ONE,
    OVER_A_RANGE,
    OVER_ALL_OUTCOMES,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Array,
    Function,
    Op,
    SortError,
    Term,
    build,
    conjuncts,
    free_variables,
    substitute,
    subterms,
    unbind,
    unfold,
    variable,
)
from chalkcheck.terms.opaque import spine, template_of
from chalkcheck.terms.sorts import dimensions

_MIRRORED = {Op.GE: Op.LE, Op.GT: Op.LT}


@dataclass(frozen=True)
class Offered:
    """One way to use an offer."""

    term: Term
    listed: Term  # as the author wrote it
    offer: Offer


@dataclass(frozen=True)
class View:
    claim: Term
    assumed: tuple[Term, ...]
    statements: tuple[Offered, ...]
    laws: tuple[Offered, ...]  # each offer in its most general form
    law: Term = BASE_LAW  # what ℙ stands for
    fixed: tuple[Term, ...] = ()  # the random arrays that it takes for constants, as each mean is given them

    def restored(self, proviso: Term) -> Term:
        if self.fixed:
            constants = {variable(x.name, x.sort): x for x in self.fixed}
            return recast(proviso, constants | {TRIVIAL: build(Op.GENERATED, *self.fixed)})
        return substitute(proviso, {BASE_LAW: self.law})


def views(step: Step) -> Iterator[View]:
    """What holds whatever the defined symbols stand for holds of their values, and is quicker to prove."""
    assert step.claim is not None
    named = [each for each in step.definitions if each[0] in step.claim.free]
    beneath = free_variables(*(value for _, value in named))  # as L is in W = Σ exp(−ηL)
    first = [each for each in named if each[0] not in beneath]
    some = (_view(step, partial(unfold, definitions=each)) for each in ((), first))
    every = dict.fromkeys([*some, written_out(step)])
    return (_at_one_outcome(_given_the_design(_under_one_law(each))) for each in every)


@lru_cache(maxsize=8)
def written_out(step: Step) -> View:
    return replace(_view(step, step.unfold), assumed=step.written_out)


def _view(step: Step, write: Callable[[Term], Term]) -> View:
    assert step.claim is not None
    claim, known = write(step.claim), {each.sequent for each in step.premises}
    statements, laws = [], []
    offers = (each for each in step.reading.offers if not _is_another_case(each.statement, step))
    offers = (each for each in offers if not _is_a_special_case(each, step.claim))
    for offer in (each for each in offers if known.issuperset(each.sources)):
        with suppress(SortError):
            statement = Offered(write(offer.statement), offer.statement, offer)
            if not restates(statement.term, claim):
                statements.append(statement)
                laws.append(statement if offer.law is None else Offered(write(offer.law), offer.law, offer))
            else:  # The claim sums up a chain and may rest on its links, or it repeats one link.
                trusted = offer.on_trust and len(offer.sources) > 1
                for each in offer.sources:
                    chosen = tuple(x for x in step.definitions if x[0] in each.claim.free)
                    link = Offer(each.claim, sources=(each,), on_trust=trusted, choices=chosen)
                    statements.append(Offered(write(each.claim), each.claim, link))
    return View(claim, tuple(map(write, step.assumptions)), tuple(statements), tuple(laws))


def _is_another_case(said: Term, step: Step) -> bool:
    """The r = 0 of some example, where r > 0 is assumed, would only make the grounds contradictory.

    The Y = a + b of another model, where Y is defined as a, would prove any claim about b.
    """
    if said.op is not Op.EQ or said.args[0].op is not Op.VARIABLE:
        return False
    if said.args[1].free:
        values = (dict(step.definitions).get(said.args[0], said.args[1]), said.args[1])
        fewer, more = sorted(({*map(outline, x.args if x.op is Op.ADD else [x])} for x in values), key=len)
        return fewer < more
    bounds = (each for each in step.assumptions if each.op in RELATIONS and each.free == said.free)
    with suppress(SortError):
        return any(holds(substitute(each, {said.args[0]: said.args[1]}), {}) is False for each in bounds)
    return False


def _is_a_special_case(offer: Offer, claim: Term) -> bool:
    """An author who goes on to write ∇f(x) does not mean the ∇f(x) = 0 that was solved or spoken of before.

    It would prove any claim about that term. What is said of x*, x₀, a sum or a mean is no mere case.
    """
    said = offer.statement
    if offer.cited or offer.usual or said.op is not Op.EQ or claim.op not in RELATIONS:
        return False
    thing, value = said.args
    points = [each for each in variables(thing) if not isinstance(each.sort, Function)]
    is_generic = any(not is_singled_out(x) and not template_of(x) for x in points)
    is_whole = any(each.op in (*MOMENTS, *OVER_A_RANGE, *LIMITING) for each in subterms(thing))
    is_nothing = value.op is Op.ZERO or value == ZERO or (value == ONE and thing.op is Op.VARIABLE)
    return is_nothing and is_generic and not is_whole and thing in subterms(claim.args[1])


def _under_one_law(view: View) -> View:
    """A step whose means are all under ℚ holds if it does with ℙ for ℚ, and with nothing else known of ℙ."""
    laws = _laws_in(view.claim)
    if len(laws) != 1 or (law := laws.pop()).op in (Op.BASE_LAW, Op.TILT) or not law.closed:
        return view
    moved = _carried(
        view, lambda term: _laws_in(term) <= {law}, lambda term: substitute(term, {law: BASE_LAW})
    )
    return replace(moved, law=law)


def _given_the_design(view: View) -> View:
    """A step whose means are all given the matrix X holds if it does for each fixed X, with plain means."""
    match list({each.args[-1] for each in occurrences(view.claim) if each.op in MOMENTS}):
        case [Term(Op.GENERATED, (Term(Op.VARIABLE) as x,)) as known] if view.law == BASE_LAW:
            if not isinstance(x.sort, Array) or x.sort.columns == ONE:
                return view
        case _:
            return view

    def is_given(term: Term) -> bool:
        spread = (each for each in occurrences(term) if each.op in OVER_ALL_OUTCOMES and each != known)
        return all(each.op in MOMENTS and each.args[-2:] == (BASE_LAW, known) for each in spread)

    if not is_given(view.claim):
        return view
    plain = {known: TRIVIAL, x: variable(x.name, x.sort)}
    return replace(_carried(view, is_given, lambda term: recast(term, plain)), fixed=(x,))


def _at_one_outcome(view: View) -> View:
    """The kernel has no calculus of random functions. But a claim with no mean holds outcome by outcome."""
    limiting = (
        each for each in occurrences(view.claim) if each.op in (*LIMITING, Op.DERIVATIVE) and each.random
    )
    if next(limiting, None) is None or not _is_pointwise(view.claim):
        return view
    terms = (view.claim, *view.assumed, *(each.term for each in (*view.statements, *view.laws)))
    fixed = {x: variable(x.name, x.sort) for x in free_variables(*terms) if x.random}
    return _carried(view, _is_pointwise, lambda term: recast(term, fixed))


def _carried(view: View, carries_over: Callable[[Term], bool], moved: Callable[[Term], Term]) -> View:
    """The claim in another setting, with only those facts that carry over to it."""

    def kept(offered: Sequence[Offered]) -> tuple[Offered, ...]:
        return tuple(replace(each, term=moved(each.term)) for each in offered if carries_over(each.term))

    assumed = tuple(moved(each) for each in view.assumed if carries_over(each))
    return View(moved(view.claim), assumed, kept(view.statements), kept(view.laws))


def _is_pointwise(term: Term) -> bool:
    return not any(each.op in OVER_ALL_OUTCOMES or each.op is Op.INDEPENDENT for each in occurrences(term))


def _laws_in(term: Term) -> set[Term]:
    own = {term} if term.sort == LAW else {BASE_LAW} if term.op is Op.INDEPENDENT else set()
    return own.union(*map(_laws_in, term.args))


def outline(term: Term) -> object:
    """What is left of a term when the order and the bracketing of its sums and products are forgotten."""
    if term.op not in (Op.ADD, Op.MUL):
        return (term.op, term.data, *map(outline, term.args))
    parts = [each for part in term.args for each in (part.args if part.op is term.op else (part,))]
    return (term.op, *sorted((outline(part) for part in parts), key=repr))


def gist(relation: Term) -> object:
    """What a relation says, whichever way it is turned."""
    if relation.op in _MIRRORED:
        relation = build(_MIRRORED[relation.op], *relation.args[::-1])
    return sorted(map(outline, relation.args), key=repr) if relation.op is Op.EQ else outline(relation)


def restates(statement: Term, claim: Term) -> bool:
    """A proviso may not be the claim itself, under conditions or not."""
    said = statement.args[1] if statement.op is Op.IMPLIES and claim.op is not Op.IMPLIES else statement
    return said.size == claim.size and gist(said) == gist(claim)


def bearing(facts: Iterable[Term], *terms: Term) -> tuple[Term, ...]:
    """The facts about these terms, and the plain ones that a chain of shared numbers ties to them."""
    facts, own = tuple(facts), letters_of(*terms)
    rules = (each for each in facts if each.op is Op.EQ and each.args[0].op is Op.APPLY)
    own |= letters_of(*(each for each in rules if letters_of(head(each.args[0])) <= own))  # xₜ₊₁ = xₜ − ηgₜ
    sequences = {x for x in free_variables(*terms) if x.sort == Function(INTEGER, REAL) and not x.random}
    own |= letters_of(*(x for x in facts if x.op is Op.FORALL and x.free & sequences))  # rₜ ≤ ‖wₜ‖² − ‖wₜ₊₁‖²
    told = free_variables(*(x for x in facts if x.op is Op.FORALL and letters_of(x) & own))
    own |= letters_of(*(x for x in told if x.sort == Function(INTEGER, SIGMA_ALGEBRA)))  # a filtration

    def speaks_of_them(fact: Term) -> bool:
        things = letters_of(
            *(x for x in variables(fact) if x.random or (isinstance(x.sort, Function) and not SETS.has(x)))
        )
        names = fact.op is Op.EQ and any(
            side.op is Op.VARIABLE and letters_of(side) <= own for side in fact.args
        )
        return not things or names or not own.isdisjoint(things)

    reached, found = own, set[Term]()
    while more := [
        each for each in facts if each not in found and subjects_of(each) & reached and speaks_of_them(each)
    ]:
        found.update(more)
        reached |= letters_of(*more)
    sizes = {size for each in free_variables(*terms) for size in dimensions(each.sort)}
    return tuple(each for each in facts if each in found or each.free <= sizes)


def relevant(step: Step) -> tuple[Term, ...]:
    return bearing(step.sequent.assumptions, step.sequent.claim)


def mentions(step: Step) -> tuple[Term, ...]:
    """What is said in passing nearby, and the definitions and rules of other sections."""
    statements = written_out(step).statements
    return tuple(
        each.term for each in statements if each.offer.stated or (each.offer.near and not each.offer.sources)
    )


def results(step: Step) -> tuple[Term, ...]:
    """What the earlier steps nearby say."""
    return tuple(each.term for each in written_out(step).statements if each.offer.near and each.offer.sources)


def restated(step: Step) -> Term | None:
    """The formula before the step, if the text offers the step as another form of it."""
    with suppress(SortError):
        source = None if step.reading.restates is None else step.unfold(step.reading.restates)
        return source if source != step.sequent.claim else None
    return None


def is_sampled(fact: Term) -> bool:
    """Can points that meet it be drawn? Not if it speaks of all reals, as "f is convex" does."""
    while fact.op in (Op.FORALL, Op.IMPLIES, Op.LAMBDA):
        if isinstance(fact.sort, Function) and fact.sort.argument != INTEGER:
            return False
        fact = fact.args[-1]
    return template_of(spine(fact)[0]) is None


@lru_cache(maxsize=1024)
def unknowns(term: Term) -> frozenset[Term]:
    """The variables and the values of functions, such as xₜ and f(x), that algebra takes as they come."""
    if term.op is Op.VARIABLE or (term.op is Op.APPLY and term.closed):
        return frozenset({term})
    return frozenset().union(*map(unknowns, term.args))


def _one_sided(claim: Term) -> frozenset[Term]:
    """The unknowns that stand on one side only, and so cannot cancel."""
    claim = claim.args[1] if claim.op is Op.IMPLIES else claim
    return unknowns(claim.args[0]) ^ unknowns(claim.args[1]) if claim.op in RELATIONS else frozenset()


def useful(claim: Term, assumed: Sequence[Term], offered: Sequence[Offered]) -> list[Offered]:
    """Leave out each formula with an unknown that nothing else speaks of: it puts no bound on the rest."""
    kept, parts = list({each.term: each for each in offered}.values()), set(subterms(claim))
    while True:
        terms = (claim, *assumed, *(each.term for each in kept))
        counts = Counter(each for term in terms for each in unknowns(term))
        ruled = {each for term in terms if term.op is Op.FORALL for each in variables(term)}
        busy = [
            each
            for each in kept
            if all(counts[x] > 1 or spine(x)[0] in ruled for x in _one_sided(each.term))
            or gives_a_part(each.term, parts)
        ]
        if len(busy) == len(kept):
            return kept
        kept = busy


def gives_a_part(fact: Term, parts: Container[Term]) -> bool:
    """As xₖ₊₁ = xₖ − η∇f(xₖ) does, for the parts of f(xₖ₊₁)."""
    return fact.op is Op.EQ and fact.args[0].op is Op.APPLY and fact.args[0] in parts and _recurs(fact)


def _recurs(rule: Term) -> bool:
    return head(rule.args[0]) in rule.args[1].free


def signs_a_form(fact: Term) -> bool:
    """xᵀAx ≥ 0 for all x."""
    said = what_is_said(fact)
    return fact.op is Op.FORALL and said.op is Op.GE and said.args[0].op is Op.MATMUL


def _is_of_all_vectors(law: Term) -> bool:
    has_a_function = any(isinstance(each.sort, Function) for each in law.free)
    return law.op is Op.FORALL and (signs_a_form(law) or not has_a_function)


def is_covered(claim: Term, known: Sequence[Term]) -> bool:
    """Each unknown that stands on one side only must have been spoken of, but in a square that is dropped."""
    squares = (
        part for part in subterms(claim) if part.op in (Op.POW, Op.NORM, Op.ABS) and claim.op is not Op.EQ
    )
    supposed = claim.args[:1] if claim.op is Op.IMPLIES else ()
    inverses = (part for part in subterms(claim) if part.op is Op.INVERSE)  # they may cancel
    cases = (part for part in subterms(claim) if part.op is Op.IF and {*conjuncts(part.args[0])} <= {*known})
    spoken_of = frozenset().union(*map(unknowns, (*known, *supposed, *squares, *inverses, *cases)))
    heads = {
        each
        for fact in known
        for each in variables(fact)
        if fact.op is Op.FORALL or isinstance(each.sort, Function)
    }
    endless = (each for each in subterms(claim) if each.op in (Op.SUPREMUM, Op.INFIMUM, Op.SERIES))
    tests = (each for each in subterms(claim) if each.op is Op.SUM)  # as Σ 1{i = j} xᵢ gives xⱼ
    sifting = (each for each in tests if any(x.op is Op.INDICATOR for x in occurrences(each)))
    bounding = (each for each in subterms(claim) if each.op in OVER_A_RANGE and claim.op is not Op.EQ)
    heads |= {x for each in (*endless, *sifting) for x in variables(each)}
    heads |= {x for each in bounding for x in variables(each) if isinstance(x.sort, Function)}  # Σ wᵢ ≥ wⱼ
    ruled = {each for fact in known if fact.op is Op.FORALL for each in variables(fact)}
    points = (x.args[1] for x in occurrences(claim) if x.op is Op.APPLY and spine(x)[0] in ruled)
    spoken_of = spoken_of.union(*map(unknowns, points))  # a law of f speaks of the x in f(x)
    spoken_of |= {size for each in claim.free for size in dimensions(each.sort)}
    ranged = {unbind(x.args[0])[0].sort for x in known if _is_of_all_vectors(x)}
    spoken_of |= {x for x in unknowns(claim) if isinstance(x.sort, Array) and x.sort in ranged}
    sums = (each for each in subterms(claim) if each.op is Op.SUM and ruled & each.args[2].free)
    spoken_of = spoken_of.union(
        *(unknowns(end) for each in sums for end in each.args[:2])
    )  # It may telescope.
    return all(each in spoken_of or spine(each)[0] in heads for each in _one_sided(claim))
