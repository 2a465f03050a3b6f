r"""A formula is one edit away from the density, or the mass function, of a law that every course has.

```latex
The Poisson law has
\[ p(k) = e^{\lambda} \frac{\lambda^k}{k!}. \]
```

The laws are the normal, the Poisson and the binomial, in any letters. The left side must be a function's
value.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

from chalkcheck.read.formula import occurrences, read_formula
from chalkcheck.rules.mending import rewriting
from chalkcheck.rules.page import Flaw, Passage
from chalkcheck.rules.slips import Slip
from chalkcheck.terms import Op, SortError, Term, build, equal, exp, sqrt, subterms
from chalkcheck.terms.printing import latex

_LANDMARKS = re.compile(r"2\s*(\\,)?\s*(\\pi|π)|(?<!\\)!|binom|\\choose")
_PI = build(Op.PI)
_LARGEST = 45  # parts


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


def check(passage: Passage) -> Iterator[Flaw]:
    if not (_LANDMARKS.search(passage.text) and any(chain.signs for chain in passage.chains)):
        return
    for link in (
        each for chain in read_formula(passage.text, passage.scope).chains for each in chain.links[:1]
    ):
        if link.claim is not None and (found := _misquotation(link.claim)):
            name, slip, meant = found
            span, new = rewriting(passage, latex(link.claim), latex(meant)) or (
                (link.offset, link.offset + 1),
                None,
            )
            yield Flaw(span, f"It is the {name} but for one {slip}: that is ${latex(meant.args[1])}$.", new)


def _misquotation(claim: Term) -> tuple[str, Slip, Term] | None:
    """The name of the law, the slip, and the claim as it is corrected."""
    from chalkcheck.rules.edits import edits  # These bring in FLINT.
    from chalkcheck.rules.models import samples

    if claim.op is not Op.EQ or claim.args[1].size > _LARGEST:
        return None
    left, right = claim.args
    is_a_chance = left.op is Op.EXPECTATION and left.args[0].op is Op.INDICATOR
    laws = list(_instances(right, left)) if left.op is Op.APPLY or is_a_chance else []
    points = samples({}, (), equal(right, right)) if laws else []

    def is_a_law(formula: Term) -> str | None:
        return next(
            (name for name, law in laws if all(each.truth(equal(formula, law)) for each in points)), None
        )

    if len(points) < 3 or is_a_law(right):
        return None
    slips = (each for each in edits(claim) if each.side == 1 and each.slip in (Slip.SIGN, Slip.EXPONENT))
    return next(((name, x.slip, x.claim) for x in slips if (name := is_a_law(x.claim.args[1]))), None)


def _instances(formula: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """Each law that has its landmarks, in its letters. The first of them is one that the left side has."""
    operators, letters = {each.op for each in occurrences(formula)}, _letters(formula)
    for law in (each for each in _LAWS if each.landmarks <= operators and each.letters == len(letters)):
        for order in (each for each in permutations(letters) if each[0].free <= value.free):
            with suppress(SortError):
                yield law.name, law.formula(*order)


def _letters(formula: Term) -> list[Term]:
    parts = subterms(formula, within=lambda part: part.op is not Op.APPLY)
    return [part for part in parts if part.op in (Op.VARIABLE, Op.APPLY)]
