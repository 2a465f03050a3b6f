"""What a symbol's declaration says, as propositions. SymPy simplifies with these, so each is recorded."""

from collections.abc import Iterable
from functools import cache

from sympy import Basic, Dummy, Symbol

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


def distinct(symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
    """The symbols, once each. No two may look alike on the page."""
    by_name: dict[str, Symbol] = {}
    for symbol in symbols:
        if by_name.setdefault(variable_of(symbol).name, symbol) != symbol:
            raise namesakes(symbol)
    return tuple(by_name.values())


def namesakes(symbol: Symbol) -> UsageError:
    return UsageError(f"two different symbols are called {symbol}: declare it once, or rename one of them")


def keeps_sign(symbol: Symbol, low: Basic, high: Basic) -> bool:
    """Does all of the range evidently have the sign that the symbol was declared with?"""
    match sign_of(symbol):
        case None:
            return True
        case "nonzero":
            return bool(low.is_positive or high.is_negative)
        case sign:
            return bool(getattr(low if sign in ("positive", "nonnegative") else high, f"is_{sign}"))


def need_sign(symbol: Symbol, low: Basic, high: Basic, *, open_ends: bool = False) -> None:
    """A sum or an integral has no room for a guard, so its range must do the guard's work."""
    if open_ends:
        side = "nonnegative" if symbol.is_nonnegative else "nonpositive"
        kept = not sign_of(symbol) or all(getattr(end, f"is_extended_{side}") for end in (low, high))
    else:
        kept = keeps_sign(symbol, low, high)
    if not kept:
        raise UsageError(
            f"{symbol} is declared {sign_of(symbol)}, which it need not be from {low} to {high}: "
            "declare it without a sign"
        )
