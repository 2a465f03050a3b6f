"""The regret of a forecaster who draws an expert by exponential weights. Nothing is assumed of the losses."""

from anytime import D, boundary, c, cheaper, delta, envelope, m, rate
from exponential_weights import bound, plays, tuned_rate
from prediction import (
    B,
    F,
    J,
    N,
    R,
    T,
    all_times,
    almost_sure_rate,
    doubling_times,
    endless,
    game,
    high_probability,
    loss,
    margin,
    mean_regret,
    p,
    regret_almost_surely,
    regret_rate,
    t,
)
from sympy import Lambda, Rational, oo

from chalkcheck import Eventually, ForAll, Implies, P, Proof, Tends, sigma

proof = Proof("Randomised exponential weights")
proof.text(
    "Now let the forecaster draw its expert by these weights. The bound on the mean regret is then a "
    "theorem, and all that we have shown of a good forecaster holds against every opponent."
)

with proof.corollary("The regret of exponential weights") as weights_regret:
    proof.assume(*game, ForAll((t, 1, T), plays), delta < 1)
    coin = {J: {1: [1, 2]}, F: {0: [0, 0], 1: [0, 1]}, p: Rational(1, 2)}
    proof.example({N: 2, T: 1, m: 0, D: 1, loss: {1: 0, 2: 1}, **coin})
    proof.state(P(R[T] <= bound + margin) >= 1 - delta)
    mean = proof.routine(mean_regret[T] <= bound, using=tuned_rate)
    within = proof.routine(Implies(R[T] <= mean_regret[T] + margin, R[T] <= bound + margin), using=mean)
    (
        proof.chain(P(R[T] <= bound + margin))
        .ge(high_probability.lhs, using=[within, tuned_rate])
        .ge(1 - delta, using=high_probability)
    )

# With two experts or more, endless play takes infinitely many outcomes, and an example has finitely many.
proof.example({N: 1, m: 0, D: 1, loss: 0, p: 1, J: 1, F: sigma()})
for_ever = (*endless, ForAll((t, 1, oo), plays))
ours = {"beta": Lambda(T, bound)}

with proof.lemma("Exponential weights are good for ever") as good_for_ever:
    proof.assume(*for_ever)
    proof.state(ForAll((T, 1, oo), mean_regret[T] <= bound), ForAll((T, 1, oo), mean_regret[T] <= B[T]))
    with proof.fix(T, 1, oo):
        each = proof.routine(mean_regret[T] <= bound, using=tuned_rate)
        larger = proof.routine(bound <= B[T], using=[])
    proof.qed(using=[each, larger])

with proof.theorem("Exponential weights at all times") as weights_at_all_times:
    proof.assume(*for_ever, delta < 1)
    proof.state(P(ForAll((T, 1, oo), R[T] <= bound + boundary)) >= 1 - delta)
    proof.qed(using=[good_for_ever, all_times.at(ours)])

with proof.theorem("Exponential weights at all times, by doubling") as weights_by_doubling:
    proof.assume(*for_ever, delta < 1)
    proof.state(P(ForAll((T, 1, oo), R[T] <= bound + cheaper)) >= 1 - delta)
    proof.qed(using=[good_for_ever, doubling_times.at(ours)])

rho = proof.define("rho", bound + envelope, of=T)

with proof.theorem("Exponential weights, almost surely") as weights_almost_surely:
    proof.assume(*for_ever)
    proof.state(Eventually(R[T] <= rho(T), T))
    proof.qed(using=[good_for_ever, regret_almost_surely.at(ours)])

with proof.lemma("The order of the envelope") as envelope_order:
    proof.assume(D > 0, N >= 2)
    proof.state(Tends(rho(T) / envelope, T, to=1))
    proof.qed(r"$N$ is fixed, and $\ln T$ grows")

with proof.corollary("The rates of exponential weights") as weights_rates:
    proof.assume(*for_ever, c > 1)
    proof.state(Eventually(R[T] <= c * envelope, T), Eventually(R[T] <= c * rate, T))
    proof.qed(using=[good_for_ever, almost_sure_rate, regret_rate])
