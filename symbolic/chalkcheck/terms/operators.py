"""The operators of the language, each with its arguments and its meaning.

Every operator is total. Outside its domain (1/0, the sum of a divergent series) it has some conventional
value, which no verdict depends on: `kernel.definedness` states what keeps a formula inside the domains.
Below, f stands for a LAMBDA, the only binder.
"""

from __future__ import annotations


class Op(str):
    """Not an Enum, whose members Python 3.11 is so slow to look up that a proof takes a fifth longer."""

    __slots__ = ()

    def __new__(cls, name: str) -> Op:
        return OPERATORS[name]

    def __reduce__(self) -> tuple[type[Op], tuple[str]]:
        return Op, (str(self),)

    VARIABLE: Op  # data: its name, in LaTeX
    BOUND: Op  # data: a de Bruijn index
    LAMBDA: Op  # (body); data: whether the bound variable is random
    APPLY: Op  # (function, argument)

    NUMBER: Op  # data: a Fraction
    PI: Op
    INFINITY: Op  # with NEG, only as a side of a relation, an end of an integral, or in a limit
    ADD: Op  # two or more numbers, or arrays of one size
    NEG: Op
    MUL: Op  # two or more numbers
    DIV: Op
    POW: Op  # any base if the exponent is whole (0^0 = 1); else base > 0, or base 0 and exponent > 0
    EXP: Op
    LN: Op
    LOG: Op  # (x, base)
    ABS: Op
    SIGN: Op
    MIN: Op  # two or more numbers
    MAX: Op
    FLOOR: Op
    CEILING: Op
    SIN: Op
    COS: Op
    TAN: Op
    SINH: Op
    COSH: Op
    TANH: Op
    ARCSIN: Op
    ARCTAN: Op
    FACTORIAL: Op  # of a natural number
    BINOMIAL: Op  # (x, k): x(x−1)⋯(x−k+1)/k! for a natural k, and 0 for a negative integer k
    GAMMA: Op
    ERF: Op
    ZETA: Op  # for arguments above 1
    IF: Op  # (condition, then, otherwise)
    INDICATOR: Op  # (proposition)

    SUM: Op  # (low, high, f) over integers; 0 if high < low
    PRODUCT: Op  # (low, high, f); 1 if high < low
    MAXIMUM: Op  # (low, high, f), for low ≤ high
    MINIMUM: Op
    SERIES: Op  # (low, f): the limit of the partial sums
    SUPREMUM: Op  # (condition, f), both lambdas: over the values that meet the condition
    INFIMUM: Op
    INTEGRAL: Op  # (low, high, f): oriented; improper at an end that is infinite or singular
    DERIVATIVE: Op  # (f, point): two-sided
    LIMIT: Op  # (f, point); data: -1 from the left, 1 from the right, 0 from both sides or at ±∞

    EQ: Op
    NE: Op
    LT: Op
    LE: Op
    GT: Op
    GE: Op
    AND: Op  # of any number of propositions; of none it is true
    OR: Op  # of none it is false
    NOT: Op
    IMPLIES: Op
    IFF: Op
    FORALL: Op  # (f)
    EXISTS: Op
    WHOLE: Op  # (x): x is an integer
    CONTINUOUS: Op  # (f, point)
    DIFFERENTIABLE: Op  # (f, point)
    TENDS: Op  # (f, point, value): the value may be ±∞; data: as for LIMIT
    NEAR: Op  # (condition, point): it holds near the point, if not at it; data: as for LIMIT
    CONVERGES: Op  # (a SERIES, INTEGRAL, LIMIT, SUPREMUM or INFIMUM): it has a finite value

    BASE_LAW: Op  # ℙ. Every other law has a density with respect to it
    TILT: Op  # (weight): the law with density weight / 𝔼[weight]
    TRIVIAL: Op  # the σ-algebra of the sure and the null events
    GENERATED: Op  # the σ-algebra of one or more random terms or σ-algebras
    HISTORY: Op  # (low, high, f): the σ-algebra of f(low), …, f(high)
    EXPECTATION: Op  # (x, law, σ-algebra)
    VARIANCE: Op  # (x, law, σ-algebra)
    COVARIANCE: Op  # (x, y, law, σ-algebra)
    SURELY: Op  # (proposition): it holds almost surely
    BOUNDED: Op  # (x): some constant bounds |x| almost surely
    INTEGRABLE: Op  # (x, law)
    MEASURABLE: Op  # (x, σ-algebra)
    COARSER: Op  # (σ-algebra, σ-algebra): the first lies within the second
    INDEPENDENT: Op  # two or more σ-algebras, mutually

    ZERO: Op  # data: the Array sort
    IDENTITY: Op  # data: the Array sort
    SCALE: Op  # (number, array)
    MATMUL: Op  # (array, array); a product of size 1×1 is a number
    TRANSPOSE: Op
    INVERSE: Op
    INVERTIBLE: Op
    INNER: Op  # (vector, vector)
    NORM: Op  # (array); data: "2" (Euclidean; spectral for a matrix), "1", "inf" or "F"
    ENTRY: Op  # (vector, i) or (matrix, i, j), from 1
    TRACE: Op
    DETERMINANT: Op


OPERATORS = {name.lower(): str.__new__(Op, name.lower()) for name in Op.__annotations__}
for _name, _operator in OPERATORS.items():
    setattr(Op, _name.upper(), _operator)

RELATIONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE})
CONNECTIVES = frozenset({Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.IFF})
QUANTIFIERS = frozenset({Op.FORALL, Op.EXISTS})
OVER_A_RANGE = frozenset({Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM})
LIMITING = frozenset({Op.SERIES, Op.INTEGRAL, Op.LIMIT, Op.SUPREMUM, Op.INFIMUM})
MOMENTS = frozenset({Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE})

REAL_FUNCTIONS = frozenset(
    {Op.EXP, Op.LN, Op.GAMMA, Op.ERF, Op.ZETA}
    | {Op.SIN, Op.COS, Op.TAN, Op.ARCSIN, Op.ARCTAN, Op.SINH, Op.COSH, Op.TANH}
)

# These look at their arguments on all outcomes at once: they bind the outcome ω, which is never written.
OVER_ALL_OUTCOMES = MOMENTS | {
    *(Op.TILT, Op.GENERATED, Op.HISTORY),
    *(Op.SURELY, Op.BOUNDED, Op.INTEGRABLE, Op.MEASURABLE),
}
