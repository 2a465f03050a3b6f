"""What a sequent gives to a proof, and what it asks of one.

A theorem speaks of real numbers, but in a sequent a term may be ±∞. What is taken for granted is therefore
restated as something that follows from it, and what must be shown as something that implies it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.infinities import (
    can_diverge,
    in_real_terms,
    may_hold_infinity,
    restated,
)
from chalkcheck.kernel.safeguards import all_finite, in_any_case, safeguard
from chalkcheck.kernel.sequent import Lemma, Sequent
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    CONNECTIVES,
    OVER_A_RANGE,
    QUANTIFIERS,
    TRUE,
    Op,
    Term,
    all_of,
    conjuncts,
    exists,
    implies,
    surely,
    unbind,
)

SAFEGUARDED = "safeguarded"  # how an implication is spelled whose condition rules out infinities


def hypotheses_of(sequent: Sequent) -> list[Term]:
    """What the assumptions give to a proof. One that is beyond the kernel gives nothing."""
    parts = []
    for assumption in conjuncts(all_of(sequent.assumptions)):
        with suppress(Refusal):
            parts.append(_consequence(assumption))
    return [surely(part) for part in conjuncts(all_of(parts))]


def conclusion_of(sequent: Sequent) -> Term:
    """What a proof must show."""
    claim = in_real_terms(sequent.claim)
    return surely(all_of([defined(claim), claim]))


def as_cited(sequent: Sequent) -> tuple[list[Term], Term]:
    """What must hold for the sequent to be used, and what it then gives."""
    if isinstance(sequent, Lemma):
        return hypotheses_of(sequent), conclusion_of(sequent)
    asked = all_of(_with_domains(in_real_terms(each), _asked) for each in sequent.assumptions)
    finite = not may_hold_infinity(sequent.claim)
    gained = conclusion_of(sequent) if finite else surely(_consequence(sequent.claim))
    return [surely(part) for part in conjuncts(asked)], gained


def _guarded(proposition: Term, _: bool) -> Term:
    """Neither "1/x > 1 or x = 0" nor "1/aₙ > 1 for some n" says that no divisor is zero."""

    def guard(part: Term) -> Term:
        return part if defined(part) == TRUE else all_of([defined(part), part])

    if proposition.op is Op.EXISTS:
        x, body = unbind(proposition.args[0])
        return proposition if guard(body) == body else exists(x, guard(body))
    return proposition.with_args(*map(guard, proposition.args)) if proposition.op is Op.OR else proposition


def _asked(proposition: Term, positive: bool) -> Term:
    """A guard that is denied asks for less: "no x has Σaₙ finite and ≠ x" is met by a sum that is ∞."""
    return _guarded(proposition, positive) if positive or not may_hold_infinity(proposition) else proposition


def _with_domains(assumption: Term, guard: Callable[[Term, bool], Term] = _guarded) -> Term:
    """An assumption is taken to be defined, but only so far as it needs to be in order to hold."""
    meant = restated(assumption, guard)
    return all_of([defined(meant), meant])


@lru_cache(maxsize=5000)
def _consequence(assumption: Term) -> Term:
    meant = in_real_terms(assumption, finite=False)
    if _has_a_limit(meant):
        return restated(meant, _where_finite)
    return _safeguarded(all_finite(meant), _with_domains(meant))


def _safeguarded(safe: Term, statement: Term) -> Term:
    return statement if safe == TRUE else implies(safe, statement).spelled(SAFEGUARDED)


def _has_a_limit(term: Term) -> bool:
    """Without one, only an empty range makes an infinity, and the assumption is left in one piece."""
    own = term.op not in OVER_A_RANGE and can_diverge(term)
    return own or any(map(_has_a_limit, (term.args[0] if term.op is Op.CONVERGES else term).args))


def _where_finite(atom: Term, positive: bool) -> Term:
    """An atom says what it would of real numbers, once each way for it to hold at ±∞ is ruled out."""
    if atom.op in CONNECTIVES or atom.op in QUANTIFIERS or atom.op is Op.SURELY:
        return atom
    safe = safeguard(atom, positive)
    if positive:
        return all_of([in_any_case(atom), _safeguarded(safe, all_of([defined(atom), atom]))])
    return all_of([safe, implies(defined(atom), atom)])
