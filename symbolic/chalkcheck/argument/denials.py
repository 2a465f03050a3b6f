"""Provisos that the author would not grant, since the text rules them out or they are plainly false."""

import re
from collections.abc import Sequence

from chalkcheck.argument import ranges
from chalkcheck.argument.proofs import in_words, is_contradictory
from chalkcheck.argument.trials import convexity, trial
from chalkcheck.argument.views import relevant, written_out
from chalkcheck.hints import IN_SOME_CASES
from chalkcheck.kernel.evaluation import holds
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.gradient import SMOOTH
from chalkcheck.notions.defined.laws import normal, rademacher
from chalkcheck.prove.polynomials import is_inequality
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.symbols import head, what_is_said
from chalkcheck.steps import Step
from chalkcheck.terms import (
    INTEGER,
    ONE,
    OVER_A_RANGE,
    PROPOSITION,
    REAL,
    ZERO,
    Function,
    Op,
    Term,
    conjuncts,
    in_order,
    number,
    opened,
    subterms,
    unbind,
    unfold,
    variable,
)

_INDICES = re.compile(r"_(\{[^{}]*\}|\w)")
_LARGE = 30
_LEAVES = (Op.VARIABLE, Op.LAMBDA)


def is_denied(step: Step, granted: tuple[Term, ...], recalled: Sequence[Term]) -> bool:
    """`granted` are ranges and the like, and `recalled` are formulas of the text. All are written out."""
    tests = (
        _bends_the_other_way,
        _signs_what_is_between_bars,
        _signs_what_has_both_signs,
        _parts_what_is_tied,
        _bounds_a_smoothness,
        _is_denied_in_words,
    )
    return (
        _was_just_denied(step, granted)
        or _leave_a_sign_idle(step, granted)
        or any(_settles_its_own_test(_as_written(step), each) for each in map(what_is_said, granted))
        or _averages_only_constants(step)
        or _orders_complex_numbers(step.sequent.claim)
        or any(test(step, each) for each in (*granted, *recalled) for test in tests)
        or any(map(_is_false, recalled))
        or any(map(_contradicts_itself, recalled))
    )


def _as_written(step: Step) -> Term:
    """Its claim without the cases that a notion brings with it, which are none of the author's."""
    assert step.claim is not None
    return unfold(step.claim, step.definitions)


def _was_just_denied(step: Step, granted: tuple[Term, ...]) -> bool:
    """An author who has just said that A ≤ 0 has not left out that A > 0."""
    symbols = {x for each in granted for x in each.free}
    said = (
        each.term for each in written_out(step).statements if each.offer.near and each.term.free <= symbols
    )
    bounds = (each for each in said if is_inequality(each) and not all(side.free for side in each.args))
    return any(is_contradictory((*granted, each)) for each in bounds)


def _is_denied_in_words(step: Step, proviso: Term) -> bool:
    """That rₜ ≥ 0, where r "may be negative"."""
    denied = step.reading.unconventional
    return bool(denied) and _INDICES.sub("", in_words(proviso).rpartition(r"\colon ")[2]).startswith(denied)


def _bends_the_other_way(step: Step, proviso: Term) -> bool:
    """That f is concave, where the text keeps it below its chords, or convex, where it keeps it above."""
    if not (shape := convexity(proviso)):
        return False
    said = (*step.written_out, *(each.term for each in written_out(step).statements if each.offer.near))
    laws = (what_is_said(each) for each in said if each.op is Op.FORALL and proviso.free <= each.free)
    between = (
        x for x in laws if is_inequality(x) and x.args[0].op is Op.APPLY and x.args[0].args[1].op is Op.ADD
    )
    return any((each.op in (Op.LE, Op.LT)) == (shape == "concave") for each in between)


def _is_a_sign(proviso: Term) -> bool:
    return proviso.op in (Op.GE, Op.GT) and proviso.args[1] == ZERO


def _signs_what_has_both_signs(step: Step, proviso: Term) -> bool:
    """That X ≥ 0, where X is centred or normal."""
    if not _is_a_sign(proviso) or not (x := proviso.args[0]).random:
        return False
    said = list(map(what_is_said, (*step.assumptions, *step.written_out)))
    means = (each.args[0] for each in said if each.op is Op.EQ and each.args[1] == ZERO)
    signed = [each.args[0] for each in means if each.op is Op.EXPECTATION]
    drawn = filter(None, map(FOLLOWS.arguments, said))
    signed += (y for y, law in drawn if normal.uses(law) or rademacher.uses(law))
    return head(x).op is Op.VARIABLE and head(x) in map(head, signed)


