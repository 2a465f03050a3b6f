"""Other forms of a goal about averages of vectors: Jensen's inequality, and one mean in place of many."""

from collections.abc import Callable, Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import norm
from chalkcheck.kernel.words import spell
from chalkcheck.prove.inference import backwards, instantiate, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.leap.agreement import follows, itself
from chalkcheck.prove.leap.detours import through
from chalkcheck.prove.leap.reduction import Reduction, by_laws, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import affine, atoms, nested_atoms
from chalkcheck.prove.probability import arrays
from chalkcheck.prove.probability.knowledge import is_mean
from chalkcheck.prove.shapes import difference
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.prove.vectors.products import word_of
from chalkcheck.terms import (
    MOMENTS,
    ONE,
    REAL,
    TRIVIAL,
    ZERO,
    Array,
    Op,
    Term,
    all_of,
    bind,
    build,
    equal,
    expectation,
    fits,
    fresh,
    implies,
    substitute,
    subterms,
)

_AVERAGES = (Op.SUM, Op.EXPECTATION)


def _is_an_average(point: Term) -> bool:
    return any(each.op in _AVERAGES and isinstance(each.sort, Array) for each in subterms(point))


def _with_values(site: Site, side: Term, like: Term, new: Callable[[Term], Term]) -> Term:
    """With a new term for each value, in its sums and means, of the function of which `like` is one."""
    hole = fresh("?", [like], _point(like).sort, random=True)
    pattern = substitute(like, {_point(like): hole})

    def changed(term: Term) -> Term:
        values = (x for x in subterms(term) if x.op is like.op and match(pattern, x, frozenset({hole}), {}))
        return substitute(term, {each: new(_point(each)) for each in values})

    def inside(whole: Term) -> Term:
        if whole.op is Op.EXPECTATION:
            return whole.with_args(changed(whole.args[0]), *whole.args[1:])
        k, body = site.opened(whole.args[2], side, new(_point(like)))
        return whole.with_args(*whole.args[:2], bind(k, changed(body)))

    return substitute(side, {each: inside(each) for each in atoms(side) if each.op in _AVERAGES})


def _point(value: Term) -> Term:
    return value.args[1] if value.op is Op.APPLY else value.args[0].args[0]


def by_a_tangent(site: Site, goal: Term) -> Iterator[Reduction]:
    """f(m) is below an average of values of f, as the average of its tangent at their mean m is f(m)."""
    require(goal.op is Op.LE)
    for value in subterms(goal.args[0], within=lambda each: each.op not in _AVERAGES):
        is_a_square = value.op is Op.POW and value.args[0].op is Op.NORM and value == norm(_point(value)) ** 2
        if (is_a_square or value.op is Op.APPLY) and fits(value.sort, REAL) and _is_an_average(_point(value)):
            yield _by_the_tangent_at(site, goal, value)


def _by_the_tangent_at(site: Site, goal: Term, value: Term) -> Reduction:
    """Each part is proved for any point z or any line c + ⟨u, ·⟩, which spares it the sums inside m."""
    (low, high), m = goal.args, _point(value)
    require(isinstance(m.sort, Array) and m.sort.columns == ONE)
    z, u, c = (
        fresh(name, [goal, *site.variables], sort, random=m.random)
        for name, sort in (("z", m.sort), ("u", m.sort), ("c", REAL))
    )
    slope = 2 * z if value.op is Op.POW else _slope(site, value.args[0](z))
    height = substitute(value, {m: z}) - build(Op.INNER, slope, z)
    any_line = _with_values(site, high, value, lambda x: c + build(Op.INNER, u, x))
    require(any_line != high)
    linear = equal(substitute(low, {value: c + build(Op.INNER, u, m)}), any_line)
    below = substitute(any_line, {c: height, u: slope}) <= high

    def justify(average: Theorem, bound: Theorem) -> Theorem:
        known = (instantiate(each, {z: m}) for each in (instantiate(average, {c: height, u: slope}), bound))
        return site.remark(follows(site, goal, *known), "Take the tangent at {}.", m)

    return Reduction((linear, below), justify, telling=False)


def _slope(site: Site, value: Term) -> Term:
    """The g of a law f(y) ≥ f(z) + ⟨g, y − z⟩, for this f(z)."""
    for fact in site.index.facts:
        said, unknowns = upward(fact.statement), frozenset(fact.rule.variables)
        match said:
            case Term(Op.LE, (Term(Op.ADD, (base, Term(Op.INNER, (slope, _)))), Term(Op.APPLY))):
                if at := match(base, value, unknowns, {}):
                    return substitute(slope, at, pointwise=True)
    raise Stuck


