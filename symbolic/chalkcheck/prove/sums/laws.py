"""The laws of finite sums, products and maxima, each derived by induction on the upper end."""

from collections.abc import Callable, Sequence
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization, exp_of_sum
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import given
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import nested_atoms
from chalkcheck.prove.scalars.exponentials import exp_of_zero
from chalkcheck.terms import (
    INTEGER,
    OVER_A_RANGE,
    REAL,
    TRUE,
    Function,
    Op,
    Operand,
    Term,
    all_of,
    between,
    bind,
    build,
    equal,
    exists,
    exp,
    implies,
    ln,
    variable,
)

SEQUENCE = Function(INTEGER, REAL)
RANGE = (INTEGER, INTEGER)
Formula = Callable[[Term], Term]
_k, _n = variable("k!", INTEGER), variable("n!", INTEGER)  # names that no author can write


def over(op: Op, low: Operand, high: Operand, f: Formula) -> Term:
    return build(op, low, high, bind(_k, f(_k)).spelled("k"))


def total(low: Operand, high: Operand, f: Formula) -> Term:
    return over(Op.SUM, low, high, f)


def throughout(low: Term, high: Term, statement: Formula) -> Term:
    return build(Op.FORALL, bind(_k, implies(between(low, _k, high), statement(_k))).spelled("k"))


def by_induction(
    low: Term,
    high: Term,
    claim: Formula,
    termwise: Formula | None = None,
    facts: Callable[[Term], Sequence[Theorem]] = lambda _: (),
) -> Theorem:
    """claim(high), if termwise(k) holds for each k in the range. `facts(n)` help to pass from n − 1 to n."""
    supposed = TRUE if termwise is None else throughout(low, high, termwise)

    def known(n: Term) -> list[Theorem]:
        unfolded = [
            recursion(atom)
            for atom in nested_atoms(claim(n))
            if atom.op in OVER_A_RANGE and n.free <= atom.args[1].free
        ]
        joins = {Op.MAXIMUM: Op.MAX, Op.MINIMUM: Op.MIN}
        inner = (atom for each in unfolded for atom in nested_atoms(each.conclusion))
        unfolded += [characterization(atom) for atom in inner if atom.op in joins.values()]
        here = [] if termwise is None else [logic.specialize(logic.assume(supposed), n)]
        return [*unfolded, *here, *facts(n)]

    statement = bind(_n, implies(_n <= high, claim(_n)))
    empty = derive(implies(_n < low, claim(_n)), *known(_n))
    empty = logic.generalize(_n, empty)
    base = derive(statement(low - 1), logic.specialize(empty, low - 1))
    step = derive(implies((_n >= low - 1) & statement(_n), statement(_n + 1)), *known(_n + 1))
    everywhere = given(logic.induction(statement, low - 1), base, logic.generalize(_n, step))
    theorem = derive(claim(high), logic.specialize(everywhere, high), logic.specialize(empty, high))
    return logic.discharge(supposed, theorem)


@cache
def same_terms(op: Op) -> Callable[..., Theorem]:
    """The law that equal terms give equal sums, products, maxima or minima."""

    @law(*RANGE, SEQUENCE, SEQUENCE)
    def derivation(low: Term, high: Term, f: Term, g: Term) -> Theorem:
        def claim(n: Term) -> Term:
            same = equal(over(op, low, n, f), over(op, low, n, g))
            return implies(low <= n, same) if op in (Op.MAXIMUM, Op.MINIMUM) else same

        return by_induction(low, high, claim, lambda k: equal(f(k), g(k)))

    return derivation


@law(*RANGE, REAL, SEQUENCE, SEQUENCE)
def linearity(low: Term, high: Term, c: Term, f: Term, g: Term) -> Theorem:
    def claim(n: Term) -> Term:
        return equal(total(low, n, lambda k: c * f(k) + g(k)), c * total(low, n, f) + total(low, n, g))

    return by_induction(low, high, claim)


@law(*RANGE, REAL)
def constant_sum(low: Term, high: Term, c: Term) -> Theorem:
    def claim(n: Term) -> Term:
        value = total(low, n, lambda _: c)
        return implies(low <= n + 1, equal(value, c * (n - low + 1))) & implies(n < low, equal(value, 0))

    return by_induction(low, high, claim)


@law(*RANGE, SEQUENCE)
def nonnegative_sum(low: Term, high: Term, f: Term) -> Theorem:
    return by_induction(low, high, lambda n: total(low, n, f) >= 0, lambda k: f(k) >= 0)


