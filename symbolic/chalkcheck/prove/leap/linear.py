"""Through what is linear: sums, series, integrals and means."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chalkcheck.kernel import integrals, logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.definedness import strictly_between
from chalkcheck.kernel.infinities import partial_sums
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.series import summability
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.integration import degenerate
from chalkcheck.prove.analysis.sequences import FOR_LARGE_N
from chalkcheck.prove.analysis.series import summing
from chalkcheck.prove.analysis.tending import Tending
from chalkcheck.prove.inference import actually, almost_surely, cut, parts, sides
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.leap.summands import Summand, distributed, summands, total
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import affine, atoms, canonical, gap, like
from chalkcheck.prove.probability import any_law
from chalkcheck.prove.probability import laws as means
from chalkcheck.prove.probability.comparison import as_one_mean, signed
from chalkcheck.prove.sums import laws as sums
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import (
    BASE_LAW,
    ONE,
    REAL,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    add,
    between,
    bind,
    equal,
    fits,
    forall,
    implies,
    substitute,
    surely,
)


@dataclass(frozen=True)
class _Combination:
    """Both sides of a goal as multiples of some sums, integrals or means of one kind, and other terms."""

    goal: Term
    terms: tuple[list[tuple[Summand, Term | None]], ...]  # on each side, each with its sum or the like

    @staticmethod
    def of(goal: Term, op: Op, alike: slice) -> "_Combination":
        """Of the atoms with this operator whose arguments, in that slice, are those of the first."""
        found = [atom for atom in atoms(goal) if atom.op is op]
        require(found)
        wanted = {atom for atom in found if atom.args[alike] == found[0].args[alike]}

        def read(side: Term) -> Iterator[tuple[Summand, Term | None]]:
            for term in summands(side):
                inside = not wanted.isdisjoint(atoms(term.size)) and wanted.isdisjoint(term.above)
                for each in distributed([term]) if inside else [term]:
                    ours = [
                        factor for factor in each.above + each.below if wanted.intersection(atoms(factor))
                    ]
                    require(not ours or (len(ours) == 1 and ours[0] in wanted and ours[0] in each.above))
                    yield each, ours[0] if ours else None

        return _Combination(goal, tuple(list(read(side)) for side in goal.args))

    @property
    def multiples(self) -> list[tuple[Term, Term]]:
        """The atoms with their coefficients in the gap."""
        signs = (1, -1) if self.goal.op is Op.EQ else (-1, 1)
        return [
            (sign * each.replacing(atom, ONE).term, atom)
            for sign, side in zip(signs, self.terms, strict=True)
            for each, atom in side
            if atom is not None
        ]

    @property
    def rest(self) -> Term:
        """The other terms in the gap."""
        others = (total([each for each, atom in side if atom is None]) for side in self.terms)
        return gap(self.goal.with_args(*others))

    @property
    def has_rest(self) -> bool:
        return any(atom is None for side in self.terms for _, atom in side)

    def inside(self, body: Callable[[Term], Term], share: Callable[[Summand], Summand]) -> Term:
        """The goal with each atom's body in its place, and with a share of each other term."""
        return self.goal.with_args(
            *(
                total(
                    [share(each) if atom is None else each.replacing(atom, body(atom)) for each, atom in side]
                )
                for side in self.terms
            )
        )


def _sharing(count: Term) -> Callable[[Summand], Summand]:
    def share(term: Summand) -> Summand:
        if not count.free:
            return term * Summand.of(1 / count)
        return term.without(count) or Summand(term.coefficient, term.above, (*term.below, count))

    return share


def summand_of(whole: Term, low: Term, high: Term, k: Term) -> Term:
    """The k-th term of a sum over that range which has this value. No term is divided by the count for it."""
    count, found = canonical(high - low + 1), []
    terms = summands(whole)
    for term in (x for each in terms for x in ([each] if _is_shared(each, count) else distributed([each]))):
        sums = [each for each in term.above if each.op is Op.SUM and each.args[:2] == (low, high)]
        share = term.replacing(sums[0], sums[0].args[2](k)) if sums else term.without(count)
        if share is None:
            raise Stuck
        found.append(share)
    return total(found)


