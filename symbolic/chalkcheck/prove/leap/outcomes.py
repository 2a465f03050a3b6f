"""Other forms of a goal about random things: at one outcome, or with an event as a product."""

from collections.abc import Callable, Iterator
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import instantiate, parts
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.detours import by_an_equation
from chalkcheck.prove.leap.reduction import Reduction, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms, nested_atoms
from chalkcheck.prove.probability.knowledge import is_mean
from chalkcheck.prove.probability.laws import replaced
from chalkcheck.prove.sums.laws import RANGE, SEQUENCE, by_induction, over, throughout
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import (
    INTEGER,
    OVER_ALL_OUTCOMES,
    PROPOSITION,
    REAL,
    RELATIONS,
    Function,
    Op,
    Term,
    all_of,
    between,
    bind,
    build,
    equal,
    fresh,
    implies,
    in_order,
    indicator,
    opened,
    substitute,
    variable,
)


def _is_pointwise(term: Term) -> bool:
    return not any(each.op in OVER_ALL_OUTCOMES or each.op is Op.INDEPENDENT for each, _ in opened(term))


def at_one_outcome(site: Site, goal: Term) -> Iterator[Reduction]:
    """A random series is a plain one at each outcome, and what holds of all plain ones holds of it."""
    require(any(each.op is Op.SERIES and each.random for each in atoms(goal)) and _is_pointwise(goal))
    letters = in_order(each for each in goal.free if each.random)
    fixed = {x: fresh(x.name + "'", [goal, *site.variables], x.sort) for x in letters}
    said = dict.fromkeys(each.theorem for each in site.bearing_on(goal))
    known = {
        substitute(each.conclusion, fixed): each
        for each in said
        if each.conclusion.random and _is_pointwise(each.conclusion)
    }
    conditions = [each for each in known if not each.random]

    def justify(proof: Theorem) -> Theorem:
        used = [each for each in conditions if each in proof.hypotheses]
        general = instantiate(logic.discharge(all_of(used), proof), {new: old for old, new in fixed.items()})
        return follows(site, goal, general, *(known[each] for each in used))

    yield Reduction((substitute(goal, fixed),), justify, telling=False, given=all_of(conditions))


def event_as_a_product(site: Site, goal: Term) -> Iterator[Reduction]:
    """Beside a product or a power, the chance that all of some events happen is the mean of Π 1{Aₖ}."""
    require(any(each.op in (Op.PRODUCT, Op.POW) for each, _ in opened(goal)))
    for chance in (x for x in nested_atoms(goal) if is_mean(x) and x.args[0].op is Op.INDICATOR):
        event = chance.args[0].args[0]
        equation = _of_all(site, event) if event.op is Op.FORALL else _of_an_extreme(site, event)
        yield by_an_equation(goal, replaced(chance, equation))


def _of_an_extreme(site: Site, event: Term) -> Theorem:
    require(event.op in RELATIONS and upward(event).op in (Op.LE, Op.LT))
    small, large = upward(event).args
    require(small.op is Op.MAXIMUM or large.op is Op.MINIMUM)
    extreme, level = (small, large) if small.op is Op.MAXIMUM else (large, small)
    rule = _each_within(extreme.op, event.op, event.args.index(extreme))
    return site.surely.granted(rule(*extreme.args, level))


@cache
def _each_within(op: Op, relation: Op, side: int) -> Callable[..., Theorem]:
    """1{max Xₖ ≤ t} = Π 1{Xₖ ≤ t}, and likewise for a minimum that is above t."""

    @law(*RANGE, SEQUENCE, REAL)
    def derivation(low: Term, high: Term, f: Term, level: Term) -> Theorem:
        def holds(value: Term) -> Term:
            return indicator(build(relation, *(value, level)[:: -1 if side else 1]))

        def product(n: Term) -> Term:
            return over(Op.PRODUCT, low, n, lambda k: holds(f(k)))

        def facts(n: Term) -> list[Theorem]:
            ends = (n, n.args[0]) if n.op is Op.ADD else (n,)
            values = (f(n), *(over(op, low, end, f) for end in ends))
            return [parts(recursion(product(ends[-1])))[0], *(characterization(holds(x)) for x in values)]

        def claim(n: Term) -> Term:
            return implies(low <= n, equal(holds(over(op, low, n, f)), product(n)))

        return by_induction(low, high, claim, facts=facts)

    return derivation


def _of_all(site: Site, event: Term) -> Theorem:
    j, body = site.opened(event.args[0], event)
    match body:
        case Term(
            Op.IMPLIES, (Term(Op.AND, (Term(Op.LE, (low, _)), Term(Op.LE, (_, high)))) as within, each)
        ):
            require(j.sort == INTEGER and within == between(low, j, high) and j not in low.free | high.free)
            return _all_happen(low, high, bind(j, each))
    raise Stuck


@law(*RANGE, Function(INTEGER, PROPOSITION))
def _all_happen(low: Term, high: Term, events: Term) -> Theorem:
    """The product of their indicators is 1 if each event happens, and 0 if one does not."""
    j, every = variable("j", INTEGER), throughout(low, high, events)

    def product(n: Term) -> Term:
        return over(Op.PRODUCT, low, n, lambda k: indicator(events(k)))

    def facts(n: Term) -> list[Theorem]:
        same = logic.rewrite(events(j), [logic.assume(equal(j, n))])
        return [characterization(indicator(events(n))), logic.discharge(equal(j, n), same)]

    def fails(n: Term) -> Term:
        return implies(between(low, j, n) & ~events(j), equal(product(n), 0))

    one = by_induction(low, high, lambda n: equal(product(n), 1), events, lambda n: facts(n)[:1])
    nonzero = ~equal(product(high), 0)
    each = derive(every.args[0](j), by_induction(low, high, fails, facts=facts), logic.assume(nonzero))
    known = one, logic.discharge(nonzero, logic.generalize(j, each)), characterization(indicator(every))
    return derive(equal(indicator(every), product(high)), *known)
