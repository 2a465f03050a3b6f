"""Symbolic differentiation, with the conditions under which it is right.

Continuity is that of the total functions. By convention xᵖ is 0 for x < 0 unless p is whole, and arcsin is
constant beyond ±1, so that roots and arcsin are continuous at the ends of their domains.
"""

from collections.abc import Callable

from chalkcheck.kernel.functions import abbreviation
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    ONE,
    PI,
    REAL,
    TRUE,
    ZERO,
    Function,
    Op,
    Term,
    add,
    all_of,
    between,
    bind,
    build,
    cos,
    exp,
    expectation,
    fits,
    forall,
    fresh,
    implies,
    ln,
    multiply,
    number,
    rational,
    sin,
    sqrt,
    subterms,
    summation,
    unbind,
    unequal,
    whole,
)

# For each function of u: its derivative, where that holds, and where it is continuous.
_Formula = Callable[[Term], Term]
_ALWAYS: _Formula = lambda _: TRUE  # noqa: E731
_TABLE: dict[Op, tuple[_Formula, _Formula, _Formula]] = {
    Op.NEG: (lambda _: number(-1), _ALWAYS, _ALWAYS),
    Op.EXP: (exp, _ALWAYS, _ALWAYS),
    Op.LN: (lambda u: 1 / u, lambda u: u > 0, lambda u: u > 0),
    Op.SIN: (cos, _ALWAYS, _ALWAYS),
    Op.COS: (lambda u: -sin(u), _ALWAYS, _ALWAYS),
    Op.ARCTAN: (lambda u: 1 / (1 + u**2), _ALWAYS, _ALWAYS),
    Op.ARCSIN: (lambda u: 1 / sqrt(1 - u**2), lambda u: (u > -1) & (u < 1), _ALWAYS),
    Op.ERF: (lambda u: 2 * exp(-(u**2)) / sqrt(PI), _ALWAYS, _ALWAYS),
    Op.ABS: (lambda u: build(Op.SIGN, u), lambda u: unequal(u, 0), _ALWAYS),
    Op.SIGN: (lambda _: ZERO, lambda u: unequal(u, 0), lambda u: unequal(u, 0)),
    Op.FLOOR: (lambda _: ZERO, lambda u: ~whole(u), lambda u: ~whole(u)),
}


