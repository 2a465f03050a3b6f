"""Events that happen at some index: the union bound, continuity from below, and the Borel–Cantelli lemma."""

from dataclasses import dataclass
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.measurability import bounded_image, measurability
from chalkcheck.kernel.neighbourhoods import nearness
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.series import above_partial_sum
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.facts import opposite
from chalkcheck.prove.inference import backwards, choose, exhibit, for_all, given, parts, rewritten, sides
from chalkcheck.prove.laws import law
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    constant,
    gap,
    is_comparison,
    is_inequality,
    is_strict,
    nested_atoms,
)
from chalkcheck.prove.probability import laws, ranges
from chalkcheck.prove.probability.knowledge import is_mean, sure
from chalkcheck.prove.probability.laws import by, follows
from chalkcheck.prove.sums import laws as sums
from chalkcheck.prove.tactics.bounding import eliminate
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    ONE,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Function,
    Op,
    Term,
    all_of,
    between,
    bind,
    build,
    conjuncts,
    exists,
    expectation,
    floor,
    forall,
    fresh,
    implies,
    indicator,
    probability,
    substitute,
    subterms,
    surely,
    unbind,
    variable,
)

EVENTS = Function(INTEGER, PROPOSITION)
_k, _n = variable("k!", INTEGER), variable("n!", INTEGER)


def _count(low: Term, high: Term, events: Term) -> Term:
    return sums.total(low, high, lambda k: indicator(events(k)))


def _chances(low: Term, high: Term, events: Term, algebra: Term = TRIVIAL) -> Term:
    return sums.total(low, high, lambda k: probability(events(k), algebra))


def _termwise(implication: Theorem, *premises: Theorem) -> Theorem:
    """The conclusion of a law of sums, whose condition on each term follows from premises about k."""
    each = follows(implication.conclusion.args[0].args[0](_k), *premises)
    return logic.modus_ponens(implication, logic.generalize(_k, each))


def _integrable_indicator(event: Term) -> Theorem:
    return by(laws.bounded_is_integrable(indicator(event)), bounded_image(indicator(event)))


def _mean_of_count(low: Term, high: Term, events: Term, algebra: Term = TRIVIAL) -> Theorem:
    terms = bind(_k, indicator(events(_k)))
    return _termwise(ranges.mean_of_sum(low, high, terms, algebra), _integrable_indicator(events(_k)))


@law(*sums.RANGE, EVENTS, INTEGER)
def _counted(low: Term, high: Term, events: Term, j: Term) -> Theorem:
    """A count is not negative, and is at least 1 if an event in its range happens."""
    count = _count(low, high, events)
    each = _termwise(sums.term_below_sum(*count.args, j))
    return follows((count >= 0) & implies(between(low, j, high) & events(j), count >= 1), each)


@law(*sums.RANGE, EVENTS, PROPOSITION, SIGMA_ALGEBRA)
def union_bound(low: Term, high: Term, events: Term, event: Term, algebra: Term) -> Theorem:
    """ℙ(B) ≤ Σ ℙ(Aₖ), if B happens only when some Aₖ does."""
    none, count = sums.throughout(low, high, lambda k: ~events(k)), _count(low, high, events)
    known = laws.suppose(surely(implies(none, ~event)))
    nothing = logic.generalize(
        _k, follows(none.args[0](_k), _counted(low, high, events, _k), logic.assume(count < 1))
    )
    below = follows(
        indicator(event) <= count,
        known,
        logic.discharge(count < 1, nothing),
        _counted(low, high, events, low),
    )
    mean = _mean_of_count(low, high, events, algebra)
    order = by(laws.monotonicity(indicator(event), count, algebra), below, mean, _integrable_indicator(event))
    return laws.provided(
        known, follows(probability(event, algebra) <= _chances(low, high, events, algebra), order, mean)
    )


def _some(low: Term, high: Term, events: Term) -> Term:
    k = fresh("k", [low, high, events], INTEGER)
    return exists(k, between(low, k, high) & events(k))


