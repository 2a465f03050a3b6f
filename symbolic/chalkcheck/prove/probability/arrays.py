"""Means of random vectors and matrices: sums come apart, and what is known comes out."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.probability import integrable, measurable
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import euclidean, norm
from chalkcheck.kernel.words import combination, spell
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import almost_surely, backwards, given, parts, sides, then
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import constant
from chalkcheck.prove.probability.knowledge import about, granted, show, shown, sources
from chalkcheck.prove.probability.laws import replaced
from chalkcheck.prove.sums.laws import by_induction, total
from chalkcheck.prove.theory import attempt, require
from chalkcheck.prove.vectors.norms import vectors_of
from chalkcheck.prove.vectors.products import agree, multiplied, padded_with, vanishing, word_of
from chalkcheck.terms import (
    BASE_LAW,
    ONE,
    TRIVIAL,
    Array,
    Op,
    Term,
    add,
    all_of,
    build,
    equal,
    expectation,
    number,
    subterms,
)

OF_ARRAYS = (Op.MATMUL, Op.TRACE, Op.ENTRY)


def is_mean(term: Term) -> bool:
    return term.op is Op.EXPECTATION and term.args[1] == BASE_LAW and isinstance(term.sort, Array)


def _linear_forms(context: Context, x: Term, algebra: Term) -> Iterator[tuple[Term, int]]:
    """Ways to write x as a known linear function of one part, each with the place of that part."""
    forms = [(x, 0)] if x.op in axioms.LINEAR else []
    if x.op in (Op.SCALE, Op.MATMUL):
        forms.append((x, 1))
    if x.op is Op.MATMUL and len(word := word_of(x)) > 2:
        forms.append((word[0] * spell(word[1:]), 1))
    if isinstance(x.sort, Array) and algebra != TRIVIAL:
        forms.append((ONE * x, 0))
    for form, place in forms:
        others = (each for at, each in enumerate(form.args) if at != place and each.random)
        if all(algebra != TRIVIAL and shown(context, measurable(each, algebra)) for each in others):
            yield form, place


def _moved(context: Context, known: Theorem, x: Term) -> Theorem:
    """x is integrable, as it multiplies out to something that is."""
    other = known.conclusion.args[0]
    return (
        known
        if other == x
        else logic.modus_ponens(replaced(known.conclusion, agree(context, other, x)), known)
    )


def _pulled_out(context: Context, atom: Term, form: Term, place: int) -> Theorem:
    x, _, algebra = atom.args
    law = parts(granted(context, axioms.linear_map(form, place, algebra)))[-1]
    equation = granted(context, law, _moved(context, show(context, integrable(x)), form))
    return equation if form == x else logic.transitivity(replaced(atom, agree(context, x, form)), equation)


def drawn_in(context: Context, term: Term) -> Theorem:
    """𝔼[L(x)] = L(𝔼[x]), for a term that is a fixed linear function L of one plain mean."""
    return _drawn_in(context, term)[1]


def _drawn_in(context: Context, term: Term) -> tuple[Theorem, Theorem]:
    """That L(x) is integrable, and the equation."""
    if is_mean(term):
        require(not term.random)
        return show(context, integrable(term.args[0])), logic.rewrite(term, [])
    places = [at for at, each in enumerate(term.args) if any(map(is_mean, subterms(each)))]
    require(len(places) == 1 and not term.random)
    finite, inner = _drawn_in(context, term.args[place := places[0]])
    form = term.with_args(*term.args[:place], finite.conclusion.args[0], *term.args[place + 1 :])
    finite, law = parts(given(axioms.linear_map(form, place, TRIVIAL), finite))
    equation = logic.modus_ponens(law, finite)
    return finite, logic.transitivity(equation, logic.rewrite(sides(equation)[1], [inner]))


def _additivity(context: Context, x: Term, algebra: Term) -> list[Theorem]:
    return parts(granted(context, axioms.additivity(add(x.args[:-1]), x.args[-1], algebra)))


def expand(context: Context, atom: Term) -> Theorem | None:
    x, _, algebra = atom.args
    require(isinstance(x.sort, Array) or x.op in OF_ARRAYS)
    if x.op is Op.ADD:
        equation = _additivity(context, x, algebra)[1]
        return then(replaced(atom, agree(context, x, sides(equation)[0].args[0])), equation)
    if x.op is Op.SUM:
        return parts(granted(context, _mean_of_sum(context, x, algebra)))[1]
    if is_mean(x) and (
        tower := attempt(granted, context, parts(axioms.tower(x.args[0], x.args[2], algebra))[1])
    ):
        return tower
    if tower := attempt(_tower, context, atom):
        return tower
    pulled = first(attempt(_pulled_out, context, atom, *each) for each in _linear_forms(context, x, algebra))
    return pulled or (granted(context, axioms.independence(x, algebra)) if algebra != TRIVIAL else None)


def _tower(context: Context, atom: Term) -> Theorem:
    """𝔼[A 𝔼[y | 𝒢]] = 𝔼[Ay] for a known A."""
    x, _, algebra = atom.args
    *factors, inner = word_of(x)
    require(factors and is_mean(inner) and inner.random)
    y, _, finer = inner.args
    form = spell(tuple(factors)) * y
    out = logic.symmetry(_pulled_out(context, expectation(form, finer), form, 1))
    inside = replaced(atom, logic.transitivity(agree(context, x, sides(out)[0]), out))
    return logic.transitivity(inside, granted(context, parts(axioms.tower(form, finer, algebra))[1]))


def by_equation(context: Context, atom: Term) -> Theorem | None:
    """𝔼[yyᵀ] = Σ + 𝔼[y]𝔼[y]ᵀ from Var y = Σ, and the like."""
    for equation in about(context, _equates_means, *sources(atom.args[0])[::-1]):
        zero = next(vanishing(context, equation))
        if (apart := tidy(_without_equations(context), sides(zero)[0])) is None:
            continue
        zero = logic.transitivity(logic.symmetry(apart), zero)
        for coefficient, word in combination(sides(zero)[0]):
            means = (each for each in subterms(sides(zero)[0]) if is_mean(each))
            if word == (atom,) and constant(coefficient) and max(means, key=lambda x: x.size) == atom:
                return padded_with(context, atom, atom - (1 / coefficient) * sides(zero)[0], zero)
    return None


def _equates_means(statement: Term) -> bool:
    is_of_arrays = statement.op is Op.EQ and isinstance(statement.args[0].sort, Array)
    return is_of_arrays and any(is_mean(x) and x.args[0].op is Op.ADD for x in statement.args)


def _without_equations(context: Context) -> Context:
    """The context in which the means of such equations are expanded, and not just looked up."""

    def is_kept(fact: Theorem) -> bool:
        return not _equates_means(fact.conclusion)

    return context.once("without array means", lambda: context.keeping(is_kept).expanding)


def prove_integrable(context: Context, goal: Term) -> Theorem | None:
    x = goal.args[0]
    require(isinstance(x.sort, Array) or x.op in OF_ARRAYS)
    if x.op is Op.ADD:
        return _moved(context, _additivity(context, x, TRIVIAL)[0], x)
    if x.op is Op.SUM:
        return parts(granted(context, _mean_of_sum(context, x, TRIVIAL)))[0]
    for form, place in _linear_forms(context, x, TRIVIAL):
        if law := attempt(granted, context, axioms.linear_map(form, place, TRIVIAL)):
            return _moved(context, parts(law)[0], x)
    return _by_difference(context, x) if isinstance(x.sort, Array) else _by_young(context, x)


def _by_young(context: Context, x: Term) -> Theorem:
    """uᵀv is integrable if ‖u‖² and ‖v‖² are."""
    pair = vectors_of(x)
    require(pair is not None and pair[0] != pair[1])
    assert pair is not None
    (u, v), squares = pair, [norm(each) ** 2 for each in pair]
    bound = granted(context, axioms.additivity(squares[0], squares[1], TRIVIAL))
    sizes = [euclidean(norm(each)) for each in (u, v, u + v, u - v)]
    known = [*sizes, *(multiplied(context, each) for each in (x, *(sides(size)[1] for size in sizes)))]
    known += [characterization(abs(each)) for each in (x, add(squares))]
    known += [context.prove(sides(each)[0] >= 0) for each in sizes]
    below = context.linearly(abs(x) <= ONE * abs(add(squares)), *known)
    return given(axioms.domination(x, ONE, add(squares)), parts(bound)[0], almost_surely(below))


def squares_of_norms(context: Context, whole: Term) -> Theorem | None:
    """A mean or a predicate of a number is the same with uᵀu, multiplied out, for each ‖u‖²."""
    x = whole.args[0]
    require(x.op is Op.POW and x.args[0].op is Op.NORM and x.args[1] == number(2))
    square = euclidean(x.args[0])
    return replaced(whole, logic.transitivity(square, multiplied(context, sides(square)[1])))


def integrable_square(context: Context, goal: Term) -> Theorem | None:
    """‖u‖² is integrable if its terms are, and uᵀu if ‖u‖² is."""
    x = goal.args[0]
    if x.op is Op.MATMUL and x.args[0] == build(Op.TRANSPOSE, x.args[1]):
        square = euclidean(build(Op.NORM, x.args[1], data="2"))
        known = show(context, integrable(sides(square)[0]))
        return logic.modus_ponens(replaced(known.conclusion, square), known)
    same = squares_of_norms(context, goal)
    return same and backwards(same, show(context, sides(same)[1]))


def _by_difference(context: Context, x: Term) -> Theorem | None:
    """X is integrable if X − μ is."""
    for known in about(
        context, lambda each: each.op is Op.INTEGRABLE and each.args[1] == BASE_LAW, *sources(x)
    ):
        whole = known.conclusion.args[0]
        if whole.op is Op.ADD and x in whole.args:
            rest = -add(each for each in whole.args if each != x)
            return _moved(
                context, parts(granted(context, axioms.additivity(whole, rest, TRIVIAL), known))[0], x
            )
    return None


def _mean_of_sum(context: Context, whole: Term, algebra: Term) -> Theorem:
    """If each term is integrable, then so is the sum, and its mean is the sum of theirs. By induction."""
    low, high, f = whole.args

    def means(n: Term) -> Term:
        return total(low, n, lambda k: expectation(f(k), algebra))

    def claim(n: Term) -> Term:
        return integrable(whole.with_args(low, n, f)) & equal(
            expectation(whole.with_args(low, n, f), algebra), means(n)
        )

    def from_its_value(n: Term, value: Theorem, law: Theorem, theirs: Theorem) -> Theorem:
        """The claim, from what the sum equals, a law for that, and what the sum of the means equals."""
        finite, mean = parts(law)
        ours = logic.transitivity(replaced(claim(n).args[1].args[0], value), mean)
        finite = backwards(replaced(claim(n).args[0], value), finite)
        return logic.regroup(claim(n), finite, logic.transitivity(ours, logic.symmetry(theirs)))

    def facts(n: Term) -> list[Theorem]:
        laws = [parts(recursion(each)) for each in (whole.with_args(low, n, f), means(n))]
        ours, theirs = (logic.modus_ponens(each[0], logic.assume(n < low)) for each in laws)
        empty = from_its_value(n, ours, axioms.constancy(sides(ours)[1], algebra), theirs)
        if n.op is not Op.ADD:
            return [logic.discharge(n < low, empty)]
        before, back = n.args[0], [context.algebra(n - 1, n.args[0])]
        ours, theirs = (logic.modus_ponens(each[1], logic.assume(low <= n)) for each in laws)
        ours, theirs = (logic.transitivity(x, logic.rewrite(sides(x)[1], back)) for x in (ours, theirs))
        supposed = [*claim(before).args, integrable(f(n))]
        law = axioms.additivity(whole.with_args(low, before, f), f(n), algebra)
        finite, mean = parts(given(law, *map(logic.assume, supposed)))
        mean = logic.transitivity(mean, logic.rewrite(sides(mean)[1], [logic.assume(supposed[1])]))
        step = from_its_value(
            n, ours, logic.regroup(finite.conclusion & mean.conclusion, finite, mean), theirs
        )
        return [logic.discharge(n < low, empty), logic.discharge(all_of([low <= n, *supposed]), step)]

    context.search.spend(20)
    return by_induction(low, high, claim, lambda k: integrable(f(k)), facts)
