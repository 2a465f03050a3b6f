"""The operators of the language, each with its arguments and its meaning.

Every operator is total. Outside its domain (1/0, the sum of a divergent series) it has some conventional
value, which no verdict depends on: `kernel.definedness` states what keeps a formula inside the domains.
Below, f stands for a LAMBDA, the only binder.
"""

from enum import StrEnum, auto


class Op(StrEnum):
    VARIABLE = auto()  # data: its name, in LaTeX
    BOUND = auto()  # data: a de Bruijn index
    LAMBDA = auto()  # (body); data: whether the bound variable is random
    APPLY = auto()  # (function, argument)

    NUMBER = auto()  # data: a Fraction
    PI = auto()
    INFINITY = auto()  # with NEG, only as a side of a relation, an end of an integral, or in a limit
    ADD = auto()  # two or more numbers, or arrays of one size
    NEG = auto()
    MUL = auto()  # two or more numbers
    DIV = auto()
    POW = auto()  # any base if the exponent is whole (0^0 = 1); else base > 0, or base 0 and exponent > 0
    EXP = auto()
    LN = auto()
    LOG = auto()  # (x, base)
    ABS = auto()
    SIGN = auto()
    MIN = auto()  # two or more numbers
    MAX = auto()
    FLOOR = auto()
    CEILING = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    COT = auto()
    SEC = auto()
    CSC = auto()
    SINH = auto()
    COSH = auto()
    TANH = auto()
    COTH = auto()
    SECH = auto()
    CSCH = auto()
    ARCSIN = auto()
    ARCCOS = auto()
    ARCTAN = auto()
    ARSINH = auto()
    ARCOSH = auto()
    ARTANH = auto()
    FACTORIAL = auto()  # of a natural number
    BINOMIAL = auto()  # (x, k): x(x−1)⋯(x−k+1)/k! for a natural k, and 0 for a negative integer k
    GAMMA = auto()
    ERF = auto()
    ZETA = auto()  # for arguments above 1
    IF = auto()  # (condition, then, otherwise)
    INDICATOR = auto()  # (proposition)

    SUM = auto()  # (low, high, f) over integers; 0 if high < low
    PRODUCT = auto()  # (low, high, f); 1 if high < low
    MAXIMUM = auto()  # (low, high, f), for low ≤ high
    MINIMUM = auto()
    SERIES = auto()  # (low, f): the limit of the partial sums
    SUPREMUM = auto()  # (condition, f), both lambdas: over the values that meet the condition
    INFIMUM = auto()
    INTEGRAL = auto()  # (low, high, f): oriented; improper at an end that is infinite or singular
    DERIVATIVE = auto()  # (f, point): two-sided
    LIMIT = auto()  # (f, point); data: -1 from the left, 1 from the right, 0 from both sides or at ±∞

    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    AND = auto()  # of any number of propositions; of none it is true
    OR = auto()  # of none it is false
    NOT = auto()
    IMPLIES = auto()
    IFF = auto()
    FORALL = auto()  # (f)
    EXISTS = auto()
    WHOLE = auto()  # (x): x is an integer
    CONTINUOUS = auto()  # (f, point)
    DIFFERENTIABLE = auto()  # (f, point)
    TENDS = auto()  # (f, point, value): the value may be ±∞; data: as for LIMIT
    NEAR = auto()  # (condition, point): it holds near the point, if not at it; data: as for LIMIT
    CONVERGES = auto()  # (a SERIES, INTEGRAL, LIMIT, SUPREMUM or INFIMUM): it has a finite value

    BASE_LAW = auto()  # ℙ. Every other law has a density with respect to it
    TILT = auto()  # (weight): the law with density weight / 𝔼[weight]
    TRIVIAL = auto()  # the σ-algebra of the sure and the null events
    GENERATED = auto()  # the σ-algebra of one or more random terms or σ-algebras
    HISTORY = auto()  # (low, high, f): the σ-algebra of f(low), …, f(high)
    EXPECTATION = auto()  # (x, law, σ-algebra)
    VARIANCE = auto()  # (x, law, σ-algebra)
    COVARIANCE = auto()  # (x, y, law, σ-algebra)
    SURELY = auto()  # (proposition): it holds almost surely
    BOUNDED = auto()  # (x): some constant bounds |x| almost surely
    INTEGRABLE = auto()  # (x, law)
    MEASURABLE = auto()  # (x, σ-algebra)
    COARSER = auto()  # (σ-algebra, σ-algebra): the first lies within the second
    INDEPENDENT = auto()  # two or more σ-algebras, mutually

    ZERO = auto()  # data: the Array sort
    IDENTITY = auto()  # data: the Array sort
    SCALE = auto()  # (number, array)
    MATMUL = auto()  # (array, array); a product of size 1×1 is a number
    TRANSPOSE = auto()
    INVERSE = auto()
    INVERTIBLE = auto()
    INNER = auto()  # (vector, vector)
    NORM = auto()  # (array); data: "2" (Euclidean; spectral for a matrix), "1", "inf" or "F"
    ENTRY = auto()  # (vector, i) or (matrix, i, j), from 1
    TRACE = auto()
    DETERMINANT = auto()


RELATIONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE})
CONNECTIVES = frozenset({Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.IFF})
QUANTIFIERS = frozenset({Op.FORALL, Op.EXISTS})
OVER_A_RANGE = frozenset({Op.SUM, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM})
LIMITING = frozenset({Op.SERIES, Op.INTEGRAL, Op.LIMIT, Op.SUPREMUM, Op.INFIMUM})
MOMENTS = frozenset({Op.EXPECTATION, Op.VARIANCE, Op.COVARIANCE})

REAL_FUNCTIONS = frozenset(
    {Op.EXP, Op.LN, Op.GAMMA, Op.ERF, Op.ZETA}
    | {Op.SIN, Op.COS, Op.TAN, Op.COT, Op.SEC, Op.CSC, Op.ARCSIN, Op.ARCCOS, Op.ARCTAN}
    | {Op.SINH, Op.COSH, Op.TANH, Op.COTH, Op.SECH, Op.CSCH, Op.ARSINH, Op.ARCOSH, Op.ARTANH}
)

# These look at their arguments on all outcomes at once: they bind the outcome ω, which is never written.
OVER_ALL_OUTCOMES = MOMENTS | {
    *(Op.TILT, Op.GENERATED, Op.HISTORY),
    *(Op.SURELY, Op.BOUNDED, Op.INTEGRABLE, Op.MEASURABLE),
}
