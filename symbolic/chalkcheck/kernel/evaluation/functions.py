"""Powers and the named functions, with their domains, on every kind of number."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import prod

from flint import arb, fmpq, fmpz

from chalkcheck.kernel.evaluation.numbers import (
    ENDLESS,
    EXACT_BITS,
    HALF,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NOUGHT,
    NULL,
    POSITIVE,
    UNIT,
    Number,
    Quantity,
    Signs,
    Span,
    Undefined,
    Unsure,
    bounds,
    enclose,
    hull,
    is_integer,
    require,
    signs,
    span,
    tidy,
)
from chalkcheck.terms import Op

# What a rational turns into on the way to an irrational result: a ball, or else a symbolic number.
inexact: ContextVar[Callable[[fmpq], Number]] = ContextVar("inexact", default=arb)

_LONGEST_PRODUCT = 1500


@dataclass(frozen=True, eq=False)
class Elementary:
    """A function that is smooth wherever its `slope` has a value."""

    op: Op
    on_ball: Callable[[arb], arb]
    slope: Callable[[Number], Number]
    exact: Mapping[int, int] = field(default_factory=dict)  # some of its values
    domain: tuple[tuple[int, Signs], ...] = ()  # each a number c, and the signs that x − c may have
    rising: tuple[float, float] | None = (-float("inf"), float("inf"))  # a range on which it increases

    def __call__(self, x: Number) -> Number:
        for edge, allowed in self.domain:
            require(x - fmpq(edge) if edge else x, allowed, f"{self.op} is outside its domain")
        if type(x) is fmpq:
            if x.q == 1 and int(x.p) in self.exact:
                return fmpq(self.exact[int(x.p)])
            x = inexact.get()(x)
        return x.apply(self) if isinstance(x, Quantity) else tidy(self.on_ball(x))

    def image(self, x: Span) -> Span:
        if self.op is Op.COSH:
            x = x.magnitude()
        if self.rising and self.rising[0] <= x.low and x.high <= self.rising[1]:
            low, high = self.on_ball(x.low), self.on_ball(x.high)
            if self.op is Op.EXP:
                return Span(low if low > 0 else 0, high, nonzero=True)
            return Span(low, high)
        if self.op in (Op.SIN, Op.COS):
            return self._wave(x)
        return span(tidy(self.on_ball(x.ball())))

    def _wave(self, x: Span) -> Span:
        """Between its values at the ends, unless a crest or a trough lies within."""
        if not x.high - x.low < 7:
            return Span(-1, 1)
        ends = span(hull(self.on_ball(x.low), self.on_ball(x.high)))
        turns = x.ball() / (2 * arb.pi()) - (fmpq(1, 4) if self.op is Op.SIN else 0)
        low = -1 if (turns + HALF).contains_integer() else max(ends.low, arb(-1))
        return Span(low, 1 if turns.contains_integer() else min(ends.high, arb(1)))


def _digamma(x: Number) -> Number:
    return tidy(span(x).ball().digamma())


def _no_slope(_: Number) -> Number:
    raise Unsure("the derivative of ζ is not known")


_UP = float("inf")
exp: Elementary = Elementary(Op.EXP, arb.exp, lambda x: exp(x), {0: 1})
ln = Elementary(Op.LN, arb.log, lambda x: reciprocal(x), {1: 0}, ((0, POSITIVE),))
sin: Elementary = Elementary(Op.SIN, arb.sin, lambda x: cos(x), {0: 0}, rising=(-1.5, 1.5))
cos: Elementary = Elementary(Op.COS, arb.cos, lambda x: -sin(x), {0: 1}, rising=None)
sinh: Elementary = Elementary(Op.SINH, arb.sinh, lambda x: cosh(x), {0: 0})
cosh: Elementary = Elementary(Op.COSH, arb.cosh, lambda x: sinh(x), {0: 1}, rising=(0, _UP))
tanh = Elementary(Op.TANH, arb.tanh, lambda x: power(cosh(x), fmpq(-2)), {0: 0})
arctan = Elementary(Op.ARCTAN, arb.atan, lambda x: reciprocal(UNIT + square(x)), {0: 0})
arcsin = Elementary(
    Op.ARCSIN,
    arb.asin,
    lambda x: power(UNIT - square(x), -HALF),
    {0: 0},
    ((-1, NONNEGATIVE), (1, NONPOSITIVE)),
)
erf = Elementary(Op.ERF, arb.erf, lambda x: fmpq(2) * power(pi(), -HALF) * exp(-square(x)), {0: 0})
_zeta = Elementary(Op.ZETA, arb.zeta, _no_slope, domain=((1, POSITIVE),), rising=None)
_gamma = Elementary(Op.GAMMA, arb.gamma, lambda x: gamma(x) * _digamma(x), rising=(1.5, _UP))


def pi() -> Number:
    return fmpq(4) * arctan(UNIT)


def gamma(x: Number) -> Number:
    if is_integer(x):
        require(x, POSITIVE, "Γ has a pole")
        if x <= _LONGEST_PRODUCT:
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return _gamma(x)


def zeta(x: Number) -> Number:
    if -1 in signs(x - UNIT):
        raise Unsure("the continuation of ζ may be meant")
    return _zeta(x)


def square(x: Number) -> Number:
    return power(x, fmpq(2))


def reciprocal(x: Number) -> Number:
    require(x, NONZERO, "division by zero")
    return x.power(-UNIT) if isinstance(x, Quantity) else tidy(1 / x)


def divide(x: Number, y: Number) -> Number:
    return x * reciprocal(y)


def power(base: Number, exponent: Number, *, whole: bool = False) -> Number:
    """`whole` says that the exponent is an integer, though we may not know which."""
    if is_integer(exponent):
        return _whole_power(base, exponent)
    possible = signs(base)
    if possible == POSITIVE:
        return _root(base, exponent) if type(exponent) is fmpq else exp(exponent * ln(base))
    if possible == NULL:
        if not signs(exponent) <= NONZERO:
            raise Unsure("the exponent of 0 may be 0")
        require(exponent, POSITIVE, "0 has no negative power")
        return NOUGHT
    if possible == NONNEGATIVE and signs(exponent) == POSITIVE:
        if type(exponent) is fmpq:
            return (base if isinstance(base, Quantity) else span(base)).power(exponent)
        top, exponent = span(base).high, enclose(exponent)
        return hull(NOUGHT, power(top, exponent)) if top.is_finite() else Span(0, ENDLESS)
    if possible == NEGATIVE and whole:
        return cos(pi() * exponent) * power(-base, exponent)
    if possible == NEGATIVE and type(exponent) is fmpq and exponent.q % 2 == 0:
        raise Undefined("an even root of a negative number")
    raise Unsure("the base of a power may be negative")


def _whole_power(base: Number, exponent: fmpq) -> Number:
    if not exponent:
        return UNIT
    if exponent < 0:
        require(base, NONZERO, "division by zero")
    if type(base) is fmpq:
        if base.q == 1 and abs(base) <= 1:
            return base if exponent.p % 2 else abs(base)
        if base.height_bits() * abs(exponent) <= EXACT_BITS:
            return base ** int(exponent.p)
        base = arb(base)
    if exponent.height_bits() > 1000:
        raise Unsure("an exponent is too large")
    if type(base) is arb and not signs(base) <= NONZERO:
        base = span(base)  # Arb gives NaN for the powers of a ball around 0
    return base.power(exponent) if isinstance(base, Quantity) else tidy(base**exponent.p)


def _root(base: Number, exponent: fmpq) -> Number:
    if type(base) is fmpq:
        if base == 1:
            return base
        if exponent.q <= base.height_bits():
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return _whole_power(root, fmpq(exponent.p))
        base = inexact.get()(base)
    return base.power(exponent) if isinstance(base, Quantity) else tidy(base**exponent)


def absolute(x: Number) -> Number:
    possible = signs(x)
    if possible <= NONNEGATIVE or possible <= NONPOSITIVE:
        return x if possible <= NONNEGATIVE else -x
    return span(x).magnitude() if type(x) in (arb, Span) else power(square(x), HALF)  # symbolic: |x|² = x²


def sign(x: Number) -> Number:
    possible = signs(x)
    return hull(fmpq(min(possible)), fmpq(max(possible)))


def maximum(x: Number, y: Number) -> Number:
    possible = signs(x - y)
    if possible <= NONNEGATIVE or possible <= NONPOSITIVE:
        return x if possible <= NONNEGATIVE else y
    x, y = span(x), span(y)
    return Span(max(x.low, y.low), max(x.high, y.high))


def minimum(x: Number, y: Number) -> Number:
    return -maximum(-x, -y)


def floor(x: Number) -> Number:
    if type(x) is fmpq:
        return fmpq(x.floor())
    low, high = bounds(x)
    if low is None or high is None:
        return span(x) + Span(-1, 0)
    return hull(fmpq(low.floor()), fmpq(high.floor()))


def is_whole(x: Number) -> bool | None:
    if type(x) is fmpq:
        return bool(x.q == 1)
    low, high = bounds(x)
    return False if low is not None and high is not None and low.ceil() > high else None


def require_whole(x: Number) -> None:
    if not is_whole(x):
        raise Unsure("an integer is needed, unless Γ is meant")


def factorial(n: Number) -> Number:
    """The caller has checked that n is an integer."""
    require(n, NONNEGATIVE, "the factorial of a negative number")
    return gamma(n + UNIT)


def binomial(x: Number, k: Number) -> Number:
    """The caller has checked that k is an integer."""
    if signs(k) == NEGATIVE:
        return NOUGHT
    if is_integer(x) and is_integer(k) and x >= 0:
        if k > x:
            return NOUGHT
        k = min(k, x - k)
        if x <= EXACT_BITS:
            return fmpq(fmpz.bin_uiui(int(x.p), int(k.p)))
    if is_integer(k) and k <= 100:
        return divide(prod((tidy(x - fmpq(j)) for j in range(int(k.p))), start=UNIT), factorial(k))
    if signs(k) <= NONNEGATIVE and signs(x - k) <= NONNEGATIVE:
        return divide(gamma(x + UNIT), gamma(k + UNIT) * gamma(x - k + UNIT))
    raise Unsure("a binomial coefficient is out of reach")


OF_ONE_NUMBER: dict[Op, Callable[[Number], Number]] = {
    **{f.op: f for f in (exp, ln, sin, cos, sinh, cosh, tanh, arcsin, arctan, erf)},
    Op.TAN: lambda x: divide(sin(x), cos(x)),
    Op.GAMMA: gamma,
    Op.ZETA: zeta,
    Op.ABS: absolute,
    Op.SIGN: sign,
    Op.FLOOR: floor,
    Op.CEILING: lambda x: -floor(-x),
}
