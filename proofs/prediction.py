"""Prediction with expert advice, by a forecaster who draws an expert at random."""

from anytime import (
    D,
    all_horizons,
    almost_sure,
    boundary,
    by_doubling,
    c,
    cheaper,
    common_range,
    delta,
    envelope,
    fair,
    iterated_logarithm,
    m,
    rate,
    reach,
    x,
)
from sympy import Lambda, Rational, Sum, log, oo

from chalkcheck import (
    Between,
    E,
    Eq,
    Eventually,
    ForAll,
    Implies,
    Indicator,
    Integrable,
    Measurable,
    Minimum,
    P,
    Proof,
    filtrations,
    group,
    integers,
    sequences,
    sqrt,
)

j, k, t, N, T = integers("j k t N T")
loss, p = sequences(r"\ell p", random=True, indices=2)
J = sequences("J", random=True, integer=True)
F = filtrations(r"\mathcal{F}")

proof = Proof("Randomised prediction")
proof.text(
    r"In round $t$ an opponent sets a loss $\ell_{j,t}$ in $[m, m + D]$ for each of $N$ experts, and the "
    r"forecaster sets a law $p_t$ on them. Both may depend on all that went before, and $\mathcal{F}_{t-1}$ "
    r"knows them. Only then is an expert $J_t$ drawn from $p_t$, whose loss the forecaster suffers."
)
expert = Between(m, loss[j, t], m + D) & Measurable(loss[j, t], F[t - 1])
drawn = Eq(P(Eq(J[t], j), given=F[t - 1]), p[j, t])
round_ = (Between(1, J[t], N) & Measurable(J[t], F[t]), ForAll((j, 1, N), expert & drawn))
game = (D > 0, N >= 1, T >= 1, *(ForAll((t, 1, T), each) for each in round_))
endless = (D > 0, N >= 1, *(ForAll((t, 1, oo), each) for each in round_))
half = Rational(1, 2)
proof.example(
    {
        N: 2,
        T: 1,
        m: 0,
        D: 1,
        J: {1: [1, 2], 2: 1},
        F: {0: [0, 0], 1: [0, 1]},
        loss: {1: 0, 2: {1: 1, 2: 0}},
        p: {1: {1: half, 2: 1}, 2: {1: half, 2: 0}},
    },
    remark="Two experts. The forecaster tosses a coin once, and from then on follows the better one.",
)

incurred, mixed = loss[J[t], t], Sum(p[j, t] * loss[j, t], (j, 1, N))
best = Minimum(Sum(loss[j, t], (t, 1, T)), (j, 1, N))
R = proof.define("R", Sum(incurred, (t, 1, T)) - best, index=T, remark="the regret")
mean_regret = proof.define(
    r"\bar{R}", Sum(mixed, (t, 1, T)) - best, index=T, remark="with each draw averaged"
)
S = proof.define("S", Sum(incurred - E(incurred, given=F[t - 1]), (t, 1, T)), index=T, remark="the luck")
ours = {"X": Lambda(t, incurred)}

with proof.lemma("One round") as one_round:
    proof.assume(*round_)
    steady = Measurable(incurred, F[t]) & Between(m, incurred, m + D)
    proof.state(steady, Eq(E(incurred, given=F[t - 1]), mixed))
    spread = Sum(loss[j, t] * Indicator(Eq(J[t], j)), (j, 1, N))
    (
        proof.chain(E(incurred, given=F[t - 1]))
        .eq(E(spread, given=F[t - 1]), "exactly one expert is drawn", using=[])
        .eq(Sum(loss[j, t] * drawn.lhs, (j, 1, N)), "the losses are known", using=[])
        .eq(mixed, "the law of the draw", using=[])
    )

with proof.theorem("The regret is luck plus mean regret") as decomposition:
    proof.assume(*game)
    proof.state(Eq(R[T], S[T] + mean_regret[T]))
    with proof.fix(t, 1, T):
        each = proof.routine(Eq(E(incurred, given=F[t - 1]), mixed), using=one_round)
    means = proof.claim(Eq(Sum(each.lhs, (t, 1, T)), Sum(mixed, (t, 1, T))), using=each)
    proof.qed(using=[means, proof.routine(Eq(S[T], Sum(incurred, (t, 1, T)) - means.lhs), using=[])])

with proof.theorem("The regret with high probability") as high_probability:
    proof.assume(*game, delta < 1)
    margin = reach.subs(x, log(1 / delta))
    proof.state(P(R[T] <= mean_regret[T] + margin) >= 1 - delta)
    with proof.fix(t, 1, T):
        each = proof.routine(steady, using=one_round)
    luck = proof.claim(P(S[T] >= margin) <= delta, using=[each, common_range.at({**ours, x: log(1 / delta)})])
    (proof.chain(P(R[T] > mean_regret[T] + margin)).le(luck.lhs, using=decomposition).le(delta, using=luck))

with proof.corollary("The expected regret") as expected_regret:
    proof.assume(*game)
    proof.state(Eq(E(R[T]), E(mean_regret[T])))
    with proof.fix(t, 1, T):
        each = proof.routine(steady, using=one_round)
    even = proof.claim(Eq(E(S[T]), 0), using=[each, fair.at(ours)])
    regular = proof.routine(Integrable(R[T]), using=each)
    (
        proof.chain(E(mean_regret[T]))
        .eq(E(R[T]) - E(S[T]), using=[decomposition, even, regular])
        .eq(E(R[T]), using=even)
    )

