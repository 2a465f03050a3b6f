"""The normal form of an expectation: a polynomial in the means of monomials that cannot be taken apart."""

from collections.abc import Iterator
from itertools import combinations

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.probability import coarser
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import parts, sides, then
from chalkcheck.prove.laws import law
from chalkcheck.prove.linearity import pieces, split_off
from chalkcheck.prove.matching import known_value
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    constant,
    factors,
    gap,
    is_comparison,
    mentions,
    nested_atoms,
)
from chalkcheck.prove.probability import arrays, laws, ranges
from chalkcheck.prove.probability.events import by_values, simpler_indicators
from chalkcheck.prove.probability.indices import as_one_sum, by_index
from chalkcheck.prove.probability.integrability import independent_factors, independent_terms
from chalkcheck.prove.probability.knowledge import about, granted, is_mean, is_random, shown, sources, sure
from chalkcheck.prove.probability.measurability import independences, is_measurable
from chalkcheck.prove.sums.normal import last_term
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    OVER_A_RANGE,
    PROPOSITION,
    TRIVIAL,
    Op,
    Term,
    equal,
    expectation,
    implies,
    indicator,
    subterms,
    unequal,
)


def simplify(context: Context, atom: Term) -> Theorem | None:
    """Write second moments and other laws by means of 𝔼, and take the mean of a constant."""
    if atom.op is not Op.EXPECTATION:
        return axioms.second_moment(atom)
    body, law, given = atom.args
    if law.op is Op.TILT:
        return context.granted(parts(sure(context).granted(axioms.bayes(body, law.args[0], given)))[1])
    return parts(axioms.constancy(body, given))[1] if law == BASE_LAW and not body.random else None


def _inside(atom: Term, equation: Theorem | None) -> Theorem | None:
    return equation and laws.replaced(atom, equation)


def _known(context: Context, atom: Term) -> Theorem:
    body, _, given = atom.args
    require(given != TRIVIAL)
    return granted(context, laws.mean_of_known(body, given))


def _last_terms(context: Context, atom: Term) -> Theorem | None:
    """Take the last term off a sum whose other terms are known."""
    body, _, given = atom.args
    for part in sources(body) if given != TRIVIAL else ():
        if part.op in OVER_A_RANGE and not is_measurable(context, part, given):
            low, high, f = part.args
            if is_measurable(context, part.with_args(low, canonical(high - 1), f), given):
                return _inside(atom, logic.rewrite(body, [last_term(context, part)]))
    return None


def _linear(context: Context, atom: Term) -> Theorem | None:
    body, _, given = atom.args
    for varies in (lambda each: not is_measurable(context, each, given), is_random):
        equation = split_off(context, body, varies)
        if equation and (apart := attempt(granted, context, laws.linearity(*pieces(equation), given))):
            return then(_inside(atom, equation), apart)
    return None


def _events(context: Context, atom: Term) -> Theorem | None:
    return _inside(atom, simpler_indicators(context, atom.args[0]) or by_values(context, atom.args[0]))


def _of_sum(context: Context, atom: Term) -> Theorem | None:
    body, _, given = atom.args
    equation = as_one_sum(context, body) or by_index(context, body)
    if equation is None:
        return None
    apart = parts(granted(context, ranges.mean_of_sum(*sides(equation)[1].args, given)))[1]
    return then(_inside(atom, equation), apart)


def conditioned(context: Context, atom: Term, algebra: Term) -> Theorem:
    """𝔼[x | ℋ] = 𝔼[𝔼[x | 𝒢] | ℋ]."""
    body, _, given = atom.args
    return logic.symmetry(granted(context, parts(axioms.tower(body, algebra, given))[1]))


