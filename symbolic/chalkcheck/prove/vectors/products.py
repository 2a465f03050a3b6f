"""Products of arrays: multiplied out always, and shortened by known equations when expanding."""

from collections.abc import Callable, Iterator
from functools import reduce

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import determinants, inversion, multiply_out
from chalkcheck.kernel.words import Word, combination, shape, spell
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import given, instantiate, parts, rewritten, sides, then
from chalkcheck.prove.normal import after, tidy
from chalkcheck.prove.polynomials import canonical, constant
from chalkcheck.prove.sums.laws import by_induction, total
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import Array, Op, Term, all_of, build, equal, fresh, substitute, subterms, unequal

_LINEAR = (Op.TRANSPOSE, Op.ENTRY, Op.TRACE)


def multiplied(context: Context, term: Term) -> Theorem:
    return context.granted(multiply_out(term))


def agree(context: Context, left: Term, right: Term) -> Theorem:
    """left = right, as they multiply out to the same."""
    first, second = multiplied(context, left), multiplied(context, right)
    if sides(first)[1] != sides(second)[1]:
        first = logic.transitivity(first, context.algebra(sides(first)[1], sides(second)[1]))
    return logic.transitivity(first, logic.symmetry(second))


def simplify(context: Context, atom: Term) -> Theorem | None:
    if isinstance(atom.sort, Array):
        return None
    equation = multiplied(context, atom)
    return None if canonical(sides(equation)[1]) == atom else equation


def equality(context: Context, goal: Term, depth: int) -> Theorem:
    """Arrays are equal if their difference multiplies out to zero."""
    left, right = goal.args
    require(isinstance(left.sort, Array))
    vanishes = tidy(context.expanding if depth else context, left - right)
    rest = after(left - right, vanishes)
    if rest.op is not Op.ZERO:
        zeros = [
            context.prove(equal(each.args[0], 0), depth) for each in subterms(rest) if each.op is Op.SCALE
        ]
        vanishes = then(vanishes, logic.rewrite(rest, zeros))
        vanishes = then(vanishes, multiplied(context, after(rest, vanishes)))
    require(vanishes is not None and sides(vanishes)[1].op is Op.ZERO)
    assert vanishes is not None
    return by_difference(context, goal, vanishes)


def by_difference(context: Context, goal: Term, vanishes: Theorem) -> Theorem:
    """Two arrays are equal, as their difference is zero."""
    left, right = goal.args
    moved = logic.rewrite((left - right) + right, [vanishes])
    there = logic.transitivity(agree(context, left, sides(moved)[0]), moved)
    return logic.transitivity(there, agree(context, sides(moved)[1], right))


def clear_inverses(context: Context, goal: Term, depth: int) -> Theorem:
    """To show A⁻¹X = YB⁻¹, show XB = AY."""
    require(goal.op is Op.EQ and isinstance(goal.args[0].sort, Array) and depth)
    difference = goal.args[0] - goal.args[1]
    words = [word for _, word in combination(difference) if word]
    front, back = ([word[end] for word in words if word[end].op is Op.INVERSE][:1] for end in (0, -1))
    require(front or back)
    cleared = spell((*(each.args[0] for each in front), difference, *(each.args[0] for each in back)))
    zero = equality(context, equal(cleared, build(Op.ZERO, data=shape(cleared))), depth)
    restored = logic.rewrite(spell((*front, cleared, *back)), [zero])
    laws = [parts(inversion(each.args[0], each))[0] for each in (*front, *back)]
    units = [each for law in laws for each in parts(context.granted(law))]
    padded = spell(
        (*(each * each.args[0] for each in front), difference, *(each.args[0] * each for each in back))
    )
    bare = logic.rewrite(padded + goal.args[1], units)
    moved = logic.rewrite(sides(restored)[0] + goal.args[1], [restored])
    links = [agree(context, goal.args[0], sides(bare)[1]), logic.symmetry(bare)]
    links += [
        agree(context, sides(bare)[0], sides(moved)[0]),
        moved,
        agree(context, sides(moved)[1], goal.args[1]),
    ]
    return reduce(logic.transitivity, links)


