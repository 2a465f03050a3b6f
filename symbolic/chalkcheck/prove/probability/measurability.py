"""What a σ-algebra knows, and which σ-algebras are independent."""

from collections.abc import Callable, Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.measurability import generation, grouping, measurability, within
from chalkcheck.kernel.probability import coarser, measurable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import backwards, parts, sides
from chalkcheck.prove.matching import instance, known_value, match
from chalkcheck.prove.polynomials import is_elementary, mentions
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.indices import by_index
from chalkcheck.prove.probability.knowledge import about, granted, show, shown, sure
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    FALSE,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    Function,
    Op,
    Term,
    all_of,
    equal,
    iff,
    indicator,
    subterms,
    unbind,
)

_GENERATED = (Op.GENERATED, Op.HISTORY)
_TERMS = (Op.APPLY, Op.ENTRY)  # of a sequence, or of a vector


def by_equation(context: Context, goal: Term, equation: Theorem | None) -> Theorem | None:
    """A predicate of a, from a = b and the same predicate of b."""
    if equation is None:
        return None
    same = laws.replaced(goal, equation)
    return backwards(same, show(context, sides(same)[1]))


def by_normal_form(context: Context, goal: Term) -> Theorem | None:
    same = context.normalize(goal)
    return same and backwards(same, show(context, sides(same)[1]))


def by_rule(context: Context, goal: Term) -> Theorem | None:
    """The goal is the conclusion of a rule."""
    for rule in context.rules:
        for pattern in rule.patterns(context) if rule.conclusion.op is goal.op else ():
            values = match(pattern, goal, frozenset(rule.variables), {})
            if values is not None and len(values) == len(rule.variables):
                found = instance(context, rule, tuple(values[x] for x in rule.variables), 0)
                if found is not None and found.conclusion == goal:
                    return found
    return None


def _among(context: Context, known: Theorem, x: Term) -> Theorem | None:
    """A σ-algebra knows x, as x is among the things that it is known to know, or among their generators."""
    match known.conclusion:
        case Term(Op.AND):
            return first(_among(context, part, x) for part in parts(known))
        case Term(Op.FORALL, (f,)):
            k, body = unbind(f, [x])
            entries = [part for part in subterms(body) if part.op in _TERMS and k in part.args[1].free]
            found = (match(entry, part, frozenset({k}), {}) for entry in entries for part in subterms(x))
            indices = dict.fromkeys(values[k] for values in found if values and not values[k].random)
            terms = (attempt(context.granted, logic.specialize(known, index)) for index in indices)
            return first(_among(context, context.restate(each), x) for each in terms if each is not None)
    part, algebra = sides(known)
    if part == x:
        return known
    if part.op in _GENERATED:
        return _among(context, logic.modus_ponens(generation(part, algebra), known), x)
    inner = shown(context, within(x, part)) if part.sort == SIGMA_ALGEBRA else None
    return inner and laws.transitive(inner, known)


def _is_inclusion(statement: Term) -> bool:
    return statement.op in (Op.MEASURABLE, Op.COARSER)


def _as_stated(context: Context, goal: Term) -> Theorem | None:
    x, algebra = goal.args
    if algebra.op in _GENERATED and (found := _among(context, laws.reflexivity(algebra), x)):
        return found
    for known in about(context, _is_inclusion, x, algebra):
        part, middle = sides(known)
        if mentions(part, x) and (inner := _among(context, known, x)):
            outer = shown(context, coarser(middle, algebra))
            if outer is not None:
                return laws.transitive(inner, outer)
    return None


def _by_guard(context: Context, goal: Term) -> Theorem | None:
    """What stands behind a fixed guard, as in "k ≤ t and Xₖ > 0", matters only if the guard holds."""
    event, algebra = goal.args
    require(event.op in (Op.AND, Op.IMPLIES, Op.IF))
    guard = all_of(part for part in event.args[: None if event.op is Op.AND else 1] if not part.random)
    require(guard != TRUE)
    cases = []
    for case, holds in ((guard, True), (~guard, False)):
        if event.op is Op.IF:
            same = context.linearly(
                equal(event, event.args[2 - holds]), characterization(event), logic.assume(case)
            )
        else:
            vacuous = TRUE if event.op is Op.IMPLIES else FALSE
            same = context.linearly(iff(event, event if holds else vacuous), logic.assume(case))
        inside = context.assuming(case)
        if sides(same)[1] == event:
            proof = granted(inside, measurability(event, algebra))
        else:
            proof = backwards(laws.replaced(goal, same), show(inside, measurable(sides(same)[1], algebra)))
        cases.append(logic.discharge(case, proof))
    return context.linearly(goal, *cases)