@cache
def _continuity() -> Theorem:
    """ℙ(B) ≤ c, if B happens only when some Aₖ does, and each finite union has a probability of at most c."""
    start, c = variable("m", INTEGER), variable("c")
    events, event = variable("A", EVENTS, random=True), variable("B", PROPOSITION, random=True)
    none = forall(_k, implies(_k >= start, ~events(_k)))
    small = forall(_n, implies(_n >= start, probability(_some(start, _n, events)) <= c))
    known = laws.suppose(surely(implies(none, ~event)), small)

    def reached(high: Term, k: Term) -> Theorem:
        union = _some(start, high, events)
        here = union.args[0](k)
        return logic.discharge(here, exhibit(Solver(), union, k, logic.assume(here)))

    union, j = _some(start, _n, events), variable("j", INTEGER)
    later = follows(_some(start, _n + 1, events), reached(_n + 1, j), logic.assume(union.args[0](j)))
    growing = logic.discharge(union, choose(Solver(), logic.assume(union), j, later))
    f = bind(_n, indicator(union))
    axiom = axioms.monotone_convergence(f, start, indicator(event), c)
    rising, _, below = axiom.conclusion.args[0].args
    inside = rising.args[0](_n).args[0]
    bound = logic.specialize(parts(known)[1], _n)
    steps = [
        follows(part, growing, _integrable_indicator(union), bound, logic.assume(inside))
        for part in conjuncts(rising.args[0](_n).args[1])
    ]
    each = logic.generalize(
        _n,
        follows(
            rising.args[0](_n), logic.discharge(inside, logic.regroup(rising.args[0](_n).args[1], *steps))
        ),
    )
    q, step = unbind(below.args[0].args[0])
    above = logic.assume(step.args[0])
    nothing = follows(none.args[0](_k), logic.specialize(above, _k), reached(_k, _k), logic.assume(q < 1))
    nothing = logic.discharge(q < 1, logic.generalize(_k, nothing))
    under = follows(step.args[1], parts(known)[0], nothing, logic.specialize(above, start))
    under = logic.necessitate(logic.generalize(q, logic.discharge(step.args[0], under)))
    theorem = parts(given(axiom, each, under, follows(surely(indicator(event) >= 0))))[1]
    return for_all([start, events, event, c], laws.provided(known, theorem))


def _finitely_many(start: Term, events: Term, q: Term) -> Theorem:
    """If the counts stay below q, then the events stop: by induction on how far below q a count may be."""
    stops = build(Op.NEAR, bind(_k, ~events(_k)), INFINITY)
    capped = forall(_n, implies(_n >= start, _count(start, _n, events) <= q))
    j, last = variable("j", INTEGER), variable("N", INTEGER)

    def close(by_: Term, n: Term) -> Term:
        return (n >= start) & (_count(start, n, events) > q - by_)

    statement = bind(j, forall(last, implies(close(j, last), stops)))
    base = follows(statement(0).args[0](last), logic.specialize(logic.assume(capped), last))
    existence, radius = sides(nearness(stops))[1], abs(last) + 1
    positive, beyond = existence.args[0](radius).args
    terms = _count(start, _n, events).args[2]
    known = [logic.specialize(logic.assume(statement(j)), _n), sums.splitting(start, _n, terms, last)]
    supposed = [logic.assume(~stops), logic.assume(close(j + 1, last))]
    none = follows(beyond.args[0](_n), *known, *supposed, _counted(last + 1, _n, events, _n))
    both = logic.regroup(positive & beyond, follows(positive), logic.generalize(_n, none))
    stopped = backwards(nearness(stops), exhibit(Solver(), existence, radius, both))
    stopped = logic.discharge(close(j + 1, last), follows(stops, logic.discharge(~stops, stopped)))
    step = logic.discharge((j >= 0) & statement(j), logic.generalize(last, stopped))
    always = given(logic.induction(statement, ZERO), logic.generalize(last, base), logic.generalize(j, step))
    far = abs(floor(q)) + 1
    reach = logic.specialize(by(logic.specialize(always, far)), start)
    return logic.discharge(capped, follows(stops, reach, _counted(start, start, events, start)))


