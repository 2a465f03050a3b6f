"""Other things that the author may have meant: another base of log, a rounded decimal, a convention."""

from contextlib import suppress
from fractions import Fraction

from chalkcheck.argument import ranges
from chalkcheck.argument.proofs import is_contradictory
from chalkcheck.argument.trials import trial
from chalkcheck.kernel.evaluation import Undefined, Unsure
from chalkcheck.prove.polynomials import affine, gap, is_comparison
from chalkcheck.read.formula import counting_from_one, index_ranges
from chalkcheck.refute.estimates import enclosure
from chalkcheck.rules.corrections import Correction
from chalkcheck.steps import Outcome, Step, Verdict
from chalkcheck.terms import (
    INFINITE,
    INTEGER,
    LIMITING,
    MOMENTS,
    ONE,
    REAL,
    RELATIONS,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    build,
    exp,
    rational,
    subterms,
)
from chalkcheck.terms.opaque import template_of
from chalkcheck.terms.printing import latex

_IMAGINARY = ("i", r"\mathrm{i}", r"\imath")


def another_reading(step: Step, finding: Correction) -> Outcome | None:
    """What to say if the step may hold after all, as the author meant it."""

    def fails(claim: Term, facts: tuple[Term, ...]) -> bool:
        if finding.fails:
            return finding.fails(claim, facts)
        plain = () if step.complete else ranges.fractional(claim, facts)
        return all(trial(claim, each, 0.4).counterexample for each in {facts, (*facts, *plain)})

    assert step.claim is not None
    claim, facts = step.sequent.claim, finding.facts
    if not step.complete and may_be_rounded(claim):
        return Outcome(Verdict.OPEN, "It is not exact, but its decimals may be rounded.")
    if why := convention(claim) or (
        not step.complete and (other_letters(step.claim) or _other_roles(step, facts))
    ):
        return Outcome(Verdict.OPEN, f"It fails as it was read, but {why}.")
    for other in step.reading.alternatives:
        with suppress(SortError):
            if not fails(step.unfold(other), facts):
                return ambiguous(step, other)
    with suppress(SortError):
        customs = tuple(
            map(step.unfold, (*step.reading.presumable, *step.reading.laws, *index_ranges(step.claim)))
        )
        if customs and not is_contradictory((*facts, *customs)) and not fails(claim, (*facts, *customs)):
            return Outcome(
                Verdict.OPEN, f"It fails as it was read, but may hold if ${latex(all_of(customs))}$."
            )
    from_one = counting_from_one(claim), tuple(map(counting_from_one, facts))
    if from_one != (claim, facts) and not fails(*from_one):
        return Outcome(Verdict.OPEN, "It fails if 0 is a natural number, but may hold otherwise.")
    one_sided = from_the_right(claim, any(side.sort == INFINITE for side in claim.args))
    if one_sided != claim and not fails(one_sided, facts):
        return Outcome(Verdict.OPEN, "It fails for a limit from both sides, but may hold from the right.")
    for base in (2, 10) if any(map(has_bare_log, (claim, *facts))) else ():
        if not fails(in_base(claim, base), tuple(in_base(fact, base) for fact in facts)):
            return Outcome(Verdict.OPEN, f"It fails for the natural logarithm, but may hold in base {base}.")
    return None


def has_bare_log(term: Term) -> bool:
    return (term.op is Op.LN and term.spelling == "log") or any(map(has_bare_log, term.args))


def in_base(term: Term, base: int) -> Term:
    parts = [in_base(part, base) for part in term.args]
    if term.op is Op.LN and term.spelling == "log":
        return build(Op.LOG, parts[0], base)
    return term.with_args(*parts)


def from_the_right(term: Term, infinite: bool) -> Term:
    """The term with ε → 0 taken to mean ε ↓ 0. So is x → 0, if the limit is said to be infinite."""
    parts = [from_the_right(part, infinite) for part in term.args]
    if term.op is Op.LIMIT and not term.data and parts[1].data == 0 and parts[1].op is Op.NUMBER:
        if infinite or parts[0].spelling != "x":
            return build(Op.LIMIT, *parts, data=1)
    return term.with_args(*parts)


