"""What the letter of a number, and the bounds that the text gives it, say of its range."""

from collections.abc import Sequence

from chalkcheck.read.formula.conventions import FIRST_NATURAL
from chalkcheck.read.scope.symbols import stem, what_is_said
from chalkcheck.terms import (
    INTEGER,
    REAL,
    RELATIONS,
    ZERO,
    Op,
    Term,
    fits,
    number,
    rational,
    subterms,
)
from chalkcheck.terms.opaque import obscure, spine, template_of

_COUNTS = frozenset("nNmkKT")  # these letters count things, whether or not the text says so
CHANCES = frozenset(["p", "q", r"\delta", r"\gamma", r"\rho"])
_EPSILONS = frozenset([r"\epsilon", r"\varepsilon"])
FRACTIONS = CHANCES | _EPSILONS
RATES = FRACTIONS | {"r", *(f"\\{name}" for name in ("alpha", "beta", "eta", "theta", "lambda"))}
POSITIVE = FRACTIONS | {"t", *(f"\\{name}" for name in ("eta", "sigma", "lambda", "alpha", "beta", "tau"))}


def quantities(claim: Term) -> list[Term]:
    """The symbols that stand for numbers, such as x, η_t and p(x), but for mere indices."""
    parts = subterms(claim, within=lambda part: part.op is not Op.APPLY)
    symbols = (part for part in parts if spine(part)[0].op is Op.VARIABLE)
    return [part for part in symbols if fits(part.sort, REAL) and not obscure(part) and not _is_an_end(part)]


def _is_an_end(quantity: Term) -> bool:
    """The size of a set is a count, but its members and the unstated ends of a range may be anything."""
    return not (template_of(spine(quantity)[0]) or "|").startswith("|")


def letter_of(quantity: Term) -> str:
    """Its letter, as p₁ and δ′ are meant for the same kind of thing as p and δ."""
    name = spine(quantity)[0].name
    return name if template_of(spine(quantity)[0]) else stem(name)


def is_count(quantity: Term) -> bool:
    return quantity.sort == INTEGER or (quantity.op is Op.VARIABLE and letter_of(quantity) in _COUNTS)


def stated_bounds(quantity: Term, assumed: Sequence[Term]) -> list[Term]:
    """The hypotheses that compare it with a number, be it as one of several cases, or that give its law."""
    cases = (case for fact in assumed for case in (fact.args if fact.op is Op.OR else [fact]))
    laws = [
        fact for fact in assumed if r"\sim" in (template_of(spine(fact)[0]) or "") and quantity in fact.free
    ]
    relations = (fact for fact in cases if fact.op in RELATIONS and quantity in fact.args)
    return [*laws, *(fact for fact in relations if any(rational(side) is not None for side in fact.args))]


def may_be_positive(quantity: Term, assumed: Sequence[Term]) -> bool:
    zero = number(0)
    allowed = (quantity >= zero, quantity > zero, zero <= quantity, zero < quantity)
    facts = (each.args[0] for each in map(what_is_said, assumed) if each.op is Op.EQ and each.args[1] == ZERO)
    is_centred = any(x.op is Op.EXPECTATION and spine(x.args[0])[0] == spine(quantity)[0] for x in facts)
    is_centred |= quantity.random and letter_of(quantity) in _EPSILONS  # It is noise.
    is_small = letter_of(quantity) in POSITIVE  # "for ε ≤ ¼" does not mean a negative ε
    bounds = (each for each in stated_bounds(quantity, assumed) if not (is_small and _caps(each, quantity)))
    return not is_centred and all(fact in allowed for fact in bounds)


def _caps(bound: Term, quantity: Term) -> bool:
    return bound.op in (Op.LE, Op.LT) and bound.args[0] == quantity and (rational(bound.args[1]) or 0) > 0


def is_positive_by_name(quantity: Term, assumed: Sequence[Term]) -> bool:
    """An author who writes k ≥ 0 means to include 0."""
    from_zero = any(
        side is not FIRST_NATURAL and side == ZERO
        for x in stated_bounds(quantity, assumed)
        for side in x.args
    )
    return not from_zero if is_count(quantity) else letter_of(quantity) in POSITIVE


def is_plain_range(claim: Term) -> bool:
    return claim.op in RELATIONS and all(
        side.op in (Op.VARIABLE, Op.APPLY) or rational(side) is not None for side in claim.args
    )