@cache
def _borel_cantelli() -> Theorem:
    """If the sums of ℙ(Aₙ) are bounded, then almost surely Aₙ fails for all large n.

    Otherwise each multiple of the indicator that it does not would lie below the supremum of the counts.
    """
    start, c, size = variable("m", INTEGER), variable("c"), variable("K")
    events = variable("A", EVENTS, random=True)
    stops = build(Op.NEAR, bind(_k, ~events(_k)), INFINITY)
    known = logic.assume(forall(_n, implies(_n >= start, _chances(start, _n, events) <= c)))
    often, count = indicator(~stops), _count(start, _n, events)
    axiom = axioms.monotone_convergence(bind(_n, count), start, size * often, c)
    rising, _, below = axiom.conclusion.args[0].args
    inside, wanted = rising.args[0](_n).args
    facts = [
        *(logic.assume(inside), logic.specialize(known, _n), _mean_of_count(start, _n, events)),
        *(_counted(start, _n, events, start), recursion(_count(start, _n + 1, events))),
    ]
    each = logic.discharge(
        inside, logic.regroup(wanted, *(follows(part, *facts) for part in conjuncts(wanted)))
    )
    q, step = unbind(below.args[0].args[0])
    first_count = logic.discharge(step.args[0], logic.specialize(logic.assume(step.args[0]), start))
    under = follows(
        step, _finitely_many(start, events, q), first_count, _counted(start, start, events, start)
    )
    sign = follows(surely(size * often >= 0), logic.assume(size >= 0))
    small = parts(
        given(axiom, logic.generalize(_n, each), logic.necessitate(logic.generalize(q, under)), sign)
    )[1]
    fine = _integrable_indicator(~stops)
    multiple = by(laws.integrable_multiple(size, often), fine, bounded_image(size))
    out = by(axioms.pull_out(size, often, TRIVIAL), fine, multiple, measurability(size, TRIVIAL))
    every = logic.generalize(size, logic.discharge(size >= 0, rewritten(small, out)))
    chance = expectation(often)
    null = follows(chance <= 0, logic.specialize(every, (abs(c) + 1) / chance))
    theorem = follows(stops, null, fine, by(axioms.positivity(often, TRIVIAL)))
    return for_all([start, events, c], laws.provided(known, theorem))


@dataclass(frozen=True)
class Union:
    """The events Aₖ, for k in a range that may have no end."""

    low: Term
    high: Term | None
    events: Term

    def none(self, k: Term) -> Term:
        inside = k >= self.low if self.high is None else between(self.low, k, self.high)
        return forall(k, implies(inside, ~self.events(k)))


def _negation(event: Term) -> Term:
    return opposite(event) if is_comparison(event) else event.args[0] if event.op is Op.NOT else ~event


def _range_of(k: Term, conditions: list[Term], body: Term) -> Union:
    """The union over the indices that meet these conditions. Those that are no bounds join the event."""
    ends: dict[bool, Term] = {}
    others = []
    for condition in conditions:
        line = affine(gap(condition), k) if is_inequality(condition) and not condition.random else None
        slope = line and constant(line[0])
        end = (
            canonical((int(is_strict(condition)) - line[1]) / line[0]) if line and slope in (1, -1) else None
        )
        if end is not None and end.sort == INTEGER and k not in end.free and (slope == 1) not in ends:
            ends[slope == 1] = end
        else:
            others.append(condition)
    require(True in ends)
    return Union(ends[True], ends.get(False), bind(k, all_of([*others, body])))


def _covering(context: Context, event: Term) -> tuple[Union, Theorem]:
    """A union that an event lies within, and the proof that the event fails if all its members do."""
    negated = event.op is Op.NOT
    core = event.args[0] if negated else event
    if core.op is (Op.FORALL if negated else Op.EXISTS):
        k, body = unbind(core.args[0], context.taken)
        require(k.sort == INTEGER and not k.random and (not negated or body.op is Op.IMPLIES))
        if negated:
            union = _range_of(k, conjuncts(body.args[0]), _negation(body.args[1]))
        else:
            union = _range_of(k, conjuncts(body), all_of([]))
        here = logic.specialize(logic.assume(union.none(k)), k)
        everywhere = logic.generalize(k, context.linearly(body if negated else ~body, here))
        proof = context.linearly(~event, everywhere, *([] if negated else [logic.existence(core)]))
        return union, logic.discharge(union.none(k), proof)
    for extreme in (
        atom for atom in nested_atoms(event) if atom.op in (Op.MAXIMUM, Op.MINIMUM) and atom.random
    ):
        low, high, f = extreme.args
        require(not low.random and not high.random)
        k, _ = unbind(f, [*context.taken, event])
        member = substitute(core, {extreme: f(k)}, pointwise=True)
        union = Union(low, high, bind(k, _negation(member) if negated else member))
        attained = context.granted(sums.extreme_is_attained(extreme.op)(low, high, f))
        there = logic.assume(attained.conclusion.args[0](k))
        here = logic.specialize(logic.assume(union.none(k)), k)
        proof = context.linearly(~event, there, here, logic.rewrite(event, parts(there)[-1:]))
        return union, logic.discharge(union.none(k), choose(context.search.solver, attained, k, proof))
    raise Stuck


def over_a_range(context: Context, event: Term, algebra: Term) -> Theorem:
    """The union bound for an event that happens at one of finitely many indices."""
    union, covered = _covering(context, event)
    if union.high is None:
        raise Stuck
    law = union_bound(union.low, union.high, union.events, event, algebra)
    bound = logic.modus_ponens(law, logic.necessitate(covered))
    return context.remark(bound, "By the union bound, {}.", bound.conclusion)


