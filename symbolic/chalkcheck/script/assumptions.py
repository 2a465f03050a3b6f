"""What a symbol's declaration says, as propositions. SymPy simplifies with these, so each is recorded."""

from functools import cache

from sympy import Dummy, Symbol

from chalkcheck.script.errors import UsageError
from chalkcheck.script.names import shown
from chalkcheck.script.symbols import Declared
from chalkcheck.terms import INTEGER, REAL, Op, Term, build, forall, implies, variable

SIGNS = {"positive": Op.GT, "negative": Op.LT, "nonnegative": Op.GE, "nonpositive": Op.LE, "nonzero": Op.NE}


@cache
def sign_of(symbol: Symbol) -> str | None:
    """The sign that a symbol was declared with. Any assumption but that and `integer` is refused."""
    if isinstance(symbol, Dummy):
        raise UsageError(f"{symbol} is a Dummy, which has no name of its own: substitute a symbol for it")
    known = symbol.assumptions0
    sign = next((sign for sign in SIGNS if known.get(sign)), None)
    recorded = dict.fromkeys(filter(None, ["integer" if symbol.is_integer else "real", sign]), True)
    if not known.items() <= Symbol("x", **recorded).assumptions0.items():
        raise UsageError(
            f"{symbol} is declared with an assumption that cannot be recorded. A symbol may be real or "
            f"integer, and {', '.join(SIGNS)}: say the rest with `assume`"
        )
    return sign


def variable_of(symbol: Symbol) -> Term:
    if isinstance(symbol, Declared):
        return symbol.term
    sign_of(symbol)
    return variable(shown(symbol.name), INTEGER if symbol.is_integer else REAL)


def declared_facts(symbol: Symbol, term: Term) -> list[Term]:
    """The assumptions of `symbol`, said of `term`."""
    if isinstance(symbol, Declared):
        return [_increasing(term)] if symbol.shape.increasing else []
    sign = sign_of(symbol)
    return [build(SIGNS[sign], term, 0)] if sign else []


def _increasing(filtration: Term) -> Term:
    s, t = variable("s", INTEGER), variable("t", INTEGER)
    earlier, later = (filtration(time).spelled("_") for time in (s, t))
    return forall([s, t], implies(s <= t, build(Op.COARSER, earlier, later)))
