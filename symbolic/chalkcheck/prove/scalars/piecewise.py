"""Absolute values, minima, maxima, floors, indicators and definitions by cases."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import canonical, constant, factors, is_negated, nested_atoms
from chalkcheck.prove.theory import Theory
from chalkcheck.terms import INTEGER, ONE, ZERO, Op, Term, all_of, between, equal, number

PIECEWISE = (Op.ABS, Op.SIGN, Op.MIN, Op.MAX, Op.IF, Op.INDICATOR)


def pieces(atom: Term) -> list[tuple[Term, Term]]:
    """Conditions that cover all cases, each with the atom's value there."""
    match atom:
        case Term(Op.ABS, (x,)):
            return [(x >= 0, x), (x <= 0, -x)]
        case Term(Op.SIGN, (x,)):
            return [(x > 0, ONE), (x < 0, number(-1)), (equal(x, 0), ZERO)]
        case Term(Op.IF, (test, then, otherwise)):
            return [(test, then), (~test, otherwise)]
        case Term(Op.INDICATOR, (event,)):
            return [(event, ONE), (~event, ZERO)]
    beats = Term.__le__ if atom.op is Op.MIN else Term.__ge__
    return [(all_of(beats(x, y) for y in atom.args if y != x), x) for x in atom.args]


def _simplify(context: Context, atom: Term) -> Theorem | None:
    for condition, value in pieces(atom):
        proof = context.find(condition)
        if proof is not None:
            return context.linearly(equal(atom, value), characterization(atom), proof)
    if atom.op is Op.ABS and is_negated(atom.args[0]):
        mirror = abs(canonical(-atom.args[0]))
        return context.linearly(equal(atom, mirror), characterization(atom), characterization(mirror))
    return None


@law()
def _abs_of_product(a: Term, b: Term) -> Theorem:
    return derive(equal(abs(a * b), abs(a) * abs(b)), *map(characterization, (abs(a), abs(b), abs(a * b))))


def _expand_abs(context: Context, atom: Term) -> Theorem | None:
    coefficient, powers = factors(atom.args[0])
    for part in [number(coefficient), *(canonical(base ** (1 if n > 0 else -1)) for base, n in powers)]:
        rest = canonical(atom.args[0] / part)
        if ONE not in (part, rest):
            return context.applying(atom, _abs_of_product(part, rest))
    return None


def _simplify_floor(context: Context, atom: Term) -> Theorem | None:
    (x,) = atom.args
    value = x if x.sort == INTEGER else number(x.value // 1) if x.op is Op.NUMBER else None
    return None if value is None else context.linearly(equal(atom, value), characterization(atom))


def _lemmas(context: Context, atom: Term) -> Iterator[Theorem]:
    yield characterization(atom)
    if atom.op is Op.ABS:
        yield _square_of_abs(atom.args[0])
    if atom.op is Op.INDICATOR:
        yield context.linearly(between(0, atom, 1), characterization(atom))


@law()
def _square_of_abs(x: Term) -> Theorem:
    return derive(equal(abs(x) ** 2, x**2), characterization(abs(x)))


def _compare_floors(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    """⌊cx + d⌋ − c⌊x⌋ is one of a few integers. z3 needs telling where to branch."""
    for a, b in permutations([atom for atom in unknowns if atom.op is Op.FLOOR][:4], 2):
        for c in (1, 2, 3, 4, -1):
            offset = constant(a.args[0] - c * b.args[0])
            for step in range(-2, abs(c) + 1) if offset is not None else ():
                level = step + (offset or 0) // 1
                yield context.linearly((a - c * b <= level) | (a - c * b >= level + 1))


def split_pieces(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Take the pieces of a function one at a time. As each case has a piece fewer, this costs no depth."""
    for atom in nested_atoms(goal):
        if atom.op in PIECEWISE:
            cases = [condition for condition, _ in pieces(atom)]
            if not any(case in context.proved for case in cases):
                return context.remark(context.by_cases(goal, cases, depth), "Take the cases of {}.", atom)
    return None


THEORY = Theory(
    simplify={**dict.fromkeys(PIECEWISE, _simplify), Op.FLOOR: _simplify_floor},
    expand={Op.ABS: _expand_abs},
    lemmas=dict.fromkeys((*PIECEWISE, Op.FLOOR, Op.WHOLE), _lemmas),
    comparisons=[_compare_floors],
    tactics=[split_pieces],
)
