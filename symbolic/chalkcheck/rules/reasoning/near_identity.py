r"""A step fails for made-up values, and after one small edit its sides agree for all of them.

```latex
\[ \mathrm{KL}(p \| q) - (a - b) \mathrm{KL}(p \| q) = (1 - a - b) \mathrm{KL}(p \| q) \]
```

Notation that the checker cannot evaluate gets made-up values too, and the text's equations and bounds are taken
to hold with equality. The edit is of a sign, number, exponent, index, bracket or transpose, or of a plain factor
or term. What a hypothesis could explain is left alone: a mean that vanishes, or one symbol put for another.
"""

from functools import cache
from itertools import islice

from chalkcheck.check.notes.views import gist, outline
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import Edit, edits
from chalkcheck.rules.slips import Slip
from chalkcheck.rules.tightness import Setting, failing, is_plain
from chalkcheck.steps import Step
from chalkcheck.terms import LIMITING, MOMENTS, OVER_A_RANGE, Op, Term, equal, subterms

RANK = 2
_MOST_EDITS = 500
_ABSURD = (Slip.SIGN, Slip.NUMBER, Slip.EXPONENT)
_SMALLEST_COPY = 14  # parts, of a claim whose sides may be the same once it is mended


def check(step: Step) -> Correction | None:
    candidates = cache(lambda claim: list(islice(filter(_is_a_slip, edits(claim, bold=True)), _MOST_EDITS)))
    for setting in failing(step):
        for edit in candidates(setting.claim):
            mended = equal(*edit.claim.args)
            if (
                setting.always(mended)
                and _is_telling(edit, setting)
                and setting.holds_for_either_sign(mended)
            ):
                message = f"It fails for made-up values, and its sides agree once one {edit.slip} is changed."
                at_fault = edit.old if edit.old.free or edit.new.free else edit.around[-1]
                return setting.correction(message, edit.claim, at_fault, edit.new)
    return None


def _is_a_slip(edit: Edit) -> bool:
    """Is it an edit that no ordinary hypothesis would make for the author?"""
    claim = edit.around[0] if edit.around else edit.old
    match edit.slip:
        case Slip.SYMBOL | Slip.RELATION:
            return False
        case Slip.FACTOR | Slip.TERM:
            moved = set(subterms(edit.old)) ^ set(subterms(edit.new)) - {edit.old, edit.new}
            leaves = (each for each in moved if each.op not in (Op.ADD, Op.MUL, Op.DIV, Op.NEG, Op.SCALE))
            bounded = edit.slip is Slip.TERM and any(each.op in LIMITING for each in occurrences(claim))
            return edit.old.closed and not bounded and all(map(is_plain, leaves))
        case Slip.INDEX:
            any_one = edit.old.op is Op.BOUND or any(each.op in MOMENTS for each in edit.around)
            is_limit = edit.around[-1].op in OVER_A_RANGE
            return (is_limit or not any_one) and not any(each.op is Op.SERIES for each in occurrences(claim))
    return True


def _is_telling(edit: Edit, setting: Setting) -> bool:
    claim, (left, right) = setting.claim, edit.claim.args
    is_absurd = edit.slip in _ABSURD and not (edit.slip is not Slip.NUMBER and edit.old.random)
    if outline(left) == outline(right):
        return is_absurd and claim.op is Op.EQ and claim.size >= _SMALLEST_COPY and not setting.facts
    if edit.slip not in _ABSURD and any(
        gist(each) == gist(edit.claim) or _rivals(each, claim) for each in setting.facts
    ):
        return False
    if claim.op is Op.EQ:
        return setting.failures() > 0.6 and all(side.free for side in claim.args)
    weak = edit.slip in (Slip.FACTOR, Slip.TERM, Slip.BRACKET) and setting.failures() < 1
    return not weak and all(side.free for side in claim.args)


def _rivals(fact: Term, claim: Term) -> bool:
    """It may be said of another case of the same thing."""
    return fact.args[0] == claim.args[0]