@law(*RANGE, SEQUENCE, SEQUENCE)
def monotone_sum(low: Term, high: Term, f: Term, g: Term) -> Theorem:
    return by_induction(low, high, lambda n: total(low, n, f) <= total(low, n, g), lambda k: f(k) <= g(k))


@law(*RANGE, SEQUENCE)
def positive_sum(low: Term, high: Term, f: Term) -> Theorem:
    def claim(n: Term) -> Term:
        return (total(low, n, f) >= 0) & implies(low <= n, total(low, n, f) >= f(low))

    return by_induction(low, high, claim, lambda k: f(k) > 0)


@law(*RANGE, SEQUENCE, INTEGER)
def term_below_sum(low: Term, high: Term, f: Term, j: Term) -> Theorem:
    def claim(n: Term) -> Term:
        return (total(low, n, f) >= 0) & implies(between(low, j, n), total(low, n, f) >= f(j))

    return by_induction(low, high, claim, lambda k: f(k) >= 0)


@law(*RANGE, SEQUENCE, INTEGER)
def splitting(low: Term, high: Term, f: Term, middle: Term) -> Theorem:
    def claim(n: Term) -> Term:
        halves = total(low, middle, f) + total(middle + 1, n, f)
        return implies(between(low - 1, middle, n), equal(total(low, n, f), halves))

    return by_induction(low, high, claim)


@law(*RANGE, SEQUENCE, INTEGER)
def shifting(low: Term, high: Term, f: Term, by: Term) -> Theorem:
    return by_induction(
        low, high, lambda n: equal(total(low, n, f), total(low + by, n + by, lambda k: f(k - by)))
    )


@law(*RANGE, SEQUENCE, INTEGER)
def reversing(low: Term, high: Term, f: Term, mirror: Term) -> Theorem:
    def mirrored(first: Term, last: Term) -> Term:
        return total(first, last, lambda k: f(mirror - k))

    def facts(n: Term) -> list[Theorem]:
        first, last = mirror - n, mirror - low
        ends = mirrored(first, last), mirrored(first, first), mirrored(first, first - 1)
        return [splitting(*ends[0].args, first), *map(recursion, ends)]

    return by_induction(
        low, high, lambda n: equal(total(low, n, f), mirrored(mirror - n, mirror - low)), facts=facts
    )


@law(*RANGE, SEQUENCE, INTEGER)
def sifting(low: Term, high: Term, f: Term, j: Term) -> Theorem:
    """A sum whose terms vanish but for the j-th."""

    def claim(n: Term) -> Term:
        inside = between(low, j, n)
        return implies(inside, equal(total(low, n, f), f(j))) & implies(~inside, equal(total(low, n, f), 0))

    return by_induction(low, high, claim, lambda k: implies(~equal(k, j), equal(f(k), 0)))


@law(*RANGE, *RANGE, Function(INTEGER, SEQUENCE))
def swapping(low: Term, high: Term, first: Term, last: Term, f: Term) -> Theorem:
    j = variable("j", INTEGER)

    def columns(n: Term) -> Term:
        return bind(j, total(low, n, lambda k: f(k, j)))

    def claim(n: Term) -> Term:
        rows = total(low, n, lambda k: build(Op.SUM, first, last, bind(j, f(k, j))))
        return equal(rows, build(Op.SUM, first, last, columns(n)))

    def agree(case: Term, n: Term, g: Term) -> Theorem:
        law = same_terms(Op.SUM)(first, last, columns(n), g)
        wanted = law.conclusion.args[0].args[0](j)
        each = logic.generalize(j, derive(wanted, recursion(columns(n)(j)), logic.assume(case)))
        return logic.discharge(case, logic.modus_ponens(law, each))

    def facts(n: Term) -> list[Theorem]:
        before, row = columns(n.args[0] if n.op is Op.ADD else n - 1), bind(j, f(n, j))
        joined = agree(low <= n, n, bind(j, 1 * before(j) + row(j)))
        return [
            joined,
            linearity(first, last, 1, before, row),
            agree(n < low, n, bind(j, 0)),
            constant_sum(first, last, 0),
        ]

    return by_induction(low, high, claim, facts=facts)


