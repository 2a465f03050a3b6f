"""An author's own counterexamples: are they read rightly, and shown as they were written?"""

from sympy import Lambda, Rational, Sum

from chalkcheck import E, Eq, ForAll, Measurable, Proof, filtrations, integers, outcome, sequences
from chalkcheck.refute import search
from chalkcheck.refute.describe import describe
from chalkcheck.refute.gauge import Gauge
from chalkcheck.refute.search import find_counterexample

j, t, T = integers("j t T")
X = sequences("X", random=True)
F = filtrations("F")
two_coins = {
    T: 2,
    X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]},
    F: {0: [0, 0, 0, 0], 1: [0, 0, 1, 1], 2: [0, 1, 2, 3]},
}


def disproof(statement, values, weights=None):
    proof = Proof("A slip")
    proof.disprove(statement, values, weights)
    return proof.steps[-1]


def shown(*arguments):
    step = disproof(*arguments)
    return describe(find_counterexample(step.sequent, hint=step.example).counterexample)


def test_a_random_sequence_is_a_table_and_a_filtration_a_list_of_partitions():
    found = shown(Eq(E(X[T], given=F[T]), E(X[T], given=F[T - 1])), two_coins)
    assert [row[2:] for row in found.table] == [
        ("X_1", "X_2"),
        ("0", "0"),
        ("0", "1"),
        ("1", "0"),
        ("1", "1"),
    ]
    assert dict(found.values)["F_1"] == r"\sigma(\{1, 2\}, \{3, 4\})"


def test_an_index_that_is_not_listed_gets_the_next_entry():
    x = sequences("x")
    found = shown(Sum(x[t], (t, 0, 8)) <= 0, {x: {1: 5, 6: 1, 7: 2}})
    assert found.values == (("x_1", "5"), (r"x_2 = \cdots = x_6", "1"), (r"x_7 = x_8 = \cdots", "2"))
    assert found.sides == ("19", "0")


def test_two_indices():
    R = sequences("R", random=True, indices=2)
    values = {R: {1: {1: [0, 1], 2: 7}, 2: [2, 4]}}
    found = shown(E(Sum(R[j, t], (j, 1, 2), (t, 1, 2))) <= 0, values, [Rational(1, 4), Rational(3, 4)])
    assert found.sides == (r"\frac{59}{4}", "0")
    assert found.table[0][2:] == ("R_1(1)", "R_1(2)", "R_2(1)")


def test_outcomes_that_nothing_tells_apart_get_no_table():
    found = shown(E(X[1]) <= 0, {X: [3, 3]})
    assert (found.values, found.table) == (((r"X_1 = X_2 = \cdots", "3"),), ())


def test_a_large_space_is_given_by_its_size():
    values = {X: Lambda(t, outcome), F: {0: [0] * 20, 1: list(range(20))}}
    found = shown(Measurable(X[1], F[0]), values, 20)
    assert found.values == ((r"X_1 = X_2 = \cdots", r"\omega"), (r"|\Omega|", "20"))
    assert not found.table


def test_an_example_does_not_lengthen_the_search_on_a_true_step(monkeypatch):
    spent = []

    class Metered(Gauge):
        def run(self, *arguments, **options):
            before = self.left
            answer = super().run(*arguments, **options)
            spent.append(before - self.left)
            return answer

    monkeypatch.setattr(search, "Gauge", Metered)
    true = ForAll((t, 1, T), Eq(E(E(X[t] * j, given=F[t - 1])), j * E(X[t])))
    step = disproof(true, two_coins)
    found = find_counterexample(step.sequent, effort=0.6, hint=step.example)
    assert found.counterexample is None
    assert found.tested > 10
    assert sum(spent) < 200_000