def _tower(context: Context, atom: Term) -> Theorem | None:
    """𝔼[y 𝔼[x | 𝒢]] = 𝔼[yx] for a known y. If there is more to it, all that is unknown is conditioned."""
    body, _, given = atom.args
    means = [(base, n) for base, n in factors(body)[1] if is_mean(base) and base.random]
    require(means)
    mean, n = means[-1]
    value, _, algebra = mean.args
    rest = canonical(body / mean)
    if not is_measurable(context, rest, algebra):
        inner = context.expanding.normalize(expectation(body, algebra))
        return inner and _onwards(conditioned(context, atom, algebra), inner)
    require(len(means) == 1 and n == 1)
    out = logic.symmetry(granted(context, axioms.pull_out(rest, value, algebra)))
    inner = _inside(atom, logic.transitivity(context.algebra(body, rest * mean), out))
    return then(inner, logic.symmetry(conditioned(context, expectation(rest * value, given), algebra)))


def _onwards(equation: Theorem, inner: Theorem) -> Theorem | None:
    return then(equation, _inside(sides(equation)[1], inner))


def _independent(context: Context, atom: Term) -> Theorem | None:
    body, _, given = atom.args
    if given != TRIVIAL:
        return granted(context, axioms.independence(body, given))
    if body.op is Op.MATMUL:
        return first(attempt(_given_one_side, context, atom, each) for each in _sides(context, body))
    equation, product = next(independent_factors(context, body), None) or independent_terms(context, body)
    return then(_inside(atom, equation), parts(product)[1])


def _sides(context: Context, body: Term) -> Iterator[Term]:
    """The σ-algebras that are independent of another, and tell the first or the last factor."""
    algebras = (each for known in independences(context, body) for each in known.conclusion.args)
    return (x for x in algebras if any(each.random and is_measurable(context, each, x) for each in body.args))


def _given_one_side(context: Context, atom: Term, algebra: Term) -> Theorem | None:
    """𝔼[xᵀy] = 𝔼[xᵀ𝔼[y]], for independent vectors."""
    inner = context.expanding.normalize(given := expectation(atom.args[0], algebra))
    require(not any(each.op is Op.EXPECTATION and each.random for each in subterms(after(given, inner))))
    return inner and _onwards(conditioned(context, atom, algebra), inner)


def _has_forecast(statement: Term) -> bool:
    return is_comparison(statement) and any(is_mean(atom) and atom.random for atom in atoms(statement))


def forecasts(context: Context, body: Term, given: Term) -> Iterator[tuple[Term, Term]]:
    """Each finer σ-algebra given which something is said of a part of the body, with what is said."""
    seen, found = {given}, sources(body)[::-1]
    for part in found[:4]:
        for theorem in about(context, _has_forecast, part, *found):
            for atom in atoms(theorem.conclusion):
                if is_mean(atom) and atom.args[2] not in seen and mentions(atom.args[0], part):
                    if atom.random and shown(context, coarser(given, atom.args[2])):
                        seen.add(atom.args[2])
                        yield atom.args[2], theorem.conclusion


def _by_forecast(context: Context, atom: Term) -> Theorem | None:
    """Condition on a σ-algebra given which the mean is known, unless that steps back along a sequence."""
    body, _, given = atom.args
    for algebra, statement in forecasts(context, body, given):
        inner = context.expanding.normalize(expectation(body, algebra)) if statement.op is Op.EQ else None
        value = after(expectation(body, algebra), inner)
        if (
            inner
            and not _recurs(atom, value)
            and all(each in sources(body) for each in sources(value) if is_mean(each))
        ):
            return _onwards(conditioned(context, atom, algebra), inner)
    return None


def _equates_means(statement: Term) -> bool:
    return statement.op is Op.EQ and any(map(is_mean, atoms(statement)))


def _without_means(context: Context) -> Context:
    """The context without its equations about means, in which these can be expanded."""
    unwanted = {rule.source for rule in context.rules if _equates_means(rule.conclusion)}
    return context.keeping(
        lambda each: each not in unwanted and not _equates_means(each.conclusion)
    ).expanding


