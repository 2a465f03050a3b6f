"""The binomial theorem."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import whole_power_of_sum
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.memory import derived
from chalkcheck.prove.analysis.products import as_powers, coefficients, raised
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import for_all, given
from chalkcheck.prove.polynomials import canonical, constant
from chalkcheck.prove.scalars.factorials import binomial
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import INTEGER, ONE, ZERO, Op, Term, bind, equal, implies, multiply, summation, variable

_WORK = 50


def _induction(context: Context, statement: Term, base: Theorem, step: Theorem) -> Theorem:
    law = logic.induction(statement, ZERO)
    start, onward = law.conclusion.args[0].args
    n = variable(statement.spelling, INTEGER)
    return given(
        law, context.linearly(start, base), logic.generalize(n, context.linearly(onward.args[0](n), step))
    )


def _derive(context: Context) -> Theorem:
    """By induction on n, from a formula for the first m terms of the next row, by induction on m."""
    a, b = variable("a"), variable("b")
    k, m, n = (variable(name, INTEGER) for name in "kmn")

    def row(n: Term, m: Term) -> Term:
        return summation(k, 0, m, binomial(n, k) * a**k * b ** (n - k))

    def partly(m: Term) -> Term:
        return equal(row(n + 1, m), (a + b) * row(n, m) - binomial(n, m) * a ** (m + 1) * b ** (n - m))

    natural = context.assuming(n >= 0)
    inside = natural.assuming(m >= 0, m + 1 <= n)
    inside = inside.knowing(inside.granted(whole_power_of_sum(b, n - m - 1, ONE)), logic.assume(partly(m)))
    step = logic.discharge((m >= 0) & (m + 1 <= n) & partly(m), inside.prove(partly(m + 1), 1))
    rows = _induction(context, bind(m, implies(m <= n, partly(m))), natural.prove(partly(ZERO), 1), step)
    last = context.linearly(partly(n), logic.specialize(rows, n), logic.assume(n >= 0))

    def expansion(n: Term) -> Term:
        return equal(row(n, n), (a + b) ** n)

    onward = natural.knowing(last, logic.assume(expansion(n))).prove(expansion(n + 1), 1)
    step = logic.discharge((n >= 0) & expansion(n), onward)
    return for_all(
        [a, b], _induction(context, bind(n, expansion(n)), context.prove(expansion(ZERO), 1), step)
    )


def binomial_sum(context: Context, core: Term, k: Term) -> tuple[Term, Theorem]:
    """A constant c and the theorem Σ C(n,k) aᵏ bⁿ⁻ᵏ = (a + b)ⁿ, where the core is c times the k-th term."""
    _, powers = as_powers(core, k)
    n = next((base.args[0] for base in powers if base.op is Op.BINOMIAL and base.args[1] == k), None)
    if n is None or k in n.free or n.sort != INTEGER or powers.pop(binomial(n, k)) != ONE:
        raise Stuck
    a, b, c = list[Term](), list[Term](), list[Term]()
    for base, power in powers.items():
        line = coefficients(power, k) or []
        require(len(line) == 2 and k not in base.free)
        falling = constant(line[1]) == -1 and n.free <= line[0].free
        (b if falling else a).append(base if falling else raised(base, line[1]))
        c.append(raised(base, canonical(line[0] - n) if falling else line[0]))
    law = logic.specialize(derived(context, "binomial", _WORK, _derive), multiply(a), multiply(b), n)
    return multiply(c), context.remark(context.granted(law), "Use the binomial theorem.")
