"""The laws of expectation for sums, products and maxima over a range, each by induction on the upper end."""

from collections.abc import Callable
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.measurability import bounded_image, generation, measurability
from chalkcheck.kernel.probability import integrable
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import parts, rewritten
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.laws import by, provided, replaced, suppose
from chalkcheck.prove.sums.laws import RANGE, SEQUENCE, by_induction, over, total
from chalkcheck.terms import (
    ONE,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    build,
    equal,
    expectation,
    implies,
)


def independent(x: Term, y: Term) -> Term:
    return build(Op.INDEPENDENT, build(Op.GENERATED, x), build(Op.GENERATED, y))


def _before(n: Term) -> Term:
    return n.args[0] if n.op is Op.ADD else n - 1


def _unfolded(atom: Term, *outer: Term) -> list[Theorem]:
    """The recursion for a range, carried into means and predicates that have it as their first argument."""
    n = atom.args[1]
    found = []
    for case in parts(recursion(atom)):
        condition = case.conclusion.args[0]
        equation = logic.modus_ponens(case, logic.assume(condition))
        equation = rewritten(equation, identity(n - 1, _before(n)))
        for term in outer:
            inner = logic.rewrite(term.args[0], [equation])
            found.append(logic.discharge(condition, replaced(term, inner)))
    return found


@law(*RANGE, SEQUENCE, SIGMA_ALGEBRA)
def mean_of_sum(low: Term, high: Term, f: Term, given: Term) -> Theorem:
    def claim(n: Term) -> Term:
        means = total(low, n, lambda k: expectation(f(k), given))
        return integrable(total(low, n, f)) & equal(expectation(total(low, n, f), given), means)

    def facts(n: Term) -> list[Theorem]:
        atom = total(low, n, f)
        return [
            *_unfolded(atom, integrable(atom), expectation(atom, given)),
            axioms.constancy(ZERO, given),
            axioms.additivity(total(low, _before(n), f), f(n), given),
        ]

    return by_induction(low, high, claim, lambda k: integrable(f(k)), facts)


@cache
def _integrable_of_two(op: Op) -> Callable[..., Theorem]:
    @law()
    def derivation(x: Term, y: Term) -> Theorem:
        known = suppose(integrable(x), integrable(y))
        sizes = [by(axioms.domination(abs(each), ONE, each), known) for each in (x, y)]
        bound = by(axioms.additivity(abs(x), abs(y), TRIVIAL), *sizes)
        return provided(known, by(axioms.domination(build(op, x, y), ONE, abs(x) + abs(y)), bound))

    return derivation


@cache
def integrable_extreme(op: Op) -> Callable[..., Theorem]:
    """The law that a maximum, or a minimum, of integrable terms is integrable."""
    join = _integrable_of_two(Op.MAX if op is Op.MAXIMUM else Op.MIN)

    @law(*RANGE, SEQUENCE)
    def derivation(low: Term, high: Term, f: Term) -> Theorem:
        def facts(n: Term) -> list[Theorem]:
            atom = over(op, low, n, f)
            return [*_unfolded(atom, integrable(atom)), join(over(op, low, _before(n), f), f(n))]

        def claim(n: Term) -> Term:
            return implies(low <= n, integrable(over(op, low, n, f)))

        return by_induction(low, high, claim, lambda k: integrable(f(k)), facts)

    return derivation


@law()
def mean_of_independent(x: Term, y: Term) -> Theorem:
    """𝔼[yx] = 𝔼[y] 𝔼[x] for independent and integrable x and y: condition on y."""
    own, mean = build(Op.GENERATED, y), expectation(x)
    known = suppose(independent(x, y), integrable(x), integrable(y))
    product = laws.restated(by(axioms.independent_product(x, y), known), y * x)
    itself = logic.modus_ponens(generation(own, own), laws.reflexivity(own))
    out = by(axioms.pull_out(y, x, own), known, product, itself)
    inner = derive(equal(expectation(y * x, own), mean * y), out, by(axioms.independence(x, own), known))
    tower = by(parts(axioms.tower(y * x, own, TRIVIAL))[1], laws.least(own))
    multiple = by(laws.integrable_multiple(mean, y), known, bounded_image(mean))
    outer = by(axioms.pull_out(mean, y, TRIVIAL), known, multiple, measurability(mean, TRIVIAL))
    statement = integrable(y * x) & equal(expectation(y * x), expectation(y) * mean)
    return provided(
        known, derive(statement, product, tower, replaced(tower.conclusion.args[0], inner), outer)
    )


@law(*RANGE, SEQUENCE)
def mean_of_product(low: Term, high: Term, f: Term) -> Theorem:
    """The mean of a product is the product of the means, if each factor is independent of those before it."""

    def product(n: Term) -> Term:
        return over(Op.PRODUCT, low, n, f)

    def claim(n: Term) -> Term:
        means = over(Op.PRODUCT, low, n, lambda k: expectation(f(k)))
        return integrable(product(n)) & equal(expectation(product(n)), means)

    def facts(n: Term) -> list[Theorem]:
        unfolded = _unfolded(product(n), integrable(product(n)), expectation(product(n)))
        return [*unfolded, axioms.constancy(ONE, TRIVIAL), mean_of_independent(f(n), product(_before(n)))]

    def termwise(k: Term) -> Term:
        return integrable(f(k)) & independent(f(k), product(k - 1))

    def shifted(n: Term) -> list[Theorem]:
        return [*facts(n), logic.rewrite(termwise(n), [identity(n - 1, _before(n))])]

    return by_induction(low, high, claim, termwise, shifted)
