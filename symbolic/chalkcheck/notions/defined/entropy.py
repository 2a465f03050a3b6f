"""Entropy and mutual information, all in terms of joint entropies."""

from collections.abc import Iterator
from itertools import combinations, product

from chalkcheck.notions.notion import Case, Kind, Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    ONE,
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
    substitute,
    subterms,
    summation,
    unbind,
    variable,
)
from chalkcheck.terms.opaque import opaque, spine, template_of
from chalkcheck.terms.printing import latex

Variables = frozenset[Term]
_MOST_SETS = 10  # of variables, between which all relations are stated


def _joint(variables: Variables) -> Term:
    named = sorted(
        in_order(_merged(variables)), key=lambda x: sorted(each.name for each in x.free if each.random)
    )
    return ENTROPY(build(Op.GENERATED, *named)) if named else ZERO


def _merged(variables: Variables) -> Variables:
    """X₁, …, Xᵢ₋₁ and Xᵢ are X₁, …, Xᵢ."""
    for run, entry in product(variables, repeat=2):
        if run.op is Op.HISTORY and entry.op is Op.APPLY and entry.args[1].sort == INTEGER:
            low, high, f = run.args
            if f(i := entry.args[1]) == entry and high == i - 1 and low == ONE:
                return _merged(variables - {run, entry} | {run.with_args(low, i, f)})
    return variables


def _of(*algebras: Term) -> Term:
    expect(all(each.op is Op.GENERATED for each in algebras))
    return _joint(frozenset(x for each in algebras for x in each.args))


def _by_the_chain_rule(known: Known, total: Term) -> Term | None:
    """Σᵢ H(Xᵢ | X₁, …, Xᵢ₋₁) telescopes, and so does any sum of such terms."""
    if total.op is not Op.SUM or total.args[0] != ONE:
        return None
    (i, body), last = unbind(total.args[2], [known.claim]), total.args[1]
    terms = list(_signed(body))
    later = [(sign, each) for sign, each in terms if (-sign, substitute(each, {i: i - 1})) in terms]
    expect(later and 2 * len(later) == sum(i in each.free for _, each in terms) == len(terms))
    ends = []
    for sign, each in later:
        variables = ENTROPY.arguments(each)
        expect(variables and all(x.op is Op.HISTORY and x.args[1] == i for x in _with(i, variables)))
        assert variables is not None
        ends.append(
            sign * (substitute(each, {i: last}) - _joint(frozenset(variables[0].args) - _with(i, variables)))
        )
    return add(ends)


def _with(i: Term, algebras: list[Term]) -> Variables:
    return frozenset(x for x in algebras[0].args if i in x.free)


def _signed(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op in (Op.ADD, Op.NEG):
        yield from (x for each in term.args for x in _signed(each, -sign if term.op is Op.NEG else sign))
    elif term != ZERO:
        yield sign, term


def _markov_chains(known: Known) -> Iterator[Term]:
    """In X → Y → Z, the ends are independent given the middle."""
    arrows = [spine(each)[1] for each in known.assumptions if template_of(spine(each)[0]) == r"#1 \to #2"]
    for (x, y), (middle, z) in product([[each.args[1] for each in arrow] for arrow in arrows], repeat=2):
        if y == middle and x != z and all(each.random for each in (x, y, z)):
            entropies = [_joint(frozenset(each)) for each in ([x, y], [y, z], [x, y, z], [y])]
            yield equal(entropies[0] + entropies[1], entropies[2] + entropies[3])


def _shannon(known: Known, uses: list[Term]) -> Iterator[Term]:
    """Gibbs's inequality makes each conditional mutual information at least 0, and 0 under independence."""
    sets = [frozenset(each.args[1].args) for each in uses][:_MOST_SETS]
    independent = [each for each in conjuncts(all_of(known.assumptions)) if each.op is Op.INDEPENDENT]
    for algebras in (each.args for each in independent if all(x.op is Op.GENERATED for x in each.args)):
        for some in (algebras, *combinations(algebras, 2)):
            yield equal(_of(*some), add(map(_of, some)))
    if known.claim.op is Op.EQ and not known.assumptions:
        return
    yield from (chains := list(_markov_chains(known)))
    sets = list(dict.fromkeys([*sets, *(frozenset(x.args[1].args) for x in ENTROPY.uses(*chains))]))
    for (run,) in (each for each in sets if len(each) == 1 and next(iter(each)).op is Op.HISTORY):
        i, entry = unbind(run.args[2], [run])
        yield _joint(frozenset({run})) <= summation(i, run.args[0], run.args[1], _joint(frozenset({entry})))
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
    around=_by_the_chain_rule,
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
        base=ENTROPY,
    ),
    Notion(
        "mutual information",
        "H(X) + H(Y) − H(X, Y).",
        (r"I(X; Y) = H(Y) - H(Y \mid X)",),
        printed="I(#1; #2)",
        spellings=("I",),
        takes=(Kind.VARIABLES,) * 2,
        meaning=lambda known, x, y: _of(x) + _of(y) - _of(x, y),
        base=ENTROPY,
    ),
    Notion(
        "conditional mutual information",
        "H(X, Z) + H(Y, Z) − H(X, Y, Z) − H(Z).",
        (r"I(X; Y, Z) = I(X; Z) + I(X; Y \mid Z)",),
        printed=r"I(#1; #2 \mid #3)",
        spellings=("I",),
        takes=(Kind.VARIABLES,) * 3,
        meaning=lambda known, x, y, z: _of(x, z) + _of(y, z) - _of(x, y, z) - _of(z),
        base=ENTROPY,
    ),
)