def norm_of_a_mean(site: Site, goal: Term) -> Iterator[Reduction]:
    """‖m‖ ≤ 𝔼‖X‖ for m = 𝔼X, as ‖m‖² = 𝔼⟨m, X⟩."""
    size, bound = goal.args
    require(goal.op is Op.LE and size.op is Op.NORM and size.data == "2" and arrays.is_mean(size.args[0]))
    x, _, given = size.args[0].args
    require(given == TRIVIAL and bound == expectation(norm(x)))
    product = expectation(build(Op.INNER, size.args[0], x))
    parts = [equal(size**2, product), product <= size * bound, bound >= 0]
    yield by_laws(site, goal, parts, lambda: [_divided(size, product, bound)], telling=False)


@law()
def _divided(size: Term, product: Term, bound: Term) -> Theorem:
    known = all_of([equal(size**2, product), product <= size * bound, bound >= 0])
    return derive(implies(known, size <= bound))


def gathering(site: Site, goal: Term) -> Iterator[Reduction]:
    """Beside one mean, a sum of means is the mean of the sum."""
    require(any(is_mean(each) and not each.random for each in atoms(goal)))
    values = {}
    for whole in (each for each in atoms(goal) if each.op is Op.SUM and fits(each.sort, REAL)):
        k, body = site.opened(whole.args[2], goal)
        means = [each for each in atoms(body) if is_mean(each) and each.args[2] == TRIVIAL]
        if means and all(affine(body, each) for each in means):
            terms = bind(k, substitute(body, {each: each.args[0] for each in means}))
            values[whole] = expectation(whole.with_args(*whole.args[:2], terms))
    yield through(goal, values)


def spreading(site: Site, goal: Term) -> Iterator[Reduction]:
    """The mean of a sum is the sum of the means, if a fact speaks of the mean of such a term."""
    stated = [x for each in site.bearing_on(goal) for x in atoms(each.statement) if is_mean(x)]
    values = {}
    for mean in (each for each in atoms(goal) if stated and is_mean(each) and each.args[2] == TRIVIAL):
        match [each for each in atoms(mean.args[0]) if each.random]:
            case [Term(Op.SUM, (low, high, f)) as whole] if not (low.random or high.random):
                k, body = site.opened(f, goal)
                if affine(mean.args[0], whole) and any(body.free - {k} <= each.free for each in stated):
                    means = whole.with_args(low, high, bind(k, expectation(body)))
                    values[mean] = substitute(mean.args[0], {whole: means})
    yield through(goal, values)


def beneath_the_mean(site: Site, goal: Term) -> Iterator[Reduction]:
    """Beside the mean of a number, tr(A 𝔼[M]) is 𝔼[tr(AM)]."""
    require(any(each.op in MOMENTS and fits(each.sort, REAL) for each in atoms(goal)))
    linear = (
        x for x in nested_atoms(goal) if x.op in arrays.OF_ARRAYS and any(map(arrays.is_mean, subterms(x)))
    )
    context = site.surely.context(goal, light=True)
    found = [logic.symmetry(each) for x in linear if (each := attempt(arrays.drawn_in, context, x))]
    require(found)
    kept = (itself(x) for x in atoms(goal) if all(x != sides(each)[0] for each in found))
    change = logic.rewrite(goal, [*kept, *found])
    yield Reduction((sides(change)[1],), lambda proof: backwards(change, proof), telling=False)


def by_a_trace(site: Site, goal: Term) -> Iterator[Reduction]:
    """𝔼[uᵀAv] is tr(A 𝔼[vuᵀ]), if a fact speaks of that mean."""
    stated = {x for each in site.bearing_on(goal) for x in subterms(each.statement) if arrays.is_mean(x)}
    values = {}
    for mean in (each for each in atoms(goal) if is_mean(each) and each.args[2] == TRIVIAL and stated):
        require((form := difference(ZERO, mean.args[0])).op is Op.MATMUL)
        first, *middle, last = word_of(form)
        if not any(each.random for each in middle) and (outer := expectation(last * first)) in stated:
            values[mean] = build(Op.TRACE, spell((*middle, outer)))
    yield through(goal, values)
