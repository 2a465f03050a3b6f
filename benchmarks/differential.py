"""Random claims, with every verdict checked by mpmath, which shares no code with the kernel.

    python benchmarks/differential.py --claims 20000
    python benchmarks/differential.py --claims 20000 --no-pruning

A claim is an instance of a law, of a common mistake, or a comparison of two random formulas, under random
assumptions. What is proved must be defined and hold at each admissible point of a grid, and each
counterexample must break the claim as it was written. Without pruning the prover meets every claim and
every subgoal blind, false or not, so that sampling cannot hide an unsound rule.
"""

import argparse
import sys
from collections import Counter
from fractions import Fraction
from random import Random

from chalkcheck.kernel.evaluation import Listed
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.prove.search import Prover
from chalkcheck.refute.search import find_counterexample
from chalkcheck.refute.stress.oracle import Standing, examine
from chalkcheck.refute.stress.point import Point
from chalkcheck.terms import (
    INTEGER,
    REAL,
    TRUE,
    Function,
    Op,
    Term,
    bind,
    build,
    cos,
    equal,
    exp,
    floor,
    free_variables,
    indicator,
    ln,
    number,
    sin,
    sqrt,
    summation,
    unequal,
    variable,
)
from chalkcheck.terms.printing import latex

x, y, n, k = variable("x"), variable("y"), variable("n", INTEGER), variable("k", INTEGER)
a = variable("a", Function(INTEGER, REAL))
HALF = Fraction(1, 2)
GRID = list(map(Fraction, "0 1 -1 1/2 -1/2 2 -2 3 1/10 9/10 11/10 -1/10 7 -5 1/1000".split(" ")))  # noqa: SIM905
RELATIONS = [Op.EQ, Op.LE, Op.GE, Op.LE, Op.GE, Op.LT, Op.GT]
FUNCTIONS = [exp, ln, sqrt, abs, sin, cos, floor, lambda u: u**2, lambda u: 1 / u, lambda u: -u]
FUNCTIONS += [lambda u, op=op: build(op, u) for op in (Op.ARCTAN, Op.TANH, Op.COSH, Op.TAN, Op.ARCSIN)]

# Pairs that are equal, or ordered, or are so only under a condition, or are often thought to be.
PAIRS = [
    lambda u, v: (ln(u * v), ln(u) + ln(v)),
    lambda u, v: (ln(u**2), 2 * ln(abs(u))),
    lambda u, v: (sqrt(u**2), u),
    lambda u, v: (sqrt(u * v), sqrt(u) * sqrt(v)),
    lambda u, v: (sqrt(u + v), sqrt(u) + sqrt(v)),
    lambda u, v: (exp(u + v), exp(u) * exp(v)),
    lambda u, v: (exp(ln(u)), u),
    lambda u, v: (exp(u), 1 + u),
    lambda u, v: (exp(u), 1 + u + u**2 / 2),
    lambda u, v: (ln(1 + u), u / (1 + u)),
    lambda u, v: (ln(u), u - 1),
    lambda u, v: (u * v / v, u),
    lambda u, v: (1 / u + 1 / v, 4 / (u + v)),
    lambda u, v: (u**2 + v**2, 2 * u * v),
    lambda u, v: (abs(u + v), abs(u) + abs(v)),
    lambda u, v: (build(Op.MAX, u, v), (u + v + abs(u - v)) / 2),
    lambda u, v: ((u**2) ** v, u ** (2 * v)),
    lambda u, v: (u**v * u, u ** (v + 1)),
    lambda u, v: (u**n * v**n, (u * v) ** n),
    lambda u, v: ((1 + u) ** n, 1 + n * u),
    lambda u, v: (sin(u), u),
    lambda u, v: (sin(2 * u), 2 * sin(u) * cos(u)),
    lambda u, v: (build(Op.ARCSIN, sin(u)), u),
    lambda u, v: (build(Op.ARCTAN, u), u / (1 + u**2)),
    lambda u, v: (floor(u + v), floor(u) + floor(v)),
    lambda u, v: (indicator(u >= 1), u),
    lambda u, v: (summation(k, 1, n, u), n * u),
    lambda u, v: (summation(k, 0, n, k), n * (n + 1) / 2),
    lambda u, v: (summation(k, 1, n, u * a(k)), u * summation(k, 1, n, a(k))),
    lambda u, v: (summation(k, 1, n, a(k + 1) - a(k)), a(n + 1) - a(1)),
    lambda u, v: (summation(k, 1, n, a(k)) ** 2, n * summation(k, 1, n, a(k) ** 2)),
    lambda u, v: (summation(k, 1, n + 1, a(k) ** 2), summation(k, 2, n, a(k) ** 2)),
    lambda u, v: (build(Op.FACTORIAL, n + 1), (n + 1) * build(Op.FACTORIAL, n)),
    lambda u, v: (build(Op.DERIVATIVE, bind(x, u * x), x), u + x * build(Op.DERIVATIVE, bind(x, u), x)),
]
RANGES = [
    [TRUE, TRUE, x > 0, x > 0, x >= 0, x > -1, x >= 1, x <= 0, unequal(x, 0), (x > 0) & (x < 1)],
    [TRUE, TRUE, y > 0, y > 0, y >= 0, x < y, equal(x + y, 1), x * y > 0],
    [TRUE, n >= 0, n >= 1],
]