def _at_most(context: Context, event: Term, algebra: Term, level: Term, depth: int) -> Theorem:
    """The union bound for an event; or, for an infinite union, that its chance is at most the level."""
    if bound := attempt(over_a_range, context, event, algebra):
        return bound
    union, covered = _covering(context, event)
    covered = logic.necessitate(covered)
    require(algebra == TRIVIAL and not level.random)
    limit = logic.specialize(_continuity(), union.low, union.events, event, level)
    finite = context.prove(limit.conclusion.args[0].args[1], depth)
    return context.remark(given(limit, covered, finite), "The finite unions increase to {}.", event)


def by_union_bound(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound a probability from above, or that of its complement, by the chances of its witnesses."""
    require(is_inequality(goal) and depth > 1)
    for mean in (atom for atom in atoms(goal) if is_mean(atom) and atom.args[0].op is Op.INDICATOR):
        (event,), algebra = mean.args[0].args, mean.args[2]
        indexed = (Op.EXISTS, Op.FORALL, Op.MAXIMUM, Op.MINIMUM)
        line = affine(gap(goal), mean) if any(atom.op in indexed for atom in nested_atoms(event)) else None
        sign = line and context.sign(line[0])
        if not line or not sign:
            continue
        level, inside = canonical(-line[1] / line[0]), sure(context)
        other = event if sign < 0 else event.args[0] if event.op is Op.NOT else ~event
        bound = attempt(_at_most, inside, other, algebra, level if sign < 0 else 1 - level, depth)
        if bound is not None and sign > 0:
            whole = laws.complement(other if event.op is Op.NOT else event, algebra)
            bound = context.linearly(mean >= 1 - sides(bound)[1], bound, whole)
        if proof := bound and attempt(eliminate, context, goal, mean, bound, depth):
            return proof
    return None


def _starts(context: Context) -> list[Term]:
    """Where the known series begin, and the rules about all large indices."""
    stated = [*context.facts, *(rule.conclusion for rule in context.rules)]
    found = [part.args[0] for part in subterms(*stated) if part.op is Op.SERIES]
    for rule in context.rules:
        for k in (each for each in rule.variables if each.sort == INTEGER):
            union = attempt(_range_of, k, conjuncts(rule.condition), rule.conclusion)
            if union is not None and union.high is None and union.low.free.isdisjoint(rule.variables):
                found.append(union.low)
    return list(dict.fromkeys([*found, ONE]))[:3]


def _if_summable(context: Context, goal: Term, start: Term, depth: int) -> Theorem:
    n, holds = unbind(goal.args[0], [*context.taken, start])
    failures = bind(n, _negation(holds))
    series = build(Op.SERIES, start, bind(n, probability(failures(n))))
    inside = context.knowing(context.prove(build(Op.CONVERGES, series), depth)).assuming(n >= start)
    sums_stay = logic.generalize(
        n,
        logic.discharge(
            n >= start,
            context.linearly(_chances(start, n, failures) <= series, above_partial_sum(inside, series, n)),
        ),
    )
    stops = logic.modus_ponens(logic.specialize(_borel_cantelli(), start, failures, series), sums_stay)
    same = logic.generalize(n, context.linearly(logic.same(~failures(n), holds)))
    same = logic.modus_ponens(logic.extensionality(stops.conclusion.args[0], goal.args[0]), same)
    theorem = logic.modus_ponens(logic.modus_ponens(logic.congruence(stops.conclusion, goal), same), stops)
    return context.remark(theorem, "By the Borel–Cantelli lemma, as {} converges.", series)


def by_borel_cantelli(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Something holds for all large n, as the chances that it fails have a finite sum."""
    condition, point = goal.args
    require(depth and goal.random and point == INFINITY and unbind(condition)[0].sort == INTEGER)
    context = sure(context)
    known = subterms(*context.facts, *(rule.conclusion for rule in context.rules))
    require(any(part.op is Op.SERIES or (is_mean(part) and not part.random) for part in known))
    return first(attempt(_if_summable, context, goal, start, depth) for start in _starts(context))


def by_certainty(context: Context, goal: Term, depth: int) -> Theorem | None:
    """An event about all large n, whose probability is in question, may be sure or null."""
    for mean in (atom for atom in nested_atoms(goal) if is_mean(atom) and atom.args[0].op is Op.INDICATOR):
        for tail in (atom for atom in atoms(mean.args[0].args[0]) if atom.op is Op.NEAR):
            if tail not in context.facts and (proof := sure(context).find(tail, depth)):
                return context.knowing(proof).prove(goal, depth)
    return None