class Differentiation:
    """A term's derivative in x, valid where `smooth` holds. The term is continuous where `steady` holds."""

    def __init__(self, term: Term, x: Term) -> None:
        self._x = x
        self._smooth: list[Term] = []
        self._steady: list[Term] = []
        self._known: dict[Term, Term] = {}
        self.derivative = self._of(term)
        self.smooth, self.steady = all_of(self._smooth), all_of(self._steady)

    def _needs(self, smooth: Term, steady: Term) -> None:
        self._smooth.append(smooth)
        self._steady.append(steady)

    def _of(self, term: Term) -> Term:
        if self._x not in term.free:
            return ZERO
        if term not in self._known:
            self._known[term] = ONE if term == self._x else self._differentiate(term)
        return self._known[term]

    def _chain(self, outer: Term, inner: Term) -> Term:
        slope = self._of(inner)
        return outer if slope == ONE else slope if slope == ZERO else outer * slope

    def _differentiate(self, term: Term) -> Term:
        x = self._x
        match term:
            case Term(Op.ADD, parts):
                return add(self._of(part) for part in parts if x in part.free)
            case Term(Op.MUL, parts):
                others = (multiply(parts[:i] + parts[i + 1 :]) for i in range(len(parts)))
                return add(self._chain(rest, u) for u, rest in zip(parts, others, strict=True) if x in u.free)
            case Term(Op.DIV, (u, v)) if x not in v.free:
                return self._of(u) / v
            case Term(Op.DIV, (u, v)):
                self._needs(unequal(v, 0), unequal(v, 0))
                return (self._of(u) * v - u * self._of(v)) / v**2
            case Term(Op.POW, (u, v)):
                return self._power(u, v)
            case Term(op, (u,)) if op in _TABLE:
                slope, smooth, steady = _TABLE[op]
                self._needs(smooth(u), steady(u))
                return self._chain(slope(u), u)
            case Term(Op.MAX | Op.MIN, (u, *rest)):
                v = build(term.op, *rest) if len(rest) > 1 else rest[0]
                return self._of((u + v + (abs(u - v) if term.op is Op.MAX else -abs(u - v))) / 2)
            case Term(Op.SUM, (low, high, f)) if x not in low.free | high.free:
                k, body = unbind(f, [term])
                inner = Differentiation(body, x)
                self._needs(*(_throughout(k, low, high, each) for each in (inner.smooth, inner.steady)))
                return summation(k, low, high, inner.derivative)
            case Term(Op.EXPECTATION, (value, law, _)) if law == BASE_LAW and not term.random:
                return self._expectation(term, value)
            case Term(Op.APPLY | Op.DERIVATIVE, (f, u)) if x not in f.free and _takes_reals(f):
                return self._unknown(lambda y: term.with_args(f, y), u, term)
            case Term(Op.GAMMA, (u,)):
                y = fresh("y", [])
                self._needs(u > 0, u > 0)
                return self._chain(build(Op.DERIVATIVE, bind(y, build(Op.GAMMA, y)), u), u)
        try:
            return self._of(abbreviation(term).conclusion.args[1])
        except Refusal:
            return self._unknown(bind(x, term), x, term)

    def _power(self, u: Term, v: Term) -> Term:
        if self._x in v.free:
            self._needs(u > 0, u > 0)
            return self._chain(u**v, v * ln(u))
        p = rational(v)
        if p is not None and p.denominator == 1:
            if p < 0:
                self._needs(unequal(u, 0), unequal(u, 0))
            return self._chain(v * u ** (p - 1), u) if p else ZERO
        smooth = (u > 0) | (whole(v) & (unequal(u, 0) | (v >= 1))) if p is None else u > 0
        self._needs(smooth, smooth | (v > 0))
        return self._chain(v * u ** (v - 1), u)

    def _unknown(self, function: Callable[[Term], Term], u: Term, term: Term) -> Term:
        """The chain rule through a function whose smoothness is left as a condition."""
        y = fresh("y", [term])
        f = bind(y, function(y))
        self._needs(build(Op.DIFFERENTIABLE, f, u), build(Op.CONTINUOUS, f, u))
        return self._chain(build(Op.DERIVATIVE, f, u), u)

    def _expectation(self, term: Term, value: Term) -> Term:
        """Differentiate under 𝔼, if the outcome enters through bounded parameters of a smooth formula.

        The formula and its derivative are then jointly continuous, so bounded near x, and dominated
        convergence applies.
        """
        x = self._x
        parts = list(subterms(value, within=lambda part: x in part.free))
        inner = Differentiation(value, x)
        plain = all(_is_analytic(part) for part in parts if x in part.free and part.random)
        if not plain or inner.smooth.random:
            return self._unknown(bind(x, term), x, term)
        parameters = [part for part in parts if part.random and x not in part.free]
        bounded = [build(Op.BOUNDED, part) for part in parameters]
        self._needs(all_of([*bounded, inner.smooth]), all_of([*bounded, inner.steady]))
        return expectation(inner.derivative)


def _is_analytic(part: Term) -> bool:
    """Is the operator smooth in its random arguments, whatever their values?"""
    if part.op is Op.DIV:
        return not part.args[1].random
    if part.op is Op.POW:
        return part.args[1].op is Op.NUMBER and part.args[1].sort == INTEGER and part.args[1].value >= 0
    return part.op in (Op.ADD, Op.NEG, Op.MUL, Op.EXP, Op.SIN, Op.COS)


def _takes_reals(f: Term) -> bool:
    return isinstance(f.sort, Function) and f.sort.argument == REAL and fits(f.sort.result, REAL)


def _throughout(k: Term, low: Term, high: Term, condition: Term) -> Term:
    return TRUE if condition == TRUE else forall(k, implies(between(low, k, high), condition))
