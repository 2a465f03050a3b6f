"""Expectations, laws and σ-algebras as SymPy objects."""

from typing import Any, ClassVar

from sympy import Basic, Expr, S, Symbol

from chalkcheck.script.analysis import Scalar
from chalkcheck.script.arrays import Tabular
from chalkcheck.script.logic import Binder, Inert, Proposition, Range, operand, split_range
from chalkcheck.terms import SIGMA_ALGEBRA, Op, Term, build


class Indicator(Inert, Scalar):
    """`Indicator(event)`: 1 on the event and 0 off it."""

    op = Op.INDICATOR
    is_integer = True


class Structure(Inert, Expr):
    """A law or a σ-algebra."""

    is_commutative = True
    is_number = False


class BaseLaw(Structure):
    op = Op.BASE_LAW


class Tilt(Structure):
    op = Op.TILT


class Trivial(Structure):
    op = Op.TRIVIAL


class Generated(Structure):
    op = Op.GENERATED


class Past(Binder, Structure):
    op = Op.HISTORY


BASE_LAW, TRIVIAL = BaseLaw(), Trivial()


def tilted(weight: object) -> Tilt:
    """The law with density weight / E[weight]."""
    return Tilt(weight)


def conditioned(event: object) -> Tilt:
    """The law P( · | event)."""
    return Tilt(Indicator(event))


def sigma(*sources: object) -> Basic:
    """The σ-algebra that random variables, events or σ-algebras generate. `sigma()` is the trivial one."""
    return Generated(*sources) if sources else TRIVIAL


def history(body: object, over: Range) -> Past:
    """`history(X[s], (s, 1, t))` is σ(X_1, …, X_t)."""
    return Past(*split_range(over), body)


def algebra_of(source: Term) -> Term:
    """What a converted source generates, unless it is a σ-algebra already."""
    return source if source.sort == SIGMA_ALGEBRA else build(Op.GENERATED, source)


def _algebra(given: object) -> Basic:
    return sigma(*given) if isinstance(given, tuple | list) else operand(given)


class Moment(Inert):
    """Its last two arguments are a law and what is given."""

    letter: ClassVar[str]

    def _sympystr(self, printer: Any) -> str:
        *parts, law, given = map(printer.doprint, self.args)
        parts += [f"given={given}"] * (self.args[-1] != TRIVIAL) + [f"law={law}"] * (
            self.args[-2] != BASE_LAW
        )
        return f"{self.letter}({', '.join(parts)})"


class Expectation(Moment, Scalar):
    op, letter = Op.EXPECTATION, "E"

    def _eval_derivative(self, x: Symbol) -> Expr:
        """SymPy differentiates under the sign. That this is allowed is for the kernel to prove."""
        body, law, given = self.args
        if x in law.free_symbols | given.free_symbols:
            return super()._eval_derivative(x)
        derivative = body.diff(x)
        return S.Zero if derivative == 0 else Expectation(derivative, law, given)


class Probability(Moment, Scalar):
    op, letter = Op.EXPECTATION, "P"


class Variance(Moment, Scalar):
    op, letter = Op.VARIANCE, "Var"


class Covariance(Moment, Scalar):
    op, letter = Op.COVARIANCE, "Cov"


class MeanArray(Moment, Tabular):
    op, letter = Op.EXPECTATION, "E"


def E(x: object, given: object = TRIVIAL, law: object = BASE_LAW) -> Moment:
    """The expectation. `given` is a σ-algebra, a random variable, or a list of them."""
    return (MeanArray if operand(x).is_commutative is False else Expectation)(x, law, _algebra(given))


def P(event: object, given: object = TRIVIAL, law: object = BASE_LAW) -> Probability:
    return Probability(event, law, _algebra(given))


def Var(x: object, given: object = TRIVIAL, law: object = BASE_LAW) -> Variance:
    return Variance(x, law, _algebra(given))


def Cov(x: object, y: object, given: object = TRIVIAL, law: object = BASE_LAW) -> Covariance:
    return Covariance(x, y, law, _algebra(given))


class AlmostSurely(Inert, Proposition):
    """A claim or a hypothesis holds almost surely as it is. This is for a part of one."""

    op = Op.SURELY


class Bounded(Inert, Proposition):
    """`Bounded(X)`: some constant bounds |X| almost surely."""

    op = Op.BOUNDED


class Integrability(Inert, Proposition):
    op = Op.INTEGRABLE


def Integrable(x: object, law: object = BASE_LAW) -> Integrability:
    return Integrability(x, law)


class Measurable(Inert, Proposition):
    """`Measurable(X, G)`, for a random variable or an event."""

    op = Op.MEASURABLE


class Coarser(Inert, Proposition):
    """`Coarser(G, H)`: the σ-algebra G lies within H."""

    op = Op.COARSER


class Independent(Inert, Proposition):
    """`Independent(X, Y, G)`: random variables, events or σ-algebras, mutually."""

    op = Op.INDEPENDENT