def _is_shared(term: Summand, count: Term) -> bool:
    return any(each.op is Op.SUM or each == count for each in term.above)


def _at(each: Theorem, x: Term) -> Theorem:
    """From ∀x. condition ⇒ φ infer φ, on the hypothesis of the condition."""
    here = logic.specialize(each, x)
    return logic.modus_ponens(here, logic.assume(here.conclusion.args[0]))


def _throughout(site: Site, statement: Term, each: Theorem) -> Theorem:
    """∀x. condition ⇒ φ, from a law that says the same in other words."""
    x, body = site.opened(statement.args[0], statement, each.conclusion)
    condition, wanted = body.args
    proof = follows(site.assuming(condition), wanted, _at(each, x))
    return logic.generalize(x, logic.discharge(condition, proof))


def _meeting(site: Site, law: Theorem, each: Theorem) -> Theorem:
    return logic.modus_ponens(law, _throughout(site, law.conclusion.args[0], each))


def finite_sums(site: Site, goal: Term) -> Iterator[Reduction]:
    """Sums over one range are compared term by term. Whatever else there is, each term gets a share of it."""
    found = _Combination.of(goal, Op.SUM, slice(2))
    low, high, f = found.multiples[0][1].args
    k, _ = site.opened(f, goal)
    count = canonical(high - low + 1)
    part = forall(k, implies(between(low, k, high), found.inside(lambda x: x.args[2](k), _sharing(count))))

    def justify(each: Theorem) -> Theorem:
        multiples, known = found.multiples, []
        if found.has_rest:
            known.append(site.granted(parts(sums.constant_sum(low, high, ONE))[0]))
            others = (total([_sharing(count)(x) for x, atom in side if atom is None]) for side in found.terms)
            share = gap(goal.with_args(*others))
            multiples.append((share, sides(known[0])[0]))
            known = [logic.rewrite(share * sides(known[0])[0], known)]
        merged = combine(site.context(goal), multiples)
        terms = sides(merged)[0].args[2]
        if goal.op is Op.EQ:
            known.append(sums.constant_sum(low, high, 0))
            law = sums.same_terms(Op.SUM)(low, high, terms, bind(k, 0))
        elif goal.op is Op.LE:
            law = sums.nonnegative_sum(low, high, terms)
        else:
            law = sums.positive_sum(low, high, terms)
            first = _throughout(site, law.conclusion.args[0], each)
            known += [site.prove(low <= high), logic.specialize(first, low)]
        theorem = follows(site, goal, merged, _meeting(site, law, each), *known)
        return site.remark(theorem, "Compare the sums term by term.")

    whole = (each.without(count) for side in found.terms for each, atom in side if atom is None)
    yield Reduction((part,), justify, telling=all(whole))