proof.section("A forecaster that is good for ever")
proof.text(
    "The mean regret is what a deterministic forecaster would suffer who may mix the experts. Suppose that "
    r"it stays below $\beta_T$ at all times. The next sections give a forecaster for whom it does."
)
Q, Z = sequences("Q Z", random=True)
b, beta = sequences("b beta")
held = ForAll((T, 1, oo), mean_regret[T] <= beta[T])
proof.example({beta: 1})

with proof.lemma("What is left to chance") as left_to_chance:
    proof.assume(*endless, held)
    proof.state(ForAll((t, 1, oo), steady), ForAll((T, 1, oo), R[T] <= beta[T] + S[T]))
    with proof.fix(t, 1, oo):
        each = proof.routine(steady, using=one_round)
    with proof.fix(T, 1, oo):
        split = proof.claim(R[T] <= beta[T] + S[T], using=decomposition)
    proof.qed(using=[each, split])

with proof.lemma("Carrying a bound over") as carrying_over:
    proof.assume(ForAll((T, 1, oo), Q[T] <= beta[T] + Z[T]))
    proof.example({Q: 0, Z: 0})
    given, wanted = Z[T] <= b[T], Q[T] <= beta[T] + b[T]
    proof.state(
        P(ForAll((T, 1, oo), given)) <= P(ForAll((T, 1, oo), wanted)),
        Implies(Eventually(given, T), Eventually(wanted, T)),
    )
    proof.qed(r"whenever $Z_T \le b_T$, also $Q_T \le \beta_T + b_T$")

with proof.exercise("The regret at all times") as all_times:
    proof.assume(*endless, held, delta < 1)
    r = proof.define("r", boundary, index=T)
    proof.state(P(ForAll((T, 1, oo), R[T] <= beta[T] + r[T])) >= 1 - delta)
    proof.qed(using=[left_to_chance, all_horizons.at(ours), carrying_over.at(Q=R, Z=S, b=r)])

with proof.exercise("The regret at all times, by doubling") as doubling_times:
    proof.assume(*endless, held, delta < 1)
    r = proof.define("r", cheaper, index=T)
    proof.state(P(ForAll((T, 1, oo), R[T] <= beta[T] + r[T])) >= 1 - delta)
    proof.qed(using=[left_to_chance, by_doubling.at(ours), carrying_over.at(Q=R, Z=S, b=r)])

with proof.theorem("The regret, almost surely") as regret_almost_surely:
    proof.assume(*endless, held)
    r = proof.define("r", envelope, index=T)
    proof.state(Eventually(R[T] <= beta[T] + r[T], T))
    proof.qed(using=[left_to_chance, almost_sure.at(ours), carrying_over.at(Q=R, Z=S, b=r)])

proof.text("For the rates, it is enough that the mean regret stays below the following bound.")
B = proof.define("B", D * (sqrt(T * log(N)) + 2 + Rational(4, 3) * log(N)), index=T)
good = ForAll((T, 1, oo), mean_regret[T] <= B[T])

with proof.lemma("The mean regret is of lower order") as lower_order:
    proof.assume(D > 0, N >= 1, c > 1)
    nearer = group(1 + c) / 2
    proof.state(
        Implies(Eventually(Q[T] <= B[T] + nearer * rate, T), Eventually(Q[T] <= c * rate, T)),
        Implies(Eventually(Q[T] <= B[T] + envelope, T), Eventually(Q[T] <= c * envelope, T)),
    )
    slower = Eventually(B[T] + nearer * rate <= c * rate, T) & Eventually(B[T] + envelope <= c * envelope, T)
    with proof.assuming(N >= 2):
        several = proof.routine(slower, using=[])
    with proof.assuming(Eq(N, 1)):
        single = proof.routine(slower, using=[])
    proof.qed(using=proof.claim(slower, r"$B_T$ is of order $\sqrt{T}$", using=[several, single]))

with proof.corollary("The almost sure rate") as almost_sure_rate:
    proof.assume(*endless, good, c > 1)
    proof.state(Eventually(R[T] <= c * envelope, T))
    proof.qed(using=[regret_almost_surely.at(beta=B), lower_order.at(Q=R)])

with proof.exercise("The iterated-logarithm rate") as regret_rate:
    proof.text(
        r"What follows holds for every $c > 1$. So the limit superior of $R_T / (D \sqrt{T \ln \ln T})$ "
        r"is at most $1/\sqrt{2}$, almost surely."
    )
    proof.assume(*endless, good, c > 1)
    proof.state(Eventually(R[T] <= c * rate, T))
    both = proof.claim(
        Eventually(R[T] <= B[T] + nearer * rate, T),
        using=[
            left_to_chance.at(beta=B),
            iterated_logarithm.at({**ours, c: nearer}),
            carrying_over.at(Q=R, Z=S, b=Lambda(T, nearer * rate), beta=B),
        ],
    )
    proof.qed(using=[both, lower_order.at(Q=R)])
