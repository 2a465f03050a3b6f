r"""A step fails for made-up values, and after one small edit its sides agree for all of them.

```latex
\[ \operatorname{pen}(2 (a - b) + b) = \operatorname{pen}(2a + b) \]
```

Notation that the checker cannot evaluate gets made-up values too. The text's equations and bounds are taken
to hold with equality. The edit is of a sign, number, exponent, index, bracket, transpose or operation, or of
a plain factor, term or symbol. What a hypothesis could explain is left alone: a mean that vanishes, or a
symmetry of an unknown function.
"""

from contextlib import suppress
from itertools import islice, pairwise

from chalkcheck.check.notes.views import gist, outline
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import Edit, edits
from chalkcheck.rules.slips import ABSURD, Slip
from chalkcheck.rules.tightness import Setting, failing, is_plain
from chalkcheck.steps import Step
from chalkcheck.terms import INTEGER, LIMITING, MOMENTS, OVER_A_RANGE, Op, SortError, Term, equal, subterms

RANK = 3
_MOST_EDITS = 500
_SMALL = 14  # parts. A smaller claim may be an equation to solve, or say what a random variable is like
_JOINTS = (Op.ADD, Op.MUL, Op.DIV, Op.NEG, Op.SCALE)


def check(step: Step) -> Correction | None:
    settings = failing(step)
    if step.claim is None or not settings or not all(side.free for side in settings[-1].claim.args):
        return None
    bounds = [fact for each in settings for fact in each.facts if fact.op is not Op.EQ]
    slips = list(islice(filter(_is_a_slip, edits(step.claim, bold=True, known=bounds)), _MOST_EDITS))
    for setting in settings:
        mending = [edit for edit in slips if _mends(edit, setting)]
        for edit in (each for each in mending if _is_telling(each, setting) and not _is_idle(each, mending)):
            message = f"It fails for made-up values, and its sides agree once one {edit.slip} is changed."
            is_a_mark = edit.slip in (Slip.NUMBER, Slip.EXPONENT, Slip.INDEX) and len(edit.around) > 1
            return setting.correction(
                message, edit.claim, edit.around[-1] if is_a_mark else edit.old, edit.new
            )
    return None


def _mends(edit: Edit, setting: Setting) -> bool:
    with suppress(SortError):
        mended = setting.write(equal(*edit.claim.args))
        return setting.always(mended) and setting.holds_for_either_sign(mended)
    return False


def _is_a_slip(edit: Edit) -> bool:
    """Is it an edit that no ordinary hypothesis would make for the author?"""
    claim = edit.around[0] if edit.around else edit.old
    if _may_be_an_invariance(edit):
        return False
    match edit.slip:
        case Slip.RELATION:
            return False
        case Slip.SYMBOL:
            return is_plain(edit.old, edit.new)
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


def _is_idle(edit: Edit, mending: list[Edit]) -> bool:
    """If any number would do there, the part is just too small to be seen."""
    rivals = (each for each in mending if each.around == edit.around and each.old == edit.old)
    return edit.old.op is Op.NUMBER and len({each.new for each in rivals if each.new.op is Op.NUMBER}) > 2


def _is_telling(edit: Edit, setting: Setting) -> bool:
    claim, (left, right) = setting.claim, edit.claim.args
    mended = setting.write(edit.claim)
    copies = any(gist(each) == gist(mended) for each in setting.facts)
    by_chance = edit.slip is not Slip.NUMBER and any(
        each.random for each in occurrences(setting.write(edit.old) if edit.old.closed else edit.old)
    )
    if outline(left) == outline(right):
        return (
            edit.slip in ABSURD
            and not by_chance
            and claim.op is Op.EQ
            and claim.size >= _SMALL
            and not setting.facts
        )
    if (
        by_chance
        and edit.slip is not Slip.TERM
        and not copies
        and (claim.size < _SMALL or len(setting.facts) > 1)
    ):
        return False
    loses_a_term = edit.slip is Slip.TERM and claim.op is not Op.EQ and edit.new.size > edit.old.size
    is_another_case = copies or any(each.args[0] == claim.args[0] for each in setting.facts)
    if (
        is_another_case
        and edit.slip not in ABSURD
        and not (loses_a_term and all(x.op is not Op.EQ for x in setting.facts))
    ):
        return False
    if edit.slip is Slip.SYMBOL and (
        claim.op is not Op.EQ or setting.facts or setting.strangers - edit.old.free - edit.new.free
    ):
        return False
    if claim.op is Op.EQ:
        return setting.failures() > 0.6
    return edit.slip in (*ABSURD, Slip.INDEX) or setting.failures() == 1