def _by_equation(context: Context, atom: Term) -> Theorem | None:
    """𝔼[X²] = σ² + 𝔼[X]² from Var X = σ², and the like."""
    for equation in about(context, _equates_means, *sources(atom.args[0])[::-1]):
        expanded = context.once("without means", lambda: _without_means(context)).restate(equation)
        means = [each for each in atoms(expanded.conclusion) if is_mean(each)]
        if means and max(means, key=lambda each: (_degree(each), each.order)) == atom:
            line = affine(gap(expanded.conclusion), atom)
            if line is not None and not _recurs(atom, line[1]) and context.find(unequal(line[0], 0)):
                return context.algebra(atom, canonical(-line[1] / line[0]), expanded)
    return None


def _recurs(atom: Term, value: Term) -> bool:
    """Does the value go back to the atom, or to another entry of one of its sequences?"""
    inner = [each for mean in nested_atoms(value) if is_mean(mean) for each in sources(mean.args[0])]
    ours = sources(atom.args[0])
    heads = {part.args[0] for part in ours if part.op is Op.APPLY}
    others = [part for part in [*inner, *sources(value)] if part not in ours and part.op is Op.APPLY]
    return mentions(value, atom) or any(part.args[0] in heads for part in others)


def _degree(mean: Term) -> int:
    return sum(n for _, n in factors(mean.args[0])[1])


@law(PROPOSITION)
def _two_cases(case: Term, x: Term, within: Term, without: Term) -> Theorem:
    known = implies(case, equal(x, within)) & implies(~case, equal(x, without))
    return laws.follows(implies(known, equal(x, without + indicator(case) * (within - without))))


def _afresh(context: Context, atom: Term) -> Theorem | None:
    """The normal form, in a context that knows more, of a mean whose normal form is being worked out."""
    equation = first(attempt(move, context, atom) for move in (known_value, _independent, _by_forecast))
    return equation and then(equation, context.expanding.normalize(sides(equation)[1]))


def _off_the_diagonal(context: Context, atom: Term) -> Theorem | None:
    """𝔼[XᵢXⱼ], if it has one form for i < j and for i > j."""
    require(any(rule.conclusion.op in (Op.INDEPENDENT, Op.EQ) for rule in context.rules))
    entries = [part for part in sources(atom.args[0]) if part.op is Op.APPLY and part.args[1].sort == INTEGER]
    pairs = ((a.args[1], b.args[1]) for a, b in combinations(entries, 2) if a.args[0] == b.args[0])
    for i, j in pairs:
        if i.random or j.random or constant(i - j) is not None or context.sign(i - j):
            continue
        cases = [(case, _afresh(context.assuming(case), atom)) for case in (i < j, i > j)]
        below, above = (canonical(after(atom, equation)) for _, equation in cases)
        require(below == above and not mentions(below, atom))
        proofs = [logic.discharge(case, equation) for case, equation in cases if equation is not None]
        if apart := context.find(unequal(i, j)):
            return context.linearly(equal(atom, below), apart, *proofs)
        same = logic.rewrite(atom, [logic.assume(equal(i, j))])
        diagonal = then(same, context.expanding.normalize(sides(same)[1])) or same
        both = _two_cases(equal(i, j), atom, sides(diagonal)[1], below)
        known = context.linearly(both.conclusion.args[0], logic.discharge(equal(i, j), diagonal), *proofs)
        return logic.modus_ponens(both, known)
    return None


_MOVES = (_known, _last_terms, _linear, _events, _of_sum, _tower, _independent)
_FROM_FACTS = (_by_equation, _by_forecast, _off_the_diagonal)
_OF_ARRAYS = (arrays.expand, arrays.squares_of_norms)


def expand(context: Context, atom: Term) -> Theorem | None:
    if arrays.is_mean(atom):
        return first(attempt(move, sure(context), atom) for move in (arrays.expand, arrays.by_equation))
    require(is_mean(atom) and sources(atom.args[0]))
    return first(attempt(move, sure(context), atom) for move in (*_MOVES, *_FROM_FACTS, *_OF_ARRAYS))