def vanishing(context: Context, equation: Theorem) -> Iterator[Theorem]:
    """a − b = 0 and its transpose, from a = b."""
    left, right = sides(equation)
    same = logic.modus_ponens(logic.congruence(left - right, right - right), equation)
    zero = logic.transitivity(same, multiplied(context, right - right))
    yield zero
    flipped = logic.rewrite(build(Op.TRANSPOSE, left - right), [zero])
    yield logic.transitivity(flipped, multiplied(context, sides(flipped)[1]))


def _relations(context: Context, word: Word) -> Iterator[Theorem]:
    known = [
        each
        for fact, each in context.facts.items()
        if fact.op is Op.EQ and isinstance(fact.args[0].sort, Array)
    ]
    known += filter(None, [attempt(_from_the_other_side, each) for each in known])
    for inverse in {
        part: None for factor in word for part in (factor, *factor.args) if part.op is Op.INVERSE
    }:
        law = attempt(context.granted, parts(inversion(inverse.args[0], inverse))[0])
        known += parts(law) if law else []
    turned = (x.args[0] for x in word if x.op is Op.TRANSPOSE and x.args[0].op is Op.INVERSE)
    if symmetries := [each for each in known if sides(each)[0].args == sides(each)[1:]]:
        known += filter(None, [attempt(_symmetric_inverse, context, x, symmetries) for x in turned])
    for equation in known:
        yield from attempt(lambda: list(vanishing(context, equation))) or ()  # noqa: B023


def _symmetric_inverse(context: Context, inverse: Term, symmetries: list[Theorem]) -> Theorem:
    """(A⁻¹)ᵀ = A⁻¹ if Aᵀ = A, since then A(A⁻¹)ᵀ = (A⁻¹A)ᵀ = I."""
    (matrix,), turned = inverse.args, build(Op.TRANSPOSE, inverse)
    cancels = parts(context.granted(parts(inversion(matrix, inverse))[0]))[1]
    unit = logic.rewrite(build(Op.TRANSPOSE, inverse * matrix), [cancels])
    unit = logic.transitivity(unit, multiplied(context, sides(unit)[1]))
    spread = multiplied(context, sides(unit)[0])
    spread = logic.transitivity(spread, logic.rewrite(sides(spread)[1], symmetries))
    same = logic.transitivity(agree(context, matrix * turned, sides(spread)[1]), logic.symmetry(spread))
    return parts(logic.modus_ponens(parts(inversion(matrix, turned))[1], logic.transitivity(same, unit)))[1]


def _from_the_other_side(equation: Theorem) -> Theorem:
    """BA = I, from AB = I for square matrices. So an orthogonal U has UUᵀ = I."""
    equation = logic.symmetry(equation) if sides(equation)[0].op is Op.IDENTITY else equation
    product, unit = sides(equation)
    require(product.op is Op.MATMUL and unit.op is Op.IDENTITY and product.args[0].sort == unit.sort)
    both_ways, unique = parts(inversion(*product.args))
    invertible, inverse = parts(logic.modus_ponens(unique, equation))
    other = parts(logic.modus_ponens(both_ways, invertible))[1]
    return logic.transitivity(logic.symmetry(logic.rewrite(sides(other)[0], [inverse])), other)


def word_of(product: Term) -> Word:
    return (
        tuple(each for arg in product.args for each in word_of(arg))
        if product.op is Op.MATMUL
        else (product,)
    )


