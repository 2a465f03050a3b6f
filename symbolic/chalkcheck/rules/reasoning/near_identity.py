r"""A step fails for made-up values, and after one small edit its sides agree for all of them.

```latex
\[ \operatorname{pen}(2 (a - b) + b) = \operatorname{pen}(2a + b) \]
```

Notation that the checker cannot evaluate gets made-up values too. The text's equations and bounds, and the
theorems that it cites, are taken to hold with equality. The edit is of a sign, number, exponent, index,
bracket, transpose, operation or letter, or of a plain factor or term. What a hypothesis could explain is left
alone: a mean that vanishes, a factor that may be 1, or a symmetry of an unknown function.
"""

from itertools import pairwise

from chalkcheck.argument.views import gist, outline
from chalkcheck.prove.polynomials import affine, gap
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import Edit
from chalkcheck.rules.near_misses import candidates, mending
from chalkcheck.rules.slips import ABSURD, Slip
from chalkcheck.rules.tightness import Setting, failing, is_plain
from chalkcheck.steps import Step
from chalkcheck.terms import INTEGER, LIMITING, MOMENTS, OVER_A_RANGE, Op, Term, subterms
from chalkcheck.terms.opaque import spine

RANK = 3
_SMALL = 14  # parts. A smaller claim may be an equation to solve, or say what a random variable is like
_MOSTLY = 0.6  # of the samples, as whole numbers may agree by accident
_JOINTS = (Op.ADD, Op.MUL, Op.DIV, Op.NEG, Op.SCALE)


def check(step: Step) -> Correction | None:
    assert step.claim is not None
    is_sharper = step.reading.loose and step.claim.op is not Op.EQ  # A better bound may have other grounds.
    slips = [x for x in candidates(step) if _is_a_slip(x) and not (is_sharper and x.slip is Slip.TERM)]
    for setting in failing(step) if slips else ():
        found = list(mending(slips, setting))
        for edit in (each for each in found if _is_telling(each, setting) and not _is_idle(each, found)):
            message = f"It fails for sample values, and its sides agree once one {edit.slip} is changed."
            return setting.correction(message, edit.claim, *_at_fault(edit))
    return None


def _at_fault(edit: Edit) -> tuple[Term, ...]:
    """The parts of which a missed hypothesis would have to speak."""
    is_a_mark = edit.slip in (Slip.NUMBER, Slip.EXPONENT, Slip.INDEX) and len(edit.around) > 1
    return edit.around[-1] if is_a_mark else edit.old, edit.new


def _is_a_slip(edit: Edit) -> bool:
    """Is it an edit that no ordinary hypothesis would make for the author?"""
    claim, *inner = edit.around
    in_an_event = any(each.op is Op.INDICATOR for each in inner)
    is_at_a_point = any(each.op is Op.EQ for each in (*inner, edit.old))  # X = x has only a stand-in
    if edit.is_in_a_condition or edit.picks_another_moment or _may_be_an_invariance(edit):
        return False
    if in_an_event and (claim.op is not Op.EQ or is_at_a_point):
        return False
    match edit.slip:
        case Slip.RELATION:
            return in_an_event
        case Slip.SYMBOL:
            return edit.old.op is Op.VARIABLE
        case Slip.FACTOR:
            return edit.old.closed and all(map(is_plain, _moved(edit)))
        case Slip.TERM:
            vanishing = any(each.op in LIMITING for each in occurrences(claim))
            return edit.old.closed and not vanishing and all(map(_cannot_vanish, _moved(edit)))
        case Slip.INDEX:
            any_one = edit.old.op is Op.BOUND or any(each.op in MOMENTS for each in edit.around)
            is_limit = edit.around[-1].op in OVER_A_RANGE
            return (is_limit or not any_one) and not any(each.op is Op.SERIES for each in occurrences(claim))
    return True


def _may_be_an_invariance(edit: Edit) -> bool:
    """An unknown function may be even, and an argmin does not see a factor, a square or a constant term."""
    path = (*edit.around, edit.old)
    for at, (outer, inner) in enumerate(pairwise(path)):
        is_an_argument = outer.op is Op.APPLY and inner is outer.args[1] and inner.sort != INTEGER
        if is_an_argument or outer.op in (Op.SUPREMUM, Op.INFIMUM):
            if edit.slip not in ABSURD or not any(each.op is Op.ADD for each in edit.around[at + 1 :]):
                return edit.slip is not Slip.INDEX
    return False


