"""Gradients, by the chain rule from the outside in. That of an unknown function stays a symbol."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce

from chalkcheck.notions.notion import Case, Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    REAL_FUNCTIONS,
    TRUE,
    ZERO,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    add,
    all_of,
    between,
    bind,
    build,
    conjuncts,
    cos,
    equal,
    fits,
    forall,
    fresh,
    implies,
    indicator,
    ln,
    multiply,
    rational,
    sin,
    substitute,
    subterms,
    summation,
    unbind,
)
from chalkcheck.terms.opaque import opaque, spine, uninterpreted
from chalkcheck.terms.printing import latex

_SLOPES: dict[Op, Callable[[Term], Term]] = {
    Op.EXP: lambda u: build(Op.EXP, u),
    Op.LN: lambda u: 1 / u,
    Op.SIN: cos,
    Op.COS: lambda u: -sin(u),
}


def gradient(f: Term, point: Term) -> Term:
    """That of a function which is named, or of a lambda."""
    expect(isinstance(f.sort, Function) and fits(f.sort.result, REAL), "only a number has a gradient")
    sort: Sort = REAL if point.sort == INTEGER else point.sort
    return uninterpreted(r"\nabla_{#0} #(1)" if f.op is Op.LAMBDA else r"\nabla #1(#2)", sort, f, point)


def hessian(f: Term, point: Term) -> Term:
    expect(isinstance(f.sort, Function) and fits(f.sort.result, REAL), "only a number has a Hessian")
    sort = Array(point.sort.rows, point.sort.rows) if isinstance(point.sort, Array) else REAL
    return uninterpreted(r"\nabla_{#0}^2 #(1)" if f.op is Op.LAMBDA else r"\nabla^2 #1(#2)", sort, f, point)


def _transposed(array: Term) -> Term:
    if not isinstance(array.sort, Array):
        return array
    if array.op is Op.MATMUL:
        return _transposed(array.args[1]) * _transposed(array.args[0])
    return array.args[0] if array.op is Op.TRANSPOSE else build(Op.TRANSPOSE, array)


def _times(*factors: Term) -> Term:
    result = factors[0]
    for each in factors[1:]:
        result = each if result == ONE else result if each == ONE else result * each
    return result


def _paired(left: Term, right: Term) -> Term:
    """The sum of the products of their entries."""
    product = _transposed(left) * right
    return build(Op.TRACE, product) if isinstance(product.sort, Array) else product


class _Pullback:
    """`of(u, w)` is the gradient by x of ⟨w, u⟩, with w held fixed."""

    def __init__(self, x: Term) -> None:
        self.x = x
        self.zero = build(Op.ZERO, data=x.sort) if isinstance(x.sort, Array) else ZERO

    def of(self, u: Term, w: Term) -> Term:
        if u == self.x:
            return w
        parts = [each for each in self.parts(u, w) if each != self.zero] if self.x in u.free else []
        return add(parts) if parts else self.zero

    def parts(self, u: Term, w: Term) -> Iterator[Term]:
        of = self.of
        match u:
            case Term(Op.ADD, terms):
                yield from (of(each, w) for each in terms)
            case Term(Op.NEG, (a,)):
                yield of(a, -w)
            case Term(Op.MUL, factors):
                for at, each in enumerate(factors):
                    yield of(each, _times(w, multiply(factors[:at] + factors[at + 1 :])))
            case Term(Op.DIV, (a, b)):
                yield from (of(a, w / b), of(b, -_times(w, a) / b**2))
            case Term(Op.POW, (Term(Op.NORM, (a,)) as size, n)) if rational(n) == 2 and _is_euclidean(size):
                yield of(a, _times(2 * w, a))
            case Term(Op.POW, (a, n)):
                yield from (
                    of(a, _times(w, n, a if rational(n) == 2 else a ** (n - 1))),
                    of(n, _times(w, u, ln(a))),
                )
            case Term(Op.LN, (Term(Op.MUL, factors),)):
                yield from (of(ln(each), w) for each in factors)
            case Term(Op.LN, (Term(Op.PRODUCT, (low, high, f)),)):
                i, body = unbind(f, [w, self.x, u])
                yield of(summation(i, low, high, ln(body)), w)
            case Term(op, (a,)) if op in _SLOPES:
                yield of(a, _times(w, _SLOPES[op](a)))
            case Term(op, (a,)) if op in REAL_FUNCTIONS:
                z = fresh("z", [u])
                yield of(a, _times(w, build(Op.DERIVATIVE, bind(z, u.with_args(z)), a)))
            case Term(Op.SUM, (low, high, f)) if self.x not in low.free | high.free:
                i, body = unbind(f, [w, self.x, u])
                outside, inside = (w, ONE) if fits(u.sort, REAL) else (ONE, w)
                yield _times(outside, summation(i, low, high, of(body, inside)).spelled(u.spelling))
            case Term(Op.SCALE, (c, a)):
                yield from (of(a, _times(c, w)), of(c, _paired(a, w)))
            case Term(Op.MATMUL, (a, b)):
                yield from (of(a, _times(w, _transposed(b))), of(b, _times(_transposed(a), w)))
            case Term(Op.TRANSPOSE, (a,)):
                yield of(a, _transposed(w))
            case Term(Op.INNER, (a, b)):
                yield from (of(a, _times(w, b)), of(b, _times(w, a)))
            case Term(Op.NORM, (a,)) if _is_euclidean(u):
                yield of(a, w / u * a)
            case Term(Op.TRACE, (a,)) if isinstance(a.sort, Array):
                yield of(a, _times(w, build(Op.IDENTITY, data=a.sort)))
            case Term(Op.INVERSE):
                yield of(u.args[0], -(_transposed(u) * w * _transposed(u)))
            case Term(Op.DETERMINANT, (a,)):
                yield of(a, _times(w, u) * _transposed(build(Op.INVERSE, a)))
            case Term(Op.APPLY, (f, a)) if self.x not in f.free and fits(u.sort, REAL) and a.sort != INTEGER:
                yield of(a, _times(w, gradient(f, a)))
            case _:
                yield _times(w, self.unknown(u))

    def unknown(self, u: Term) -> Term:
        expect(fits(u.sort, REAL) and u.op is not Op.ENTRY)
        return gradient(bind(self.x, u), self.x)


class _Partial(_Pullback):
    """The j-th entry of that gradient. Here x may be a sequence too."""

    def __init__(self, x: Term, j: Term) -> None:
        self.x, self.j, self.zero = x, j, ZERO

    def of(self, u: Term, w: Term) -> Term:
        if u.op in (Op.ENTRY, Op.APPLY) and u.args[0] == self.x:
            return _times(w, indicator(equal(u.args[1], self.j)))
        return build(Op.ENTRY, w, self.j) if u == self.x else super().of(u, w)

    def unknown(self, u: Term) -> Term:
        return build(Op.ENTRY, super().unknown(u), self.j)


def _is_euclidean(size: Term) -> bool:
    sort = size.args[0].sort
    return size.data == "F" or (size.data == "2" and isinstance(sort, Array) and sort.columns == ONE)


def _worked_out(known: Known, f: Term, point: Term) -> Term | None:
    if f.op is not Op.LAMBDA:
        if not any(
            f.free & each.free for each in known.assumptions if GRADIENT.uses(each) or _is_smoothness(each)
        ):
            known.presume(rf"{latex(f)} \text{{ is differentiable}}")
        return None
    x, body = unbind(f, [point, known.claim, *known.assumptions])
    worked = bind(x, _Pullback(x).of(substitute(body, dict(_of_several(known))), ONE))(point)
    for each in (each for each in GRADIENT.uses(worked) if each.args[0].args[1].op is not Op.LAMBDA):
        _worked_out(known, *(GRADIENT.arguments(each) or ()))
    return worked


def _by_an_entry(known: Known, f: Term, point: Term, j: Term) -> Term:
    expect(f.op is Op.LAMBDA)
    x, body = unbind(f, [point, j, known.claim, *known.assumptions])
    return bind(x, _Partial(x, j).of(body, ONE))(point)


def _an_entry(known: Known, term: Term) -> Term | None:
    arguments = GRADIENT.arguments(term.args[0]) if term.op is Op.ENTRY and len(term.args) == 2 else None
    return _by_an_entry(known, arguments[0], arguments[1], term.args[1]) if arguments else None


def _of_several(known: Known) -> Iterator[tuple[Term, Term]]:
    """The functions of several arguments that have one formula everywhere."""
    for law in known.assumptions:
        bound: list[Term] = []
        while law.op is Op.FORALL:
            x, law = unbind(law.args[0], [known.claim, *known.assumptions, *bound])
            bound.append(x)
        f, applications = spine(law.args[0]) if law.op is Op.EQ else (law, [])
        if bound[1:] and [each.args[1] for each in applications] == bound and f not in law.args[1].free:
            formula = reduce(lambda value, x: bind(x, value), reversed(bound), law.args[1])
            yield from [(f, formula)] * (formula.sort == f.sort and (f.random or not formula.random))


def _by_their_formulas(known: Known, uses: list[Term]) -> Iterator[Term]:
    """If f is given by a formula everywhere, or where some inequalities are strict, so is its gradient."""
    for law in (each for each in known.assumptions if each.op is Op.FORALL):
        x, said = unbind(law.args[0], [known.claim, *known.assumptions])
        where, equation = said.args if said.op is Op.IMPLIES else (TRUE, said)
        if equation.op is not Op.EQ or not all(map(_is_open, conjuncts(where))):
            continue
        value, formula = equation.args
        is_given = value.op is Op.APPLY and value.args[1] == x and value.args[0] not in formula.free
        if is_given and fits(value.sort, REAL):
            slope = gradient(value.args[0], x)
            if slope.args[0] in subterms(known.claim, *known.assumptions):
                yield _given_by(slope, formula, where)


def _given_by(slope: Term, formula: Term, where: Term) -> Term:
    """A formula in the entries of x gives the gradient entry by entry."""
    x = slope.args[1]
    with suppress(SortError):
        return forall(x, implies(where, equal(slope, _Pullback(x).of(formula, ONE))))
    expect(isinstance(x.sort, Array))
    assert isinstance(x.sort, Array)
    j = fresh("j", [slope, formula, where], INTEGER)
    entries = equal(build(Op.ENTRY, slope, j), _Partial(x, j).of(formula, ONE))
    return forall([x, j], implies(all_of([where, between(1, j, x.sort.rows)]), entries))


def gives_a_gradient(law: Term, claim: Term) -> bool:
    with suppress(SortError):
        return any(True for _ in _by_their_formulas(Known(claim, (law,)), GRADIENT.uses(claim)))
    return False


def _is_open(condition: Term) -> bool:
    parts = (each for side in condition.args for each in subterms(side))
    is_continuous = all(each.op in (*_POLYNOMIAL, Op.NUMBER, Op.ENTRY) for each in parts)
    return condition == TRUE or (condition.op in (Op.LT, Op.GT, Op.NE) and is_continuous)


def _is_smoothness(fact: Term) -> bool:
    return any(DIFFERENTIABLE.has(each) or SMOOTH.has(each) for each in fact.free)


def _second(known: Known, f: Term, point: Term) -> Term:
    """The matrix H for which the gradient of ⟨v, ∇f⟩ is Hv."""
    expect(f.op is Op.LAMBDA and isinstance(point.sort, Array) and point.sort.columns == ONE)
    x, body = unbind(f, [point, known.claim])
    v = fresh("v", [f, x, point], x.sort)
    slope = _Pullback(x).of(body, ONE)
    expect(not GRADIENT.uses(slope))
    return bind(x, _matrix_of(_Pullback(x).of(slope, v), v))(point)


def _matrix_of(image: Term, v: Term) -> Term:
    """The matrix of a linear function of v."""
    assert isinstance(v.sort, Array) and isinstance(image.sort, Array)
    match image:
        case _ if image == v or image.op is Op.ZERO:
            return build(Op.IDENTITY if image == v else Op.ZERO, data=Array(image.sort.rows, v.sort.rows))
        case Term(Op.ADD | Op.NEG, parts):
            return image.with_args(*(_matrix_of(each, v) for each in parts))
        case Term(Op.SCALE | Op.MATMUL, (left, right)) if v not in left.free:
            return left * _matrix_of(right, v)
        case Term(Op.SCALE, (factor, direction)) if v not in direction.free:
            return direction * _transposed(_Pullback(v).of(factor, ONE))
        case Term(Op.SUM, (low, high, f)):
            i, body = unbind(f, [v])
            return summation(i, low, high, _matrix_of(body, v))
    raise SortError("it is not plainly linear")


def _for_a_paraboloid(known: Known, uses: list[Term]) -> Case:
    values = {}
    for f in (each.args[0].args[1] for each in uses):
        expect(f.op is Op.VARIABLE and isinstance(f.sort, Function))
        assert isinstance(f.sort, Function)
        x = fresh("x", [f], f.sort.argument)
        values[f] = bind(x, (build(Op.NORM, x, data="2") if isinstance(x.sort, Array) else x) ** 2 / 2)
    described = (
        (latex(f(x := fresh("x", [f], value.sort.argument))), latex(value(x)))
        for f, value in values.items()
        if isinstance(value.sort, Function)
    )
    return Case(values, described=tuple(described))


def _is_differentiable(known: Known, f: Term) -> Term:
    """A function is, if the chain rule gives it a gradient that is defined everywhere."""
    expect(f.op is Op.LAMBDA)
    x, body = unbind(f)
    slope = _Pullback(x).of(body, ONE)
    expect(
        not opaque(slope) and all(each.op in _POLYNOMIAL or x not in each.free for each in subterms(slope))
    )
    return TRUE


def _has_a_lipschitz_gradient(known: Known, f: Term, constant: Term) -> Term:
    expect(isinstance(f.sort, Function) and isinstance(f.sort.argument, Array) and f.op is not Op.LAMBDA)
    assert isinstance(f.sort, Function)
    x, y = (fresh(name, [f, constant], f.sort.argument) for name in "xy")
    change, distance = (build(Op.NORM, each, data="2") for each in (gradient(f, x) - gradient(f, y), x - y))
    expect(known.by_convention(r"\text{a smooth function has a Lipschitz gradient}"))
    return forall([x, y], change <= constant * distance)


_POLYNOMIAL = (Op.VARIABLE, Op.ADD, Op.NEG, Op.MUL, Op.SCALE, Op.MATMUL, Op.TRANSPOSE, Op.INNER)
_SIZES = r"A \in \mathbb{R}^{n \times d}", r"x \in \mathbb{R}^d", r"b \in \mathbb{R}^n"

GRADIENT = Notion(
    "gradient",
    "Of an expression in numbers, vectors and matrices, by any of them; and of a function with a formula.",
    (r"\nabla_x \|Ax - b\|^2 = 2 A^\top (Ax - b)", *_SIZES),
    symbols=r"\\nabla_\{#0\} #\(1\)|\\nabla #1\(#2\)",
    meaning=_worked_out,
    around=_an_entry,
    facts=_by_their_formulas,
    case=_for_a_paraboloid,
)
PARTIAL = Notion(
    "partial derivative",
    "By an entry of a vector, or by a term of a sequence.",
    (r"\frac{\partial}{\partial x_j} \sum_{i=1}^n x_i^2 = 2 x_j", r"1 \le j \le n"),
    printed=r"\frac{\partial}{\partial #0_{#3}} #(1)",
    meaning=_by_an_entry,
)
HESSIAN = Notion(
    "Hessian",
    "Of a function of a vector that is given by a formula.",
    (r"\nabla_x^2 \|Ax - b\|^2 = 2 A^\top A", *_SIZES),
    symbols=r"\\nabla_\{#0\}\^2 #\(1\)|\\nabla\^2 #1\(#2\)",
    meaning=_second,
)
DIFFERENTIABLE = Notion(
    "differentiable function of a vector",
    "It has a gradient. If it is convex too, it lies above its tangent planes.",
    (
        r"f(x) - f(y) \le \langle \nabla f(x), x - y \rangle",
        r"f : \mathbb{R}^d \to \mathbb{R}",
        r"x, y \in \mathbb{R}^d",
        r"f \text{ is convex and differentiable}",
    ),
    printed=r"#1 \text{ is differentiable}",
    sort=PROPOSITION,
    meaning=_is_differentiable,
)
SMOOTH = Notion(
    "smooth function",
    "It lies below its tangent paraboloids, and by convention its gradient is L-Lipschitz.",
    (
        r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|",
        r"f : \mathbb{R}^d \to \mathbb{R}",
        r"x, y \in \mathbb{R}^d",
        r"f \text{ is } L\text{-smooth}",
    ),
    printed=r"#1 \text{ is } #2\text{-smooth}",
    sort=PROPOSITION,
    meaning=_has_a_lipschitz_gradient,
)
NOTIONS = (GRADIENT, PARTIAL, HESSIAN, DIFFERENTIABLE, SMOOTH)
