"""For each rule of the kernel, a way to try it on random terms and on the theorems found so far.

A move need not respect the rule's side conditions: it is for the kernel to refuse.
"""

from fractions import Fraction

from chalkcheck.kernel import (
    calculus,
    extrema,
    functions,
    integrals,
    limits,
    logic,
    measurability,
    neighbourhoods,
    numerics,
    probability,
    series,
    sums,
)
from chalkcheck.kernel.algebra import identity
from chalkcheck.kernel.arithmetic import arithmetic
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    PROPOSITION,
    REAL,
    TRUE,
    Function,
    Op,
    add,
    all_of,
    any_of,
    bind,
    build,
    conjuncts,
    equal,
    expectation,
    fits,
    forall,
    free_variables,
    fresh,
    implies,
    in_order,
    indicator,
    integral,
    number,
    shields,
    substitute,
    subterms,
    unbind,
)
from kernel.composition.terms import NAMES, REAL_FUNCTION, RELATION_OPS, SEQUENCE, VARIABLES, Terms

LEFT_OUT = {
    "Its values are irrational, so test_functions.py samples it instead.": (
        *("functions.exp_of_sum", "functions.exp_above_tangent", "functions.power_of_positive"),
        *("functions.angle_addition", "functions.unit_circle", "functions.half_turns"),
    ),
    "Its values are irrational, so test_analysis.py samples it instead.": (
        *("limits.gaussian_integral", "series.defining_series", "integrals.eulers_integral"),
    ),
    "It is about arrays, and takes no lambda and substitutes nothing. test_vectors.py samples it.": (
        *("vectors.multiply_out", "vectors.norm_axioms", "vectors.euclidean", "vectors.submultiplicative"),
        *("vectors.coordinates", "vectors.inversion", "vectors.determinants", "probability.linear_map"),
    ),
}