def series(site: Site, goal: Term) -> Iterator[Reduction]:
    """Series from one start are compared term by term. If they are equal so, neither need converge."""
    found = _Combination.of(goal, Op.SERIES, slice(1))
    require(goal.op is not Op.LT and not found.has_rest)
    low, f = found.multiples[0][1].args
    k, _ = site.opened(f, goal)
    part = forall(k, implies(low <= k, found.inside(lambda atom: atom.args[1](k), lambda term: term)))

    def partially(site: Site, n: Term, each: Theorem) -> Theorem:
        finite = found.inside(lambda atom: partial_sums(atom)(n), lambda term: term)
        (termwise,) = finite_sums(site, finite)
        j, body = site.opened(termwise.parts[0].args[0], finite, each.conclusion)
        return termwise.justify(logic.generalize(j, site.linearly(body, logic.specialize(each, j))))

    def alike(each: Theorem) -> Theorem:
        ours, theirs = map(partial_sums, goal.args)
        n, _ = site.opened(ours, goal)
        same = logic.modus_ponens(
            logic.extensionality(ours, theirs), logic.generalize(n, partially(site, n, each))
        )
        left, right = (parts(summability(side))[1] for side in goal.args)
        return site.linearly(goal, left, right, logic.rewrite(sides(left)[1], [same]))

    def in_the_limit(each: Theorem) -> Theorem:
        context = site.context(goal)
        large = Tending(context, FOR_LARGE_N, goal, *site.variables)
        limits = [summing(context, atom, 1) for _, atom in found.multiples]
        finite = partially(site, large.x, each)
        excess = add(c * large.body_of(limit) for (c, _), limit in zip(found.multiples, limits, strict=True))
        signs = []
        for sign in (1, -1) if goal.op is Op.EQ else (1,):
            limit = large.combined(sign * excess, *limits)
            signs += [large.not_negative(limit, finite), *filter(None, [tidy(context, sign * gap(goal))])]
        return site.remark(follows(site, goal, *signs), "Compare the series term by term.")

    bare = goal.op is Op.EQ and all(side.op is Op.SERIES for side in goal.args)
    yield Reduction((part,), alike if bare else in_the_limit)


def integrands(site: Site, goal: Term) -> Iterator[Reduction]:
    """Integrals between the same ends are compared by their integrands."""
    found = _Combination.of(goal, Op.INTEGRAL, slice(2))
    a, b, f = (first := found.multiples[0][1]).args
    x, _ = site.opened(f, goal)
    order = None if goal.op is Op.EQ else site.find(a < b) or site.prove(a <= b)
    within = strictly_between(a, x, b) if order is None else (a < x) & (x < b)
    require(not found.has_rest)
    part = forall(x, implies(within, found.inside(lambda atom: atom.args[2](x), lambda term: term)))

    def justify(each: Theorem) -> Theorem:
        pairs = [(c, atom.args[2]) for c, atom in found.multiples]
        merged = first.with_args(a, b, bind(x, add(c * g(x) for c, g in pairs)))
        law = integrals.linear_combination(merged, pairs)
        agree = law.conclusion.args[0].args[0] if pairs else law.conclusion.args[0]
        linear = site.granted(law, logic.generalize(x, site.linearly(agree.args[0](x))))
        if order is None:
            return follows(site, goal, linear, _meeting(site, integrals.linear_combination(merged, []), each))
        law = integrals.positivity(merged, goal.op is Op.LT)
        known = [linear, order, law, _throughout(site, law.conclusion.args[0].args[2], each)]
        if order.conclusion.op is Op.LE:
            level = degenerate(site.context(a <= b).assuming(equal(a, b)), merged)
            known.append(logic.discharge(equal(a, b), level))
        return site.remark(follows(site, goal, *known), "Compare the integrands.")

    yield Reduction((part,), justify)


def sum_of_integrals(site: Site, goal: Term) -> Iterator[Reduction]:
    """A finite sum of integrals between the same ends is the integral of the sum."""
    for whole in (each for each in atoms(goal) if each.op is Op.SUM and fits(each.sort, REAL)):
        k, body = site.opened(whole.args[2], goal)
        inner = [each for each in atoms(body) if each.op is Op.INTEGRAL]
        if len(inner) == 1 and k not in inner[0].args[0].free | inner[0].args[1].free:
            if (line := affine(body, inner[0])) and line[1] == ZERO:
                yield _beneath_one_integral(site, goal, whole, k, line[0], inner[0])


