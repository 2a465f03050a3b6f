"""Other terms with the sign of a goal's gap, whose derivatives may be simpler."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import after, root_degree, tidy
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    factors,
    gap,
    is_strict,
    like,
    product_of,
)
from chalkcheck.prove.saturation import untangled
from chalkcheck.prove.scalars.logarithms import ln_increases
from chalkcheck.terms import ZERO, Op, Term, all_of, equal, implies, ln

_LARGEST_RAISED = 200


@dataclass(frozen=True)
class Form:
    """A statement that implies the goal, and the way back from its proof."""

    statement: Term
    conclude: Callable[[Theorem], Theorem]


@law()
def _signs(g: Term, m: Term, h: Term) -> Theorem:
    weak, strict = implies((m >= 0) & (h >= 0), g >= 0), implies((m > 0) & (h > 0), g > 0)
    return derive(implies(equal(g, m * h), all_of([weak, strict, implies(equal(h, 0), equal(g, 0))])))


def _divided(context: Context, goal: Term, multiplier: Term, rest: Term) -> Form:
    def conclude(proof: Theorem) -> Theorem:
        sign = context.prove(multiplier > 0 if is_strict(goal) else multiplier >= 0)
        product = context.algebra(gap(goal), multiplier * rest)
        return context.linearly(goal, _signs(gap(goal), multiplier, rest), product, sign, proof)

    return Form(like(goal, rest), conclude)


def without_known_factors(context: Context, goal: Term) -> Form | None:
    """Drop the factors of the gap whose sign is obvious."""
    coefficient, powers = factors(gap(goal))
    known: list[tuple[Term, int, int]] = []
    unknown: list[tuple[Term, int, int]] = []
    for factor, power in powers:
        strict = is_strict(goal) or power < 0
        sign = context.sign(factor**power, strict=strict)
        coefficient *= sign or 1
        (known if sign else unknown).append((factor, power, sign))
    if not known or not unknown:
        return None
    signs = [sign for *_, sign in known]
    multiplier = product_of((-1) ** signs.count(-1), [(factor, power) for factor, power, _ in known])
    return _divided(context, goal, multiplier, product_of(coefficient, [(f, n) for f, n, _ in unknown]))


def _isolating(context: Context, goal: Term, atom: Term) -> Form | None:
    """Divide by the coefficient of a logarithm or an arctangent, so that one derivative removes it."""
    line = affine(gap(goal), atom)
    if line is None or not line[0].free & atom.free or not (sign := context.sign(line[0])):
        return None
    return _divided(context, goal, sign * line[0], sign * atom + canonical(line[1] / (sign * line[0])))


def _in_logarithms(context: Context, goal: Term, larger: Term, smaller: Term) -> Form | None:
    if context.sign(larger) != 1 or context.sign(smaller) != 1:
        return None

    def conclude(proof: Theorem) -> Theorem:
        known = [context.prove(larger > 0), context.prove(smaller > 0), ln_increases(smaller, larger)]
        return context.linearly(goal, proof, context.algebra(gap(goal), larger - smaller), *known)

    return Form(like(goal, ln(larger) - ln(smaller)), conclude)


@cache
def _by_powers(n: int) -> Callable[..., Theorem]:
    @law()
    def derivation(a: Term, b: Term) -> Theorem:
        cases = [implies(a**n >= b**n, a >= b), implies(a**n > b**n, a > b)]
        return derive(implies(a >= 0, all_of([*cases, implies(equal(a**n, b**n) & (b >= 0), equal(a, b))])))

    return derivation


def _raised(context: Context, goal: Term, n: int, larger: Term, smaller: Term) -> Form | None:
    """Square both sides, or cube them."""
    signs = [context.find(side >= 0) for side in (larger, smaller)[: 1 + (goal.op is Op.EQ)]]
    small = None not in signs and larger.size + smaller.size <= _LARGEST_RAISED
    reduced = tidy(context, larger**n - smaller**n) if small else None
    if reduced is None:
        return None

    def conclude(proof: Theorem) -> Theorem:
        known = [_by_powers(n)(larger, smaller), context.algebra(gap(goal), larger - smaller), reduced, proof]
        return context.linearly(goal, *known, *filter(None, signs))

    return Form(like(goal, sides(reduced)[1]), conclude)


def _splits(goal: Term, atom: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write the gap as a difference, with the atom as a factor of one part."""
    line = affine(gap(goal), atom) if atom.free else None
    if line is not None and line[1] != ZERO:
        yield line[0] * atom, canonical(-line[1])
        yield line[1], canonical(-line[0] * atom)


def forms(context: Context, goal: Term) -> list[Form]:
    """The goal itself, and others. Each statement compares a normal form with zero."""
    found: list[Form | None] = [Form(like(goal, gap(goal)), partial(context.linearly, goal))]
    found += [
        _isolating(context, goal, atom) for atom in atoms(goal) if atom.op in (Op.LN, Op.ARCTAN, Op.ARCSIN)
    ]
    for atom in atoms(goal):
        if atom.op is Op.EXP:
            found += [_in_logarithms(context, goal, *split) for split in _splits(goal, atom)]
        elif (n := root_degree(atom)) and n <= 4:
            found += [_raised(context, goal, n, *split) for split in _splits(goal, atom)]
    equivalence = untangled(context, goal)
    cleared = without_known_factors(context, after(goal, equivalence))
    if cleared is not None:
        found.append(Form(cleared.statement, lambda proof: backwards(equivalence, cleared.conclude(proof))))
    normal = [_in_normal_form(context, form) for form in found if form is not None]
    return list({canonical(gap(form.statement)): form for form in reversed(normal)}.values())[::-1]


def _in_normal_form(context: Context, form: Form) -> Form:
    equivalence = context.normalize(form.statement)
    return Form(
        after(form.statement, equivalence), lambda proof: form.conclude(backwards(equivalence, proof))
    )
