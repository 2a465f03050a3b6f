"""Asymptotic expansions with their proofs: each function is written in scales and in parts that converge."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from chalkcheck.kernel import limits, logic
from chalkcheck.kernel.algebra import Field
from chalkcheck.kernel.functions import (
    abbreviation,
    angle_addition,
    characterization,
    exp_above_tangent,
    exp_of_sum,
    power_of_positive,
    power_of_zero,
    unit_circle,
    whole_power_of_product,
)
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.scales import LARGEST_POWER, Imprecise, Scales, product
from chalkcheck.prove.analysis.taylor import taylor
from chalkcheck.prove.analysis.tending import to_its_limit, value_of
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import both, given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import canonical, constant, is_elementary
from chalkcheck.prove.scalars.logarithms import ln_of_exp, ln_of_product
from chalkcheck.prove.scalars.piecewise import PIECEWISE, pieces
from chalkcheck.prove.scalars.powers import alternates, power_increases
from chalkcheck.prove.scalars.trigonometry import quadrants
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    PI,
    REAL,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    between,
    bind,
    build,
    cos,
    equal,
    exp,
    fits,
    floor,
    iff,
    implies,
    ln,
    number,
    unbind,
    unequal,
)

Value = TypeVar("Value")
_DEGREES = (0, 1, 3, 5)
_MOST_LARGE_TERMS = 5
_FAR = 16


@law()
def _exp_peeled(u: Term, k: Term, large: Term, rest: Term) -> Theorem:
    known = [exp_of_sum(k * large, rest), power_of_positive(exp(large), k)]
    statement = implies(equal(u, k * large + rest), equal(exp(u), exp(large) ** k * exp(rest)))
    return derive(statement, *known, exp_above_tangent(large), ln_of_exp(large))


@law()
def _scale_comes_out(u: Term, m: Term, p: Term, unit: Term, v: Term) -> Theorem:
    known = all_of([equal(u, m * unit), equal(m, exp(p)), unit > 0])
    logarithm = implies(known, (u > 0) & equal(ln(u), p + ln(unit)))
    logarithm_proof = derive(logarithm, ln_of_product(m, unit), exp_above_tangent(p), ln_of_exp(p))
    powers = [power_of_positive(u, v), power_of_positive(unit, v), exp_of_sum(v * p, v * ln(unit))]
    power = implies(known, equal(u**v, exp(v * p) * unit**v))
    return derive(logarithm & power, logarithm_proof, *powers)


@law(REAL, INTEGER)
def _dying_power(r: Term, n: Term) -> Theorem:
    """For |r| < 1, whatever its sign, rⁿ is a bounded multiple of ρⁿ for a positive ρ < 1."""
    rho = (1 + abs(r)) / 2
    envelope = exp(n * ln(rho))
    share = build(Op.MAX, -1, r**n / envelope)
    known = logic.assume((abs(r) < 1) & (n > 0))
    room = derive((abs(r) < rho) & (rho > 0), known, characterization(abs(r)))
    below = derive(
        (abs(r) ** n >= 0) & (abs(r) ** n <= envelope) & (envelope > 0),
        *(known, room, characterization(abs(r)), power_increases(abs(r), rho, n), power_of_positive(rho, n)),
        *(power_of_positive(abs(r), n), power_of_zero(abs(r), n)),
        *(exp_above_tangent(n * ln(each)) for each in (abs(r), rho)),
    )
    signed = [whole_power_of_product(number(-1), abs(r), n), alternates(n), characterization(abs(r))]
    size = derive(equal(r**n, abs(r) ** n) | equal(r**n, -(abs(r) ** n)), *signed)
    conclusion = derive(
        between(-1, share, 1) & equal(r**n, share * envelope), below, size, characterization(share)
    )
    return logic.discharge(known.conclusion, conclusion)


@law()
def _fractional_part(u: Term) -> Theorem:
    part = abs(u - floor(u))
    statement = between(-1, part, 1) & equal(floor(u), u - part)
    return derive(statement, characterization(floor(u)), characterization(part))


@law()
def _reciprocal_angle(u: Term) -> Theorem:
    """arctan u + arctan(1/u) = ±π/2, as it has the sign of u and its cosine is 0."""
    angles = [build(Op.ARCTAN, each) for each in (u, 1 / u)]
    total = add(angles)
    right = derive(
        implies(unequal(u, 0), equal(cos(total), 0)), angle_addition(*angles), *map(characterization, angles)
    )
    signs = [
        derive(
            iff(angle > 0, angle.args[0] > 0) & iff(angle < 0, angle.args[0] < 0),
            characterization(angle),
            quadrants(angle),
        )
        for angle in angles
    ]
    cases = [
        implies(side, equal(angles[0], quarter - angles[1]))
        for side, quarter in ((u > 0, PI / 2), (u < 0, -PI / 2))
    ]
    ranges = [each for angle in angles for each in parts(characterization(angle))[:2]]
    return derive(
        all_of(cases), right, *signs, *ranges, quadrants(total), quadrants(-total), unit_circle(total)
    )


class Expansions(Scales):
    """Limits and eventual signs of elementary functions, from Taylor polynomials of one degree."""

    def __init__(self, context: Context, like: Term, degree: int, *avoid: Term) -> None:
        super().__init__(context, like, *avoid)
        self.degree = degree
        self.truncated = False  # whether a higher degree would change anything
        self._forms: dict[Term, Theorem] = {self.x: self.in_scales}
        self._limits: dict[Term, Theorem] = {}

    def limit(self, term: Term) -> Theorem:
        if term not in self._limits:
            equation = self.expand(term)
            self._limits[term] = self.same(equation, self.limit_in_scales(sides(equation)[1]))
        return self._limits[term]

    def sign(self, term: Term) -> Theorem:
        equation = self.expand(term)
        sign = self.sign_in_scales(sides(equation)[1])
        same = logic.congruence(sign.conclusion, sign.conclusion.with_args(term, ZERO))
        if term == sides(equation)[1]:
            return sign
        return logic.modus_ponens(logic.modus_ponens(same, logic.symmetry(equation)), sign)

    def close_in(self) -> Theorem:
        """The variable is large, or close to the point on its side."""
        moving = self.variable()
        if self.point.sort == INFINITE:
            return self.above(moving, _FAR) if self.point == INFINITY else self.below(moving, -_FAR)
        assert isinstance(self.side, int)
        edge = self.point + Fraction(self.side, _FAR)
        return both(self.on_its_side(), (self.below if self.side == 1 else self.above)(moving, edge))

    def far_out(self) -> Context:
        close = self.close_in()
        return self.context.once(("close", close.conclusion), lambda: self.context.knowing(close))

    def expand(self, term: Term) -> Theorem:
        """term = a rational function of scales, constants, and atoms that converge or are bounded."""
        return logic.rewrite(term, [self._form(atom) for atom in Field([term], LARGEST_POWER).atoms[::-1]])

    def _form(self, atom: Term) -> Theorem:
        if self.is_scale(atom) or atom in self.convergent or atom in self.bounded:
            return logic.rewrite(atom, [])
        if atom not in self._forms:
            self.context.search.spend(0.3)
            if self.x not in atom.free:
                self._forms[atom] = self.context.normalize(atom) or logic.rewrite(atom, [])
            elif (equation := self._unfolded(atom)) is None:
                return logic.rewrite(atom, [])
            else:
                self._forms[atom] = logic.transitivity(equation, self.expand(sides(equation)[1]))
        return self._forms[atom]

    def _unfolded(self, atom: Term) -> Theorem | None:
        """An equation that takes the atom a step nearer its expansion, or None once it is itself filed."""
        match atom:
            case Term(Op.EXP, (u,)):
                return self._exponential(atom, u)
            case Term(Op.LN, (u,)):
                return self._scale_comes_out(atom, u, ZERO)
            case Term(Op.POW, (u, v)):
                return self._power(atom, u, v)
            case Term(Op.SIN | Op.COS, (u,)):
                limit = attempt(self.limit, u)
                return (
                    self._smooth(atom, 0)
                    if limit and value_of(limit).sort != INFINITE
                    else self._bounded(atom)
                )
            case Term(Op.ARCTAN | Op.ERF, (u,)) if value_of(self.limit(u)).sort == INFINITE:
                return self._levelling(atom, u)
            case Term(Op.FLOOR, (u,)):
                return self._floor(atom, u)
            case Term(Op.ARCTAN | Op.ARCSIN | Op.ERF | Op.GAMMA):
                return self._smooth(atom, 0)
        if atom.op in PIECEWISE:
            return attempt(self._piece, atom) or self._unknown(atom)
        return attempt(abbreviation, atom) or self._unknown(atom)

    def _smooth(self, atom: Term, position: int, highest: int = _DEGREES[-1]) -> Theorem | None:
        """A function of one argument, which converges."""
        u, y = atom.args[position], self.context.fresh("y", atom)
        g = bind(y, atom.with_args(*atom.args[:position], y, *atom.args[position + 1 :]))
        require(self.x not in g.free)
        inner = self.limit(u)
        require(value_of(inner).sort != INFINITE)
        self.truncated |= self.degree < highest
        degree = min(self.degree, highest)
        found = attempt(taylor, self.context, g, value_of(inner), degree) if degree and not u.random else None
        if found is None:
            self.convergent[atom] = self.image(g, inner)
            return None
        rest = self.composed(found.vanishing, inner, found.at_the_point)
        self.convergent[self.body_of(rest)] = rest
        return logic.specialize(found.formula, u)

    def _bounded(self, atom: Term) -> Theorem | None:
        """Note that the atom stays within [−1, 1]. It has no expansion."""
        self.bounded[atom] = self.context.prove(between(-1, atom, 1))
        return None

    def _exponential(self, atom: Term, u: Term) -> Theorem | None:
        """The largest term of the exponent, if it tends to ∞, makes a scale."""
        equation = self.expand(u)
        found = self.leading(sides(equation)[1], at_least_constant=True)
        if not found.order:
            return self._smooth(atom, 0)
        require(len(self.exponentials) < 4 * _MOST_LARGE_TERMS)
        coefficient, size = value_of(found.unit), canonical(product(found.order))
        if coefficient == ZERO:
            raise Imprecise
        share = constant(coefficient)
        k = share.numerator if share is not None and abs(share.numerator) <= LARGEST_POWER else 1
        large = canonical(coefficient * size / k)
        rest = canonical(sides(equation)[1] - k * large)
        split = logic.transitivity(equation, self.algebra(sides(equation)[1], k * large + rest))
        peeled = logic.modus_ponens(_exp_peeled(u, k, large, rest), split)
        if large in self.tower and large.op is Op.LN:
            return _rewrite_right(peeled, self.granted(characterization(large)))
        self.exponentials.add(exp(large))
        return None if atom == exp(large) else peeled

    def _scale_comes_out(self, atom: Term, u: Term, v: Term) -> Theorem | None:
        """ln u or uᵛ, where u is a product of scales times a unit with a positive limit."""
        equation = self.expand(u)
        found = self.leading(sides(equation)[1])
        sign = self.sign_of_constant(value_of(found.unit))
        require(sign.conclusion.op is Op.GT)
        if not found.order:
            return self._smooth(atom, 0)
        exponential = self.as_exponential(found.order)
        if self.is_scale(atom):
            return None
        m, unit = sides(found.equation)[1].args
        positive = self.context.linearly(unit > 0, self.above(found.unit, 0, sign))
        clause = parts(_scale_comes_out(u, m, sides(exponential)[1].args[0], unit, v))[atom.op is Op.POW]
        known = [logic.transitivity(equation, found.equation), exponential, positive]
        result = parts(given(clause, *known))[-1]
        inner = atom.with_args(unit, *atom.args[1:])
        plain = self.algebra(unit, canonical(unit)) if self.x not in canonical(unit).free else None
        return result if plain is None else _rewrite_right(result, logic.rewrite(inner, [plain]))

    def _power(self, atom: Term, u: Term, v: Term) -> Theorem | None:
        if self.x not in u.free and self.context.find(equal(u, 0)):
            return self.granted(power_of_zero(u, v))
        if self.x not in v.free:
            return self._scale_comes_out(atom, u, v) if attempt(self.holds, u > 0) else self._smooth(atom, 0)
        if u == number(-1):
            return self._bounded(atom)
        if self.x not in u.free and v.sort == INTEGER and not self.context.sign(u):
            if (dying := attempt(self.granted, _dying_power(u, v))) is not None:
                self.bounded[dying.conclusion.args[0].args[0].args[1]] = logic.regroup(
                    dying.conclusion.args[0], dying
                )
                return parts(dying)[-1]
        sign = self.sign(u) if self.x in u.free else self.sign_of_constant(u)
        if sign.conclusion.op is Op.GT:
            return logic.modus_ponens(power_of_positive(u, v), sign)
        require(sign.conclusion.op is Op.LT and v.sort == INTEGER)
        equation = self.context.granted(whole_power_of_product(number(-1), canonical(-u), v))
        base = self.algebra(u, sides(equation)[0].args[0])
        return logic.transitivity(logic.rewrite(atom, [base]), equation)

    def _levelling(self, atom: Term, u: Term) -> Theorem | None:
        """arctan and erf at ±∞."""
        inner = self.limit(u)
        if atom.op is Op.ARCTAN:
            return self.granted(parts(_reciprocal_angle(u))[value_of(inner) != INFINITY])
        if value_of(inner) == INFINITY:
            self.convergent[atom] = self.composed(limits.gaussian_integral(), inner)
            return None
        odd = parts(characterization(atom.with_args(canonical(-u))))[2]
        return logic.transitivity(logic.rewrite(atom, [self.algebra(u, sides(odd)[0].args[0])]), odd)

    def _floor(self, atom: Term, u: Term) -> Theorem | None:
        value = value_of(self.limit(u))
        for whole in () if value.sort == INFINITE else (floor(value), floor(value) - 1):
            if (range_ := attempt(self.holds, (whole <= u) & (u < whole + 1))) is not None:
                return self.context.linearly(equal(atom, whole), range_, characterization(atom))
        law = _fractional_part(u)
        self.bounded[abs(u - atom)] = logic.regroup(between(-1, abs(u - atom), 1), law)
        return parts(law)[-1]

    def _piece(self, atom: Term) -> Theorem:
        for condition, value in pieces(atom):
            if (proof := attempt(self.holds, condition)) is not None:
                return self.context.linearly(equal(atom, value), characterization(atom), proof)
        raise Stuck

    def _unknown(self, atom: Term) -> Theorem | None:
        """What the context knows of an atom that is no elementary function, or that has no one piece."""
        if not is_elementary(atom) and atom.op is not Op.APPLY and (equation := tidy(self.far_out(), atom)):
            return equation
        known = attempt(self._recalled, atom)
        if known is not None and value_of(known).sort != INFINITE:
            self.convergent[atom] = known
            return None
        if atom.op is Op.APPLY and fits(REAL, atom.args[0].sort.argument):  # type: ignore[union-attr]
            return self._smooth(atom, 1, highest=1)
        if atom.op is Op.ABS and attempt(self._smooth, atom, 0, 0) is None and atom in self.convergent:
            return None
        return self._bounded(atom)

    def _recalled(self, atom: Term) -> Theorem:
        """A limit that the context has, or that of a sequence at an index that tends to ∞."""
        known = [self.context.facts[fact] for fact in self.context.facts if fact.op is Op.TENDS]
        for fact, theorem in self.context.facts.items():
            if fact.op is Op.CONVERGES and fact.args[0].op is Op.LIMIT:
                known.append(to_its_limit(theorem))
        for limit in known:
            if self.is_alike(limit.conclusion, Op.TENDS) and self.body_of(limit) == atom:
                return self.tidied(limit)
        for limit in known:
            f, point, _ = limit.conclusion.args
            for u in (
                each for each in atom.args if self.x in each.free and fits(each.sort, unbind(f)[0].sort)
            ):
                if point.sort == INFINITE and f(u) == atom and value_of(self.limit(u)) == point:
                    return self.tidied(self.composed(limit, self.limit(u)))
        raise Stuck


def _rewrite_right(equation: Theorem, inner: Theorem) -> Theorem:
    return logic.transitivity(equation, logic.rewrite(sides(equation)[1], [inner]))


def expanding(context: Context, like: Term, use: Callable[[Expansions], Value], *avoid: Term) -> Value:
    """What `use` finds with the shortest expansions that suffice."""
    for degree in _DEGREES:
        expansions = Expansions(context, like, degree, *avoid)
        try:
            return use(expansions)
        except Imprecise:
            require(expansions.truncated)
    raise Stuck
