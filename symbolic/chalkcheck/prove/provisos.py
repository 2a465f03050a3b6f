"""What a claim needs in order to be defined, beyond its assumptions, said as simply as possible."""

from collections.abc import Iterator
from contextlib import suppress

from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.infinities import in_real_terms, may_hold_infinity
from chalkcheck.prove.finiteness import speaks_of_finiteness
from chalkcheck.prove.leap.engine import Promise
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    constant,
    factors,
    gap,
    is_comparison,
    is_strict,
)
from chalkcheck.prove.search import Prover
from chalkcheck.prove.theory import Exhausted, attempt
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    RELATIONS,
    TRUE,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    build,
    conjuncts,
    forall,
    iff,
    surely,
    unbind,
)

_DEPTH = 3
EACH = 0.015  # the effort that each obligation gets at least, so that a hard one does not starve the rest


def provisos(claim: Term, prover: Prover) -> tuple[Term, ...]:
    """The parts of the claim's definedness that could not be proved. None of them follows from the others."""
    obligations = attempt(defined, in_real_terms(claim))
    missing: list[Term] = []
    for part in _one_by_one(obligations) if obligations is not None else ():
        prover.ensure(EACH)
        if part.op is Op.IMPLIES and part.args[0].op is Op.NOT:  # It is of a case that may not arise.
            if prover.follows(part.args[0].args[0], missing, 0):
                continue
        if not prover.follows(part, missing, _depth_for(prover, part, missing)):
            prover.ensure(EACH / 3)
            missing += _simplest(prover, part, missing)
    for part in list(missing):
        prover.ensure(EACH / 3)
        earlier = missing[: missing.index(part)]
        later = [each for each in missing[len(earlier) + 1 :] if prover.follows(defined(each), earlier, 0)]
        if prover.follows(part, earlier + later, 0):
            missing.remove(part)
    return () if _is_about_infinity(claim) and any(map(speaks_of_finiteness, missing)) else tuple(missing)


def plainly(proviso: Term) -> Term:
    """Without saying that an indicator is integrable or not negative, as every one is, or a range twice."""
    match proviso:
        case Term(Op.INTEGRABLE | Op.GE, (Term(Op.INDICATOR), other)) if other in (BASE_LAW, ZERO):
            return TRUE
        case Term(Op.AND, parts):
            return all_of(map(plainly, parts))
        case Term(Op.SURELY | Op.IMPLIES, (*conditions, said)):
            said = all_of(x for x in conjuncts(said) if x not in conjuncts(all_of(conditions)))
            return TRUE if plainly(said) == TRUE else proviso.with_args(*conditions, plainly(said))
        case Term(Op.FORALL, (f,)):
            x, said = unbind(f)
            return TRUE if plainly(said) == TRUE else forall(x, plainly(said))
    return proviso


def _one_by_one(obligation: Term) -> list[Term]:
    if obligation.op is Op.SURELY:
        return [surely(each) for each in _one_by_one(obligation.args[0])]
    return (
        [x for each in obligation.args for x in _one_by_one(each)]
        if obligation.op is Op.AND
        else [obligation]
    )


def _is_about_infinity(claim: Term) -> bool:
    """To grant finiteness is to grant such a claim as 2 Var X < ∞, P(τ = ∞) = 0 or ∃c: 𝔼[X²] ≤ c."""
    compares = claim.op in RELATIONS and any(side.sort == INFINITE for side in claim.args)
    here = (compares or claim.op is Op.EXISTS) and may_hold_infinity(claim)
    return here or any(map(_is_about_infinity, claim.args))


def _depth_for(prover: Prover, condition: Term, known: list[Term]) -> int:
    """Most conditions that are not obvious are about unknown things, and so cannot be proved at all."""
    with suppress(Exhausted):
        leap = prover.leap(condition, known)
        likely = leap.promise(2) > (Promise.NONE if leap.seems is None else Promise.SOME)
        return _DEPTH if likely and condition.op is not Op.INTEGRABLE else 0
    return 0


def _simplest(prover: Prover, condition: Term, known: list[Term]) -> list[Term]:
    for simpler in attempt(lambda: list(_equivalents(condition))) or ():
        needed = [part for part in conjuncts(simpler) if not prover.follows(part, known, 0)]
        if needed and prover.follows(iff(condition, all_of(needed)), known, 0):
            return needed
    return [condition]


def _equivalents(condition: Term) -> Iterator[Term]:
    """Conditions that may say the same in the context, the simplest first."""
    if condition.op is Op.OR:
        yield from (each for case in condition.args for each in (*_equivalents(case), case))
    match condition:
        case Term(Op.INTEGRABLE, (Term(Op.MUL, (x, y)), law)) if x == y:
            yield condition.with_args(x**2, law)
    if not is_comparison(condition):
        return
    bases = [base for base, _ in factors(gap(condition))[1]]
    if condition.op is Op.NE:
        inner = [base.args[0] if base.op in (Op.ABS, Op.POW) else base for base in bases]
        yield all_of(_solved(Op.NE, base.args[0] - 1 if base.op is Op.LN else base) for base in inner)
        yield all_of(_solved(Op.NE, base) for base in bases)
        return
    relations = (Op.GT, Op.LT, Op.NE) if is_strict(condition) else (Op.GE, Op.LE)
    yield from (_solved(op, base) for base in bases for op in relations)
    yield from (_solved(op, base.args[0] - 1) for base in bases if base.op is Op.LN for op in relations)


def _solved(op: Op, polynomial: Term) -> Term:
    """polynomial ⋈ 0 with no minus signs: B ≠ A rather than B − A ≠ 0, and x > 1/2 rather than 2x − 1 > 0."""
    polynomial = canonical(polynomial)
    if (
        len(atoms(polynomial)) == 1
        and (line := affine(polynomial, atoms(polynomial)[0]))
        and (constant(line[0]) or 0) > 0
    ):
        return build(op, atoms(polynomial)[0], canonical(-line[1] / line[0]))
    summands = polynomial.args if polynomial.op is Op.ADD else (polynomial,)
    below = [each for each in summands if factors(each)[0] < 0]
    return build(
        op, add(each for each in summands if each not in below), add(canonical(-each) for each in below)
    )