def _by_parts(context: Context, goal: Term) -> Theorem | None:
    x, algebra = goal.args
    require(x.op is not Op.APPLY or not x.args[0].random)
    return granted(context, measurability(x, algebra))


def _by_random_index(context: Context, goal: Term) -> Theorem | None:
    x, algebra = goal.args
    if x.sort != PROPOSITION:
        return by_equation(context, goal, by_index(context, x))
    value = indicator(x)
    known = by_equation(context, measurable(value, algebra), by_index(context, value))
    same = context.linearly(iff(equal(value, 1), x), characterization(value))
    test = known and granted(context, measurability(equal(value, 1), algebra), known)
    return test and logic.modus_ponens(laws.replaced(test.conclusion, same), test)


def by_known_value(context: Context, goal: Term) -> Theorem | None:
    return by_equation(context, goal, known_value(context, goal.args[0]))


Move = Callable[[Context, Term], Theorem | None]


def by_any(context: Context, goal: Term, *moves: Move) -> Theorem | None:
    return first(attempt(move, sure(context), goal) for move in moves)


def prove_measurable(context: Context, goal: Term, _: int) -> Theorem | None:
    x, algebra = goal.args
    if not x.random:
        return measurability(x, algebra)
    if is_elementary(x):
        return by_any(context, goal, _by_parts, _as_stated, _by_guard)
    return by_any(context, goal, _as_stated, _by_parts, _by_random_index, by_known_value, by_normal_form)


def prove_coarser(context: Context, goal: Term, _: int) -> Theorem | None:
    small, large = goal.args
    if small in (large, TRIVIAL):
        return laws.reflexivity(large) if small == large else laws.least(large)

    def by_generators(context: Context, _: Term) -> Theorem:
        meaning = generation(small, large)
        return backwards(meaning, show(context, sides(meaning)[1]))

    def through_another(context: Context, goal: Term) -> Theorem | None:
        ground = context.once(
            "facts alone", lambda: context.keeping(lambda each: each.conclusion in context.facts)
        )
        for known in about(ground, _is_inclusion, small):
            if sides(known)[0] == small and (outer := shown(context, coarser(sides(known)[1], large))):
                return laws.transitive(known, outer)
        return _among(context, laws.reflexivity(large), small) if large.op in _GENERATED else None

    return by_any(context, goal, by_rule, by_generators, through_another, by_normal_form)


def is_measurable(context: Context, term: Term, algebra: Term) -> bool:
    return not term.random or (algebra != TRIVIAL and shown(context, measurable(term, algebra)) is not None)


def is_unknown(context: Context, algebra: Term, term: Term) -> bool:
    return not is_measurable(context, term, algebra)


def _generators(term: Term) -> list[Term]:
    """The random variables and entries of sequences in a term, and the σ-algebras that it names."""
    named = (part for part in subterms(term) if part.op in (Op.VARIABLE, *_TERMS))
    return [
        part
        for part in named
        if (part.random or part.sort == SIGMA_ALGEBRA) and not isinstance(part.sort, Function)
    ]


def independences(context: Context, *terms: Term) -> Iterator[Theorem]:
    """The known statements of independence that bear on these terms."""
    context = sure(context)
    seen = [fact for fact in context.facts if fact.op is Op.INDEPENDENT]
    yield from (context.facts[fact] for fact in seen)
    generators = list(dict.fromkeys(part for term in terms for part in _generators(term)))[::-1]
    for part in generators[:6]:
        for theorem in about(context, lambda statement: statement.op is Op.INDEPENDENT, part, *generators):
            if theorem.conclusion not in seen:
                seen.append(theorem.conclusion)
                yield theorem


def _by_grouping(context: Context, goal: Term) -> Theorem | None:
    left, right = goal.args
    for known in independences(context, left, right):
        algebras = known.conclusion.args
        touched = [
            {i for i, each in enumerate(algebras) if {*_generators(each)} & {*_generators(side)}}
            for side in goal.args
        ]
        others = set(range(len(algebras))) - touched[1]
        for chosen in (touched[0], others) if len(algebras) > 2 else ({0}, {1}):
            proof = attempt(lambda: granted(context, grouping(known.conclusion, chosen, left, right), known))  # noqa: B023
            if proof is not None:
                return proof
    return None


def prove_independent(context: Context, goal: Term, _: int) -> Theorem | None:
    return by_any(context, goal, by_rule, *[_by_grouping] * (len(goal.args) == 2))
