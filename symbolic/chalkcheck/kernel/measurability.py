"""σ-algebras, and what is measurable, bounded or independent.

Every σ-algebra holds the null events. Every operator, and every function that is not random, is taken to be
Borel, inside its domain and outside.
"""

from collections.abc import Callable, Collection

from chalkcheck.kernel.probability import coarser, measurable
from chalkcheck.kernel.theorem import Refusal, require, rule
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    OVER_A_RANGE,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Function,
    Op,
    Term,
    all_of,
    between,
    build,
    exists,
    forall,
    fresh,
    iff,
    implies,
    surely,
    unbind,
)

_ALWAYS_BOUNDED = {Op.INDICATOR, Op.SIGN, Op.SIN, Op.COS, Op.TANH, Op.ARCTAN, Op.ERF}
_LOCALLY_BOUNDED = {
    *(Op.ADD, Op.NEG, Op.MUL, Op.ABS, Op.MIN, Op.MAX, Op.FLOOR, Op.CEILING),
    *(Op.EXP, Op.SINH, Op.COSH),
}


def bounded(x: Term) -> Term:
    return build(Op.BOUNDED, x)


def within(part: Term, algebra: Term) -> Term:
    """The σ-algebra knows this number, event, array, σ-algebra or sequence of such."""
    if isinstance(part.sort, Function):
        k = fresh("k", [part, algebra], INTEGER)
        require(part.sort.argument == INTEGER, "only a sequence is known by its terms")
        return forall(k, within(part(k), algebra))
    return coarser(part, algebra) if part.sort == SIGMA_ALGEBRA else measurable(part, algebra)


def _each_term(term: Term, statement: Callable[[Term], Term], *avoid: Term) -> Term:
    low, high, f = term.args
    require(not low.random and not high.random, "the range must not be random")
    k, body = unbind(f, [term, *avoid])
    return forall(k, implies(between(low, k, high), statement(body)))


@rule
def inclusion(small: Term, middle: Term, large: Term) -> Term:
    """Inclusion is reflexive and transitive, and the trivial σ-algebra lies within any other."""
    chain = implies(coarser(small, middle) & coarser(middle, large), coarser(small, large))
    return all_of([coarser(small, small), coarser(TRIVIAL, small)]) & chain


@rule
def generation(generated: Term, algebra: Term) -> Term:
    """What some things generate lies within a σ-algebra iff that σ-algebra knows each of them."""
    require(generated.op in (Op.GENERATED, Op.HISTORY), "the σ-algebra must be given by generators")
    if generated.op is Op.HISTORY:
        known = _each_term(generated, lambda part: within(part, algebra), algebra)
    else:
        known = all_of(within(part, algebra) for part in generated.args)
    return iff(coarser(generated, algebra), known)


@rule
def measurability(term: Term, algebra: Term) -> Term:
    """What is not random is measurable, as is an expectation given a coarser σ-algebra, and the result of an
    operation on measurable things, if there are just countably many of them."""
    return implies(_ingredients(term, algebra), measurable(term, algebra))


def _ingredients(term: Term, algebra: Term) -> Term:
    if not term.random:
        return all_of([])
    require(term.op is not Op.VARIABLE, "nothing is known of a random variable")
    if term.op in MOMENTS:
        return coarser(term.args[-1], algebra)
    if term.op is Op.CONVERGES:
        return _ingredients(term.args[0], algebra)
    if term.op in OVER_A_RANGE:
        each = _each_term(term, lambda part: measurable(part, algebra), algebra)
        return all_of([term.args[0] <= term.args[1], each] if term.op in _EXTREMES else [each])
    require(not any(arg.op is Op.LAMBDA and arg.data for arg in term.args), "there are too many instances")
    return all_of(within(arg, algebra) for arg in term.args if arg.random)


_EXTREMES = (Op.MAXIMUM, Op.MINIMUM)


@rule
def boundedness(x: Term) -> Term:
    """x is bounded iff |x| ≤ c almost surely for some constant c."""
    c = fresh("c", [x])
    return iff(bounded(x), exists(c, surely(abs(x) <= c)))


@rule
def bounded_image(term: Term) -> Term:
    """What is not random is bounded, and an operation that maps bounded sets to bounded sets keeps it so."""
    match term:
        case _ if not term.random or term.op in _ALWAYS_BOUNDED:
            conditions = []
        case Term(op, args) if op in _LOCALLY_BOUNDED:
            conditions = [bounded(arg) for arg in args if arg.random]
        case Term(Op.IF, (_, then, otherwise)):
            conditions = [bounded(then), bounded(otherwise)]
        case Term(Op.DIV, (x, divisor)) if not divisor.random:
            conditions = [bounded(x)]
        case Term(Op.POW, (x, Term(Op.NUMBER) as n)) if n.sort == INTEGER and n.value >= 0:
            conditions = [bounded(x)]
        case Term(Op.POW, (x, p)) if not p.random:
            conditions = [bounded(x), p >= 0, *([] if p.sort == INTEGER else [surely(x >= 0)])]
        case Term(op, (low, high, _)) if op in OVER_A_RANGE:
            conditions = [*([low <= high] if op in _EXTREMES else []), _each_term(term, bounded)]
        case _:
            raise Refusal(f"'{term.op}' may make bounded numbers unbounded")
    return implies(all_of(conditions), bounded(term))


@rule
def grouping(mutual: Term, chosen: Collection[int], left: Term, right: Term) -> Term:
    """Split some independent σ-algebras into those at the chosen places and the rest. Whatever lies within
    the first group is independent of whatever lies within the second."""
    require(mutual.op is Op.INDEPENDENT, "the statement must be one of independence")
    groups = [[each for i, each in enumerate(mutual.args) if (i in chosen) == side] for side in (True, False)]
    require(all(groups), "neither group may be empty")
    first, second = (build(Op.GENERATED, *group) if len(group) > 1 else group[0] for group in groups)
    conditions = all_of([mutual, coarser(left, first), coarser(right, second)])
    return implies(conditions, build(Op.INDEPENDENT, left, right))
