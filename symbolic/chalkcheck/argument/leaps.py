"""A step by way of its leaps, each of which is proved like a step of its own.

A leap is short, so its attempts get further than those on the whole step, and meet fewer idle facts.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from chalkcheck.argument import ranges
from chalkcheck.argument.accounts import accounted
from chalkcheck.argument.attempts import Attempts
from chalkcheck.argument.finiteness import second_moments
from chalkcheck.argument.proofs import EFFORT, Grounds, Proof, Search
from chalkcheck.argument.recursions import in_closed_form, recursions
from chalkcheck.argument.substitution import at_a_fixed_point, beneath_a_mean
from chalkcheck.argument.support import descent_of
from chalkcheck.argument.tails import complement
from chalkcheck.argument.views import Offered, View, bearing, views
from chalkcheck.prove.needs import Stage
from chalkcheck.steps import Step
from chalkcheck.terms import (
    REAL,
    Op,
    SortError,
    Term,
    all_of,
    forall,
    free_variables,
    implies,
    in_order,
    substitute,
    subterms,
    summation,
    unbind,
    unfold,
)


def by_its_leaps(step: Step) -> Proof | None:
    """A descent may go too far, as from the means of X and Y to X = Y. So its last stage is tried too."""
    assert step.claim is not None
    way = descent_of(step.claim, step.assumptions)
    for stages in filter(None, (way.leaps, way.stages[-1:] if len(way.leaps) < 2 else ())):
        with suppress(SortError):
            if proof := _by_way_of(step, stages):
                return proof
    return None


def by_its_complement(step: Step) -> Proof | None:
    assert step.claim is not None
    other = complement(step.claim, (each.statement for each in step.reading.offers))
    return None if other is None else _by_way_of(step, (Stage(other, (), other),), ())


def by_a_closed_form(step: Step) -> Proof | None:
    """An unrolled recursion, by way of the same bound with its geometric sum worked out."""
    assert step.claim is not None
    laws = (*step.assumptions, *(each.law for each in step.reading.offers if each.law is not None))
    other = in_closed_form(step.claim) if recursions(step.claim, laws) else step.claim
    return None if other == step.claim else _by_way_of(step, (Stage(other, (), other),), ())


def by_an_average(step: Step) -> Proof | None:
    """ "By Jensen": a bound on f at the average of some points, from one on the average of its values."""
    assert step.claim is not None
    if step.claim.op not in (Op.LE, Op.LT) or (found := next(_averaged(step), None)) is None:
        return None
    value, average = found
    stages = (value <= average, substitute(step.claim, {value: average}))
    return _by_way_of(step, tuple(Stage(each, (), each) for each in stages), ())


def _averaged(step: Step) -> Iterator[tuple[Term, Term]]:
    """Each f(c Σ xₜ) on the left of the claim, with c Σ f(xₜ)."""
    assert step.claim is not None
    for value in (x for x in subterms(step.claim.args[0]) if x.op is Op.APPLY and x.sort == REAL):
        match unfold(value.args[1], step.definitions):
            case Term(Op.SCALE | Op.MUL, (weight, Term(Op.SUM, (low, high, f)))) if weight.op is Op.DIV:
                t, point = unbind(f, [step.claim])
                yield value, weight * summation(t, low, high, value.args[0](point))


def by_a_line_put_in(step: Step) -> Proof | None:
    """ "Taking expectations", or norms: where a line speaks of A, the claim is one about its other side."""
    assert step.claim is not None
    view = next(views(step))
    if view.claim != step.claim:
        return None
    lines = [*((x.term, [x]) for x in view.statements), *((x, []) for x in view.assumed)]
    for put, (line, offered) in product((beneath_a_mean, at_a_fixed_point), lines):
        with suppress(SortError):
            if (other := put(step.claim, line)) is not None:
                return _by_way_of(step, (Stage(other, (), other),), offered)
    return None


def _by_way_of(
    step: Step, stages: tuple[Stage, ...], offered: Sequence[Offered] | None = None
) -> Proof | None:
    """With `offered` lines the stages are on the step's own level. Else they may be beneath its binders."""
    assert step.claim is not None
    lemmas: dict[Term, Proof] = {}
    others = tuple(x for x in step.reading.offers if all(x is not each.offer for each in offered or ()))
    rest = replace(step, reading=replace(step.reading, offers=others))
    for stage in stages:
        bound = set(free_variables(stage.goal, *stage.given)) - step.claim.free if offered is None else set()
        if (found := _lemma(rest, stage, bound)) is None:
            return None
        lemmas[found[0]] = found[1]
    assumed = bearing(step.assumptions, step.claim)
    grounds = Grounds(assumed, said=(*lemmas, *(each.term for each in offered or ())))
    finite = (x for each in lemmas for x in second_moments(each) if x in lemmas[each].provided)
    grounds = grounds.granting([*ranges.evident(step.claim, assumed), *finite])
    if (last := Search(step.claim, grounds, 2).run(6 * EFFORT)) is None:
        return None
    proofs = (*lemmas.values(), last)
    whole = Proof(
        tuple(
            dict.fromkeys(x for each in proofs for x in each.provided if each is not last or x not in lemmas)
        ),
        tuple(line for each in proofs for line in each.outline),
        only_definedness=False,
        uses=tuple(dict.fromkeys(key for each in proofs for key in each.uses)),
    )
    return accounted(step, View(step.claim, step.assumptions, (), ()), whole, offered or ())


def _lemma(step: Step, stage: Stage, bound: set[Term]) -> tuple[Term, Proof] | None:
    """The stage with its proof. It and its provisos are for all values of the letters that the step binds."""
    known = free_variables(*(term for definition in step.definitions for term in definition))
    if any(each.random for each in bound) or not bound.isdisjoint(known):
        return None
    within = tuple(each for each in stage.given if not each.random)
    claim = implies(all_of(each for each in stage.given if each.random), stage.goal)
    assumed = (*(each for each in step.assumptions if bound.isdisjoint(each.free)), *within)
    attempts = Attempts(replace(step, claim=claim, assumptions=assumed), most_blind=1)
    if (proof := attempts.alone() or attempts.with_help() or attempts.with_more_work()) is None:
        return None

    def throughout(statement: Term) -> Term:
        return forall(in_order(bound), implies(all_of(within), statement))

    provided = (each if bound.isdisjoint(each.free) else throughout(each) for each in proof.provided)
    return throughout(claim), replace(proof, provided=tuple(provided))
