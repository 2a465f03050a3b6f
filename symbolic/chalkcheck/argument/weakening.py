"""The same step proved again under fewer or weaker provisos."""

from dataclasses import replace

from chalkcheck.argument import ranges
from chalkcheck.argument.proofs import Grounds, Proof, Search, find_proof
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.trials import trial
from chalkcheck.terms import Op, Term


def weakened(claim: Term, grounds: Grounds, proof: Proof) -> Proof:
    """The proof with x ≥ 0 for x > 0, and without the ranges that it could have done without."""
    granted = [each for each in proof.provided if is_plain_range(each) and each.op is not Op.NE]
    if proof.only_definedness or len(granted) > 4 or not trial(claim, grounds.granting(granted).facts).tested:
        return proof
    grounds = grounds.granting([x for x in proof.provided if x.op is Op.GT and x.args[0].op is Op.VARIANCE])
    least = list(granted)
    for fact in granted:
        rest = [each for each in least if each != fact]
        options = [rest, *([[*rest, fact.args[0] >= 0]] if fact.op in (Op.GT, Op.GE) else [])]
        passing = (each for each in options if not trial(claim, (*grounds.facts, *each)).counterexample)
        least = next(passing, least)
    weaker = find_proof(claim, grounds.granting(least)) if set(least) != set(granted) else None
    return weaker if weaker is not None and len(weaker.provided) <= len(proof.provided) else proof


def allowing_zero(search: Search, proof: Proof) -> Proof:
    """The proof with ℓ ≥ 0 for ℓ > 0, if that will do."""
    strict = [each for each in search.grounds.granted if each in proof.provided]
    weak = [ranges.allowing_zero(each) for each in strict]
    if weak == strict:
        return proof
    grounds = replace(search.grounds, granted=tuple(weak))
    weaker = Search(search.claim, grounds, search.deepest, search.induction).run(search.effort)
    return weaker if weaker is not None and len(weaker.provided) <= len(proof.provided) else proof