def _unit(decimal: Term) -> Fraction | None:
    """The value of the last digit, if the number was written with a point."""
    digits = decimal.spelling.partition(".")[2] if decimal.op is Op.NUMBER else ""
    return Fraction(1, 10 ** len(digits)) if digits else None


def _moved(term: Term, decimal: Term, by: Fraction) -> Term:
    if term is decimal:
        return term + by
    return term.with_args(*(_moved(part, decimal, by) for part in term.args))


def _printed(side: Term) -> Term | None:
    """The decimal of 0.25, −0.25 and 2.5 · 10⁻¹."""
    if side.op in (Op.NEG, Op.DIV) or (
        side.op is Op.MUL and all(each.op is Op.POW for each in side.args[1:])
    ):
        return _printed(side.args[0]) if side.op is not Op.DIV or side.args[1].data == 100 else None
    return side if _unit(side) else None


def may_be_rounded(claim: Term) -> bool:
    """Is the equation as true as its decimals allow?

    A side that is a decimal may be rounded or cut off. So may any other of two significant digits or more.
    """
    if _is_rounded_to_a_whole(claim):
        return True
    decimals = {each: unit for each in subterms(claim) if (unit := _unit(each))}
    if claim.op is not Op.EQ or not decimals:
        return False
    long = [each for each, unit in decimals.items() if each.value >= 10 * unit]
    if claim.free:
        return bool(long)
    with suppress(Undefined, Unsure):
        for value, shown in (claim.args, claim.args[::-1]):
            error, printed = abs(value) - abs(shown), _printed(shown)
            inputs = [each for each in long if each != printed and _printed(value) is None]
            slack = sum(_effect(error, each, decimals[each]) / 2 for each in inputs)
            last = _effect(shown, printed, decimals[printed]) if printed is not None else Fraction(0)
            same_sign = _value(value) * _value(shown) >= 0
            if same_sign and (last or slack) and -last / 2 - slack <= _value(error) < last + slack:
                return True
    return False


def _is_rounded_to_a_whole(claim: Term) -> bool:
    """1000/3 = 333, 1/7 = 14% and 2⁴⁰ = 1 · 10¹², but not 7/2 = 3, where too few digits are left."""
    if claim.op is not Op.EQ or claim.free:
        return False
    value, shown = claim.args
    value, shown = (100 * value, shown.args[0]) if shown.spelling == "%" else (value, shown)
    with suppress(Undefined, Unsure):
        match shown:
            case Term(Op.MUL, (Term(Op.NUMBER) as digits, Term(Op.POW, (ten, _)) as scale)) if ten.data == 10:
                return digits.sort == INTEGER and abs(_value(value / scale) - digits.value) <= Fraction(1, 2)
            case Term(Op.NUMBER) if shown.sort == INTEGER and shown.value >= 10 and value.sort == REAL:
                exact, written = _value(value), str(shown.value)
                last = 10 ** (len(written) - max(len(written.rstrip("0")), 2))
                near = abs(exact - shown.value) < max(Fraction(last, 2), Fraction(1))
                return near and abs(exact - round(exact)) > Fraction(1, 10**6)
    return False


def convention(claim: Term) -> str:
    """A part to which authors give another value than it has among the real numbers, if it has one."""
    infinite = any(side.sort == INFINITE for side in claim.args)
    improper = any(part.op in LIMITING for part in subterms(claim))
    large = any(abs(rational(side) or Fraction(0)) >= 10 for side in claim.args)
    for part in subterms(claim):
        value = rational(part.args[0]) if part.args else None
        match part.op:
            case Op.LN | Op.LOG if value == 0:
                return "the logarithm of 0 may have a value by convention"
            case Op.DIV if rational(part.args[1]) == 0 and (infinite or improper or value == 0):
                return "a quotient by 0 may have a value by convention"
            case Op.POW if value is not None and value < 0 and part.args[1].sort == REAL:
                return "the root of a negative number may be meant as a complex or an odd root"
            case Op.ZETA if value is not None and value < 1:
                return "ζ may be meant as its analytic continuation"
            case Op.SIN | Op.COS | Op.TAN if value is not None and abs(value) >= 10:
                return "the angle may be in degrees"
            case Op.ARCSIN | Op.ARCTAN if large:
                return "the angle may be in degrees"
    return ""