def shorten(context: Context, atom: Term) -> Theorem | None:
    """Replace a stretch of a product by what a known equation says that it is, as A⁻¹A by I."""
    word = word_of(atom)
    for zero in _relations(context, word):
        normal = combination(sides(multiplied(context, sides(zero)[0]))[1])
        if not normal:
            continue
        coefficient, leading = max(normal, key=lambda each: (len(each[1]), [f.order for f in each[1]]))
        starts = [i for i in range(len(word)) if leading and word[i : i + len(leading)] == leading]
        is_shorter = starts and (len(leading) > 1 or leading[0].op is Op.TRANSPOSE)
        if is_shorter and (constant(coefficient) or context.sign(coefficient)):
            replacement = spell(leading) - (1 / coefficient) * sides(zero)[0]
            longer = spell((*word[: starts[0]], replacement, *word[starts[0] + len(leading) :]))
            return padded_with(context, atom, longer, zero)
    return None if isinstance(atom.sort, Array) else sum_comes_out(context, atom)


def padded_with(context: Context, atom: Term, longer: Term, zero: Theorem) -> Theorem:
    """The atom equals the longer term, multiplied out, which differs from it by a multiple of what is 0."""
    cleared = logic.rewrite(longer, [zero])
    same = logic.transitivity(agree(context, atom, sides(cleared)[1]), logic.symmetry(cleared))
    return logic.transitivity(same, multiplied(context, longer))


def shorten_in_a_trace(context: Context, atom: Term) -> Theorem | None:
    """The factors of a trace stand in a ring, so tr(X (XᵀX)⁻¹ Xᵀ) has a stretch that is I."""
    word = word_of(atom.args[0])
    for start in range(len(word) if len(word) > 1 else 0):
        turned = spell((*word[start:], *word[:start]))
        if isinstance(turned.sort, Array) and (shorter := attempt(shorten, context, turned)):
            trace = atom.with_args(turned)
            return logic.transitivity(agree(context, atom, trace), logic.rewrite(trace, [shorter]))
    return None


def sum_comes_out(context: Context, atom: Term) -> Theorem | None:
    """vᵀ Σ u(k) = Σ vᵀ u(k), and likewise for an entry or a trace. By induction."""
    inner = [each.args[0] if each.op in _LINEAR else each for each in word_of(atom)]
    found = next((part for part in inner if part.op is Op.SUM and isinstance(part.sort, Array)), None)
    if found is None:
        return None
    low, high, f = found.args

    def at(array: Term) -> Term:
        if atom.op is not Op.MATMUL:
            return atom.with_args(array, *atom.args[1:])
        word = list(word_of(atom))
        place = inner.index(found)
        word[place] = substitute(word[place], {found: array})
        return spell(tuple(word))

    def facts(n: Term) -> list[Theorem]:
        whole, before = (found.with_args(low, end, f) for end in (n, n - 1))
        arrays = (before, f(n), before + f(n), build(Op.ZERO, data=shape(found)))
        return [*(multiplied(context, at(each)) for each in arrays), *by_recursion(context, at, whole)]

    def claim(n: Term) -> Term:
        return equal(at(found.with_args(low, n, f)), total(low, n, lambda k: at(f(k))))

    context.search.spend(40)
    return by_induction(low, high, claim, facts=facts)


def by_recursion(context: Context, at: Callable[[Term], Term], whole: Term) -> Iterator[Theorem]:
    """What a function of a sum of arrays is if the sum is empty, and if it has a last term."""
    low, n, f = whole.args
    for law in parts(recursion(whole)):
        case = law.conclusion.args[0]
        yield logic.discharge(case, _in_place(at, logic.modus_ponens(law, logic.assume(case))))
    if n.op is Op.ADD:
        before = (whole.with_args(low, end, f) for end in (n - 1, n.args[0]))
        yield _in_place(at, context.granted(logic.congruence(*before)))