class Moves(Terms):
    """Each move returns a theorem. The theorems that it makes on the way are its premises."""

    def __init__(self, chance, solver):
        super().__init__(chance)
        self.solver, self.theorems = solver, []

    def depth(self):
        return self.pick(0, 1, 1, 2)

    def x(self, random=True):
        return self.real(self.depth(), random)

    def c(self):
        """A number that is mostly fixed."""
        return self.x(self.chance.random() < 0.15)

    def statement(self):
        return self.proposition(self.pick(1, 2))

    def given(self):
        return self.algebra(self.depth())

    def f(self):
        return self.curve(self.depth())

    def area(self):
        return self.integral(self.depth())

    def toward(self, op, like=None):
        return self.approach(op, self.depth(), like=like)

    def theorem(self, *ops, otherwise=None):
        """One that was found, or else an assumption."""
        found = [each for each in self.theorems if not ops or each.conclusion.op in ops]
        if found and (otherwise is None or self.chance.random() < 0.7):
            return self.pick(*found)
        return logic.assume((otherwise or self.statement)())

    def equation(self, left=None):
        """One that was found, or else one that is assumed: on an event, or almost surely."""
        found = [each for each in self.theorems if each.conclusion.op in (Op.EQ, Op.IFF)]
        found = [each for each in found if left is None or each.conclusion.args[0] == left]
        if found and self.chance.random() < 0.7:
            return self.pick(*found)
        left = self.of(self.pick(REAL, REAL, *NAMES), self.pick(0, 1)) if left is None else left
        supposed = logic.same(left, self.apart(lambda: self.instance(left.sort, self.pick(0, 0, 1, 2))))
        if self.chance.random() < 0.7:
            return logic.assume(supposed)
        sure = build(Op.SURELY, supposed)
        return logic.modus_ponens(logic.actuality(sure), logic.assume(sure))

    def proof_of(self, proposition):
        found = (each for each in self.theorems if each.conclusion == proposition)
        return next(found, None) or logic.assume(proposition)

    def without(self, x, theorem):
        """The theorem with no hypothesis about x. Now and then one is left."""
        about = in_order(each for each in theorem.hypotheses if x in each.free)
        return logic.discharge(all_of(about), theorem) if about and self.chance.random() < 0.9 else theorem

    def about(self, x):
        """A theorem in which x is likely to occur: one that was found, or a new one by any rule."""
        found = [each for each in self.theorems if x in each.conclusion.free]
        if found and self.chance.random() < 0.2:
            return self.pick(*found)
        use = x
        while isinstance(use.sort, Function):
            use = use(self.pick(*VARIABLES[use.sort.argument, True][1:]))
        if x.sort in (REAL, INTEGER) and self.pick(True, False):
            use = self.moment_of(x, self.pick(0, 1), self.pick(True, False))
        others = [move for name, move in MOVES.items() if name != "logic.cite"]
        return self.either(
            *[lambda: self.around([use] * 2, lambda: self.pick(*others)(self))] * 2,
            lambda: self.congruence(use if use.args else self.around([use], self.x)),
            lambda: self.rewrite(use if use.args else self.around([use], self.x)),
            lambda: self.apply_a_law(use),
            lambda: measurability.measurability(use, self.given()),
            lambda: probability.constancy(use, self.given()),
        )

    def generalize(self):
        x = self.variable(
            self.pick(*NAMES, REAL, REAL, INTEGER, REAL_FUNCTION, REAL_FUNCTION), self.pick(True, False)
        )
        return logic.generalize(x, self.without(x, self.about(x)))

    def specialize(self):
        if self.chance.random() < 0.8:
            return self.instance_of(self.generalize())
        return self.instance_of(self.theorem(Op.FORALL, otherwise=self.law_of_all))

    def apply_a_law(self, term):
        """Assume a bound on the term, for all values of one of its variables, and take an instance."""
        old = self.pick(*free_variables(term))
        new = self.variable(old.sort, False)
        bound = build(
            self.pick(*RELATION_OPS), substitute(term, {old: new}), self.pick(new, self.real(0, False))
        )
        return logic.specialize(logic.assume(forall(new, bound)), old)

    def instance_of(self, theorem):
        body, values = theorem.conclusion, []
        while body.op is Op.FORALL and (not values or self.pick(True, False)):
            x, body = unbind(body.args[0])
            values.append(self.apart(lambda sort=x.sort: self.instance(sort, self.pick(0, 0, 0, 1, 2))))
        return logic.specialize(theorem, *values)

    def law_of_all(self):
        return self.quantified(Op.FORALL, self.depth())

    def discharge(self):
        theorem = self.theorem()
        return logic.discharge(self.pick(self.statement(), *in_order(theorem.hypotheses) * 3), theorem)

    def modus_ponens(self):
        implication = self.theorem(
            Op.IMPLIES, Op.IFF, otherwise=lambda: implies(self.statement(), self.statement())
        )
        return logic.modus_ponens(implication, self.proof_of(implication.conclusion.args[0]))

    def regroup(self):
        premises = [self.theorem(Op.AND), self.theorem()]
        parts = [part for each in premises for part in conjuncts(each.conclusion)] or [TRUE]
        return logic.regroup(all_of(self.chance.choices(parts, k=self.pick(1, 1, 2))), *premises)

    def rewrite(self, term=None):
        if term is None:
            term = self.pick(self.applied, self.moment, self.real, self.proposition)(self.depth())
        parts = [each for each in subterms(term) if each.sort in NAMES] or [term]
        targets = self.chance.choices([*parts, *free_variables(term) * 2], k=self.pick(1, 1, 2))
        return logic.rewrite(term, [self.equation(each) for each in targets])

    def congruence(self, left=None):
        if left is None:
            left = self.pick(self.applied, self.moment, self.real, self.proposition)(self.pick(1, 2))

        def other(arg):
            if arg.sort == INFINITE or self.chance.random() < (
                0.8 if isinstance(arg.sort, Function) else 0.2
            ):
                return arg
            return self.apart(lambda: self.of(arg.sort, self.pick(0, 0, 1)))

        return logic.congruence(left, left.with_args(*map(other, left.args)))

    def transitivity(self):
        first = self.equation()
        middle = first.conclusion.args[1]
        return logic.transitivity(first, self.equation(middle))

    def extensionality(self):
        sort = Function(self.pick(REAL, INTEGER), REAL)
        f = self.instance(sort, self.depth())
        x, body = unbind(f)
        return logic.extensionality(
            f, self.pick(self.instance(sort, 1), bind(x, body + 0), bind(x, x * body / x))
        )

    def arithmetic(self):
        premises = [self.theorem() for _ in range(self.pick(0, 1, 2))]
        seen = list(subterms(*(each.conclusion for each in premises), within=lambda each: not shields(each)))
        numbers = [each for each in seen if fits(each.sort, REAL)]
        cases = [self.around(numbers, lambda: self.relation(self.pick(0, 1))) for _ in range(2)]
        cases += self.chance.choices([each for each in seen if each.sort == PROPOSITION] or cases, k=3)
        turned = build(self.pick(*RELATION_OPS), *cases[0].args)
        goal = any_of([turned, *(self.pick(each, ~each) for each in cases)])
        return arithmetic(
            goal, premises, self.solver, self.pick(*["linear"] * 8, "cylindrical", "incremental"), 20_000
        )

    def identity(self):
        x, y, z = self.x(), self.x(), self.x()
        left, right, modulo = self.pick(
            (x * (y + z), z * x + x * y, []),
            (x / y * y, x, []),
            (1 / (x / y), y * x**-1, []),
            (x / y + z, (x + y * z) / y, []),
            (x**2 / z, y**2 / z, [equal(x, y)]),
            (x * z, y, [equal(x, y / z)]),
        )
        return identity(left, right, modulo)

    def numerical(self, kept=()):
        """A statement in which only these variables are left."""
        statement = self.around(kept, lambda: self.proposition(2, False))
        for _ in range(4):
            others = [each for each in free_variables(statement) if each not in kept]
            statement = substitute(statement, {x: self.constant(x.sort) for x in others})
        return self.pick(statement, ~statement)

    def constant(self, sort):
        if sort in (REAL, INTEGER):
            return number(self.pick(-1, 0, 1, 2))
        return self.of(sort, 0, False)

    def subdivision(self):
        x, low = self.variable(self.pick(REAL, INTEGER), False), Fraction(self.pick(-2, -1, 0, 1), 2)
        return numerics.subdivision(self.numerical([x]), {x: (low, low + self.pick(1, 2))}, 6)

    def characterization(self):
        return functions.characterization(
            self.either(
                lambda: build(self.pick(Op.ABS, Op.SIGN, Op.FLOOR, Op.WHOLE), self.x()),
                lambda: build(self.pick(Op.MIN, Op.MAX), self.x(), self.x()),
                lambda: build(Op.IF, self.statement(), self.x(), self.x()),
                lambda: indicator(self.statement()),
            )
        )

    def eventually(self):
        nearby = self.theorem(Op.NEAR, otherwise=lambda: self.toward(Op.NEAR))
        like = nearby.conclusion if nearby.conclusion.op is Op.NEAR else self.toward(Op.NEAR)
        x = self.variable(like.args[0].sort.argument, False)
        other = self.without(x, self.theorem())
        here = like.args[0](x)
        both = logic.regroup(here & other.conclusion, logic.assume(here), other)
        return neighbourhoods.eventually(self.pick(like, like, self.toward(Op.NEAR)), x, both, nearby)

    def algebra_of_limits(self):
        first = self.toward(Op.TENDS)
        second = self.toward(Op.TENDS, self.pick(first, first, None))
        x, u = unbind(first.args[0], [second])
        v = second.args[0](x)
        body = self.pick(u + v, u * v, u / v, u**-1 - v, u * self.x(), abs(u))
        whole = build(Op.LIMIT, bind(x, body), first.args[1], data=first.data)
        return limits.algebra_of_limits(whole, self.proof_of(first), self.proof_of(second))

    def composition(self):
        inner, g = (
            self.toward(Op.TENDS),
            self.function(self.pick(SEQUENCE, Function(REAL, REAL)), self.depth()),
        )
        middle = inner.args[2]
        side = 0 if middle.sort == INFINITE else self.pick(-1, 0, 1)
        value = self.pick(self.point(), build(Op.LIMIT, g, middle, data=side))
        return limits.composition(inner, build(Op.TENDS, g, middle, value, data=side))

    def lhopital(self):
        x, point = self.variable(REAL, False), self.real(0, False)
        f, g = self.f(), self.f()
        value = self.pick(self.point(), build(Op.DERIVATIVE, f, point) / build(Op.DERIVATIVE, g, point))
        return limits.lhopital(build(Op.TENDS, bind(x, (f(x) - f(point)) / (g(x) - g(point))), point, value))

    def slopes(self, f):
        x = fresh("t", [f])
        return bind(x, build(Op.DERIVATIVE, f, x))

    def fundamental_theorem(self):
        f = self.f()
        return integrals.fundamental_theorem(
            build(Op.INTEGRAL, self.point(), self.point(), self.slopes(f)), f
        )

    def linear_combination(self):
        summands = [(self.c(), self.f()) for _ in range(2)]
        x = fresh("t", [each for pair in summands for each in pair])
        whole = integral(x, self.point(), self.point(), add(c * f(x) for c, f in summands))
        return integrals.linear_combination(whole, summands)

    def change_of_variable(self):
        a, b, f, change = self.c(), self.c(), self.f(), self.f()
        x = fresh("t", [f, change])
        whole = integral(x, a, b, f(change(x)) * self.slopes(change)(x))
        return integrals.change_of_variable(whole, build(Op.INTEGRAL, change(a), change(b), f), change)

    def layer_cake(self):
        x, f, strict = self.pick(abs(self.x()), self.x()), self.f(), self.pick(True, False)
        t = fresh("t", [x, f])
        profile = self.pick(f, bind(t, t), bind(t, t**2))
        tail = expectation(indicator(x > t if strict else x >= t))
        return integrals.layer_cake(
            integral(t, 0, INFINITY, self.slopes(profile)(t) * tail), x, profile, strict
        )

    def grouping(self):
        mutual = build(Op.INDEPENDENT, *(self.given() for _ in range(self.pick(2, 3))))
        left, right = (self.pick(self.given(), *mutual.args) for _ in range(2))
        return measurability.grouping(mutual, self.pick([0], [1], [0, 2]), left, right)

    def cite(self):
        def infinite():
            terms = [
                self.either(*[lambda: self.limiting(self.pick(0, 0, 1))] * 3, lambda: self.over_a_range(0))
            ]
            return self.around(terms * 2, lambda: self.proposition(self.pick(0, 1, 2, 3)))

        return logic.cite(Sequent(tuple(infinite() for _ in range(self.pick(0, 1))), infinite()))


