"""Real vectors and matrices of any size.

By convention an entry out of range is 0, but any index names a lone row.
"""

from chalkcheck.kernel.algebra import Field
from chalkcheck.kernel.theorem import Refusal, require, rule
from chalkcheck.kernel.words import Word, combination, multiplied_out, shape, spell
from chalkcheck.terms import (
    INTEGER,
    ONE,
    Array,
    Op,
    Term,
    add,
    all_of,
    between,
    bind,
    build,
    equal,
    fresh,
    iff,
    implies,
    indicator,
    summation,
    unequal,
)


def norm(array: Term, kind: object = "2") -> Term:
    return build(Op.NORM, array, data=str(kind))


@rule
def multiply_out(term: Term) -> Term:
    """Distribute products over sums, move numbers and transposes, and collect like words."""
    if not isinstance(term.sort, Array):
        return equal(term, multiplied_out(term))
    collected: dict[Word, list[Term]] = {}
    for coefficient, word in combination(term):
        collected.setdefault(word, []).append(coefficient)
    totals = {
        word: add(collected[word])
        for word in sorted(collected, key=lambda w: (-len(w), [f.order for f in w]))
    }
    field, summands = Field(totals.values()), []
    for word, total in totals.items():
        top, bottom = field.quotient(total)
        if not top.is_zero():
            factor = field.term(top) if bottom.is_one() else field.term(top) / field.term(bottom)
            array = spell(word) if word else build(Op.IDENTITY, data=term.sort)
            summands.append(array if factor == ONE else factor * array)
    return implies(
        field.nonzero(), equal(term, add(summands) if summands else build(Op.ZERO, data=term.sort))
    )


@rule
def norm_axioms(u: Term, v: Term, c: Term, kind: str) -> Term:
    """‖u‖ ≥ 0 with equality just at 0, ‖cu‖ = |c| ‖u‖, and ‖u + v‖ ≤ ‖u‖ + ‖v‖."""
    size = norm(u, kind)
    definite = iff(equal(size, 0), equal(u, build(Op.ZERO, data=shape(u))))
    homogeneous = equal(norm(build(Op.SCALE, c, u), kind), abs(c) * size)
    return all_of([size >= 0, definite, homogeneous, norm(u + v, kind) <= size + norm(v, kind)])


@rule
def euclidean(size: Term) -> Term:
    """‖v‖² = vᵀv for the Euclidean norm of a vector, and tr AᵀA for the Frobenius norm of a matrix."""
    require(size.op is Op.NORM, "the term must be a norm")
    (array,) = size.args
    require(
        size.data == "F" or (size.data == "2" and shape(array).columns == ONE), "the norm must be Euclidean"
    )
    square = build(Op.TRANSPOSE, array) * array
    return equal(size**2, build(Op.TRACE, square) if isinstance(square.sort, Array) else square)


@rule
def submultiplicative(left: Term, right: Term, kind: str) -> Term:
    """‖AB‖ ≤ ‖A‖ ‖B‖, for the spectral or the Frobenius norm."""
    require(kind in ("2", "F"), "the norm must be spectral or Frobenius")
    return norm(build(Op.MATMUL, left, right), kind) <= norm(left, kind) * norm(right, kind)


@rule
def coordinates(term: Term) -> Term:
    """A product, a trace, a norm or an entry, in terms of the entries of its parts."""
    k = fresh("i", [term], INTEGER)

    def entry(array: Term, i: Term, j: Term) -> Term:
        if array.op is Op.TRANSPOSE:
            return entry(array.args[0], j, i)
        return build(Op.ENTRY, array, i) if shape(array).columns == ONE else build(Op.ENTRY, array, i, j)

    def times(left: Term, right: Term, i: Term, j: Term) -> Term:
        return summation(k, 1, shape(left).columns, entry(left, i, k) * entry(right, k, j))

    match term:
        case Term(Op.MATMUL, (left, right)) if not isinstance(term.sort, Array):
            return equal(term, times(left, right, ONE, ONE))
        case Term(Op.ENTRY, (Term(Op.MATMUL, (left, right)), i, *j)):
            return equal(term, times(left, right, i, j[0] if j else ONE))
        case Term(Op.ENTRY, (Term(Op.TRANSPOSE) as array, i, *j)):
            return equal(term, entry(array, i, j[0] if j else ONE))
        case Term(Op.ENTRY, (Term(Op.IDENTITY) as array, i, j)):
            return implies(between(1, i, shape(array).rows), equal(term, indicator(equal(i, j))))
        case Term(Op.TRACE, (matrix,)):
            return equal(term, summation(k, 1, shape(matrix).rows, entry(matrix, k, k)))
        case Term(Op.NORM, (v,)) if shape(v).columns == ONE and term.data in ("1", "inf"):
            size, op = shape(v).rows, Op.SUM if term.data == "1" else Op.MAXIMUM
            return implies(size >= 1, equal(term, build(op, 1, size, bind(k, abs(entry(v, k, ONE))))))
    raise Refusal("the term has no formula in coordinates")


@rule
def inversion(a: Term, b: Term) -> Term:
    """An invertible A has AA⁻¹ = I = A⁻¹A; and AB = I makes A invertible, with the inverse B."""
    inverse, invertible = build(Op.INVERSE, a), build(Op.INVERTIBLE, a)
    identity = build(Op.IDENTITY, data=shape(a))
    both_ways = equal(a * inverse, identity) & equal(inverse * a, identity)
    return implies(invertible, both_ways) & implies(equal(a * b, identity), invertible & equal(inverse, b))


@rule
def determinants(a: Term, b: Term) -> Term:
    """det AB = det A det B, det Aᵀ = det A, det I = 1, and A is invertible iff det A ≠ 0."""
    identity, transpose = build(Op.IDENTITY, data=shape(a)), build(Op.TRANSPOSE, a)
    of_a, of_b, of_product, of_transpose, one = (
        build(Op.DETERMINANT, m) for m in (a, b, a * b, transpose, identity)
    )
    regular = iff(build(Op.INVERTIBLE, a), unequal(of_a, 0))
    return all_of([equal(of_product, of_a * of_b), equal(of_transpose, of_a), equal(one, 1), regular])
