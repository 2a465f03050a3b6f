"""What is known at a point in a proof, and the way to ask for more."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, TypeVar

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove import facts, goals, normal
from chalkcheck.prove.inference import almost_surely, both, choose, linearly
from chalkcheck.prove.matching import Rule
from chalkcheck.prove.samples import Samples
from chalkcheck.prove.theory import Search, Stuck, attempt
from chalkcheck.terms import REAL, Op, Sort, Term, conjuncts, fresh, shields, unbind

Value = TypeVar("Value")


class Context:
    """Facts in normal form, quantified rules, and all that was worked out from them.

    A context does not change once it is made. It inherits what its parent proved.
    """

    def __init__(self, search: Search, parent: Context | None = None, *, deep: bool = False) -> None:
        self.search, self.parent, self.deep = search, parent, deep
        self.facts: dict[Term, Theorem] = dict(parent.facts) if parent else {}
        self.rules: list[Rule] = list(parent.rules) if parent else []
        self.solved: dict[Term, Theorem] = dict(parent.solved) if parent else {}
        self.taken: set[Term] = set(parent.taken) if parent else set()  # the variables that are not arbitrary
        self.proved: ChainMap[Term, Theorem] = parent.proved.new_child() if parent else ChainMap()
        self.failed: dict[Term, int] = {}  # each goal, with the depth that did not suffice
        self.pending: set[Hashable] = parent.pending if parent else set()  # questions that wait for this one
        inherit = parent is not None and parent.deep == deep
        self.lasting: ChainMap[Hashable, Any] = (
            parent.lasting.new_child() if parent and inherit else ChainMap()
        )
        self.passing: dict[Hashable, Any] = {}

    def remember(self, key: Hashable, compute: Callable[[], Value], meanwhile: Value) -> Value:
        """Compute once. Descendants reuse the answer, unless a side condition failed on the way to it.

        A question that comes up again while it is being answered gets `meanwhile`.
        """
        if key in self.lasting:
            return self.lasting[key]  # type: ignore[no-any-return]
        if key in self.passing or (key, self.deep) in self.pending:
            self.search.failures += 1
            self.search.circles += key not in self.passing
            return self.passing.get(key, meanwhile)  # type: ignore[no-any-return]
        failures = self.search.failures
        with self.asking((key, self.deep)):
            value = compute()
        (self.lasting if failures == self.search.failures else self.passing)[key] = value
        return value

    @contextmanager
    def asking(self, question: Hashable) -> Iterator[None]:
        """Keep a question among the pending ones, so that what it leads to can avoid going in circles."""
        self.pending.add(question)
        try:
            yield
        finally:
            self.pending.discard(question)

    def nested(self, kind: str, most: int) -> AbstractContextManager[None]:
        """Ask one more question of a kind that could lead to its like for ever; stuck if too many wait."""
        for level in range(most):
            if (kind, level) not in self.pending:
                return self.asking((kind, level))
        self.search.circles += 1
        raise Stuck

    def once(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Compute once in this context alone."""
        if key not in self.passing:
            self.passing[key] = make()
        return self.passing[key]  # type: ignore[no-any-return]

    def knowing(self, *theorems: Theorem) -> Context:
        return facts.learn(Context(self.search, self, deep=self.deep), theorems) if theorems else self

    def assuming(self, *propositions: Term) -> Context:
        """A context with more hypotheses. Remove them from what it proves with `logic.discharge`."""
        new = tuple(part for each in propositions for part in conjuncts(each))
        return self.once(("assuming", new), lambda: self.knowing(*map(logic.assume, new)))

    def keeping(self, wanted: Callable[[Theorem], bool]) -> Context:
        """A context that has forgotten some facts and rules."""
        other = Context(self.search, deep=self.deep)
        other.facts = {fact: theorem for fact, theorem in self.facts.items() if wanted(theorem)}
        other.rules = [rule for rule in self.rules if wanted(rule.source)]
        other.solved = {atom: theorem for atom, theorem in self.solved.items() if wanted(theorem)}
        other.taken, other.pending = set(self.taken), self.pending
        return other

    @property
    def surely(self) -> Context:
        """What holds almost surely: the context in which to reason under an expectation."""
        return self.once("surely", self._sure_part)

    def _known(self) -> set[Theorem]:
        return {*self.facts.values(), *self.solved.values(), *(rule.source for rule in self.rules)}

    def _sure_part(self) -> Context:
        known = self._known()
        sure = {each for each in known if each.sure}
        if sure == known:
            return self
        if self.parent is not None and sure == self.parent.surely._known():
            return self.parent.surely.expanding if self.deep else self.parent.surely.plain
        return self.keeping(sure.__contains__)

    @property
    def expanding(self) -> Context:
        """The context whose normal forms also use linearity, the known equations and the like."""
        return self if self.deep else self.once("deep", lambda: Context(self.search, self, deep=True))

    @property
    def plain(self) -> Context:
        """The context without `expanding`."""
        if self.deep and self.parent is not None and self.parent.passing.get("deep") is self:
            return self.parent
        return self.once("plain", lambda: Context(self.search, self)) if self.deep else self

    @cached_property
    def hypotheses(self) -> frozenset[Term]:
        return frozenset[Term]().union(*(each.hypotheses for each in self._known()))

    @cached_property
    def samples(self) -> Samples:
        return Samples(self)

    def fresh(self, name: str, *avoid: Term, sort: Sort = REAL) -> Term:
        return fresh(name, [*self.taken, *avoid], sort)

    def find(self, goal: Term, depth: int = 0) -> Theorem | None:
        """A proof that nests at most `depth` tactics. At depth 0 only the obvious is found."""
        theorem = goals.prove(self.plain, goal, depth)
        self.search.failures += theorem is None
        return theorem

    def prove(self, goal: Term, depth: int = 0) -> Theorem:
        theorem = self.find(goal, depth)
        if theorem is None:
            raise Stuck
        return theorem

    def granted(self, theorem: Theorem, depth: int = 0) -> Theorem:
        """The conclusion of a law, whose side conditions, if it has any, are proved here."""
        if theorem.conclusion.op is not Op.IMPLIES:
            return theorem
        return logic.modus_ponens(theorem, self.prove(theorem.conclusion.args[0], depth))

    def algebra(self, left: Term, right: Term, *equations: Theorem) -> Theorem:
        """left = right as rational functions of their atoms, given the equations."""
        self.search.spend(0.005 * (left.size + right.size))
        law = identity(left, right, [each.conclusion for each in equations])
        if law.conclusion.op is not Op.IMPLIES:
            return law
        known = {each.conclusion: each for each in equations}
        condition = law.conclusion.args[0]
        proofs = [known.get(part) or self.prove(part) for part in conjuncts(condition)]
        return logic.modus_ponens(law, logic.regroup(condition, *proofs))

    def applying(self, atom: Term, equation: Theorem) -> Theorem:
        """atom = b, from a = b where the arguments of a and of the atom agree as rational functions."""
        left = equation.conclusion.args[0]
        if left == atom:
            return equation
        inner = self.surely if shields(atom) else self
        agree = both(*(inner.algebra(a, b) for a, b in zip(atom.args, left.args, strict=True) if a != b))
        same = logic.modus_ponens(
            logic.congruence(atom, left), almost_surely(agree) if shields(atom) else agree
        )
        return logic.transitivity(same, equation)

    def linearly(self, goal: Term, *premises: Theorem) -> Theorem:
        """The goal follows from just these premises, as they stand, by linear arithmetic and signs."""
        self.search.spend(0.5)
        return linearly(self.search.solver, goal, *premises)

    def sign(self, term: Term, *, strict: bool = True) -> int:
        """1 or −1 if that is obviously the term's sign (or, if not `strict`, it may be zero); else 0."""
        for sign, claim in ((1, term > 0 if strict else term >= 0), (-1, term < 0 if strict else term <= 0)):
            if self.find(claim) is not None:
                return sign
        return 0

    def normalize(self, term: Term) -> Theorem | None:
        """term = its normal form (or ⇔, for a proposition); None if it is in normal form."""
        return normal.normalize(self, term)

    def normal(self, term: Term) -> Term:
        equation = self.normalize(term)
        return term if equation is None else equation.conclusion.args[1]

    def restate(self, theorem: Theorem) -> Theorem:
        """The theorem in normal form."""
        equation = self.normalize(theorem.conclusion)
        return theorem if equation is None else logic.modus_ponens(equation, theorem)

    def by_cases(self, goal: Term, cases: Sequence[Term], depth: int) -> Theorem:
        """Prove the goal in each of some cases that obviously cover everything."""
        proofs = [logic.discharge(case, self.assuming(case).prove(goal, depth)) for case in cases]
        return attempt(self.linearly, goal, *proofs) or self.knowing(*proofs).prove(goal)

    def choose(self, existence: Theorem, goal: Term, use: Callable[[Context, Term], Theorem]) -> Theorem:
        """Prove the goal by `use(context, witness)`, where the context knows what the witness satisfies."""
        witness, body = unbind(existence.conclusion.args[0], [*self.taken, goal, *existence.hypotheses])
        return choose(self.search.solver, existence, witness, use(self.assuming(body), witness))

    def remark(self, theorem: Theorem, text: str, *terms: Term) -> Theorem:
        """Say in the outline how the theorem was found. Each {} stands for one of the terms."""
        self.search.remarks[theorem] = (text, terms)
        return theorem


def first(proofs: Iterable[Theorem | None]) -> Theorem | None:
    return next((proof for proof in proofs if proof is not None), None)
