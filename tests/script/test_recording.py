"""The steps and the document that a Proof records. Nothing is proved here."""

import inspect

import pytest
from sympy import Lambda, Rational, Sum, exp

import chalkcheck as cc
from chalkcheck import E, Eq, ForAll, Le, Proof, UsageError
from chalkcheck.script import document
from chalkcheck.script.convert import formula
from chalkcheck.steps import Role
from chalkcheck.terms import BASE_LAW, Op, bind

x, y, z = cc.symbols("x y z")
lam = cc.symbols("lambda", positive=True)
k, t, T = cc.integers("k t T")
X = cc.random_variables("X")
a = cc.sequences("a")
F = cc.filtrations("F")


def term(expression):
    return formula(expression).term


@pytest.fixture
def proof():
    return Proof("Test")


def used(step):
    return [premise.sequent.claim for premise in step.premises]


def test_a_sign_is_assumed_only_where_its_symbol_is_free(proof):
    proof.claim(lam * x <= 1)
    proof.claim(x <= 1)
    assert [step.assumptions for step in proof.steps] == [(term(cc.Gt(lam, 0)),), ()]


def test_a_sign_is_assumed_behind_an_abbreviation(proof):
    proof.claim(proof.define("w", lam * x) <= 1)
    sequent = proof.steps[-1].sequent
    assert (sequent.assumptions, sequent.claim) == ((term(cc.Gt(lam, 0)),), term(lam * x <= 1))


def test_a_filtration_is_assumed_to_increase(proof):
    proof.claim(E(X, given=F[t]) <= 1)
    (assumption,) = proof.steps[0].assumptions
    assert assumption.free == {term(F)}


def test_an_abbreviation_cannot_hide_a_bound_variable(proof):
    V = proof.define("V", Sum(a[t], (t, 1, T)))
    assert V.subs(T, k) == Sum(a[t], (t, 1, k))
    with pytest.raises(UsageError, match="define V with index=T"):
        proof.claim(ForAll(T, V <= 1))


def test_a_random_index_cannot_enter_an_expectation_through_a_definition(proof):
    mean = proof.define("m", E(X * t), index=t)
    with pytest.raises(UsageError, match="cannot be written out"):
        proof.claim(mean[cc.random_variables("I", integer=True)] <= 1)


def test_each_link_is_a_step_at_its_own_line(proof):
    line = inspect.currentframe().f_lineno
    (
        proof.chain(x)
        .eq(y, because="a first reason that is long enough to keep the lines apart")
        .lt(z, because="a second reason that is long enough to keep the lines apart")
        .le(1)
    )
    *links, ends = proof.steps
    assert [step.place.line - line for step in links] == [3, 4, 5]
    assert ends.claim == term(x < 1)
    assert used(ends) == [step.claim for step in links]
    assert all(not premise.general for premise in ends.premises)


def test_a_chain_cannot_turn_round(proof):
    with pytest.raises(UsageError, match="both up and down"):
        proof.chain(x).le(y).ge(z)


def test_a_chain_that_is_taken_up_again_leaves_earlier_uses_alone(proof):
    chain = proof.chain(x).le(y)
    middle = proof.claim(x <= y + 1, using=chain)
    chain.le(z)
    assert used(middle.record.step) == [term(x <= y)]
    assert chain.statement == Le(x, z)


def test_a_signed_symbol_in_the_middle_of_a_chain_gets_a_value(proof):
    proof.chain(x).eq(x * exp(lam) * cc.group(exp(-lam))).le(y)
    ends = proof.steps[-1]
    assert not ends.assumptions
    assert all(premise.instance == ((term(lam), term(1)),) for premise in ends.premises)


def test_facts_of_a_result_stay_in_it(proof):
    proof.claim(x <= 1)
    with proof.lemma("First") as first:
        proof.assume(y <= 0)
        proof.state(y <= 2)
        proof.claim(y <= 1)
    with proof.lemma("Second"):
        proof.state(y <= 3)
    assert used(first.record.step) == [term(y <= 1)]
    assert (proof.steps[-1].premises, proof.steps[-1].assumptions) == ((), ())


def test_using_gives_exactly_the_facts_listed(proof):
    first, _ = proof.claim(x <= 1), proof.claim(x <= 2)
    assert used(proof.claim(x <= 3, using=first).record.step) == [term(x <= 1)]
    assert used(proof.claim(x <= 3, using=[]).record.step) == []


def test_a_fact_leaves_its_block_general_and_conditional(proof):
    with proof.fix(t, 1, T):
        fact = proof.claim(a[t] <= 1)
        (inside,) = proof.claim(a[t] <= 2).record.step.premises
    step = proof.claim(a[t] <= a[T], using=fact).record.step
    assert not inside.general
    assert step.premises[0].general == (term(t),)
    assert step.premises[0].sequent.assumptions == (term(Le(1, t)), term(t <= T))
    assert not step.assumptions


def test_values_replace_symbols_by_name(proof):
    fact = proof.claim(a[t] <= x)
    w = proof.define("w", y + 1)
    step = proof.claim(t <= w, using=fact.at({"a": Lambda(k, k)}, x=w)).record.step
    assert dict(step.premises[0].instance) == {term(a): bind(term(k), term(k)), term(x): term(y + 1)}


def test_a_value_for_a_quantified_variable_is_a_step_of_its_own(proof):
    hypothesis = proof.assume(ForAll((t, 1, T), a[t] <= 1))
    step = proof.claim(a[T] <= 2, using=hypothesis.at({t: T})).record.step
    assert used(step) == [term(cc.Implies(Le(1, T) & Le(T, T), a[T] <= 1))]
    assert proof.steps[1].role is Role.CLAIM


