"""Random finite probability spaces, which give each variable a value when it is first asked for."""

from fractions import Fraction

from chalkcheck.terms import INTEGER, REAL, Function
from kernel.composition.curves import order
from kernel.composition.models import Model, cells


def random_model(chance):
    """Values are few and small, so that equations often hold."""
    size = chance.choice([1, 2, 2, 3, 3, 4])
    masses = [chance.choice([1, 1, 2]) for _ in range(size)]

    def shares(masses):
        return tuple(Fraction(mass, sum(masses)) for mass in masses)

    def draw(sort, random):
        return [one(sort) for _ in range(size)] if random and chance.random() < 0.9 else [one(sort)] * size

    def one(sort):
        if isinstance(sort, Function):
            return step_function(sort)
        if sort in (REAL, INTEGER):
            return Fraction(
                chance.choice([-1, 0, 0, 1, 1, 2, 3]), 2 if sort == REAL and chance.random() < 0.2 else 1
            )
        if sort.name == "σ-algebra":
            return cells([chance.randrange(2 + (size > 3)) for _ in range(size)])
        if sort.name == "law":
            return shares([1, *(chance.randrange(3) for _ in range(size - 1))])
        return chance.random() < 0.5

    def step_function(sort):
        edges = sorted(chance.sample(range(-1, 4), chance.randrange(3)))
        numeric = sort.result in (REAL, INTEGER) and (sort.result == REAL or sort.argument == INTEGER)
        steps = [
            (one(sort.result), numeric and chance.choice([0, 0, 0, 1, -1])) for _ in range(len(edges) + 1)
        ]

        def function(x):
            value, slope = steps[sum(order(x, edge) > 0 for edge in edges)]
            return value + slope * x if slope else value

        return function

    return Model(shares(masses), draw, Fraction(chance.choice([-5, 0, 7])))
