"""The laws that give a sequence by recursion, and the letters of a claim that count their steps."""

from collections import Counter
from collections.abc import Sequence, Set

from chalkcheck.argument.trials import unshifted
from chalkcheck.prove.polynomials import canonical
from chalkcheck.read.formula import occurrences
from chalkcheck.terms import INTEGER, ONE, ZERO, Op, Term, in_order, substitute, subterms, unbind


def recursions(claim: Term, facts: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Each letter that counts how often a law is applied that gives a sequence by recursion, with that law.

    In xₜ ≤ γᵗx₀ the t does, and in xₜ₊₁ ≤ γxₜ it does not.
    """
    found = []
    computed_with = set(subterms(claim, within=lambda each: each.op is not Op.APPLY))
    for law in (each for each in facts if each.op is Op.FORALL):
        entries = {part for part in occurrences(law) if part.op is Op.APPLY and not part.closed}
        recursive = {x for x, count in Counter(each.args[0] for each in entries).items() if count > 1}
        ours = {part.args[1] for part in subterms(claim) if part.op is Op.APPLY and part.args[0] in recursive}
        counts = (x for x in in_order(set(map(unshifted, ours))) if x.op is Op.VARIABLE and x.sort == INTEGER)
        counted = [x for x in counts if x in computed_with or any(x not in each.free for each in ours)]
        found += [(x, law) for x in counted or ends(claim, recursive)]
    return found


def ends(claim: Term, sequences: Set[Term] | None = None) -> list[Term]:
    """The letters that end its sums, or those of its sums that have one of the sequences."""
    sums = (x for x in subterms(claim) if x.op is Op.SUM and (sequences is None or sequences & x.free))
    return in_order({x for each in sums if (x := unshifted(each.args[1])).op is Op.VARIABLE})


def in_closed_form(claim: Term) -> Term:
    """With each finite geometric sum worked out, as an induction cannot pass from one of them to the next."""
    values = {}
    for total in (each for each in subterms(claim) if each.op is Op.SUM and each.args[0] == ZERO):
        k, body = unbind(total.args[2], [claim])
        match [x for x in (body.args if body.op is Op.MUL else [body]) if k in x.free]:
            case [Term(Op.POW, (ratio, power))] if power == k and k not in ratio.free:
                first = substitute(body, {ratio**k: ONE})
                values[total] = first * (1 - ratio ** canonical(total.args[1] + 1)) / (1 - ratio)
    return substitute(claim, values)