def test_keys_of_a_result_do_not_depend_on_what_comes_before():
    def keys(padding):
        proof = Proof("Test")
        for _ in range(padding):
            proof.claim(x <= 1)
        with proof.lemma("Test"):
            proof.state(x <= 2)
            proof.claim(x <= 1)
        assert len({step.key for step in proof.steps}) == len(proof.steps)
        return [step.key for step in proof.steps[padding:]]

    assert keys(0) == keys(3)


def test_an_example_reaches_every_step_of_its_result(proof):
    with proof.lemma("Lemma"):
        proof.assume(x >= X)
        proof.state(E(X) <= x)
        proof.example({X: [0, 1], x: 1, y: 2}, weights=[Rational(1, 3), Rational(2, 3)])
    proof.claim(x <= 1)
    assert {*dict(proof.steps[1].example)} == {term(X), term(x), term(cc.outcome), BASE_LAW}
    assert not proof.steps[2].example


def test_the_document_keeps_the_statement_apart_from_the_proof(proof):
    with proof.theorem("Known", cited="a book") as known:
        proof.state(x <= 5)
    with proof.exercise("Small"):
        proof.assume(x <= 0)
        proof.state(x <= 2)
        proof.text("By", known, "we have", x + 1)
        proof.routine(x <= 1)
        proof.qed("plainly", using=known)
    cited, exercise = proof.document.blocks
    assert (cited.source, known.record.step.role) == ("a book", Role.CITATION)
    assert [type(block) for block in exercise.setting] == [document.Assumption]
    assert exercise.proof[0].parts[1] == known.mention
    assert exercise.proof[1].routine
    assert (exercise.conclusion.because, exercise.conclusion.cites) == ("plainly", (known.mention,))


def test_a_disproved_claim_is_never_a_premise(proof):
    with proof.erratum("Slip") as correction:
        proof.disprove(x**2 >= x, {x: Rational(1, 2)})
        proof.state(x**2 >= x - 1)
    assert proof.steps[0].role is Role.DISPROOF
    assert proof.steps[0].example == ((term(x), term(Rational(1, 2))),)
    assert correction.record.step.premises == ()


def test_a_notebook_shows_mathematics_and_keeps_text_as_text(proof):
    proof.text("<b>100%</b> of $x < 1$")
    chain = proof.chain(x).le(y).le(z)
    page = proof._repr_markdown_()
    assert "<b>" not in page
    assert r"&\le y \\ &\le z" in page
    assert chain._repr_latex_() == r"$\displaystyle x \le z$"
    assert r"\mathbb{E}[X]" in (E(X) ** 2 + 1)._repr_latex_()


def test_an_event_is_defined_by_an_equivalence(proof):
    proof.claim(cc.P(proof.define("A", t < X, index=t)[1]) <= 1)
    assert proof.steps[0].claim.op is Op.IFF
    assert proof.steps[1].sequent.claim == term(cc.P(X > 1) <= 1)


def late_hypothesis(proof):
    with proof.lemma("Lemma"):
        proof.state(x <= 1)
        proof.assume(x <= 1)


def circular(proof):
    with proof.lemma("Lemma") as lemma:
        proof.state(x <= 1)
        proof.qed(using=lemma)


def no_statement(proof):
    with proof.lemma("Lemma"):
        proof.claim(x <= 1)


def one_name_twice(proof):
    for _ in range(2):
        with proof.lemma("Lemma"):
            proof.state(x <= 1)


def fixed_by_a_hypothesis(proof):
    proof.assume(t >= 1)
    proof.fix(t)


def namesakes_in_two_steps(proof):
    proof.claim(x <= 1)
    proof.claim(cc.symbols("x", positive=True) <= 1)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (late_hypothesis, "before `state`"),
        (circular, "before its proof has ended"),
        (no_statement, "needs one `state`"),
        (one_name_twice, "name of its own"),
        (fixed_by_a_hypothesis, "not arbitrary"),
        (namesakes_in_two_steps, "two different symbols"),
        (lambda proof: proof.state(x <= 1), "directly inside"),
        (lambda proof: proof.claim(x + 1), "not a statement"),
        (lambda proof: proof.claim(x <= 1, using=[x <= 0]), "`using` takes"),
        (lambda proof: proof.claim(x <= 1, using=x <= 0), "`using` takes"),
        (lambda proof: proof.claim(x <= 1, induction=x), "induction needs"),
        (lambda proof: proof.claim(x <= 1).at(y=1), "no symbol y"),
        (lambda proof: proof.claim(a[t] <= 1).at(a=t), "Lambda"),
        (lambda proof: proof.claim(a[t] <= 1).at(t=x), "integer"),
        (lambda proof: proof.claim(Eq(x, 1) and Eq(y, 1)), "no truth value"),
        (lambda proof: proof.example({X: [0, 1]}, [1, 1]), "add up to 1"),
        (lambda proof: proof.example({X: [0, 1]}, 3), "one entry for each"),
        (lambda proof: proof.example({X: cc.outcome}), "how many outcomes"),
        (lambda proof: proof.example({x: y}), "no symbol in it"),
        (lambda proof: a(t), "square brackets"),
    ],
)
def test_a_mistake_is_named(proof, mistake, complaint):
    with pytest.raises(UsageError, match=complaint):
        mistake(proof)
