r"""A line of a chain of equations disagrees with the line before, and the line after sides against it.

```latex
\[ (a + b)^2 - (a - b)^2 = (a + 3b)(2a - b) = 4ab \]
```

Either the two neighbours agree with each other, and no edit has to be found. Or one edit of any kind makes
the line agree with the one before, and the next line follows from the edited one, or has the edited part. A
hypothesis that the checker has missed would not be dropped again so soon, so none excuses the line.
"""

from contextlib import suppress

from chalkcheck.argument.views import outline
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import Edit
from chalkcheck.rules.near_misses import candidates, mending
from chalkcheck.rules.tightness import COMPARISONS, Setting, failing
from chalkcheck.steps import Step
from chalkcheck.terms import Op, SortError, Term, equal
from chalkcheck.terms.printing import latex

RANK = 2
_SMALLEST = 3  # the size of a part that the next line does not have by chance


def check(step: Step) -> Correction | None:
    claim, following = step.claim, step.reading.following
    if claim is None or following is None or claim.op is not Op.EQ or following.op not in COMPARISONS:
        return None
    settings = [x for x in failing(step) if len(x.strangers) <= 1 and following.args[0] == claim.args[1]]
    for setting in settings:
        borne_out = (x for x in candidates(step) if x.side == 1 and not _makes_a_copy(x))
        for edit in mending(borne_out, setting):
            if _is_kept(edit, following.args[1]) or _mends_the_next(edit, following, setting):
                message = (
                    f"It fails for sample values. Once one {edit.slip} is changed, it agrees with the line "
                    "before and with the next."
                )
                return setting.correction(message, edit.claim)
    if lone := next((each for each in settings if _is_skipped(claim, following, each)), None):
        message = (
            f"Its right side disagrees both with its left side and with ${latex(following.args[1])}$, "
            "which comes next. Those two agree."
        )
        return lone.correction(message, None, claim)
    return None


def _makes_a_copy(edit: Edit) -> bool:
    return outline(edit.claim.args[0]) == outline(edit.claim.args[1])


def _is_kept(edit: Edit, last: Term) -> bool:
    """The next line has a part that the edit makes, and none that it does away with."""
    written, meant, later = (set(occurrences(x)) for x in (edit.around[0].args[1], edit.claim.args[1], last))
    made = meant - written - {edit.claim.args[0], *edit.claim.args[0].args}
    return any(each.size >= _SMALLEST for each in made & later) and later.isdisjoint(written - meant)


def _mends_the_next(edit: Edit, following: Term, setting: Setting) -> bool:
    with suppress(SortError):
        meant = following.with_args(edit.claim.args[1], following.args[1])
        return setting.fails(setting.write(following), ()) and setting.always(setting.write(meant))
    return False


def _is_skipped(claim: Term, following: Term, setting: Setting) -> bool:
    """With no fact to go by, as the middle line may then be a name for both."""
    with suppress(SortError):
        first, last = (direct := setting.write(equal(claim.args[0], following.args[1]))).args
        is_plain = following.op is Op.EQ and not setting.facts and claim.args[1].size >= _SMALLEST
        return (
            is_plain
            and setting.failures() > 0.6
            and outline(first) != outline(last)
            and setting.is_tight(direct)
        )
    return False
