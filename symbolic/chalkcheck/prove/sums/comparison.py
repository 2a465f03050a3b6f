"""Inequalities between sums: term by term, by Cauchy–Schwarz, and through the largest term."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations, product

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, both, parts, sides
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    collect,
    gap,
    is_comparison,
    is_inequality,
    is_linear,
    is_strict,
    like,
    nested_atoms,
)
from chalkcheck.prove.saturation import expanded
from chalkcheck.prove.sums import laws
from chalkcheck.prove.sums.normal import swapped
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Op,
    Term,
    add,
    bind,
    equal,
    fits,
    number,
    unbind,
)

_EXTREMES = (Op.MAXIMUM, Op.MINIMUM)


def combine(context: Context, summands: Sequence[tuple[Term, Term]]) -> Theorem:
    """Σ(c₁f₁ + c₂f₂ + …) = c₁Σf₁ + c₂Σf₂ + …, for pairs (cᵢ, Σfᵢ) over one range."""
    low, high, _ = summands[0][1].args
    zero = laws.constant_sum(low, high, 0)
    equation = context.linearly(equal(sides(parts(zero)[1])[1].args[0], 0), zero)
    for coefficient, atom in summands:
        step = laws.linearity(low, high, coefficient, atom.args[2], sides(equation)[0].args[2])
        equation = logic.transitivity(step, logic.rewrite(sides(step)[1], [equation]))
    return equation


def exp_as_range(context: Context, atom: Term) -> Theorem:
    """exp(cΣf + dΣg) = Π exp(cf + dg)."""
    found = collect(atom.args[0], lambda each: each.op is Op.SUM)
    require(all(part.op is Op.SUM for part in found) and len({part.args[:2] for part in found}) == 1)
    merged = combine(context, [(coefficient, part) for part, coefficient in found.items()])
    inside = logic.transitivity(context.algebra(atom.args[0], sides(merged)[1]), logic.symmetry(merged))
    return logic.transitivity(logic.rewrite(atom, [inside]), laws.exp_of_total(*sides(merged)[0].args))


def signed(context: Context, atom: Term, like_this: Term, depth: int) -> Theorem:
    """A sum is zero, positive or not negative, as the model statement has it, because its terms are."""
    low, high, f = atom.args
    k, _ = unbind(f, [atom])
    if like_this.op is Op.EQ:
        same = context.granted(laws.same_terms(Op.SUM)(low, high, f, bind(k, 0)), depth)
        return context.linearly(equal(atom, 0), same, laws.constant_sum(low, high, 0))
    if not is_strict(like_this):
        return context.granted(laws.nonnegative_sum(low, high, f), depth)
    law = laws.positive_sum(low, high, f)
    each = context.prove(law.conclusion.args[0], depth)
    return context.linearly(atom > 0, law, each, logic.specialize(each, low), context.prove(low <= high))


def sign_lemmas(context: Context, atom: Term) -> Iterator[Theorem]:
    require(fits(atom.sort, REAL))
    if atom.op is Op.PRODUCT:
        positive = attempt(context.granted, laws.positive_product(*atom.args))
        yield positive or context.granted(laws.monotone_product(*atom.args, atom.args[2]))
        return
    weak = attempt(signed, context, atom, atom >= 0, 0)
    if weak is not None:
        yield attempt(signed, context, atom, atom > 0, 0) or weak
    else:
        negated = combine(context, [(number(-1), atom)])
        yield context.linearly(atom <= 0, negated, signed(context, sides(negated)[0], atom >= 0, 0))


def _termwise(context: Context, goal: Term, depth: int) -> Theorem | None:
    found = collect(gap(goal), lambda atom: atom.op is Op.SUM)
    groups: dict[tuple[Term, ...], list[tuple[Term, Term]]] = {}
    for part, coefficient in found.items():
        if part.op is Op.SUM:
            groups.setdefault(part.args[:2], []).append((coefficient, part))
    require(groups)
    rest = canonical(add(coefficient * part for part, coefficient in found.items() if part.op is not Op.SUM))
    weak = goal if goal.op is Op.EQ else gap(goal) >= 0

    def settle(share: Term | None) -> Theorem:
        known, whole = [], []
        for (low, high), summands in groups.items():
            if share is not None:
                known.append(context.granted(parts(laws.constant_sum(low, high, ONE))[0]))
                summands = [*summands, (share, sides(known[-1])[0])]
            merged = combine(context, summands)
            whole.append(logic.rewrite(sides(merged)[1], known[-1:] if share is not None else []))
            known += [
                merged,
                whole[-1],
                signed(context, sides(merged)[0], goal if rest == ZERO or share is not None else weak, depth),
            ]
        left = ZERO if share is not None else rest
        known.append(context.algebra(gap(goal), add([*(sides(each)[1] for each in whole), left])))
        if left != ZERO:
            known.append(context.prove(like(goal, left), depth))
        return context.remark(context.linearly(goal, *known), "Compare the sums term by term.")

    proof = attempt(settle, None) if rest == ZERO or context.find(like(goal, rest), min(depth, 1)) else None
    if proof is None and rest != ZERO and len(groups) == 1:
        ((low, high),) = groups
        return settle(canonical(rest / (high - low + 1)))
    return proof


def _with_multipliers(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Add or subtract constraints such as Σp = 1 so as to leave only sums, and then compare the terms."""
    ranges = {atom.args[:2] for atom in atoms(goal) if atom.op is Op.SUM}
    constraints = [
        theorem
        for fact, theorem in context.facts.items()
        if fact.op is Op.EQ and fact.args[0].op is Op.SUM and fact.args[0].args[:2] in ranges
    ][:2]
    for signs in filter(any, product((0, 1, -1), repeat=len(constraints))):
        excess = add(
            [gap(goal), *(sign * gap(each.conclusion) for sign, each in zip(signs, constraints, strict=True))]
        )
        if ONE not in collect(excess, lambda atom: atom.op is Op.SUM):
            if proof := attempt(_termwise, context, like(goal, excess), depth):
                return context.linearly(goal, proof, *constraints)
    return None