def _moved(edit: Edit) -> list[Term]:
    """The factors of what the edit puts in or takes out."""
    old, new = (
        [each for each in subterms(term, within=lambda part: part.op in _JOINTS) if each.op not in _JOINTS]
        for term in (edit.old, edit.new)
    )
    return [each for each in (*old, *new) if (each in old) != (each in new)]


def _cannot_vanish(factor: Term) -> bool:
    """A mean or an inner product is often dropped because it is 0, and a square is not."""
    inner = factor.args[0] if factor.op is Op.EXPECTATION else factor
    return is_plain(factor) or (inner.op is Op.POW and inner.args[1].data == 2) or inner.op is Op.NORM


def _is_idle(edit: Edit, found: list[Edit]) -> bool:
    """If any number would do there, the part is just too small to be seen."""
    rivals = (each for each in found if each.around == edit.around and each.old == edit.old)
    return edit.old.op is Op.NUMBER and len({each.new for each in rivals if each.new.op is Op.NUMBER}) > 2


def _is_telling(edit: Edit, setting: Setting) -> bool:
    """Is it more than a coincidence that the edit mends the step?"""
    claim, (left, right) = setting.claim, edit.claim.args
    if outline(left) == outline(right):
        is_long = claim.op is Op.EQ and claim.size >= _SMALL
        return is_long and edit.slip in ABSURD and not (setting.facts or _is_by_chance(edit))
    if claim.args[0].op is Op.ENTRY and setting.strangers and not setting.facts:
        return False  # A made-up matrix is small, and 0 beyond its end.
    copies = any(gist(each) == gist(setting.write(edit.claim)) for each in setting.facts)
    if (not copies and _may_tell_of_a_law(edit, setting)) or _may_be_another_case(edit, setting, copies):
        return False
    if edit.slip is Slip.SYMBOL:
        others = setting.strangers - ({edit.old, edit.new} if is_plain(edit.old, edit.new) else set())
        others |= {left} if left.op is Op.VARIABLE else set()  # It may be given a second value.
        return claim.op is Op.EQ and not (setting.facts or others) and setting.failures() > _MOSTLY
    if edit.slip in (Slip.FACTOR, Slip.TERM) and any(spine(x)[0] in setting.strangers for x in _moved(edit)):
        return False  # It may be known to be 1 or 0.
    if claim.op is Op.EQ:
        return setting.failures() > _MOSTLY
    if _may_be_a_condition(setting):
        return False
    is_outermost = edit.slip in (Slip.FACTOR, Slip.TERM) and {x.op for x in edit.around[1:]} <= {*_JOINTS}
    return edit.slip in ABSURD or (is_outermost and setting.failures() == 1)


def _may_be_a_condition(setting: Setting) -> bool:
    """If e⁻ᵐ ≤ δ is wanted and is solved for m, then an m that is larger than it need be will do."""
    letters = [side for side in setting.claim.args if side.op is Op.VARIABLE]
    bounds = [each for each in setting.facts if each.op is not Op.EQ]
    lines = (affine(gap(each), x) for x in letters for each in bounds if x in each.free)
    return any(line is None or any(set(letters) & part.free for part in line) for line in lines)


def _is_by_chance(edit: Edit) -> bool:
    """Does it change a random thing, other than by a number or a term?"""
    return edit.slip not in (Slip.NUMBER, Slip.TERM) and any(each.random for each in occurrences(edit.old))


def _may_tell_of_a_law(edit: Edit, setting: Setting) -> bool:
    """E[X²] = E[X] and E[−X] = E[X] are true of some variables."""
    negates_a_mean = edit.slip is Slip.SIGN and edit.old.op in MOMENTS and len(edit.around) == 1
    return _is_by_chance(edit) and (negates_a_mean or setting.claim.size < _SMALL or len(setting.facts) > 1)


def _may_be_another_case(edit: Edit, setting: Setting, copies: bool) -> bool:
    """A second formula for the same thing may have another factor or term, but a bound does not lose one."""
    claim, facts = setting.claim, setting.facts
    are_bounds = all(each.op is not Op.EQ for each in (claim, *facts))
    is_one_key = edit.slip in ABSURD and not (edit.slip is Slip.EXPONENT and edit.old.op in _JOINTS)
    if is_one_key or (edit.slip is Slip.TERM and are_bounds and edit.new.size > edit.old.size):
        return False
    return copies or any(each.args[0] == claim.args[0] for each in facts)