MOVES = {
    "logic.assume": lambda m: logic.assume(m.statement()),
    "logic.cite": Moves.cite,
    "logic.discharge": Moves.discharge,
    "logic.modus_ponens": Moves.modus_ponens,
    "logic.regroup": Moves.regroup,
    "logic.generalize": Moves.generalize,
    "logic.specialize": Moves.specialize,
    "logic.existence": lambda m: logic.existence(m.quantified(Op.EXISTS, m.depth())),
    "logic.rewrite": Moves.rewrite,
    "logic.congruence": Moves.congruence,
    "logic.symmetry": lambda m: logic.symmetry(m.equation()),
    "logic.transitivity": Moves.transitivity,
    "logic.extensionality": Moves.extensionality,
    "logic.induction": lambda m: logic.induction(
        m.instance(Function(INTEGER, PROPOSITION), m.depth()), m.integer(0)
    ),
    "logic.necessitate": lambda m: logic.necessitate(m.theorem()),
    "logic.actuality": lambda m: logic.actuality(build(Op.SURELY, m.statement())),
    "arithmetic.arithmetic": Moves.arithmetic,
    "algebra.identity": Moves.identity,
    "numerics.evaluation": lambda m: numerics.evaluation(m.numerical()),
    "numerics.subdivision": Moves.subdivision,
    "functions.abbreviation": lambda m: functions.abbreviation(build(Op.CEILING, m.x())),
    "functions.characterization": Moves.characterization,
    "functions.power_of_zero": lambda m: functions.power_of_zero(m.x(), m.x()),
    "functions.whole_power_of_sum": lambda m: functions.whole_power_of_sum(m.x(), m.x(), m.integer(1)),
    "functions.whole_power_of_product": lambda m: functions.whole_power_of_product(m.x(), m.x(), m.x()),
    "sums.recursion": lambda m: sums.recursion(m.over_a_range(m.depth())),
    "calculus.differentiate": lambda m: calculus.differentiate(m.curve(m.pick(1, 2, 3)), m.c()),
    "calculus.continuity": lambda m: calculus.continuity(m.curve(m.pick(1, 2, 3)), m.c()),
    "calculus.differentiable_is_continuous": lambda m: calculus.differentiable_is_continuous(m.f(), m.c()),
    "calculus.locality": lambda m: calculus.locality(m.f(), m.f(), m.c()),
    "calculus.mean_value": lambda m: calculus.mean_value(m.f(), m.c(), m.c()),
    "neighbourhoods.nearness": lambda m: neighbourhoods.nearness(m.toward(Op.NEAR)),
    "neighbourhoods.eventually": Moves.eventually,
    "limits.tending": lambda m: limits.tending(m.toward(Op.TENDS)),
    "limits.limit_value": lambda m: limits.limit_value(m.toward(Op.LIMIT), m.point(True)),
    "limits.algebra_of_limits": Moves.algebra_of_limits,
    "limits.composition": Moves.composition,
    "limits.continuity_as_limit": lambda m: limits.continuity_as_limit(m.f(), m.c()),
    "limits.derivative_as_limit": lambda m: limits.derivative_as_limit(m.f(), m.c(), m.point()),
    "limits.lhopital": Moves.lhopital,
    "limits.monotone_convergence": lambda m: limits.monotone_convergence(m.toward(Op.LIMIT)),
    "series.summability": lambda m: series.summability(m.series(m.depth())),
    "extrema.least_bound": lambda m: extrema.least_bound(m.extremum(m.depth()), m.point(True)),
    "integrals.fundamental_theorem": Moves.fundamental_theorem,
    "integrals.orientation": lambda m: integrals.orientation(m.area()),
    "integrals.additivity": lambda m: integrals.additivity(m.area(), m.point()),
    "integrals.linear_combination": Moves.linear_combination,
    "integrals.positivity": lambda m: integrals.positivity(m.area(), m.pick(True, False)),
    "integrals.comparison_test": lambda m: integrals.comparison_test(m.area(), m.f(), m.f()),
    "integrals.change_of_variable": Moves.change_of_variable,
    "integrals.layer_cake": Moves.layer_cake,
    "integrals.moving_end": lambda m: integrals.moving_end(m.area()),
    "probability.constancy": lambda m: probability.constancy(m.c(), m.given()),
    "probability.additivity": lambda m: probability.additivity(m.x(), m.x(), m.given()),
    "probability.pull_out": lambda m: probability.pull_out(m.x(), m.x(), m.given()),
    "probability.positivity": lambda m: probability.positivity(m.x(), m.given()),
    "probability.tower": lambda m: probability.tower(m.x(), m.given(), m.given()),
    "probability.domination": lambda m: probability.domination(m.x(), m.c(), m.x()),
    "probability.independence": lambda m: probability.independence(m.x(), m.given()),
    "probability.independent_product": lambda m: probability.independent_product(m.x(), m.x()),
    "probability.monotone_convergence": lambda m: probability.monotone_convergence(
        m.instance(SEQUENCE, m.depth()), m.integer(0), m.x(), m.c()
    ),
    "probability.second_moment": lambda m: probability.second_moment(
        m.moment(m.depth(), op=m.pick(Op.VARIANCE, Op.COVARIANCE))
    ),
    "probability.bayes": lambda m: probability.bayes(m.x(), m.x(), m.given()),
    "probability.density": lambda m: probability.density(m.law(m.depth())),
    "measurability.inclusion": lambda m: measurability.inclusion(m.given(), m.given(), m.given()),
    "measurability.generation": lambda m: measurability.generation(m.generated(m.depth()), m.given()),
    "measurability.measurability": lambda m: measurability.measurability(
        m.of(m.pick(REAL, PROPOSITION), 2), m.given()
    ),
    "measurability.boundedness": lambda m: measurability.boundedness(m.x()),
    "measurability.bounded_image": lambda m: measurability.bounded_image(m.real(2)),
    "measurability.grouping": Moves.grouping,
}
