"""Norms: their squares, the triangle and Cauchy–Schwarz inequalities, and completing the square."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, takewhile
from typing import NamedTuple

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import coordinates, euclidean, norm, norm_axioms, submultiplicative
from chalkcheck.kernel.words import combination, shape, spell, transposed
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, given, instantiate, parts, sides, then
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    gap,
    is_inequality,
    nested_atoms,
)
from chalkcheck.prove.probability.laws import replaced
from chalkcheck.prove.saturation import expanded
from chalkcheck.prove.shapes import shape as shape_of
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.laws import by_induction, extreme_bounds, nonnegative_sum, total
from chalkcheck.prove.tactics.bounding import eliminate
from chalkcheck.prove.theory import attempt, require
from chalkcheck.prove.vectors.forms import sign_of_the_form
from chalkcheck.prove.vectors.products import agree, by_difference, by_recursion, multiplied, word_of
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    Array,
    Op,
    Term,
    all_of,
    between,
    build,
    equal,
    fits,
    fresh,
    implies,
    sqrt,
    subterms,
)


def simplify(context: Context, atom: Term) -> Theorem | None:
    """Take the first coefficient out, so that ‖x − y‖ and ‖y − x‖ look the same."""
    (array,) = atom.args
    if array.op is Op.ZERO:
        return context.linearly(
            equal(atom, 0), norm_axioms(array, array, ONE, atom.name), agree(context, array, array)
        )
    first = array.args[0] if array.op is Op.ADD else array
    require(first.op is Op.SCALE and (array is first or not first.args[0].free))
    c = first.args[0]
    rest = first.args[1] if array is first else sides(multiplied(context, (1 / c) * array))[1]
    same = logic.rewrite(atom, [agree(context, array, c * rest)])
    return logic.transitivity(same, parts(norm_axioms(rest, rest, c, atom.name))[2])


def lemmas(_: Context, atom: Term) -> Iterator[Theorem]:
    (array,) = atom.args
    yield from parts(norm_axioms(array, array, ONE, atom.name))[:2]
    yield from filter(None, [attempt(euclidean, atom)])


def vectors_of(atom: Term, cut: int | None = None) -> tuple[Term, Term] | None:
    """(u, v), if the atom is a multiple of uᵀv. Its factors are cut in the middle, or after so many.

    One that could not be multiplied out may hold sums.
    """
    if atom.op is not Op.MATMUL or isinstance(atom.sort, Array):
        return None
    rows, columns = map(combination, atom.args)
    if len(rows) != 1 or len(columns) != 1:
        return None
    word = rows[0][1] + columns[0][1]
    cut = len(word) // 2 if cut is None else cut
    return spell(transposed(word[:cut])), spell(word[cut:])


def square_lemma(_: Context, atom: Term) -> Iterator[Theorem]:
    pair = vectors_of(atom)
    if pair is not None and pair[0] == pair[1]:
        yield euclidean(norm(pair[0]))


def untangle(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """Squares of norms become inner products."""
    for atom in unknowns:
        if atom.op is Op.NORM and (square := attempt(euclidean, atom)):
            yield then(square, context.expanding.normalize(sides(square)[1])) or square


def _coordinates(context: Context, atom: Term) -> Theorem:
    square = attempt(euclidean, atom)
    cut = sum(1 for _ in takewhile(lambda each: each.op is Op.TRANSPOSE, word_of(atom)))
    if cut > 1 and (pair := vectors_of(atom, cut)):  # vᵀXᵀy is a sum over the entries of Xv and y.
        product = build(Op.TRANSPOSE, pair[0]) * pair[1]
        return logic.transitivity(agree(context, atom, product), coordinates(product))
    if square is None:
        return context.granted(coordinates(atom))
    square = logic.transitivity(square, coordinates(sides(square)[1]))
    return given(_as_root(atom, sides(square)[1]), square, context.prove(atom >= 0))


@law()
def _as_root(size: Term, square: Term) -> Theorem:
    return derive(
        implies((size >= 0) & equal(size**2, square), equal(size, sqrt(square))),
        characterization(sqrt(square)),
    )


def in_coordinates(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Once entries are about, write norms, products and traces as sums of them."""
    entries = (each for rule in context.rules for each in atoms(rule.conclusion) if each.op is Op.ENTRY)
    told = (word_of(each.args[0])[0] for each in entries)
    require(_speaks_of_entries(goal) or not goal.free.isdisjoint(told))
    equivalence = _written_out(context, goal)
    require(sides(equivalence)[1] != goal)
    return context.remark(
        backwards(equivalence, context.prove(sides(equivalence)[1], depth)), "Write it in coordinates."
    )