def _beneath_one_integral(site: Site, goal: Term, whole: Term, k: Term, c: Term, inner: Term) -> Reduction:
    (low, high, _), (a, b, f) = whole.args, inner.args
    x, _ = site.opened(f, goal, k)
    weight, each = bind(k, c), bind(k, inner)

    def merged(n: Term) -> Term:
        return inner.with_args(a, b, bind(x, sums.total(low, n, bind(k, c * f(x)))).spelled(f.spelling))

    def claim(n: Term) -> Term:
        return converges(merged(n)) & equal(merged(n), whole.with_args(low, n, whole.args[2]))

    def facts(n: Term) -> list[Theorem]:
        before = n.args[0] if n.op is Op.ADD else n - 1
        cases = [(n < low, []), (low <= n, [(ONE, merged(before).args[2]), (weight(n), each(n).args[2])])]
        known = []
        for case, pairs in cases[: 1 + (n.op is Op.ADD)]:
            law = integrals.linear_combination(merged(n), pairs)
            agree = (law.conclusion.args[0].args[0] if pairs else law.conclusion.args[0]).args[0](x)
            steps = recursion(merged(n).args[2](x)), logic.assume(case)
            known += [law, logic.discharge(case, logic.generalize(x, follows(site, agree, *steps)))]
        return [*known, identity(whole.args[2](n), weight(n) * each(n))]

    def justify(proof: Theorem) -> Theorem:
        law = sums.by_induction(low, high, claim, lambda j: converges(each(j)), facts)
        finite, same = parts(site.granted(law))
        return site.remark(site.linearly(goal, cut(finite, proof), same), "Integrate term by term.")

    rest = substitute(goal, {whole: merged(high)})
    return Reduction((rest,), justify, telling=False, given=converges(merged(high)))


def sign_of_a_mean(site: Site, goal: Term) -> Iterator[Reduction]:
    """The mean of what is never negative is not negative, even if it is not known to be finite."""
    zero, mean = goal.args
    require(goal.op is Op.LE and zero == ZERO and mean.op is Op.EXPECTATION and mean.args[2] == TRIVIAL)
    law = any_law.positivity(*mean.args[:2])

    def justify(sign: Theorem) -> Theorem:
        return site.linearly(goal, logic.modus_ponens(law, sign))

    yield Reduction((law.conclusion.args[0],), justify)


def pointwise(site: Site, goal: Term) -> Iterator[Reduction]:
    """Means given one σ-algebra are compared outcome by outcome."""
    found = _Combination.of(goal, Op.EXPECTATION, slice(1, 3))
    _, law, algebra = found.multiples[0][1].args
    left, right = goal.args
    bare = [atom for _, atom in found.multiples] == [left, right]
    require(not (bare and goal.op is Op.EQ))
    require(algebra == TRIVIAL or law == BASE_LAW)
    inner = found.inside(lambda atom: atom.args[0], lambda term: term)
    require(inner.random and (algebra != TRIVIAL or not goal.random))

    def justify(each: Theorem) -> Theorem:
        certain = site.surely
        if algebra == TRIVIAL and goal.op is not Op.LT:
            theorem = _by_linearity(certain, found, law, actually(each))
        else:
            context = certain.context(goal)
            equation = as_one_mean(context, gap(goal), algebra)
            mean = sides(equation)[0]
            sign = signed(context, mean, follows(certain, like(goal, mean.args[0]), actually(each)))
            theorem = site.linearly(goal, equation, sign)
        return site.remark(theorem, "Take the mean of {}.", inner)

    yield Reduction((surely(inner),), justify, telling=not found.has_rest and all(found.terms))


def _by_linearity(site: Site, found: _Combination, law: Term, pointwise: Theorem) -> Theorem:
    """Under any law. Each mean is finite if the step is defined, and nothing else need be."""
    known = parts(any_law.constancy(found.rest, law))
    for c, mean in found.multiples:
        rest = known[-2]
        known += parts(site.granted(any_law.linearity(c, mean.args[0], rest.conclusion.args[0], law), rest))
    whole = known[-1].conclusion.args[0]
    sign = follows(site, like(found.goal, whole.args[0]), pointwise)
    if found.goal.op is Op.EQ:
        known += [means.replaced(whole, sign), any_law.constancy(ZERO, law)]
    else:
        known.append(logic.modus_ponens(any_law.positivity(whole.args[0], law), almost_surely(sign)))
    return follows(site, found.goal, *known)