def _signs_what_is_between_bars(step: Step, proviso: Term) -> bool:
    """That a ≥ 0, where the author writes |a|, unless a stands bare too and its sign is evident or a case."""
    claim = step.sequent.claim
    if not _is_a_sign(proviso) or (x := proviso.args[0]).op is not Op.VARIABLE:
        return False
    if abs(x) not in subterms(claim):
        return False
    outside = subterms(claim, within=lambda each: each.op is not Op.ABS)
    is_also_bare = any(x in each.free for each in outside if each.op in _LEAVES)
    is_evident = any(each.args[:1] == (x,) for each in ranges.evident(claim, ()))
    is_meant = is_also_bare and (is_evident or step.reading.hedge == IN_SOME_CASES)
    return x.random or not is_meant


def _settles_its_own_test(claim: Term, proviso: Term) -> bool:
    """That each aᵢ ≥ 0, where the author sums over those below 0. It leaves open whether aᵢ > 0."""
    if not _is_a_sign(proviso) or (x := head(proviso.args[0])).op is not Op.VARIABLE:
        return False
    settled = (Op.LT, Op.GE, *(Op.LE, Op.GT) * (proviso.op is Op.GT))
    conditions = (each.args[0] for each in occurrences(claim) if each.op in (Op.IF, Op.INDICATOR))
    tests = (test for each in conditions for test in conjuncts(each) if test.op in settled)
    return any(head(test.args[0]) == x and test.args[1] == ZERO for test in tests)


def _averages_only_constants(step: Step) -> bool:
    """𝔼 (y − f(x))² = (y − f(x))² has lost its mean, and does not say that x and y are constant."""
    claim = step.sequent.claim
    means = (each for each in subterms(claim) if each.op is Op.EXPECTATION)
    is_guessed = any(len(each.args[0].free.intersection(step.reading.guessed)) > 1 for each in means)
    return is_guessed and not any(each.random for each in claim.free)


def _leave_a_sign_idle(step: Step, granted: tuple[Term, ...]) -> bool:
    """An author who writes max(a + b, 0), sign(a) or 1{a > 0} has not left out that a and b are positive."""
    signs = [each for each in granted if _is_a_sign(what_is_said(each))]
    parts = [each for each, _ in opened(step.sequent.claim)] if signs else []
    points = [x.args[1] for x in parts if x.op is Op.APPLY and x.args[1].sort == INTEGER]
    laws = [each.args[0] for each in signs if each.op is Op.FORALL]
    signs += [law(i) for law in laws for i in points if law.sort == Function(INTEGER, PROPOSITION)]
    tested = [x.args[0] for x in parts if x.op is Op.SIGN]
    tested += (y for x in parts if x.op in (Op.MAX, Op.MIN) and ZERO in x.args for y in x.args if y.free)
    events = (x.args[0] for x in parts if x.op is Op.INDICATOR and is_inequality(x.args[0]))
    tested += (y for x in events if ZERO in x.args for y in x.args if y.free)
    return any(
        is_contradictory((*relevant(step), *signs, case)) and not is_contradictory((*relevant(step), case))
        for each in dict.fromkeys(tested)
        for case in (each < 0, each > 0)
    )


def _orders_complex_numbers(claim: Term) -> bool:
    """Identities in exp(itX) hold whether or not i is real. Bounds and absolute values do not."""
    parts, i = list(occurrences(claim)), variable("i")
    is_complex = any(each.op in (Op.EXP, Op.COSH, Op.SINH) and i in each.free for each in parts)
    return is_complex and any(is_inequality(each) or each.op is Op.ABS for each in parts)


def _parts_what_is_tied(step: Step, proviso: Term) -> bool:
    """That X and X + Z are independent."""
    if proviso.op is not Op.INDEPENDENT:
        return False
    shared = proviso.args[0].free & proviso.args[1].free
    return any(each.random and not isinstance(each.sort, Function) for each in shared)


def _bounds_a_smoothness(step: Step, proviso: Term) -> bool:
    """That β < 1, as if the β of "β-smooth" were a rate."""
    constants = (each[1] for each in map(SMOOTH.arguments, step.assumptions) if each)
    return proviso.op is Op.LT and proviso.args[1] == ONE and proviso.args[0] in constants


def _contradicts_itself(law: Term) -> bool:
    """As xₙ = A 2ⁿ does, if it is taken for all A. Then two of its instances disagree."""
    instances: list[Term] = []
    for value in (ONE, number(2)):
        said = law
        while said.op is Op.FORALL and (x := unbind(said.args[0])[0]).sort in (REAL, INTEGER):
            said = said.args[0](value if x.sort == REAL else ONE)
        is_met = said.op is Op.IMPLIES and not said.args[0].free and holds(said.args[0], {})
        instances.append(said.args[1] if is_met else said)
    return instances[0] != instances[1] and is_contradictory(tuple(instances))


def _is_false(formula: Term) -> bool:
    """It has no free letter and fails, or it is about sums alone and fails where they are long."""
    counts = in_order(formula.free)
    has_sums = any(each.op in OVER_A_RANGE for each in occurrences(formula))
    if counts and not (has_sums and len(counts) == 1 and counts[0].sort == INTEGER):
        return False
    return trial(formula, tuple(each >= _LARGE for each in counts)).counterexample is not None
