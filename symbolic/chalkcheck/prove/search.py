"""The search for a proof of a sequent: ever deeper, until the counted work runs out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from weakref import finalize

from chalkcheck.kernel import logic
from chalkcheck.kernel.definedness import defined, hypotheses_of
from chalkcheck.kernel.infinities import in_real_terms
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import actually, almost_surely, linearly, parts
from chalkcheck.prove.polynomials import atoms
from chalkcheck.prove.premises import applied, recall, towards
from chalkcheck.prove.tactics.induction import induct
from chalkcheck.prove.theories import THEORIES, WITHOUT_RANGES
from chalkcheck.prove.theory import Exhausted, Search, Theory, attempt
from chalkcheck.steps import Premise
from chalkcheck.terms import OVER_A_RANGE, TRUE, Op, Term, all_of, conjuncts, subterms

WORK = 4000
DEEPEST = 6
_SKIM = 0.08  # the share of the work for a try that takes sums for unknowns


class Prover:
    """A sequent's context, in which to look for proofs for as long as the work lasts."""

    def __init__(
        self,
        assumptions: Sequence[Term],
        premises: Sequence[Premise] = (),
        effort: float = 1.0,
        prune: bool = True,
        theories: Sequence[Theory] = THEORIES,
    ) -> None:
        self.search = Search(theories, WORK * effort, prune)
        finalize(self, self.search.solver.release)  # The contexts of a search refer to one another.
        self._assumptions, self._premises = tuple(assumptions), premises
        self._skimmed: set[Term] = set()

    @cached_property
    def _hypotheses(self) -> list[Term]:
        return hypotheses_of(Sequent(self._assumptions, TRUE))

    @cached_property
    def _recalled(self) -> list[Theorem]:
        found = (attempt(recall, premise, frozenset(self._hypotheses)) for premise in self._premises)
        return [part for theorem in found if theorem is not None for part in parts(actually(theorem))]

    @cached_property
    def _applied(self) -> tuple[Context, list[Theorem]]:
        return applied(Context(self.search).assuming(*self._hypotheses), self._recalled)

    @property
    def context(self) -> Context:
        return self._applied[0]

    def _as_written(self, goal: Term) -> Theorem | None:
        """The links of a chain give its ends, and that needs no normal forms."""
        assumed = [actually(logic.assume(each)) for each in self._hypotheses]

        def follows(premises: list[Theorem]) -> Theorem | None:
            known = [*assumed, *premises, *towards(goal, premises)]
            claims = (part for each in known for part in atoms(each.conclusion) if part.op is Op.SURELY)
            known += [logic.actuality(each) for each in dict.fromkeys(claims)]
            same = next((each for each in known if each.conclusion == goal), None)
            return same or (attempt(linearly, self.search.solver, goal, *known) if premises else None)

        theorem = follows(self._recalled)
        if theorem is None and any(each.conclusion.op is Op.IMPLIES for each in self._recalled):
            return follows(self._applied[1])
        return theorem

    def _by_quoting(self, claim: Term) -> Theorem | None:
        """If the premises speak of the claim's very sums, a short try need not look inside them."""
        ours, theirs = _ranges(claim), _ranges(*(each.conclusion for each in self._recalled))
        if claim in self._skimmed or not ours or not ours <= theirs:
            return None
        self._skimmed.add(claim)
        effort = min(_SKIM, self.search.work / WORK)
        quick = Prover(self._assumptions, self._premises, effort, self.search.prune, WITHOUT_RANGES)
        quick.search.remarks = self.search.remarks
        return quick.establish(claim, deepest=2)

    def allow(self, effort: float) -> None:
        """Grant more work. The search goes on from what it has learnt."""
        self.search.work = max(self.search.work, 0) + WORK * effort

    def find(
        self, goal: Term, *known: Theorem, induction: Term | None = None, deepest: int = DEEPEST
    ) -> Theorem | None:
        with suppress(Exhausted, RecursionError):
            if (theorem := self._as_written(goal)) is not None:
                return theorem
            context = self.context.once(known, lambda: self.context.knowing(*known))
            for depth in range(deepest + 1):
                theorem = context.find(goal, depth) if induction is None or depth == 0 else None
                if theorem is None and induction is not None and depth:
                    theorem = attempt(induct, context, goal, induction, depth)
                if theorem is not None:
                    return theorem
        return None

    def follows(self, goal: Term, suppositions: Sequence[Term], deepest: int) -> bool:
        return self.find(goal, *map(logic.assume, suppositions), deepest=deepest) is not None

    def establish(self, claim: Term, induction: Term | None = None, deepest: int = DEEPEST) -> Theorem | None:
        """The claim is defined, and holds."""
        claim = in_real_terms(claim)
        if self.search.theories is THEORIES and induction is None and (theorem := self._by_quoting(claim)):
            return theorem
        obligations = attempt(defined, claim)
        if obligations is None:
            return None
        known: list[Theorem] = []
        for part in conjuncts(obligations):
            proof = self.find(part, deepest=0) or self.find(part, *known, deepest=min(deepest, DEEPEST - 2))
            if proof is None:
                return None
            known.append(proof)
        proof = self.find(claim, *known, induction=induction, deepest=deepest)
        if proof is None:
            return None
        theorem = almost_surely(logic.regroup(all_of([obligations, claim]), *known, proof))
        offered = [premise.sequent for premise in self._premises]
        assert logic.establishes(theorem, Sequent(self._assumptions, claim), offered)
        return theorem


def _ranges(*terms: Term) -> set[Term]:
    """The outermost sums, products, maxima and minima."""
    outer = subterms(*terms, within=lambda each: each.op not in OVER_A_RANGE)
    return {each for each in outer if each.op in OVER_A_RANGE}
