"""Multiplying out: an array as a combination of words in arrays that do not commute."""

from functools import reduce
from itertools import product

from chalkcheck.kernel.theorem import require
from chalkcheck.terms import ONE, Array, Op, Term, add, build

Word = tuple[Term, ...]  # atoms and transposes of atoms; the empty word is the identity
Combination = list[tuple[Term, Word]]


def shape(array: Term) -> Array:
    assert isinstance(array.sort, Array)
    return array.sort


def transposed(word: Word) -> Word:
    return tuple(
        each.args[0] if each.op is Op.TRANSPOSE else build(Op.TRANSPOSE, each) for each in reversed(word)
    )


def spell(word: Word) -> Term:
    return reduce(Term.__mul__, word)


def _least(words: list[Word]) -> Word:
    return min(words, key=lambda word: [each.order for each in word])


def _without_numbers(coefficient: Term, word: Word) -> tuple[Term, Word]:
    """Move each stretch of size 1×1, such as the vᵀw in u vᵀ w, into the coefficient."""
    for start, factor in enumerate(word):
        if shape(factor).rows == ONE:
            for end in range(start + 1, len(word) + 1):
                if shape(word[end - 1]).columns == ONE:
                    number = spell(_least([word[start:end], transposed(word[start:end])]))
                    return _without_numbers(coefficient * number, word[:start] + word[end:])
    return coefficient, word


def _times(left: Combination, right: Combination) -> Combination:
    require(len(left) * len(right) <= 2000, "the product is too large to multiply out")
    return [_without_numbers(a * b, u + v) for (a, u), (b, v) in product(left, right)]


def combination(array: Term) -> Combination:
    require(shape(array) != Array(ONE, ONE), "a 1×1 matrix must be written as a number")
    match array:
        case Term(Op.ZERO):
            return []
        case Term(Op.IDENTITY):
            return [(ONE, ())]
        case Term(Op.ADD, parts):
            return [each for part in parts for each in combination(part)]
        case Term(Op.NEG, (inner,)):
            return [(-c, word) for c, word in combination(inner)]
        case Term(Op.SCALE, (factor, inner)):
            return [(factor * c, word) for c, word in combination(inner)]
        case Term(Op.TRANSPOSE, (inner,)):
            return [(c, transposed(word)) for c, word in combination(inner)]
        case Term(Op.MATMUL, (left, right)):
            return _times(combination(left), combination(right))
    return [(ONE, (array,))]


def _trace(word: Word, size: Term) -> Term:
    """A trace does not change if its word is rotated or transposed."""
    if not word:
        return build(Op.MAX, size, 0)
    rotations = [each[i:] + each[:i] for each in (word, transposed(word)) for i in range(len(word))]
    numbers = [each for each in rotations if shape(each[0]).rows == ONE]
    return _without_numbers(ONE, numbers[0])[0] if numbers else build(Op.TRACE, spell(_least(rotations)))


def multiplied_out(number: Term) -> Term:
    """An inner product, a 1×1 product, a trace or an entry, as a polynomial in those of single words."""
    match number:
        case Term(Op.INNER, (left, right)):
            return multiplied_out(build(Op.TRANSPOSE, left) * right)
        case Term(Op.MATMUL, (left, right)):
            return add(c for c, _ in _times(combination(left), combination(right)))
        case Term(Op.TRACE, (matrix,)):
            return add(c * _trace(word, shape(matrix).rows) for c, word in combination(matrix))
    require(number.op is Op.ENTRY, "the number must be made from arrays")
    array, *indices = number.args
    identity = [build(Op.IDENTITY, data=shape(array))] if shape(array).rows == shape(array).columns else []
    return add(
        c * build(Op.ENTRY, spell(word or tuple(identity)), *indices) for c, word in combination(array)
    )
