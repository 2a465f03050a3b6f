"""The edits after which the sides of a failing step agree, for all the made-up values of a setting."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from chalkcheck.rules.edits import Edit, edits
from chalkcheck.rules.slips import Slip
from chalkcheck.rules.tightness import Setting, failing
from chalkcheck.steps import Step
from chalkcheck.terms import REAL, Op, SortError, equal, fits

_MOST_EDITS = 700


@lru_cache(maxsize=2)
def candidates(step: Step) -> list[Edit]:
    """They keep its relation, and may bring in parts of the definitions and bounds that it uses."""
    settings = failing(step)
    if step.claim is None or not settings or not all(side.free for side in settings[-1].claim.args):
        return []
    known = [fact for each in settings for fact in each.facts if fact.op is not Op.EQ]
    known += (value for symbol, value in step.definitions if symbol in step.claim.free)
    return list(
        islice((each for each in edits(step.claim, bold=True, known=known) if each.around), _MOST_EDITS)
    )


def mending(some: Iterable[Edit], setting: Setting) -> Iterator[Edit]:
    for edit in some:
        with suppress(SortError):
            mended = setting.write(equal(*edit.claim.args))
            if setting.always(mended) and setting.holds_for_either_sign(mended):
                is_a_factor = edit.slip is Slip.FACTOR and fits(mended.args[0].sort, REAL)
                if not (is_a_factor and setting.always(equal(mended.args[0], 0))):  # 0 would mend anything.
                    yield edit
