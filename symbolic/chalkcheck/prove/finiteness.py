"""Facts that wait for their infinite cases to be ruled out, as 𝔼[X] ≤ 1 does for X ≥ 0."""

from collections.abc import Sequence

from chalkcheck.kernel import logic
from chalkcheck.kernel.assertions import SAFEGUARDED
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import actually, linearly, parts, rewritten
from chalkcheck.prove.leap.index import Fact, Index
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import FALSE, Op, Term, conjuncts

_FINITENESS = (Op.INTEGRABLE, Op.CONVERGES)


def _is_waiting(fact: Term) -> bool:
    """Has the kernel put some part of the fact under a condition that rules out infinities?"""
    match fact:
        case Term(Op.FORALL | Op.LAMBDA | Op.SURELY | Op.AND, inner):
            return any(map(_is_waiting, inner))
        case Term(Op.IMPLIES, (_, conclusion)):
            return fact.spelling == SAFEGUARDED or _is_waiting(conclusion)
    return False


def speaks_of_finiteness(term: Term) -> bool:
    return term.op in _FINITENESS or any(map(speaks_of_finiteness, term.args))


def waiting_among(facts: Sequence[Fact]) -> tuple[Theorem, ...]:
    theorems = dict.fromkeys(each.theorem for each in facts)
    return tuple(each for each in theorems if _is_waiting(each.conclusion))


def released(
    blank: Context, facts: Sequence[Fact], waiting: Sequence[Theorem]
) -> tuple[Site, tuple[Theorem, ...]]:
    """A site where those that wait are freed of each safeguard that can be proved, and what was freed."""
    site = Site.given(blank, Index(facts))
    results = [part for each in waiting for part in attempt(_release, site, each, waiting) or [each]]
    freed = [each for each in results if not _is_waiting(each.conclusion)]
    if not freed:
        return site, ()
    facts = [*(each for each in facts if each.theorem not in waiting), *Index.of(results).facts]
    site, later = released(blank, facts, [each for each in results if each not in freed])
    return site, (*freed, *later)


def _release(site: Site, fact: Theorem, others: Sequence[Theorem]) -> list[Theorem]:
    """The other facts may help: neither 𝔼[X] ≥ 0 nor 𝔼[X] ≤ 1 makes X integrable, but both do."""
    others = [part for each in others for part in parts(actually(each))]
    match fact.conclusion:
        case statement if not _is_waiting(statement):
            return [fact]
        case Term(Op.SURELY):
            return _release(site, actually(fact), others)
        case Term(Op.AND):
            return [each for part in parts(fact) for each in _release(site, part, others)]
        case Term(Op.FORALL, (f,)):
            x, _ = site.opened(f, *(each.conclusion for each in others))
            others = [attempt(logic.specialize, each, x) or each for each in others]
            return [logic.generalize(x, each) for each in _release(site, logic.specialize(fact, x), others)]
        case Term(Op.IMPLIES, (condition, conclusion)) if _is_waiting(conclusion):
            supposed = logic.regroup(condition, *map(logic.assume, conjuncts(condition)))
            inside = site.assuming(condition)
            results = _release(inside, logic.modus_ponens(fact, supposed), [*others, supposed])
            return [logic.discharge(condition, each) for each in results]
    safeguard = fact.conclusion.args[0]
    proof = _from_the_facts(site, safeguard, others) or site.find(safeguard)
    return [fact] if proof is None else parts(logic.modus_ponens(fact, proof))


def _from_the_facts(site: Site, safeguard: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Most often its terms are simply known to be finite."""
    for some in ((), facts):
        said = (safeguard, *(each.conclusion for each in some))
        conditions = (part for each in said for part in atoms(each) if part.op in _FINITENESS)
        known = [*some, *filter(None, map(site.recall, dict.fromkeys(conditions)))]
        if known and (proof := attempt(linearly, site.search.solver, safeguard, *known)):
            return proof
    return None


def _by_substitution(context: Context, goal: Term, _: int) -> Theorem | None:
    """X and Y are not almost surely equal, if a fact that waits, such as 𝔼[X] < 𝔼[Y], tells them apart."""
    match goal:
        case Term(Op.NOT, (Term(Op.SURELY, (Term(Op.EQ),)) as sure,)):
            equation = actually(logic.assume(sure))
            waiting = [rule.source for rule in context.rules if speaks_of_finiteness(rule.condition)]
            require(waiting)
            absurd = context.linearly(FALSE, *(rewritten(each, equation) for each in waiting))
            return context.linearly(goal, logic.discharge(sure, absurd))
    return None


def _by_one_reason(context: Context, goal: Term, _: int) -> Theorem | None:
    """A sign is the likeliest reason why a term is not infinite, and it comes last."""
    require(speaks_of_finiteness(goal))
    reasons = [each for each in reversed(goal.args) if each.op not in (Op.NOT, Op.TENDS)]
    proof = first(context.find(each) for each in reasons)
    return proof and context.linearly(goal, proof)


THEORY = Theory(as_written={Op.OR: _by_one_reason, Op.NOT: _by_substitution})