def same_arrays(low: Term, high: Term, f: Term, g: Term) -> Theorem:
    """Equal terms give equal sums of arrays. By induction."""

    def claim(n: Term) -> Term:
        return equal(total(low, n, f), total(low, n, g))

    def facts(n: Term) -> list[Theorem]:
        before = n.args[0] if n.op is Op.ADD else n - 1
        cases = [[n < low], [low <= n, claim(before), equal(f(n), g(n))]]
        known = []
        for which, case in enumerate(cases):
            laws = (parts(recursion(side))[which] for side in claim(n).args)
            left, right = (logic.modus_ponens(law, logic.assume(case[0])) for law in laws)
            if which:
                same = identity(n - 1, before)
                ours, theirs = (logic.rewrite(sides(x)[1].args[0], [same]) for x in (left, right))
                rest = reduce(logic.transitivity, [ours, logic.assume(case[1]), logic.symmetry(theirs)])
                law = logic.congruence(sides(left)[1], sides(right)[1])
                left = logic.transitivity(left, given(law, rest, logic.assume(case[2])))
            known.append(logic.discharge(all_of(case), logic.transitivity(left, logic.symmetry(right))))
        return known

    return by_induction(low, high, claim, lambda k: equal(f(k), g(k)), facts)


def _in_place(at: Callable[[Term], Term], equation: Theorem) -> Theorem:
    """From a = b infer at(a) = at(b), leaving any other a as it is."""
    left, right = sides(equation)
    hole = fresh("u", [at(left), right, *equation.hypotheses], left.sort, random=True)
    supposed = equal(hole, right)
    law = logic.discharge(supposed, logic.rewrite(at(hole), [logic.assume(supposed)]))
    return logic.modus_ponens(instantiate(law, {hole: left}), equation)


def invert(context: Context, atom: Term) -> Theorem | None:
    """(AB)⁻¹ = B⁻¹A⁻¹, (Aᵀ)⁻¹ = (A⁻¹)ᵀ, (cA)⁻¹ = A⁻¹/c and (A⁻¹)⁻¹ = A, by checking the product."""
    return parts(_inverse_by_structure(context, atom.args[0]))[1]


def invertible(context: Context, goal: Term, _: int) -> Theorem | None:
    (matrix,) = goal.args
    proof = attempt(_inverse_by_structure, context, matrix)
    if proof is not None:
        return parts(proof)[0]
    return context.linearly(
        goal, determinants(matrix, matrix), context.prove(unequal(build(Op.DETERMINANT, matrix), 0))
    )


def _is_orthogonal(context: Context, matrix: Term) -> bool:
    turned, unit = build(Op.TRANSPOSE, matrix), build(Op.IDENTITY, data=shape(matrix))
    said = [{*each.args} for each in context.facts if each.op is Op.EQ]
    return {turned * matrix, unit} in said or {matrix * turned, unit} in said


def _inverse_by_structure(context: Context, matrix: Term) -> Theorem:
    match matrix:
        case Term(Op.MATMUL, (left, right)):
            guess = build(Op.INVERSE, right) * build(Op.INVERSE, left)
        case Term(Op.TRANSPOSE, (inner,)):
            guess = build(Op.TRANSPOSE, build(Op.INVERSE, inner))
        case Term(Op.SCALE, (factor, inner)):
            guess = (1 / factor) * build(Op.INVERSE, inner)
        case Term(Op.INVERSE, (inner,)):
            guess = inner
        case Term(Op.IDENTITY):
            guess = matrix
        case _ if _is_orthogonal(context, matrix):
            guess = build(Op.TRANSPOSE, matrix)
        case _:
            raise Stuck
    law = parts(inversion(matrix, guess))[1]
    return logic.modus_ponens(law, equality(context, law.conclusion.args[0], 1))


def determinant(context: Context, atom: Term) -> Theorem | None:
    match atom.args[0]:
        case Term(Op.MATMUL, (left, right)):
            return parts(determinants(left, right))[0]
        case Term(Op.TRANSPOSE, (inner,)):
            return parts(determinants(inner, inner))[1]
        case Term(Op.IDENTITY) as unit:
            return parts(determinants(unit, unit))[2]
        case Term(Op.INVERSE, (inner,)) as inverse:
            product = parts(context.granted(parts(inversion(inner, inverse))[0]))[0]
            law = rewritten(determinants(inner, inverse), product)
            return context.linearly(equal(atom, 1 / build(Op.DETERMINANT, inner)), law)
    return None
