"""The search for a proof of a sequent: ever deeper, until the counted work runs out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from weakref import finalize

from chalkcheck.kernel import logic
from chalkcheck.kernel.assertions import hypotheses_of
from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.infinities import in_real_terms
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.finiteness import released, waiting_among
from chalkcheck.prove.inference import actually, almost_surely, cut, linearly, parts
from chalkcheck.prove.leap.engine import Leap, Promise, allowance
from chalkcheck.prove.leap.index import Fact, Index, supposed
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms
from chalkcheck.prove.premises import applied, recall, towards
from chalkcheck.prove.sharing import Memory, shared
from chalkcheck.prove.tactics.induction import induct
from chalkcheck.prove.theories import THEORIES, WITHOUT_RANGES
from chalkcheck.prove.theory import Exhausted, Search, Theory, attempt
from chalkcheck.steps import Premise
from chalkcheck.terms import OVER_A_RANGE, TRUE, Op, Term, all_of, conjuncts, subterms, surely

WORK = 4000
DEEPEST = 6
_AT_A_GLANCE = 60  # the most work for a try with algebra and the facts alone
_AMPLE = 500  # with so much work, a rough model is no reason to give up
_LAG = 2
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
        memory = shared()
        if memory is not None and premises:  # What follows from a premise is of no use to other searches.
            memory = Memory(memory.solver)
        self.search = Search(theories, WORK * effort, prune, memory)
        if memory is None:
            finalize(self, self.search.solver.release)  # The contexts of a search refer to one another.
        self._assumptions, self._premises = tuple(assumptions), premises
        self.insists = False  # however little work is left
        self._skimmed: set[Term] = set()
        self._blank = Context(self.search)
        self._leaps: dict[tuple[Term, tuple[Term, ...]], Leap] = {}

    @cached_property
    def _hypotheses(self) -> list[Term]:
        """With the author's names for bound variables, which the kernel's caches do not keep."""
        spelled = {surely(part): surely(part) for each in self._assumptions for part in conjuncts(each)}
        return [spelled.get(each, each) for each in hypotheses_of(Sequent(self._assumptions, TRUE))]

    @cached_property
    def _recalled(self) -> list[Theorem]:
        found = (attempt(recall, premise, frozenset(self._hypotheses)) for premise in self._premises)
        return [part for theorem in found if theorem is not None for part in parts(actually(theorem))]

    @cached_property
    def _supposed(self) -> list[Fact]:
        return [fact for each in self._hypotheses for fact in supposed(each)]

    @cached_property
    def _released(self) -> Sequence[Fact]:
        """The hypotheses, each without the safeguards that the others make good."""
        return released(self._blank, self._supposed, waiting_among(self._supposed))[0].index.facts

    @cached_property
    def _applied(self) -> tuple[Context, list[Theorem]]:
        known = dict.fromkeys(each.theorem for each in self._released)
        return applied(Context(self.search).knowing(*known), self._recalled)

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

    @property
    def is_weary(self) -> bool:
        """Might it find more with more work? With little, it trusts a rough model and gives up early."""
        return self.search.work < _AMPLE and not self.insists

    def ensure(self, effort: float) -> None:
        """See that at least so much work is left."""
        self.search.work = max(self.search.work, WORK * effort)

    def allow(self, effort: float) -> None:
        """Grant more work. The search goes on from what it has learnt."""
        self.search.work = max(self.search.work, 0) + WORK * effort

    @cached_property
    def _facts(self) -> list[Fact]:
        conditional = any(each.conclusion.op is Op.IMPLIES for each in self._recalled)
        premises = Index.of(self._applied[1] if conditional else self._recalled).facts
        return [*(self._released if self._premises else self._supposed), *premises]

    def leap(self, goal: Term, suppositions: Sequence[Term] = ()) -> Leap:
        """The goal, with all that has been found out about it so far."""
        key = tuple(suppositions)
        if (goal, key) not in self._leaps:
            self._leaps[goal, key] = Leap(self._site(goal, key)[0], goal)
        return self._leaps[goal, key]

    def _site(self, goal: Term, suppositions: tuple[Term, ...]) -> tuple[Site, tuple[Theorem, ...]]:
        """All that is known, and what the facts about the goal say once their terms are shown finite."""
        more = (fact for each in suppositions if each not in self._hypotheses for fact in supposed(each))
        facts = [*self._facts, *more]
        waiting = waiting_among(facts) and waiting_among(Index(facts).bearing_on(goal))
        return self._blank.once(
            ("site", suppositions, waiting), lambda: released(self._blank, facts, waiting)
        )

    def find(
        self, goal: Term, *suppositions: Term, induction: Term | None = None, deepest: int = DEEPEST
    ) -> Theorem | None:
        with suppress(Exhausted, RecursionError):
            proofs = self._proofs(goal, suppositions, induction, deepest)
            return self._as_written(goal) or next(filter(None, proofs), None)
        return None

    def _proofs(
        self, goal: Term, suppositions: Sequence[Term], induction: Term | None, deepest: int
    ) -> Iterator[Theorem | None]:
        """Through the leaps, and a little behind that with every fact. A script has chosen its premises."""
        search = self.search

        def whole() -> Context:
            context, (_, freed) = self.context.assuming(*suppositions), self._site(goal, tuple(suppositions))
            new = tuple(each for each in freed if each.conclusion not in self.context.proved)
            return context.once(new, lambda: context.knowing(*new))

        if self._premises or induction is not None:
            yield whole().find(goal)
        if induction is not None:
            yield from (attempt(induct, whole(), goal, induction, depth) for depth in range(1, deepest + 1))
            return
        leap = self.leap(goal, suppositions)
        yield leap.by_facts(min(0.4 * search.work, _AT_A_GLANCE))
        for depth in range(deepest + 1):
            if self._premises:
                yield whole().find(goal, depth)
                if leap.promise(leap.citing) is Promise.GOOD:
                    yield search.within(allowance(search, 0), partial(leap.close, depth, leap.citing))
            elif self.is_weary and not leap.is_worth(depth, leap.citing):
                return
            else:
                yield leap.close(depth, leap.citing, needed=True)
                if depth:
                    yield leap.by_facts(allowance(search, 0) / 2)
                if depth == deepest:
                    yield leap.site.find(goal, depth)
                if depth >= _LAG and not leap.is_all_there_is:
                    behind = depth if depth == deepest else depth - _LAG
                    yield search.within(allowance(search, behind) / 2, partial(whole().find, goal, behind))

    def follows(self, goal: Term, suppositions: Sequence[Term], deepest: int) -> bool:
        return self.find(goal, *suppositions, deepest=deepest) is not None

    def where_defined(
        self, claim: Term, induction: Term | None = None, deepest: int = DEEPEST
    ) -> Theorem | None:
        """The claim holds, on the hypothesis that it is defined."""
        needed = attempt(obligations, claim)
        if needed is None:
            return None
        return self.find(in_real_terms(claim), *needed, induction=induction, deepest=deepest)

    def definedness(self, claim: Term, deepest: int = DEEPEST, each: float = 0) -> list[Theorem] | None:
        """Proofs of the claim's obligations. Each may use those before it, and gets at least that effort."""
        needed = attempt(obligations, claim)
        if needed is None:
            return None
        known: list[Theorem] = []
        for part in needed:
            self.ensure(each)
            statement = part.args[0] if part.op is Op.SURELY else part
            proof = self.find(statement, deepest=0) or self.find(
                statement, *needed[: len(known)], deepest=min(deepest, DEEPEST - 2)
            )
            if proof is None:
                return None
            known.append(_freed(proof if part == statement else logic.necessitate(proof), known))
        return known

    def establish(self, claim: Term, induction: Term | None = None, deepest: int = DEEPEST) -> Theorem | None:
        """The claim is defined, and holds."""
        claim = in_real_terms(claim)
        if self.search.theories is THEORIES and induction is None and (theorem := self._by_quoting(claim)):
            return theorem
        known = self.definedness(claim, deepest)
        proof = None if known is None else self.where_defined(claim, induction, deepest)
        if known is None or proof is None:
            return None
        theorem, offered = concluded(claim, proof, known), [premise.sequent for premise in self._premises]
        assert logic.establishes(theorem, Sequent(self._assumptions, claim), offered)
        return theorem


def concluded(claim: Term, proof: Theorem, definedness: Sequence[Theorem]) -> Theorem:
    """The claim is defined and holds, from what `where_defined` and `definedness` prove."""
    claim = in_real_terms(claim)
    known = [*definedness, *map(actually, definedness), _freed(proof, definedness)]
    return almost_surely(logic.regroup(all_of([defined(claim), claim]), *known))


def obligations(claim: Term) -> list[Term]:
    """What the claim needs in order to be defined. Each part holds almost surely, and so under a mean too."""
    return [surely(part) for part in conjuncts(defined(in_real_terms(claim)))]


def _freed(theorem: Theorem, lemmas: Sequence[Theorem]) -> Theorem:
    for lemma in lemmas:
        theorem = cut(lemma, theorem) if lemma.conclusion in theorem.hypotheses else theorem
    return theorem


def _ranges(*terms: Term) -> set[Term]:
    """The outermost sums, products, maxima and minima."""
    outer = subterms(*terms, within=lambda each: each.op not in OVER_A_RANGE)
    return {each for each in outer if each.op in OVER_A_RANGE}