def _written_out(context: Context, term: Term) -> Theorem:
    """Beneath means too."""
    found = []
    for atom in nested_atoms(term):
        if atom.op in (Op.NORM, Op.MATMUL, Op.TRACE):
            found.append(attempt(_coordinates, context, atom))
        elif atom.op is Op.EXPECTATION and fits(atom.sort, REAL):
            found.append(attempt(replaced, atom, _written_out(context.surely, atom.args[0])))
    return logic.rewrite(term, [*filter(None, found)])


def in_every_direction(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Sums of vectors are equal if they have the same inner product with any z, their difference too."""
    require(goal.op is Op.EQ and isinstance(sort := goal.args[0].sort, Array) and sort.columns == ONE)
    require(any(each.op is Op.SUM and isinstance(each.sort, Array) for each in subterms(goal)))
    left, right = goal.args
    z, difference = fresh("z", [*context.taken, goal], left.sort, random=goal.random), left - right
    products = equal(build(Op.INNER, z, left), build(Op.INNER, z, right))
    there = logic.specialize(logic.generalize(z, context.prove(products, depth)), difference)
    square, definite = euclidean(norm(difference)), parts(norm_axioms(difference, difference, ONE, "2"))[1]
    expansions = (multiplied(context, each) for each in (*sides(there), sides(square)[1]))
    vanishes = context.linearly(sides(definite)[1], there, square, definite, *expansions)
    return by_difference(context, goal, vanishes)


def _speaks_of_entries(term: Term) -> bool:
    own = term.op is Op.ENTRY or (term.op is Op.NORM and term.data in ("1", "inf"))
    return own or any(map(_speaks_of_entries, term.args))


@law()
def _cauchy(a: Term, b: Term, c: Term, product: Term) -> Theorem:
    triangle = all_of([a >= 0, b >= 0, between(0, c, a + b), equal(c**2, a**2 + b**2 + 2 * product)])
    return derive(implies(triangle, product <= a * b))


def cauchy_schwarz(context: Context, u: Term, v: Term) -> Theorem:
    """⟨u, v⟩ ≤ ‖u‖ ‖v‖, by squaring the triangle inequality."""
    product, arrays = build(Op.INNER, u, v), (u, v, u + v)
    squares = [euclidean(norm(each)) for each in arrays]
    known = [
        *squares,
        *(multiplied(context, sides(each)[1]) for each in squares),
        multiplied(context, product),
    ]
    known += [norm_axioms(each, v, ONE, "2") for each in arrays]
    theorem = context.linearly(product <= norm(u) * norm(v), _cauchy(*map(norm, arrays), product), *known)
    return context.remark(theorem, "By Cauchy–Schwarz, {}.", theorem.conclusion)


@law()
def _below_the_largest(a: Term, b: Term, largest: Term) -> Theorem:
    statement = implies(abs(a) <= largest, between(-largest * abs(b), a * b, largest * abs(b)))
    return derive(statement, characterization(abs(a)), characterization(abs(b)))


def holder(context: Context, u: Term, v: Term) -> Theorem:
    """|⟨u, v⟩| ≤ ‖u‖∞ ‖v‖₁, term by term, for any vectors a and b in their places."""
    a, b = (fresh(name, [*context.taken, u, v], u.sort) for name in "ab")
    largest, whole = (
        context.granted(coordinates(build(Op.NORM, x, data=kind))) for x, kind in ((a, "inf"), (b, "1"))
    )
    inner = multiplied(context, product := build(Op.INNER, a, b))
    inner = logic.transitivity(inner, _written_out(context, sides(inner)[1]))
    top, k = sides(largest)[1], fresh("k", [*context.taken, a, b], INTEGER)
    each = [
        extreme_bounds(Op.MAXIMUM)(*top.args, k),
        _below_the_largest(*(build(Op.ENTRY, x, k) for x in (a, b)), top),
    ]
    known = [largest, whole, inner, characterization(abs(product))]
    for sign in (ONE, -ONE):
        merged = combine(context, [(top, sides(whole)[1]), (sign, atoms(sides(inner)[1])[0])])
        rule = nonnegative_sum(*sides(merged)[0].args)
        terms = logic.generalize(k, context.linearly(rule.conclusion.args[0].args[0](k), *each))
        known += [merged, logic.modus_ponens(rule, terms)]
    bound = logic.rewrite(sides(largest)[0] * sides(whole)[0], [largest, whole])
    theorem = instantiate(context.linearly(abs(product) <= sides(bound)[0], bound, *known), {a: u, b: v})
    return context.remark(theorem, "By Hölder's inequality, {}.", theorem.conclusion)


def _norm_of_a_sum(context: Context, atom: Term) -> Theorem:
    """‖Σ u(k)‖ ≤ Σ ‖u(k)‖. By induction."""
    low, high, f = (whole := atom.args[0]).args

    def claim(n: Term) -> Term:
        return atom.with_args(whole.with_args(low, n, f)) <= total(low, n, lambda k: atom.with_args(f(k)))

    def facts(n: Term) -> list[Theorem]:
        before, nought = whole.with_args(low, n - 1, f), build(Op.ZERO, data=shape(whole))
        known = [norm_axioms(before, f(n), ONE, atom.name), simplify(context, atom.with_args(nought))]
        return [*filter(None, known), *by_recursion(context, atom.with_args, whole.with_args(low, n, f))]

    context.search.spend(20)
    return by_induction(low, high, claim, facts=facts)


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    shown = [propositions[1], *(each for each in propositions if each in context.facts)]
    about = list(dict.fromkeys(atom for each in shown for atom in nested_atoms(each)))
    norms = [atom for atom in about if atom.op is Op.NORM][:5]
    pairs = [pair for atom in atoms(propositions[0]) if (pair := vectors_of(atom)) and pair[0] != pair[1]][:3]
    for a, b in combinations(norms, 2):
        u, v = a.args[0], b.args[0]
        if u.sort == v.sort and a.data == b.data:
            pairs += [(u, v)] * (a.data == "2" and shape(u).columns == ONE)
            for first, second in ((u, v), (u, -v), (v, u - v), (u, v - u)):
                yield context.remark(
                    parts(norm_axioms(first, second, ONE, a.name))[3], "Use the triangle inequality."
                )
    for atom in (each for each in norms if each.args[0].op is Op.SUM):
        yield context.remark(_norm_of_a_sum(context, atom), "Use the triangle inequality for each term.")
    for u, v in list(dict.fromkeys(pairs))[:8]:
        yield from (cauchy_schwarz(context, u, v), cauchy_schwarz(context, u, -v))
    measured = [atom.args[0] for atom in norms]
    products = [x.args for x in (*(each for pair in pairs for each in pair), *measured) if x.op is Op.MATMUL]
    products += ((a, b) for a, b in permutations(measured, 2) if shape(a).columns != ONE and b.op is Op.ADD)
    for left, right in products:
        yield from filter(None, (attempt(submultiplicative, left, right, kind) for kind in ("2", "F")))


class _Square(NamedTuple):
    """a (u + v)ᵀM(u + v), in which there may be no M."""

    atom: Term  # uᵀMu
    a: Term
    u: Term
    v: Term
    matrix: Term | None


def _squares_in(term: Term) -> Iterator[_Square]:
    """Each way to see a multiplied-out term as a square and more, with no u in that."""
    products = {atom: pair for atom in atoms(canonical(term)) if (pair := vectors_of(atom))}
    for square, (u, other) in products.items():
        matrix = other.args[0] if other.op is Op.MATMUL and other.args[1] == u else None
        if (u == other or matrix is not None) and (line := affine(term, square)) is not None:
            v = build(Op.ZERO, data=shape(u))
            for atom in products:
                cuts = (vectors_of(atom, cut) for cut in (None, 1, -1))
                pair = next((each for each in cuts if each and u in each), None)
                if atom != square and pair and (cross := affine(term, atom)):
                    v += canonical(cross[0] / (2 * line[0])) * pair[pair[0] == u]
            yield _Square(square, line[0], u, v if matrix is None else build(Op.INVERSE, matrix) * v, matrix)


def _not_negative(context: Context, vector: Term, matrix: Term | None) -> Theorem:
    """The square of its length, or its quadratic form, multiplied out."""
    if matrix is None:
        size = euclidean(norm(vector))
        size = logic.transitivity(size, multiplied(context, sides(size)[1]))
        return context.linearly(sides(size)[1] >= 0, size)
    return context.expanding.restate(sign_of_the_form(context, matrix, vector))


def complete_square(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Take from the gap a multiple of ‖u + …‖² that holds all of its inner products with u."""
    require(
        depth > 1 and is_inequality(goal) and any(atom.op in (Op.MATMUL, Op.NORM) for atom in atoms(goal))
    )
    equivalence = expanded(context, goal)
    statement = after(goal, equivalence)
    for square, a, u, v, matrix in _squares_in(gap(statement)):
        if context.sign(a) == 1 and (bound := attempt(_not_negative, context, u + v, matrix)):
            return backwards(equivalence, eliminate(context, statement, square, bound, depth))
    return None


def vertices(context: Context, x: Term, value: Term) -> list[Term]:
    """Where the value is extreme, if it is a quadratic in the vector x."""
    spread = gap(after(value >= 0, expanded(context, value >= 0)))
    return [sides(multiplied(context, -v))[1] for _, _, u, v, _ in _squares_in(shape_of(spread)) if u == x]
