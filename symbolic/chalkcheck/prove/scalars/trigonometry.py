"""Sines and cosines, to which the other circular functions reduce, and their inverses."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import angle_addition, characterization, half_turns, unit_circle
from chalkcheck.kernel.numerics import evaluation
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import parts, sides, then
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    collect,
    constant,
    constant_part,
    gap,
    is_comparison,
    is_negated,
)
from chalkcheck.prove.scalars.lattice import Combination, combinations_of
from chalkcheck.prove.theory import Theory, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    between,
    build,
    cos,
    equal,
    implies,
    number,
    sin,
)

HALF = Fraction(1, 2)
_HIGHEST_DEGREE, _FINEST_TURN = 8, 12
_WAVES = (Op.SIN, Op.COS)
_INVERSES = (Op.ARCTAN, Op.ARCSIN)


def _for(atom: Term, theorem: Theorem) -> Theorem:
    """Of a pair of equations for sin and cos, the one for this atom."""
    return next(part for part in parts(theorem) if sides(part)[0].op is atom.op)


@cache
def _pi() -> Theorem:
    return evaluation(between(3, PI, 4))


@law()
def _shifted(x: Term) -> Theorem:
    """A quarter turn either way."""
    quarter = HALF * PI
    known = [
        half_turns(ZERO),
        half_turns(number(-1)),
        angle_addition(x, quarter),
        angle_addition(x, -quarter),
    ]
    forward = [equal(sin(x + quarter), cos(x)), equal(cos(x + quarter), -sin(x))]
    backward = [equal(sin(x - quarter), -cos(x)), equal(cos(x - quarter), sin(x))]
    return derive(all_of(forward + backward), *known)


@law()
def quadrants(x: Term) -> Theorem:
    """The signs of sin and cos from −π to 2π, with their zeros at multiples of π/2."""
    quarter = HALF * PI
    known = [_pi(), unit_circle(x), unit_circle(-x), unit_circle(x + quarter), unit_circle(x - quarter)]
    known += [_shifted(x), _shifted(x - quarter), unit_circle(x - quarter - quarter)]
    known += [half_turns(number(n)) for n in (-1, 0, 1)]

    def on(low: Term, high: Term, claim: Term) -> Term:
        return implies((low < x) & (x < high), claim)

    signs = [on(ZERO, PI, sin(x) > 0), on(-PI, ZERO, sin(x) < 0), on(PI, 2 * PI, sin(x) < 0)]
    signs += [on(-quarter, quarter, cos(x) > 0), on(quarter, 3 * quarter, cos(x) < 0)]
    signs += [implies(equal(x, n * PI), equal(sin(x), 0) & equal(cos(x), (-1) ** abs(n))) for n in (-1, 0, 1)]
    signs += [implies(equal(x, n * quarter), equal(cos(x), 0) & equal(sin(x), n)) for n in (-1, 1)]
    ranges = derive(between(-1, sin(x), 1) & between(-1, cos(x), 1), parts(unit_circle(x))[0])
    return derive(all_of([*signs, ranges.conclusion]), *known, ranges)


def _simplify(context: Context, atom: Term) -> Theorem | None:
    """Take off whole quarter turns, and a minus sign."""
    (u,) = atom.args
    turns = (affine(u, PI) or (ZERO,))[0]
    if u == canonical(turns * PI):
        for n, chosen in ((turns, slice(0, 2)), (canonical(turns - HALF), slice(2, 4))):
            if n.sort == INTEGER:
                values = parts(context.granted(half_turns(n)))[chosen]
                return context.applying(atom, next(each for each in values if sides(each)[0].op is atom.op))
    whole_turns = add(
        part for part in (turns.args if turns.op is Op.ADD else [turns]) if part.sort == INTEGER
    )
    quarters = (
        constant_part(turns) // HALF if turns.free or u != canonical(turns * PI) or constant(turns) else 0
    )
    for angle in (canonical(whole_turns * PI), canonical(quarters * HALF * PI)):
        if angle != ZERO:
            return context.applying(atom, _for(atom, angle_addition(canonical(u - angle), angle)))
    if is_negated(canonical(u - constant_part(turns) * PI)) and not constant_part(turns):
        symmetries = parts(unit_circle(canonical(-u)))[1:3]
        return context.applying(atom, symmetries[atom.op is Op.COS])
    return None


def _expansion(context: Context, atom: Term, combination: Combination) -> Theorem:
    """sin or cos of a whole combination of angles, in terms of those angles."""
    known: dict[Term, Theorem | None] = {}

    def expand(wave: Term, rest: Combination) -> Theorem | None:
        (base, n), *others = rest
        if wave not in known and not (n == 1 and not others):
            if n == -1 and not others:
                known[wave] = context.applying(wave, parts(unit_circle(base))[1:3][wave.op is Op.COS])
            else:
                step = n if others else 1 if n > 0 else -1
                halves = ((base, step),), tuple(others) or ((base, n - step),)
                angles = [canonical(add(m * each for each, m in half)) for half in halves]
                equation = context.applying(wave, _for(wave, angle_addition(*angles)))
                inner = [
                    expand(f(angle), half)
                    for angle, half in zip(angles, halves, strict=True)
                    for f in (sin, cos)
                ]
                joined = logic.rewrite(sides(equation)[1], [*filter(None, inner)])
                known[wave] = then(
                    equation, joined, context.algebra(sides(joined)[1], canonical(sides(joined)[1]))
                )
        return known.get(wave)

    return expand(atom, combination) or context.algebra(atom, atom)


def _untangle(context: Context, unknowns: Sequence[Term]) -> Iterator[Theorem]:
    waves = [atom for atom in unknowns if atom.op in _WAVES][:20]
    summands = [part for wave in waves if wave.args[0].op is Op.ADD for part in wave.args[0].args]
    angles = dict.fromkeys([*(wave.args[0] for wave in waves), *summands])
    found = combinations_of(tuple(angles)) if waves else {}
    for wave in waves:
        if 0 < sum(abs(n) for _, n in found.get(wave.args[0], ())) <= _HIGHEST_DEGREE:
            yield _expansion(context, wave, found[wave.args[0]])


def _lemmas(context: Context, atom: Term) -> Iterator[Theorem]:
    (x,) = atom.args
    yield parts(unit_circle(x))[0]
    yield quadrants(x)
    turns = None if x.free else constant(x / PI)
    if turns is not None and turns.denominator <= _FINEST_TURN:
        for wave in (sin, cos):
            yield _expansion(context, wave(canonical(turns.denominator * x)), ((x, turns.denominator),))


def _inverse_lemmas(_: Context, atom: Term) -> Iterator[Theorem]:
    yield characterization(atom)


@law()
def _arctan_of_sum(a: Term, b: Term) -> Theorem:
    """arctan a + arctan b = arctan((a + b)/(1 − ab)) if ab < 1: they have one tangent and a cosine > 0."""
    u, v, w = (build(Op.ARCTAN, each) for each in (a, b, (a + b) / (1 - a * b)))
    meanings, known = [characterization(each) for each in (u, v, w)], logic.assume(a * b < 1)
    upright = [derive(cos(x) > 0, characterization(x), quadrants(x)) for x in (u, v)]
    slopes = [derive(equal(sin(x), x.args[0] * cos(x)), characterization(x)) for x in (u, v, w)]
    tangent = equal(sin(u + v) * (1 - a * b), (a + b) * cos(u + v))
    joined = derive((cos(u + v) > 0) & tangent, known, angle_addition(u, v), *upright, *slopes[:2])
    level = derive(
        equal(sin(u + v + -w), 0),
        known,
        joined,
        slopes[2],
        angle_addition(u + v, -w),
        *parts(unit_circle(w))[1:3],
    )
    ranges = [part for each in meanings for part in parts(each)[:2]]
    signs = [quadrants(each) for each in (u + v, -(u + v), u + v + -w)]
    same = derive(equal(u + v, w), parts(joined)[0], level, *ranges, *signs, parts(unit_circle(u + v))[2])
    return logic.discharge(known.conclusion, same)


def _add_arctangents(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    """Join the arctangents of an equation one by one, and see what the last one is."""
    goal = propositions[0]
    require(goal.op is Op.EQ and is_comparison(goal))
    found = collect(gap(goal), lambda atom: atom.op is Op.ARCTAN)
    rest, tangents = found.pop(ONE, ZERO), list[Term]()
    for part, coefficient in found.items():
        times = constant(coefficient) or HALF
        require(part.op is Op.ARCTAN and times.denominator == 1 and abs(times) <= _HIGHEST_DEGREE)
        tangents += [part.args[0] if times > 0 else -part.args[0]] * abs(int(times))
        yield _arctan_of_sum(part.args[0], -part.args[0])
    require(len(tangents) > 1)
    total = tangents[0]
    for tangent in tangents[1:]:
        yield _arctan_of_sum(total, tangent)
        total = canonical((total + tangent) / (1 - total * tangent))
    yield context.prove(equal(build(Op.ARCTAN, 0), 0), 1)
    yield context.prove(equal(build(Op.ARCTAN, total), canonical(-rest)), 1)


def _guess(_: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    """Angles that differ by less than π are ordered as the sine of their difference says."""
    goal = propositions[0]
    kinds = {atom.op for atom in atoms(goal)}
    if is_comparison(goal) and kinds & {*_INVERSES} and kinds <= {*_INVERSES, Op.PI}:
        yield quadrants(gap(goal))


THEORY = Theory(
    simplify=dict.fromkeys(_WAVES, _simplify),
    lemmas={**dict.fromkeys(_WAVES, _lemmas), **dict.fromkeys(_INVERSES, _inverse_lemmas)},
    untangle=[_untangle],
    guesses=[_guess, _add_arctangents],
)
