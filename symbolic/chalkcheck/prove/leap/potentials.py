"""The part of a summand that telescopes, and summation by parts."""

from collections.abc import Iterator

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.telescoping import telescope
from chalkcheck.prove.inference import sides
from chalkcheck.prove.leap.agreement import follows
from chalkcheck.prove.leap.citing import balanced, tidied
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import affine, atoms, canonical, collect, gap
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.theory import require
from chalkcheck.terms import INTEGER, REAL, ZERO, Op, Term, add, between, equal, fits, fresh, substitute


def at_round(term: Term, k: Term, index: Term) -> Term:
    return tidied(substitute(term, {k: canonical(index)}))


def recurring(term: Term, k: Term) -> list[Term]:
    """The atoms that it also has one round later."""
    shapes = {shape(each) for each in atoms(term)}
    return [x for x in atoms(term) if x.args and k in x.free and shape(at_round(x, k, k + 1)) in shapes]


def successor(entry: Term, term: Term, k: Term) -> Term:
    """A recurring atom one round later, as the term writes it."""
    return next(x for x in atoms(term) if shape(x) == shape(at_round(entry, k, k + 1)))


def alike(*wholes: Term) -> list[Term]:
    """With atoms of one shape written alike."""
    found = [each for whole in wholes for each in atoms(whole)]
    first = {shape(each): each for each in reversed(found)}
    return [substitute(whole, {each: first[shape(each)] for each in found}) for whole in wholes]


def terms_of(k: Term, *wholes: Term) -> list[dict[Term, Term]]:
    """For each, the coefficients of its parts that vary with k."""
    return [collect(each, lambda atom: k in atom.free) for each in alike(*wholes)]


def potential_of(term: Term, k: Term) -> Term:
    """The G for which the term has G(k + 1) − G(k) among its parts."""
    if (weighted := _weighted(term, k)) != ZERO:
        return weighted
    (terms,) = terms_of(k, term)
    shapes = {shape(part): c for part, c in terms.items()}
    later = ((part, c, shapes.get(shape(at_round(part, k, k + 1)), ZERO)) for part, c in terms.items())
    return add(-c * part for part, c, other in later if canonical(c + other) == ZERO)


def _weighted(term: Term, k: Term) -> Term:
    """A G = c(k − 1) a(k) whose weight varies, if it accounts for all that the term has of a."""
    (term,) = alike(term)
    for entry in recurring(term, k):
        now, later = affine(term, entry), affine(term, successor(entry, term, k))
        if now and later and k in later[0].free:
            weight = at_round(later[0], k, k - 1)
            if shape(now[0] + weight) == ZERO:
                return weight * entry
    return ZERO


def by_parts(site: Site, goal: Term) -> Iterator[Reduction]:
    """Sums over one range cancel but for their ends, as Σ (aₖ − aₖ₊₁) cₖ and Σ aₖ (cₖ − cₖ₋₁) do."""
    found = collect(gap(goal), lambda each: each.op is Op.SUM and fits(each.sort, REAL))
    sums = [(c, each) for each, c in found.items() if each.op is Op.SUM]
    sums = [(c, each) for c, each in sums if each.args[0] != each.args[1]]
    require(len(sums) > 1 and len({each.args[:2] for _, each in sums}) == 1)
    low, high, _ = sums[0][1].args
    k = fresh("k", [goal, *site.variables], INTEGER)
    body = tidied(add(c * each.args[2](k) for c, each in sums))
    require((potential := _weighted(body, k)) != ZERO)
    require(shape(body - at_round(potential, k, k + 1) + potential) == ZERO)
    rise = at_round(potential, k, high + 1) - at_round(potential, k, low)

    def justify(proof: Theorem) -> Theorem:
        context = site.context(low <= high, light=True)
        whole = sides(merged := combine(context, sums))[0]
        step = equal(whole.args[2](k), substitute(potential, {k: k + 1}) - potential)
        each = follows(site.assuming(between(low, k, high)), step)
        theorem = follows(site, goal, proof, merged, telescope(context, whole, k, potential, each))
        return site.remark(theorem, "Sum by parts.")

    excess = gap(goal) - add(c * each for c, each in sums) + rise
    yield Reduction((goal.with_args(*balanced(canonical(*alike(excess)))),), justify, telling=False)
