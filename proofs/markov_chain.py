"""A worked example: estimating a transition probability from a random number of visits."""

from independent_sums import X, independent, sample_mean
from sympy import Abs, Lambda, Rational, Sum, exp, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Gt,
    Implies,
    Lt,
    P,
    Proof,
    conditioned,
    events,
    integers,
    random_variables,
    sqrt,
    symbols,
)

m, n, t = integers("m n t")
p, R, L = symbols("p R L")
eps, delta = symbols("varepsilon delta", positive=True)
C = random_variables("C", integer=True)
B = events("B", indices=1)

proof = Proof("Worked example: a Markov chain with a random count")
proof.text(
    "Lecture B sketches this example in lines 31 to 40, and draws no conclusion. Here is one reading. "
    "A chain leaves the state $s_1$ in one of two ways. With probability $p$ it goes to $s_2$ and back, "
    "which takes two steps. Otherwise it stays, which takes one. Let $X_t$ be 1 if the excursion number $t$ "
    "is a long one, and 0 if not. The chain forgets its past at each visit, so we model the $X_t$ as "
    "independent. We want to estimate $p$."
)
estimate = proof.define("phat", Sum(X[t], (t, 1, n)) / n, index=n, remark="the share of long excursions")
duration = proof.define("D", n + Sum(X[t], (t, 1, n)), index=n, remark="the steps that $n$ excursions take")
error = Abs(estimate[n] - p)
radius = sqrt(log(2 / delta) / (2 * n))


def excursions(count: object) -> tuple[object, ...]:
    return ForAll((t, 1, count), independent), ForAll((t, 1, count), Between(0, X[t], 1) & Eq(E(X[t]), p))


rare = {p: Rational(1, 10), delta: Rational(1, 10), X: {1: [0, 0, 1, 1], 2: [0, 1, 0, 1]}}
chances = [Rational(each, 100) for each in (81, 9, 9, 1)]

proof.section("Fixing the number of visits")

proof.text("If we decide beforehand to watch $n$ excursions, Hoeffding's inequality applies.")

with proof.theorem("A fixed number of excursions") as fixed_count:
    proof.assume(n >= 1, delta < 1, *excursions(n))
    proof.example({**rare, n: 2}, chances)
    proof.state(P(error > radius) <= delta)
    with proof.fix(eps):
        tail = (
            proof.chain(P(error > eps))
            .le(P(error >= eps), using=[])
            .le(2 * exp(-2 * n * eps**2), using=sample_mean.at(m=0, M=1, mu=p))
        )
    level = proof.claim(Gt(radius, 0) & Eq(tail.rhs.subs(eps, radius), delta), using=[])
    proof.qed(using=[level, tail.at({eps: radius})])

proof.section("Fixing the number of steps")
proof.text(
    "Suppose instead that we run the chain for 1000 steps, and find that it has completed exactly 600 "
    "excursions, of which $R$ were short and $L$ long."
)
proof.claim(Implies(Eq(R + 2 * L, 1000) & Eq(R + L, 600), Eq(R, 200) & Eq(L, 400)), using=[])
proof.text("So the estimate is $2/3$, whatever $p$ may be. The count has given it away:")

with proof.lemma("The count determines the estimate") as determined:
    proof.assume(n >= 1)
    proof.state(Implies(Eq(duration[n], m), Eq(estimate[n], m / n - 1)))
    proof.qed("the long excursions number $m - n$", using=[])

proof.text(r"For $p = 1/2$ and $\delta = 1/20$, its error is then certain to exceed three times the radius:")
proof.claim(Lt(3 * radius.subs({n: 600, delta: Rational(1, 20)}), Rational(1, 6)), using=[])
proof.text("Given the count, the excursions are no longer independent. The smallest case shows it already.")
with proof.assuming(n >= 1, delta < 1, *excursions(n), Gt(P(Eq(duration[n], m)), 0)):
    proof.disprove(
        P(error > radius, law=conditioned(Eq(duration[n], m))) <= delta,
        {**rare, n: 2, m: 4},
        chances,
        because="two excursions in four steps must both be long",
    )

proof.section("What a random count costs")
proof.text(
    "The remedy is not to condition on the count. We ask that the estimate be good for every value that the "
    "count may take. In $m$ steps there are at most $m$ excursions."
)

with proof.lemma("The union bound at a random index") as random_index:
    proof.assume(Between(1, C, m), ForAll((n, 1, m), P(B[n]) <= delta / m))
    proof.state(P(B[C]) <= delta)
    with proof.fix(n, 1, m):
        each = proof.chain(P(B[C] & Eq(C, n))).le(P(B[n]), using=[]).le(delta / m, using=[])
    (
        proof.chain(P(B[C]))
        .eq(Sum(each.lhs, (n, 1, m)), using=[])
        .le(Sum(delta / m, (n, 1, m)), using=each)
        .eq(delta, using=[])
    )

proof.text("Now the count $C$ may depend on the excursions in any way.")

with proof.theorem("A random number of excursions") as random_count:
    proof.assume(m >= 1, Between(1, C, m), delta < 1, *excursions(m))
    proof.example({**rare, m: 2, C: [2, 1, 1, 1]}, chances)
    wider = radius.subs(delta, delta / m)
    proof.state(P(Gt(error, wider).subs(n, C)) <= delta)
    with proof.fix(n, 1, m):
        each = proof.claim(P(error > wider) <= delta / m, using=fixed_count.at({delta: delta / m}))
    proof.qed(using=[each, random_index.at({B: Lambda(n, Gt(error, wider))})])

proof.text("For 600 excursions in 1000 steps, the radius grows by less than a factor 2:")
numbers = {n: 600, m: 1000, delta: Rational(1, 20)}
proof.claim(Lt(wider.subs(numbers), 2 * radius.subs(numbers)), using=[])
