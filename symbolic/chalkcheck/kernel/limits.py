"""Limits: from one side or both, at ±∞, to ±∞, and of sequences. Only a sequence may be random."""

from chalkcheck.kernel.algebra import whole_exponent
from chalkcheck.kernel.calculus import opened
from chalkcheck.kernel.neighbourhoods import approached, near, on_the_side
from chalkcheck.kernel.theorem import Inference, Theorem, require, rule
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    TRUE,
    Op,
    Operand,
    Term,
    all_of,
    bind,
    build,
    equal,
    forall,
    fresh,
    iff,
    implies,
    rational,
    unequal,
    variable,
)


def tends(like: Term, f: Term, value: Operand) -> Term:
    """f tends to the value, at the point and from the side of another limit."""
    return build(Op.TENDS, f, like.args[1], value, data=like.data)


@rule
def tending(statement: Term) -> Term:
    """f → L iff f ends up above each number below L, and below each number above L. L may be ±∞."""
    x, body = approached(statement, Op.TENDS)
    c, value = fresh("c", [statement, x]), statement.args[2]
    above, below = near(statement, x, c < body), near(statement, x, body < c)
    return iff(statement, forall(c, implies(c < value, above) & implies(value < c, below)))


@rule
def limit_value(limit: Term, value: Term) -> Term:
    """f → L iff lim f converges and is L, for a finite L."""
    require(limit.op is Op.LIMIT and value.sort != INFINITE, "there must be a limit and a finite value")
    statement = tends(limit, limit.args[0], value)
    approached(statement, Op.TENDS)
    return iff(statement, build(Op.CONVERGES, limit) & equal(limit, value))


@rule
def algebra_of_limits(limit: Term, *known: Theorem) -> Inference:
    """Finite limits of some parts of f give that of f, through +, −, ×, ÷ and whole powers.

    All must be taken at one point and from one side, and no divisor may tend to 0.
    """
    x, body = approached(limit, Op.LIMIT, *(each.conclusion for each in known))
    values, divisors = dict[Term, Term](), list[Term]()
    for statement in (each.conclusion for each in known):
        alike = approached(statement, Op.TENDS)[0].sort == x.sort and statement.data == limit.data
        require(alike and statement.args[1] == limit.args[1], "the limits must be taken in the same way")
        require(statement.args[2].sort != INFINITE, "the limits must be finite")
        values[statement.args[0](x)] = statement.args[2]

    def value(part: Term) -> Term:
        if x in part.free and part not in values:
            n = whole_exponent(part)
            require(n is not None or part.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV), "each part needs a limit")
            values[part] = part.with_args(*map(value, part.args))
            if part.op is Op.DIV or (n is not None and n < 0):
                divisors.append(values[part].args[part.op is Op.DIV])
        return values.get(part, part)

    statement = tends(limit, limit.args[0], value(body))
    nonzero = all_of(TRUE if rational(each) else unequal(each, 0) for each in divisors)
    return Inference(implies(nonzero, statement), known)


@rule
def composition(inner: Term, outer: Term) -> Term:
    """If f → L, and g → M at L, then g∘f → M.

    For a finite L, f must stay on the side from which g approaches it; or else both sides count and g(L) = M.
    """
    x, body = approached(inner, Op.TENDS, outer)
    approached(outer, Op.TENDS)
    g, middle, value = outer.args
    require(middle == inner.args[2], "the limits must meet")
    conclusion = tends(inner, bind(x, g(body)), value)
    approached(conclusion, Op.TENDS)
    if middle.sort == INFINITE:
        return implies(inner & outer, conclusion)
    ways = [near(inner, x, on_the_side(outer, body)), *([] if outer.data else [equal(g(middle), value)])]
    return all_of(implies(all_of([inner, outer, way]), conclusion) for way in ways)


@rule
def continuity_as_limit(f: Term, point: Term) -> Term:
    """f is continuous at a iff f → f(a) there."""
    opened(f, point)
    return iff(build(Op.CONTINUOUS, f, point), build(Op.TENDS, f, point, f(point)))


@rule
def derivative_as_limit(f: Term, point: Term, slope: Term) -> Term:
    """f is differentiable at a with derivative D iff (f(x) − f(a))/(x − a) → D there."""
    x, body = opened(f, point, slope)
    require(slope.sort != INFINITE, "the slope must be finite")
    smooth = build(Op.DIFFERENTIABLE, f, point) & equal(build(Op.DERIVATIVE, f, point), slope)
    return iff(smooth, build(Op.TENDS, bind(x, (body - f(point)) / (x - point)), point, slope))


@rule
def lhopital(statement: Term) -> Term:
    """f/g → L, if f → 0, g → 0 and f′/g′ → L, where near the point both are differentiable and g′ ≠ 0."""
    x, body = approached(statement, Op.TENDS)
    opened(statement.args[0])
    require(body.op is Op.DIV, "the function must be a quotient")
    f, g = (bind(x, side) for side in body.args)
    top, bottom = (build(Op.DERIVATIVE, each, x) for each in (f, g))
    smooth = all_of([build(Op.DIFFERENTIABLE, f, x), build(Op.DIFFERENTIABLE, g, x), unequal(bottom, 0)])
    slopes = tends(statement, bind(x, top / bottom), statement.args[2])
    vanishing = [tends(statement, each, 0) for each in (f, g)]
    return implies(all_of([*vanishing, near(statement, x, smooth), slopes]), statement)


@rule
def monotone_convergence(limit: Term) -> Term:
    """A sequence that from some point on never decreases converges or tends to ∞."""
    n, body = approached(limit, Op.LIMIT)
    f, point = limit.args
    require(n.sort == INTEGER and point == INFINITY, "the limit must be that of a sequence")
    return implies(near(limit, n, body <= f(n + 1)), build(Op.CONVERGES, limit) | tends(limit, f, INFINITY))


@rule
def gaussian_integral() -> Term:
    """erf x → 1 as x → ∞. With its derivative and its being odd, this is all that is assumed of erf."""
    x = variable("x")
    return build(Op.TENDS, bind(x, build(Op.ERF, x)), INFINITY, 1)
