"""Entropy and mutual information, all in terms of joint entropies."""

from collections.abc import Iterator
from itertools import combinations, product

from chalkcheck.notions.notion import Case, Kind, Known, Notion, expect
from chalkcheck.terms import (
    PROPOSITION,
    RELATIONS,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    build,
    conjuncts,
    equal,
    in_order,
    indicator,
    ln,
    probability,
    subterms,
    variable,
)
from chalkcheck.terms.opaque import opaque
from chalkcheck.terms.printing import latex

Variables = frozenset[Term]
_MOST_SETS = 10  # of variables, between which all relations are stated


def _joint(variables: Variables) -> Term:
    named = sorted(in_order(variables), key=lambda x: sorted(each.name for each in x.free if each.random))
    return ENTROPY(build(Op.GENERATED, *named)) if named else ZERO


def _of(*algebras: Term) -> Term:
    expect(all(each.op is Op.GENERATED for each in algebras))
    return _joint(frozenset(x for each in algebras for x in each.args))


def _shannon(known: Known, uses: list[Term]) -> Iterator[Term]:
    """Gibbs's inequality makes each conditional mutual information at least 0, and 0 under independence."""
    sets = [frozenset(each.args[1].args) for each in uses][:_MOST_SETS]
    independent = [each for each in conjuncts(all_of(known.assumptions)) if each.op is Op.INDEPENDENT]
    for algebras in (each.args for each in independent if all(x.op is Op.GENERATED for x in each.args)):
        for some in (algebras, *combinations(algebras, 2)):
            yield equal(_of(*some), add(map(_of, some)))
    if known.claim.op is Op.EQ and not known.assumptions:
        return
    for a, b in combinations(sets, 2):
        if not (a <= b or b <= a):
            yield _joint(a) + _joint(b) >= _joint(a | b) + _joint(a & b)
    if sets and known.by_convention(r"\text{the variables are discrete}"):
        yield from (_joint(a) >= _joint(b) for a, b in product(sets, [frozenset[Term](), *sets]) if b < a)


def _for_bits(known: Known, uses: list[Term]) -> Case:
    """With variables that are 0 or 1, an entropy is a short sum."""

    def entropy(variables: tuple[Term, ...]) -> Term:
        expect(len(variables) <= 3)
        events = (all_of(map(equal, variables, bits)) for bits in product((0, 1), repeat=len(variables)))
        return -add(build(Op.IF, p > 0, p * ln(p), ZERO) for p in map(probability, events))

    step = (known.claim, *known.assumptions)
    sides = (side for each in subterms(*step) if each.op in (*RELATIONS, Op.ADD) for side in each.args)
    have_a_base = (each for each in sides if not each.random and each != ZERO and not opaque(each))
    variables = in_order({x for each in uses for x in each.args[1].args})
    expect(next(have_a_base, None) is None and all(x.op is Op.VARIABLE for x in variables))
    bits = {x: indicator(variable(f"A_{{{x.name}}}", PROPOSITION, random=True)) for x in variables}
    described = tuple((latex(x), latex(bit)) for x, bit in bits.items())
    return Case({each: entropy(each.args[1].args) for each in uses} | bits, described=described)


ENTROPY = Notion(
    "entropy",
    "Of one or more random variables, to any base. It is subadditive and submodular, and adds up under "
    "independence. By convention the variables are discrete, so that it grows with them.",
    (r"H(X, Y) \le H(X) + H(Y)",),
    printed="H(#1)",
    spellings=("H",),
    takes=(Kind.VARIABLES,),
    meaning=lambda known, x: _of(x),
    facts=_shannon,
    case=_for_bits,
)
NOTIONS = (
    ENTROPY,
    Notion(
        "conditional entropy",
        "H(X, Y) − H(Y).",
        (r"H(X \mid Y) \le H(X)",),
        printed=r"H(#1 \mid #2)",
        spellings=("H",),
        takes=(Kind.VARIABLES,) * 2,
        meaning=lambda known, x, y: _of(x, y) - _of(y),
    ),
    Notion(
        "mutual information",
        "H(X) + H(Y) − H(X, Y).",
        (r"I(X; Y) = H(Y) - H(Y \mid X)",),
        printed="I(#1; #2)",
        spellings=("I",),
        takes=(Kind.VARIABLES,) * 2,
        meaning=lambda known, x, y: _of(x) + _of(y) - _of(x, y),
    ),
    Notion(
        "conditional mutual information",
        "H(X, Z) + H(Y, Z) − H(X, Y, Z) − H(Z).",
        (r"I(X; Y, Z) = I(X; Z) + I(X; Y \mid Z)",),
        printed=r"I(#1; #2 \mid #3)",
        spellings=("I",),
        takes=(Kind.VARIABLES,) * 3,
        meaning=lambda known, x, y, z: _of(x, z) + _of(y, z) - _of(x, y, z) - _of(z),
    ),
)
