"""The plain ranges that authors leave out: positive, in (0, 1), and at least 1 for an integer."""

from collections.abc import Iterator, Sequence

from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    REAL,
    RELATIONS,
    Op,
    Term,
    build,
    fits,
    number,
    rational,
    subterms,
)
from chalkcheck.terms.opaque import obscure, spine, template_of

_COUNTS = frozenset("nNmkKT")  # these letters count things, whether or not the text says so
_FRACTIONS = frozenset([*"pq", *(f"\\{name}" for name in ("delta", "epsilon", "varepsilon", "gamma", "rho"))])
_POSITIVE = _FRACTIONS | {"t", *(f"\\{name}" for name in ("eta", "sigma", "lambda", "alpha", "beta", "tau"))}


def _quantities(claim: Term) -> list[Term]:
    """The symbols that stand for numbers, such as x, η_t and p(x), but for mere indices."""
    parts = subterms(claim, within=lambda part: part.op is not Op.APPLY)
    symbols = (part for part in parts if spine(part)[0].op is Op.VARIABLE)
    return [part for part in symbols if fits(part.sort, REAL) and not obscure(part) and not _is_an_end(part)]


def _is_an_end(quantity: Term) -> bool:
    """The size of a set is a count, but its members and the unstated ends of a range may be anything."""
    return not (template_of(spine(quantity)[0]) or "|").startswith("|")


def _name(quantity: Term) -> str:
    return spine(quantity)[0].name


def _is_count(quantity: Term) -> bool:
    return quantity.sort == INTEGER or (quantity.op is Op.VARIABLE and quantity.name in _COUNTS)


def _bounds(quantity: Term, assumed: Sequence[Term]) -> list[Term]:
    """The hypotheses that compare it with a number."""
    relations = (fact for fact in assumed if fact.op in RELATIONS and quantity in fact.args)
    return [fact for fact in relations if any(rational(side) is not None for side in fact.args)]


def _may_be_positive(quantity: Term, assumed: Sequence[Term]) -> bool:
    zero = number(0)
    allowed = (quantity >= zero, quantity > zero, zero <= quantity, zero < quantity)
    return all(fact in allowed for fact in _bounds(quantity, assumed))


def positive(claim: Term, assumed: Sequence[Term], *, evident: bool = False) -> tuple[Term, ...]:
    """Each symbol is positive, unless the text gives it another range.

    With `evident`, only those whose letter or whose place in the claim shows that they are meant to be.
    """
    in_domains = set(_in_domains(claim))
    return tuple(
        each >= 1 if _is_count(each) else each > 0
        for each in _quantities(claim)
        if _may_be_positive(each, assumed)
        and not (evident and not (_is_count(each) or each in in_domains or _name(each) in _POSITIVE))
    )


def fractional(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """Each real symbol is in (0, 1). One that the text calls positive is so only if its letter is like p."""
    below_one = (
        each < 1
        for each in _quantities(claim)
        if not _is_count(each)
        and _may_be_positive(each, assumed)
        and (_name(each) in _FRACTIONS or (each.op is Op.VARIABLE and not _bounds(each, assumed)))
    )
    return (*positive(claim, assumed), *below_one)


def large(claim: Term, assumed: Sequence[Term]) -> tuple[Term, ...]:
    """What "for large n" would say, of the counts and times that the text does not bound."""
    counts = (each for each in _quantities(claim) if _is_count(each) or _name(each) == "t")
    return tuple(
        each >= 30 for each in counts if not any(each in fact.free for fact in assumed if fact != (each >= 0))
    )


def is_likely(assumption: Term) -> bool:
    """Might an author mean it? Not that x ≤ 0, that n ≤ 1, or that ε ≥ 1."""
    if assumption.op is Op.AND:
        return all(map(is_likely, assumption.args))
    subject, bound = assumption.args
    if subject.op is not Op.VARIABLE or (value := rational(bound)) is None:
        return True
    if assumption.op in (Op.LE, Op.LT):
        return value > 0 and not _is_count(subject)
    return assumption.op is Op.NE or value < 1 or subject.name not in _FRACTIONS


def orders(claim: Term) -> Iterator[Term]:
    """That a difference in the claim has one sign."""
    for part in subterms(claim):
        match part:
            case Term(Op.ADD, (first, Term(Op.NEG, (second,)))) if part.size <= 4 and part.sort == REAL:
                yield from (first >= second, first > second, first <= second) if not part.random else ()


def known_already(claim: Term) -> tuple[Term, ...]:
    """What is taken out of a conditional expectation is meant to be measurable."""
    outside = set(subterms(claim, within=lambda part: part.op not in MOMENTS))
    moments = [part for part in subterms(claim) if part.op in MOMENTS and part.random]
    return tuple(
        dict.fromkeys(
            build(Op.MEASURABLE, each, moment.args[-1])
            for moment in moments
            for each in _quantities(moment.args[0])
            if each.random and each in outside
        )
    )


def _in_domains(claim: Term) -> Iterator[Term]:
    """The factors of denominators, and of what stands under a root or a logarithm."""
    pending = [part.args[1] for part in subterms(claim) if part.op is Op.DIV]
    pending += [part.args[0] for part in subterms(claim) if part.op is Op.LN or part.spelling == "root"]
    for part in pending:
        yield part
        pending += part.args if part.op in (Op.MUL, Op.DIV) else ()


def is_plain_range(claim: Term) -> bool:
    """It would be no news that x > 0 holds provided x > 0."""
    return claim.op in RELATIONS and all(
        side.op in (Op.VARIABLE, Op.APPLY) or rational(side) is not None for side in claim.args
    )