@law()
def _cauchy_step(a: Term, b: Term, c: Term, h: Term, p: Term, q: Term) -> Theorem:
    signs = all_of(each >= 0 for each in (b, c, p, q))
    square = derive((b * q + c * p) ** 2 >= 4 * b * c * p * q)
    return derive(
        implies(all_of([signs, a**2 <= b * c, h**2 <= p * q]), (a + h) ** 2 <= (b + p) * (c + q)), square
    )


@law(*RANGE, SEQUENCE, SEQUENCE, SEQUENCE)
def cauchy_schwarz(low: Term, high: Term, h: Term, p: Term, q: Term) -> Theorem:
    """(Σh)² ≤ Σp · Σq, if h² ≤ pq termwise for nonnegative p and q."""

    def claim(n: Term) -> Term:
        a, b, c = (total(low, n, f) for f in (h, p, q))
        return all_of([b >= 0, c >= 0, a**2 <= b * c])

    def facts(n: Term) -> list[Theorem]:
        return [_cauchy_step(*(total(low, n - 1, f) for f in (h, p, q)), h(n), p(n), q(n))]

    return by_induction(
        low, high, claim, lambda k: all_of([p(k) >= 0, q(k) >= 0, h(k) ** 2 <= p(k) * q(k)]), facts
    )


@law(*RANGE, SEQUENCE)
def positive_product(low: Term, high: Term, f: Term) -> Theorem:
    """A product of positive terms is the exponential of the sum of their logarithms."""

    def logarithms(n: Term) -> Term:
        return total(low, n, lambda k: ln(f(k)))

    def facts(n: Term) -> list[Theorem]:
        return [exp_of_zero(), exp_of_sum(logarithms(n - 1), ln(f(n))), characterization(ln(f(n)))]

    return by_induction(
        low, high, lambda n: equal(over(Op.PRODUCT, low, n, f), exp(logarithms(n))), lambda k: f(k) > 0, facts
    )


@law(*RANGE, SEQUENCE, SEQUENCE)
def monotone_product(low: Term, high: Term, f: Term, g: Term) -> Theorem:
    def claim(n: Term) -> Term:
        return between(0, over(Op.PRODUCT, low, n, f), over(Op.PRODUCT, low, n, g))

    return by_induction(low, high, claim, lambda k: between(0, f(k), g(k)))


@law(*RANGE, SEQUENCE, SEQUENCE)
def product_of_products(low: Term, high: Term, f: Term, g: Term) -> Theorem:
    def claim(n: Term) -> Term:
        apart = over(Op.PRODUCT, low, n, f) * over(Op.PRODUCT, low, n, g)
        return equal(over(Op.PRODUCT, low, n, lambda k: f(k) * g(k)), apart)

    return by_induction(low, high, claim)


@cache
def extreme_bounds(op: Op) -> Callable[..., Theorem]:
    """The law that a maximum is at least each term, or a minimum at most."""

    @law(*RANGE, SEQUENCE, INTEGER)
    def derivation(low: Term, high: Term, f: Term, j: Term) -> Theorem:
        beats = Term.__ge__ if op is Op.MAXIMUM else Term.__le__
        return by_induction(
            low, high, lambda n: implies(between(low, j, n), beats(over(op, low, n, f), f(j)))
        )

    return derivation


@cache
def extreme_is_attained(op: Op) -> Callable[..., Theorem]:
    """The law that a maximum or a minimum is one of its terms."""

    @law(*RANGE, SEQUENCE)
    def derivation(low: Term, high: Term, f: Term) -> Theorem:
        value = over(op, low, high, f)
        attained = exists(_k, between(low, _k, high) & equal(value, f(_k)))
        missed = by_induction(
            low,
            high,
            lambda n: implies(low <= n, ~equal(over(op, low, n, f), value)),
            lambda k: ~equal(value, f(k)),
        )
        meaning = logic.existence(attained)
        nowhere = meaning.conclusion.args[1].args[0]
        wanted = missed.conclusion.args[0].args[0](_k)
        each = logic.generalize(_k, derive(wanted, logic.specialize(logic.assume(nowhere), _k)))
        return derive(implies(low <= high, attained), meaning, missed, logic.discharge(nowhere, each))

    return derivation


@law(*RANGE, SEQUENCE)
def exp_of_total(low: Term, high: Term, f: Term) -> Theorem:
    def claim(n: Term) -> Term:
        return equal(exp(total(low, n, f)), over(Op.PRODUCT, low, n, lambda k: exp(f(k))))

    return by_induction(
        low, high, claim, facts=lambda n: [exp_of_zero(), exp_of_sum(total(low, n - 1, f), f(n))]
    )
