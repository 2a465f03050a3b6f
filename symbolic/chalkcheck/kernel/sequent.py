"""What a step asserts."""

from dataclasses import dataclass

from chalkcheck.terms import CONNECTIVES, INTEGER, QUANTIFIERS, Op, Term, bind, equal, surely, unbind


@dataclass(frozen=True)
class Sequent:
    """For all values of the variables at which the assumptions are defined and hold almost surely,
    the claim is defined and holds almost surely."""

    assumptions: tuple[Term, ...]
    claim: Term


class Lemma(Sequent):
    """A sequent that counts only once it is proved. A proof shows more: that the claim's terms are finite."""


def as_meant(proposition: Term, claimed: bool = False) -> Term:
    """Two things are said of random variables as wholes, and not outcome by outcome.

    In "X = c for some real c", one c serves all outcomes. As a claim, X ≠ Y denies that X = Y almost surely.
    Neither is so where a random condition stands guard to the left.
    """
    match proposition:
        case Term(Op.NE, sides) if claimed and proposition.random:
            return ~surely(equal(*sides))
        case Term(op, (f,)) if op in QUANTIFIERS and proposition.random:
            x, body = unbind(f)
            body = as_meant(body, claimed and op is Op.FORALL)
            constant = op is Op.EXISTS and x.sort != INTEGER and not x.random
            return proposition.with_args(bind(x, surely(body) if constant else body).spelled(f.spelling))
        case Term(op, parts) if op in CONNECTIVES and proposition.random:
            meant: list[Term] = []
            for part in parts:
                guarded = op is not Op.AND and any(each.random for each in meant)
                asserted = op is Op.AND or (op is Op.IMPLIES and bool(meant))
                meant.append(part if guarded else as_meant(part, claimed and asserted))
            return proposition.with_args(*meant)
    return proposition
