r"""A formula is one edit away from the density, or the mass function, of a law that every course has.

```latex
The Poisson law has
\[ p(k) = e^{\lambda} \frac{\lambda^k}{k!}. \]
```

The laws are the normal, the Poisson and the binomial, in any letters. The left side must be a function's value.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, permutations

from chalkcheck.check.notes.views import unknowns
from chalkcheck.read.formula import occurrences
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.edits import edits
from chalkcheck.rules.slips import Slip
from chalkcheck.rules.tightness import Setting
from chalkcheck.steps import Step
from chalkcheck.terms import Op, SortError, Term, build, equal, exp, sqrt

RANK = 5
DEFINITIONS_TOO = True
_PI = build(Op.PI)
_LARGEST, _MOST_EDITS = 45, 150


@dataclass(frozen=True)
class _Law:
    name: str
    landmarks: frozenset[Op]
    letters: int
    formula: Callable[..., Term]


def _normal(x: Term, mean: Term | int, variance: Term | int) -> Term:
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * _PI * variance)


_BELL, _COUNT = frozenset({Op.PI, Op.EXP}), frozenset({Op.FACTORIAL, Op.EXP})
_LAWS = (
    _Law("normal density", _BELL, 3, lambda x, mean, sigma: _normal(x, mean, sigma**2)),
    _Law("normal density", _BELL, 3, _normal),
    _Law("standard normal density", _BELL, 1, lambda x: _normal(x, 0, 1)),
    _Law("Poisson mass function", _COUNT, 2, lambda k, rate: exp(-rate) * rate**k / build(Op.FACTORIAL, k)),
    _Law(
        "binomial mass function",
        frozenset({Op.BINOMIAL, Op.POW}),
        3,
        lambda k, n, p: build(Op.BINOMIAL, n, k) * p**k * (1 - p) ** (n - k),
    ),
)


def check(step: Step) -> Correction | None:
    claim = step.claim
    if claim is None or claim.op is not Op.EQ or claim.args[1].size > _LARGEST:
        return None
    left, right = claim.args
    is_a_chance = left.op is Op.EXPECTATION and left.args[0].op is Op.INDICATOR
    laws = list(_instances(right, left)) if left.op is Op.APPLY or is_a_chance else []
    setting = Setting(equal(right, right), (), {}, ())
    if not laws or any(setting.always(equal(right, law)) for _, law in laws):
        return None
    slips = (each for each in edits(claim) if each.side == 1 and each.slip in (Slip.SIGN, Slip.EXPONENT))
    for edit in islice(slips, _MOST_EDITS):
        for name, law in laws:
            if setting.always(equal(edit.claim.args[1], law)):
                message = f"It is the {name} but for one {edit.slip}."
                return Correction(message, edit.claim, fails=lambda _: True, is_a_misprint=True)
    return None


def _instances(formula: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """Each law that has its landmarks, in its letters. The first of them is one that the left side has."""
    operators, letters = {each.op for each in occurrences(formula)}, sorted(unknowns(formula), key=repr)
    for law in (each for each in _LAWS if each.landmarks <= operators and each.letters == len(letters)):
        for order in (each for each in permutations(letters) if each[0].free <= value.free):
            with suppress(SortError):
                yield law.name, law.formula(*order)
