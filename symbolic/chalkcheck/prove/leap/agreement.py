"""Proofs that terms of one shape are equal. They look inside only where the terms differ."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import Field, identity
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import multiply_out, norm_axioms
from chalkcheck.prove.inference import almost_surely, backwards, both, parts, rewritten, sides
from chalkcheck.prove.leap.index import landmarks
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms, canonical, gap, is_comparison, is_transparent
from chalkcheck.prove.shapes import is_algebraic, is_product_of_arrays, shape, squares
from chalkcheck.prove.sums.laws import same_terms
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    OVER_A_RANGE,
    REAL,
    Array,
    Op,
    Term,
    add,
    between,
    conjuncts,
    equal,
    fits,
    multiply,
    number,
    shields,
    subterms,
)


def itself(term: Term) -> Theorem:
    return logic.rewrite(term, [])


def same(site: Site, left: Term, right: Term) -> Theorem:
    """left = right, or left ⇔ right."""
    if left == right:
        return itself(left)
    site.search.spend(0.1)
    if any(is_algebraic(each) or is_transparent(each) for each in (left, right)):
        return follows(site, logic.same(left, right))
    require(left.op is right.op and len(left.args) == len(right.args))
    if left.op is Op.LAMBDA:
        x, body = site.opened(left, right)
        each = logic.generalize(x, same(site, body, right(x)))
        return logic.modus_ponens(logic.extensionality(left, right), each)
    if left.op in (Op.ABS, Op.NORM) and shape(left.args[0]) != shape(right.args[0]):
        return _mirrored(site, left, right)
    if left.op in OVER_A_RANGE and left.args[:2] == right.args[:2] and fits(left.sort, REAL):
        low, high, f = left.args
        k, body = site.opened(f, left, right)
        each = same(site.assuming(between(low, k, high)), body, right.args[2](k))
        termwise = logic.generalize(k, logic.discharge(between(low, k, high), each))
        return site.granted(logic.modus_ponens(same_terms(left.op)(*left.args, right.args[2]), termwise))
    inner = site.surely if shields(left) else site
    pairs = zip(left.args, right.args, strict=True)
    equations = both(*(same(inner, a, b) for a, b in pairs if a != b))
    return logic.modus_ponens(
        logic.congruence(left, right), almost_surely(equations) if shields(left) else equations
    )


def _mirrored(site: Site, left: Term, right: Term) -> Theorem:
    """|−x| = |x|, and the same of a norm."""
    (x,) = right.args
    mirror = right.with_args(number(-1) * x)
    if left.op is Op.ABS:
        laws = [characterization(right), characterization(mirror)]
    else:
        laws = [parts(norm_axioms(x, x, number(-1), right.name))[2], characterization(abs(number(-1)))]
        laws.append(logic.rewrite(sides(laws[0])[1], [site.linearly(equal(abs(number(-1)), 1), laws[1])]))
    return logic.transitivity(same(site, left, mirror), site.linearly(equal(mirror, right), *laws))


def _alike(terms: Iterable[Term], prove: Callable[[Term, Term], Theorem]) -> list[Theorem]:
    """Equations from each term to the first of its shape. Those that stay get one too, to keep them whole."""
    distinct = list(dict.fromkeys(terms))
    first = {shape(each): each for each in reversed(distinct)}
    if len(first) == len(distinct):
        return []
    found = ((each, attempt(prove, each, first[shape(each)])) for each in distinct)
    return [equation or itself(each) for each, equation in found]


def _divisors(term: Term) -> Iterator[Term]:
    for part in subterms(term, within=is_transparent):
        if part.op is Op.DIV:
            factors = subterms(part.args[1], within=lambda each: each.op in (Op.MUL, Op.POW))
            yield from (each for each in factors if each.op is Op.ADD)


def _landmarks_alike(site: Site, terms: Sequence[Term]) -> list[Theorem]:
    return _alike((part for each in terms for part in landmarks(each)), lambda a, b: same(site, a, b))


def _multiplied_out(_: Site, terms: Sequence[Term]) -> list[Theorem]:
    found = dict.fromkeys(atom for each in terms for atom in atoms(each))
    products = [atom for atom in found if is_product_of_arrays(atom)]
    if not any(shape(atom) != atom for atom in products):
        return []
    return [multiply_out(atom) if atom in products else itself(atom) for atom in found]


def _squared(_: Site, terms: Sequence[Term]) -> list[Theorem]:
    laws = [law for each in terms for law in squares(each)]
    return [*laws, *(itself(atom) for each in terms for atom in atoms(each))] if laws else []


def _divisors_alike(_: Site, terms: Sequence[Term]) -> list[Theorem]:
    divisors = _alike((part for each in terms for part in _divisors(each)), identity)
    changes = [each for each in divisors if each.conclusion.op is Op.EQ]
    return [*changes, *(itself(atom) for each in terms for atom in atoms(each))] if changes else []


def follows(site: Site, goal: Term, *premises: Theorem, squaring: bool = False) -> Theorem:
    """The goal follows by linear arithmetic, once parts of one shape are written alike."""
    return _aligned(site, goal, premises, partial(_by_algebra, site), squaring)


def _aligned(
    site: Site, goal: Term, premises: Sequence[Theorem], prove: Callable[..., Theorem], squaring: bool = False
) -> Theorem:
    changes, known = [], list(premises)
    for move in (*[_squared] * squaring, _landmarks_alike, _multiplied_out, _multiplied_out, _divisors_alike):
        if equations := move(site, [goal, *(each.conclusion for each in known)]):
            changes.append(logic.rewrite(goal, equations))
            goal, known = sides(changes[-1])[1], [rewritten(each, *equations) for each in known]
    theorem = prove(goal, *known)
    for change in reversed(changes):
        theorem = backwards(change, theorem)
    return theorem


def _by_algebra(site: Site, goal: Term, *known: Theorem) -> Theorem:
    if theorem := next((each for each in known if each.conclusion == goal), None):
        return theorem
    if goal.op is Op.EQ and isinstance(goal.args[0].sort, Array):
        left, right = (site.granted(multiply_out(side)) for side in goal.args)
        return logic.transitivity(left, logic.symmetry(right))
    if (
        goal.op is Op.EQ
        and not known
        and (law := attempt(identity, goal.args[0], goal.args[1]))
        and law.conclusion == goal
    ):
        return law
    return attempt(site.linearly, goal, *known) or site.linearly(goal, *known, *_nonzero(site, goal, known))


def _nonzero(site: Site, goal: Term, known: Sequence[Theorem]) -> list[Theorem]:
    """That no divisor vanishes, and the relations with their fractions cancelled."""
    relations = (
        part
        for each in (goal, *(each.conclusion for each in known))
        for part in subterms(each, within=is_transparent)
    )
    gaps = list(dict.fromkeys(gap(each) for each in relations if is_comparison(each)))
    field = Field(gaps)
    for each in gaps:
        field.quotient(each)
    found = [_is_not_zero(site, each) for each in conjuncts(field.nonzero())]
    require(found)
    return [*found, *(site.granted(identity(each, _cancelled(each)), *found) for each in gaps)]


def _cancelled(term: Term) -> Term:
    """Term by term where it can be, as z3 does not see that (a + Tb)/T has b in it."""
    field = Field([term])
    top, bottom = field.quotient(term)
    if len(bottom) > 1 or bottom.is_one():
        return canonical(term)
    products = (multiply([number(c), *(x**n for x, n in powers)]) for c, powers in field.monomials(top))
    return add(canonical(each / field.term(bottom)) for each in products)


def _is_not_zero(site: Site, claim: Term) -> Theorem:
    """Most often it is a factor of a divisor of the step."""
    if theorem := site.recall(claim):
        return theorem
    facts = (
        each for each in site.bearing_on(claim) if each.is_ground and each.statement.op in (Op.NE, Op.GT)
    )
    known = [site.instance(each, {}) for each in facts]
    return attempt(_aligned, site, claim, known, site.linearly) or site.prove(claim)
