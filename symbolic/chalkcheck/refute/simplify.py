"""Making a counterexample simple enough to check on paper."""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from math import log10

from chalkcheck.kernel.evaluation import Density, Listed, Partition, Random, Value, World
from chalkcheck.refute.candidates import Builder, Candidate, Genes
from chalkcheck.refute.draws import SIMPLE, Style, height, simplest
from chalkcheck.refute.numerals import magnitude
from chalkcheck.refute.structures import Key
from chalkcheck.terms import Term

_FRESH_STARTS = 40
_SMALL_INTEGER = 30


def awkwardness(gene: Fraction | Term | int) -> float:
    """Roughly, how much there is to write."""
    if isinstance(gene, Term):
        return 6 + gene.size
    if isinstance(gene, Fraction) and height(gene) > 2000:
        return height(gene)
    if isinstance(gene, int):
        return gene / 4
    if gene in SIMPLE:
        return SIMPLE.index(gene) / 4
    if gene.denominator == 1 and abs(gene) <= _SMALL_INTEGER:
        return 4 + abs(gene.numerator) / 100
    as_fraction = 3 + 2 * log10(abs(gene.numerator)) + 3 * log10(gene.denominator)
    exponent = magnitude(gene)
    for digits in range(12 if abs(exponent) < 100 else 1):
        if (gene / Fraction(10) ** (exponent - digits)).denominator == 1:
            return min(as_fraction, 4 + 2 * digits + 2 * log10(1 + abs(exponent))) + (gene < 0) / 4
    return as_fraction + (gene < 0) / 4


def cost(candidate: Candidate) -> float:
    world = candidate.world
    return 8 * len(world.weights) + sum(1 + awkwardness(gene) for gene in candidate.genes.values())


def _simpler(gene: Fraction | Term | int) -> Iterator[Fraction | int]:
    if isinstance(gene, int):
        yield from range(gene)
        return
    options = set(SIMPLE)
    if isinstance(gene, Fraction) and gene:
        exponent, sign = magnitude(gene), 1 if gene > 0 else -1
        options |= {Fraction(sign * n) for n in range(6, _SMALL_INTEGER + 1) if n < abs(gene)}
        lesser = {*range(-4, 5), exponent // 2, exponent * 3 // 4, exponent + 1}
        lesser |= {exponent - 1} if abs(exponent) < 100 else set()
        options |= {sign * Fraction(10) ** each for each in lesser if abs(each) < 600}
        for digits in range(12 if abs(exponent) < 100 else 0):
            unit = Fraction(10) ** (exponent - digits)
            options |= {(gene // unit + way) * unit for way in (-1, 0, 1)}
            options.add(simplest(gene - unit / 2, gene + unit / 2))
    limit = (awkwardness(gene), abs(gene) if isinstance(gene, Fraction) else 0)
    ranked = sorted((awkwardness(each), abs(each), each) for each in options)
    yield from (each for length, size, each in ranked if (length, size) < limit)


def simplify(builder: Builder, start: Candidate, fails: Callable[[Candidate], bool]) -> Candidate:
    """Simplify one gene at a time. If that leaves it awkward, look afresh among simple points."""
    best = _shrink(builder, start, fails)
    for turn in range(_FRESH_STARTS if len(best.genes) > 1 else 0):
        if builder.gauge.left <= 0 or all(awkwardness(gene) < 1 for gene in best.genes.values()):
            break
        candidate = builder.draw(Style.COINS if turn % 2 and builder.plan.is_random else Style.SIMPLE)
        if cost(candidate) < cost(best) + 2 and fails(candidate):
            best = min(best, _shrink(builder, candidate, fails), key=cost)
    return best


def _shrink(builder: Builder, best: Candidate, fails: Callable[[Candidate], bool]) -> Candidate:
    before = None
    while before is not best:
        before = best
        for key in before.genes:
            for change in _changes(best.genes, key) if key in best.genes else ():
                if builder.gauge.left <= 0:
                    return best
                candidate = builder.change(best, change)
                smaller = candidate.genes.get(key) == change[key] and cost(candidate) <= cost(best)
                if smaller and fails(candidate):
                    best = candidate
                    break
    return best


def _changes(genes: Genes, key: Key) -> Iterator[Genes]:
    """Each simpler value for a gene: alone, and with the genes near it shifted along."""
    old = genes[key]
    numbers = {name: x for name, x in genes.items() if type(x) is Fraction}
    near = {name: x for name, x in numbers.items() if key in numbers and 2 * abs(x - numbers[key]) <= abs(x)}
    for turn, new in enumerate(_simpler(old)):
        yield {key: new}
        if len(near) > 1 and turn < 3:
            yield {name: x + new - numbers[key] for name, x in near.items()}


def merged(world: World) -> World:
    """The world with one outcome for each set of outcomes that no variable tells apart."""

    def at(value: Value, outcome: int) -> Hashable:
        match value:
            case Random(cells) | Density(cells) | Partition(cells):
                return cells[outcome]
            case Listed(_, entries):
                return tuple(at(entry, outcome) for entry in entries)
        return None

    alike: dict[Hashable, list[int]] = {}
    for outcome in range(len(world.weights)):
        alike.setdefault(tuple(at(value, outcome) for value in world.values.values()), []).append(outcome)

    def restricted(value: Value) -> Value:
        match value:
            case Random(cells) | Density(cells) | Partition(cells):
                return type(value)(tuple(cells[first] for first, *_ in alike.values()))
            case Listed(start, entries):
                return Listed(start, tuple(map(restricted, entries)))
        return value

    weights = tuple(sum((world.weights[each] for each in group), Fraction(0)) for group in alike.values())
    return World({x: restricted(value) for x, value in world.values.items()}, weights, world.root)