def formula(random: Random, depth: int) -> Term:
    if depth == 0 or random.random() < 0.3:
        return random.choice([x, x, x, y, y, number(1), number(2), number(HALF)])
    if random.random() < 0.5:
        return random.choice(FUNCTIONS)(formula(random, depth - 1))
    left, right = formula(random, depth - 1), formula(random, depth - 1)
    return random.choice([left + right, left - right, left * right, left / right])


def random_claim(seed: int) -> Sequent:
    random = Random(seed)
    u, v = formula(random, 1), formula(random, 1)
    left, right = random.choice(PAIRS)(u, v) if random.random() < 0.8 else (formula(random, 2), v)
    if random.random() < 0.3:
        right = random.choice([right + HALF, right - 1, right * 2, right * Fraction(99, 100), right * y])
    if random.random() < 0.2:
        outer = random.choice(FUNCTIONS)
        left, right = outer(left), outer(right)
    claim = build(random.choice(RELATIONS), left, right)
    assumptions = [each for each in map(random.choice, RANGES) if each.free and each.free <= claim.free]
    return Sequent(tuple(assumptions), claim)


def as_function(sequence: Listed) -> object:
    return lambda index: sequence.entries[min(max(int(index) - sequence.start, 0), len(sequence.entries) - 1)]


def grid_points(sequent: Sequent, random: Random) -> list[Point]:
    def value(symbol: Term) -> object:
        if symbol == a:
            return as_function(Listed(0, tuple(random.choices(GRID, k=8))))
        return Fraction(random.randint(-2, 5)) if symbol == n else random.choice(GRID)

    return [Point({each: value(each) for each in free_variables(sequent.claim)}) for _ in range(30)]


def verdict(seed: int, prune: bool) -> str:
    """What became of one claim. A result that starts with WRONG is a disagreement with mpmath."""
    sequent = random_claim(seed)
    found = find_counterexample(sequent, effort=0.1).counterexample if prune else None
    if found is not None:
        values = {s: as_function(v) if isinstance(v, Listed) else v for s, v in found.world.values.items()}
        if found.meaningless is not None:
            standings = {examine(sequent, point).standing for point in grid_points(sequent, Random(seed))}
            return "WRONG refutation" if Standing.HOLDS in standings else "refuted, having no value"
        standing = Standing.UNSURE if found.world.root else examine(sequent, Point(values)).standing
        if standing is Standing.UNSURE:
            return "refuted at a tie or a root, where mpmath cannot tell"
        return "refuted" if standing is Standing.FAILS else "WRONG refutation"
    if Prover(sequent.assumptions, effort=0.02, prune=prune).establish(sequent.claim) is None:
        return "undecided"
    standings = {examine(sequent, point).standing for point in grid_points(sequent, Random(seed))}
    if standings & {Standing.FAILS, Standing.UNDEFINED}:
        return "WRONG proof"
    return "proved" if Standing.HOLDS in standings else "proved, with no admissible point on the grid"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--no-pruning", action="store_true")
    options = parser.parse_args()
    counts = Counter[str]()
    for seed in range(options.first_seed, options.first_seed + options.claims):
        result = verdict(seed, not options.no_pruning)
        counts[result] += 1
        if result.startswith("WRONG"):
            sequent = random_claim(seed)
            print(
                f"{result}, seed {seed}: {latex(sequent.claim)} given {[*map(latex, sequent.assumptions)]}",
                flush=True,
            )
    print(dict(counts.most_common()))
    return int(any(result.startswith("WRONG") for result in counts))


if __name__ == "__main__":
    sys.exit(main())