def obviously_termwise(context: Context, goal: Term, _: int) -> Theorem | None:
    """The laws may settle the terms by logic alone, which no citation of one relation does."""
    require(context.rules and is_inequality(goal))
    return context.once(("termwise", goal), lambda: attempt(_termwise, context, goal, 0))


def termwise(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Gather the sums over each range into one, and settle the sign of its terms."""
    require(depth > 1 and is_comparison(goal) and goal.op is not Op.NE)
    require(any(atom.op is Op.SUM for atom in atoms(goal)))
    proof = attempt(_termwise, context, goal, depth - 1)
    if proof is None and depth > 2 and (proof := attempt(_with_multipliers, context, goal, depth - 1)):
        return proof
    if proof is None and (equivalence := expanded(context, goal)) is not None:
        proof = _termwise(context, after(goal, equivalence), depth - 1)
        return proof and backwards(equivalence, proof)
    return proof


def extremes(context: Context, goal: Term, depth: int) -> Theorem | None:
    """A maximum is one of its terms, and at least each of them."""
    facts = [fact for fact in context.facts if fact.free & goal.free]
    for atom in (atom for each in (goal, *facts) for atom in nested_atoms(each) if atom.op in _EXTREMES):
        j, _ = unbind(atom.args[2], [*context.taken, atom])
        bounds = logic.generalize(j, laws.extreme_bounds(atom.op)(*atom.args, j))
        if bounds.conclusion not in context.proved:
            attained = context.granted(laws.extreme_is_attained(atom.op)(*atom.args))
            theorem = context.knowing(bounds).choose(
                attained, goal, lambda there, _: there.prove(goal, depth)
            )
            return context.remark(theorem, "{} is attained, and bounds each term.", atom)
    return None


def bound_extremes(context: Context, goal: Term, depth: int) -> Theorem | None:
    """An inequality seldom needs more of an extreme than that, while an equation may just unfold it."""
    require(goal.op is not Op.EQ)
    return extremes(context, goal, depth)


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    goal = propositions[1]
    ours = [atom for atom in nested_atoms(goal) if atom.op is Op.SUM and fits(atom.sort, REAL)][:5]
    facts = (atom for each in propositions if each in context.facts for atom in nested_atoms(each))
    sums = list(
        dict.fromkeys([*ours, *(atom for atom in facts if atom.op is Op.SUM and fits(atom.sort, REAL))])
    )[:8]
    yield from filter(None, (attempt(swapped, context, atom) for atom in ours))
    yield from _single_terms(context, goal, sums)
    yield from _triangle(context, ours)
    for a, b in permutations(sums, 2):
        if a in ours or b in ours:
            yield from filter(None, [attempt(_relate, context, a, b)])
    for each in dict.fromkeys(propositions[:2]):
        if not is_linear(each) or any(atom.op is Op.POW for atom in atoms(each)):
            middles = [atom for atom in nested_atoms(each) if atom.op is Op.SUM and fits(atom.sort, REAL)][:4]
            yield from _cauchy_schwarz(context, middles, list(dict.fromkeys([*middles, *sums]))[:5])
    products = [atom for atom in nested_atoms(goal) if atom.op is Op.PRODUCT]
    for atom in (atom for atom in atoms(goal) if products and atom.op is Op.EXP):
        if equation := attempt(exp_as_range, context, atom):
            products.append(sides(equation)[1])
            yield equation
    for a, b in permutations(products[:3], 2):
        if a.args[:2] == b.args[:2] and (
            found := attempt(context.granted, laws.monotone_product(*a.args, b.args[2]), 1)
        ):
            yield found


def _relate(context: Context, a: Term, b: Term) -> Theorem | None:
    """b is part of a, or is below it term by term."""
    (low, high, f), (start, end, g) = a.args, b.args
    if (low, high) == (start, end):
        merged = combine(context, [(ONE, a), (number(-1), b)])
        return context.linearly(a >= b, merged, signed(context, sides(merged)[0], a >= 0, 0))
    if f != g:
        return None
    halves = [context.granted(laws.splitting(low, high, f, end))] if end != high else []
    halves += [context.granted(laws.splitting(low, end, f, start - 1))] if start != low else []
    return both(*halves)


def _single_terms(context: Context, goal: Term, sums: Sequence[Term]) -> Iterator[Theorem]:
    indices = [atom.args[-1] for atom in nested_atoms(goal) if atom.op in (Op.APPLY, Op.ENTRY)]
    for j in [each for each in dict.fromkeys(indices) if each.sort == INTEGER][:2]:
        yield from filter(
            None, (attempt(context.granted, laws.term_below_sum(*atom.args, j)) for atom in sums)
        )


def _triangle(context: Context, sums: Sequence[Term]) -> Iterator[Theorem]:
    """−Σb ≤ Σa, as for the triangle inequality; `_relate` gives the other half."""
    for a, b in combinations(sums, 2):
        if a.args[:2] == b.args[:2]:
            merged = combine(context, [(ONE, a), (ONE, b)])
            if sign := attempt(signed, context, sides(merged)[0], a >= 0, 0):
                yield context.linearly(a + b >= 0, merged, sign)


def _cauchy_schwarz(context: Context, ours: Sequence[Term], sums: Sequence[Term]) -> Iterator[Theorem]:
    for middle in ours:
        low, high, h = middle.args
        k, _ = unbind(h, sums)
        bodies = [ONE, *(each.args[2](k) for each in sums if each.args[:2] == (low, high) and each != middle)]
        for p, q in combinations_with_replacement(bodies, 2):
            if (p, q) != (ONE, ONE) and (
                law := attempt(context.granted, laws.cauchy_schwarz(low, high, h, bind(k, p), bind(k, q)))
            ):
                yield context.remark(law, "By Cauchy–Schwarz, {}.", law.conclusion)
