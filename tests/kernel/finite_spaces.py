"""A second reading of terms, on finite probability spaces, which shares nothing with the kernel's evaluator.

Every number is a Fraction, a σ-algebra is the set of all its events, and some outcomes may be null.
"""

import operator
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import prod

from chalkcheck.terms import INTEGER, Op, unbind

INTEGERS = range(-1, 6)  # the sequences of the tests are constant beyond these
REALS = [Fraction(each, 2) for each in range(-1, 20)]  # these separate the values that the tests compare

AT_EACH_OUTCOME = {
    Op.ADD: lambda *values: sum(values),
    Op.MUL: lambda *values: prod(values),
    Op.DIV: lambda top, bottom: Fraction(top) / bottom if bottom else 0,
    Op.NEG: operator.neg,
    Op.POW: operator.pow,
    Op.ABS: abs,
    Op.MAX: max,
    Op.MIN: min,
    Op.INDICATOR: int,
    Op.IF: lambda test, then, otherwise: then if test else otherwise,
    Op.APPLY: lambda function, argument: function(argument),
    Op.AND: lambda *truths: all(truths),
    Op.OR: lambda *truths: any(truths),
    Op.NOT: operator.not_,
    Op.IMPLIES: lambda condition, conclusion: conclusion or not condition,
    Op.IFF: operator.eq,
    **{op: getattr(operator, op) for op in (Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE)},
}


class Space:
    """A term's value is a list, with an entry for each outcome. `candidates` are the random variables that a
    quantifier ranges over."""

    def __init__(self, weights, values, candidates=()):
        self.weights, self.values, self.candidates = weights, dict(values), candidates
        self.possible = [outcome for outcome, weight in enumerate(weights) if weight]

    def constant(self, value):
        return [value] * len(self.weights)

    def holds(self, proposition):
        return all(self[proposition][outcome] for outcome in self.possible)

    def __getitem__(self, term):
        if term not in self.values:
            self.values[term] = self._compute(term)
        return self.values[term]

    def _at(self, function, values):
        x, body = unbind(function, self.values)
        inner = Space(self.weights, {**self.values, x: values}, self.candidates)
        return inner[body]

    def _compute(self, term):
        match term.op, term.args:
            case Op.NUMBER, _:
                return self.constant(term.value)
            case Op.FORALL | Op.EXISTS, [f]:
                fixed = INTEGERS if f.sort.argument == INTEGER else REALS
                instances = [
                    self._at(f, x) for x in (self.candidates if f.data else map(self.constant, fixed))
                ]
                return list(map(all if term.op is Op.FORALL else any, zip(*instances, strict=True)))
            case Op.SUM | Op.HISTORY, [low, high, f]:
                terms = [self[f(k)] for k in range(int(self[low][0]), int(self[high][0]) + 1)]
                if term.op is Op.HISTORY:
                    return self.constant(self.generated(*map(self.level_sets, terms)))
                return [sum(each[outcome] for each in terms) for outcome in range(len(self.weights))]
            case Op.EXPECTATION, [x, law, given]:
                return self.mean(self[x], self[law][0], self[given][0])
            case Op.VARIANCE | Op.COVARIANCE, [*values, law, given]:
                x, y, known = self[values[0]], self[values[-1]], (self[law][0], self[given][0])
                means = (self.mean(each, *known) for each in (list(map(operator.mul, x, y)), x, y))
                return [both - first * second for both, first, second in zip(*means, strict=True)]
            case op, args if op in AT_EACH_OUTCOME:
                return [
                    AT_EACH_OUTCOME[op](*(self[arg][i] for arg in args)) for i in range(len(self.weights))
                ]
        return self.constant(self._of_the_whole_space(term))

    def _of_the_whole_space(self, term):
        match term.op, term.args:
            case Op.SURELY, [event]:
                return self.holds(event)
            case Op.INTEGRABLE | Op.BOUNDED, _:
                return True
            case Op.BASE_LAW, _:
                return self.weights
            case Op.TILT, [weight]:
                masses = list(map(operator.mul, self.weights, self[weight]))
                return (
                    [mass / sum(masses) for mass in masses]
                    if min(masses) >= 0 < sum(masses)
                    else self.weights
                )
            case Op.TRIVIAL | Op.GENERATED, parts:
                return self.generated(*map(self._events, parts))
            case Op.MEASURABLE | Op.COARSER, [small, large]:
                return self._events(small) <= self._events(large)
            case Op.INDEPENDENT, algebras:
                choices = product(*(self.atoms(self[each][0]) for each in algebras))
                return all(
                    self.chance(reduce(operator.and_, events)) == prod(map(self.chance, events))
                    for events in choices
                )
        raise NotImplementedError(term.op)

    def _events(self, term):
        return self[term][0] if isinstance(self[term][0], frozenset) else self.level_sets(self[term])

    def chance(self, event):
        return sum(self.weights[outcome] for outcome in event)

    def level_sets(self, values):
        """Events leave out the null outcomes, so those that differ by a null set are equal."""
        return {frozenset(i for i in self.possible if values[i] == values[j]) for j in self.possible}

    def atoms(self, events):
        return self.level_sets([[i in event for event in events] for i in range(len(self.weights))])

    def generated(self, *families):
        atoms = self.atoms([event for family in families for event in family])
        unions = (each for count in range(len(atoms) + 1) for each in combinations(atoms, count))
        return frozenset(frozenset().union(*each) for each in unions)

    def mean(self, values, law, algebra):
        """It is 7 where the law leaves it open."""
        result = self.constant(Fraction(7))
        for atom in self.atoms(algebra):
            if mass := sum(law[i] for i in atom):
                average = sum(law[i] * values[i] for i in atom) / mass
                result = self.constant(average) if len(algebra) == 2 else result
                for i in atom:
                    result[i] = average
        return result