def other_letters(claim: Term) -> str:
    """A letter that may not be the real number that it was read as."""
    outside = subterms(claim, within=lambda part: part.op not in (Op.APPLY, Op.ENTRY, Op.BINOMIAL))
    indices = {each for part in subterms(claim) if part.op is Op.APPLY for each in part.args[1].free}
    units = (x for x in outside if x.op is Op.VARIABLE and x.name in _IMAGINARY and x not in indices)
    if any(not _is_a_mere_factor(each, claim) for each in units):
        return "$i$ may be the imaginary unit"
    bare = exp(ONE) in subterms(claim, within=lambda part: part.op in (*RELATIONS, Op.ADD, Op.NEG, Op.MUL))
    analytic = any(
        part.op in (Op.EXP, Op.LN, Op.POW, Op.LIMIT) and part != exp(ONE) for part in subterms(claim)
    )
    return "$e$ may be a variable" if bare and claim.free and not analytic else ""


def _is_a_mere_factor(i: Term, claim: Term) -> bool:
    """Then i² = −1 never comes into it."""
    line = affine(gap(claim), i) if is_comparison(claim) else None
    return line is not None and not any(i in each.free for each in line)


def _other_roles(step: Step, facts: tuple[Term, ...]) -> str:
    """A formula, or a definition that it uses, that may not be what it was taken for."""
    assert step.claim is not None
    left, *rest = step.claim.args or (step.claim,)
    if step.claim.op is Op.EQ and left.op in (Op.VARIABLE, Op.APPLY) and left in subterms(*rest):
        return "it may be an equation to solve"
    valued = (each.args[0] for each in (step.claim, *facts) if each.op is Op.EQ and not each.args[1].free)
    if step.claim.op is Op.EQ and left.free and not rest[0].free and list(valued).count(left) > 1:
        return "it may give the value in another example"
    defined = {symbol for symbol, _ in step.definitions}
    operands = (part.args[0] for part in subterms(step.claim) if part.op in MOMENTS)
    if any(each.free & defined and not step.unfold(each).random for each in operands):
        return "what was read as the value of a random variable may be only one of its values"
    return ""


def _value(term: Term) -> Fraction:
    return sum(enclosure(term, {}), Fraction(0)) / 2


def _effect(term: Term, decimal: Term, unit: Fraction) -> Fraction:
    return abs(_value(_moved(term, decimal, unit)) - _value(term))


def ambiguous(step: Step, other: Term) -> Outcome:
    name = _doubtful_letter(step, other)
    if name is None:
        reason = f"It may also be read as ${latex(other)}$, and the two readings disagree."
        return Outcome(Verdict.OPEN, reason, suggestion="Add brackets to say which is meant.")
    choices = (rf"assume {name} \text{{ is a function}}", rf"assume {name} \in \mathbb{{R}}")
    return Outcome(
        Verdict.OPEN,
        f"${name}(\\ldots)$ may be a product or the value of a function, and the two readings disagree.",
        suggestion=" or ".join(comment(step, choice) for choice in choices),
    )


def comment(step: Step, text: str) -> str:
    return f"<!-- check: {text} -->" if step.reading.markdown else f"% check: {text}"


def _doubtful_letter(step: Step, other: Term) -> str | None:
    """The letter that is a function in one of the two readings only."""
    assert step.claim is not None
    return min(functions(step.claim) ^ functions(other), default=None)


def functions(term: Term) -> set[str]:
    return {each.name for each in term.free if isinstance(each.sort, Function) and template_of(each) is None}
