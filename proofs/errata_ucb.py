"""Slips in the analysis of UCB, each with a counterexample and its correction."""

from bandits import K, N, T, Y, a, arm, gap, k, mu, optimal, protocol, star, t, two_arms
from counting import early, early_pulls, u
from errata_games import Past, game, rewards_of
from random_count import delta, mean, overestimate, radius
from sympy import Derivative, Integral, Lambda, Rational, Sum, log, oo
from tail_sum import cubes, cubes_bound

from chalkcheck import Between, Eq, ForAll, Ge, Gt, Implies, Ne, P, Proof, integers, sqrt, symbols

j = integers("j")
n = integers("n", positive=True)
x, Delta = symbols("x Delta", positive=True)

proof = Proof("Errata: the analysis of UCB")
proof.example(two_arms)
proof.text(
    "UCB pulls each arm once. From then on it pulls an arm whose upper confidence bound $U_a(t)$ is highest."
)
bonus = sqrt(2 * log(t) / N[a](t - 1))
U = proof.define("U", mean[a](t - 1) + bonus, index=a, of=t)
opening = ForAll((k, 1, K), Eq(arm[k], k))
optimistic = ForAll((k, K + 1, T), ForAll((j, 1, K), U[j](k) <= U[arm[k]](k), where=Ne(j, arm[k])))


def ucb(past: Past) -> int:
    def upper_bound(which: int) -> float:
        seen = rewards_of(which, past)
        return float(sum(seen) / len(seen) + (2 * log(len(past) + 1) / len(seen)) ** Rational(1, 2))

    return max((1, 2), key=upper_bound)


with proof.erratum("The level of the confidence bounds") as level:
    proof.text(r"Lecture A, line 567, takes $\delta = \Delta^2/t^4$. The gap has no place there.")
    proof.assume(t >= 2)
    width = sqrt(log(1 / delta) / (2 * n))
    proof.disprove(
        Eq(width.subs(delta, Delta**2 / t**4), sqrt(2 * log(t) / n)), {Delta: Rational(1, 10), t: 10, n: 1}
    )
    proof.state(Eq(width.subs(delta, t**-4), sqrt(2 * log(t) / n)))
    proof.qed(r"the level is $\delta = t^{-4}$, and $\ln t^4 = 4 \ln t$", using=[])

with proof.erratum("The chance of being misled") as misled:
    proof.text(
        "The bound of lecture A, lines 566 and 567, fails for UCB itself. Let arm 1 pay 1 with probability "
        "$1/20$, and let arm 2 always pay $3/50$. Four early successes of arm 1 mislead at $t = 6$."
    )
    proof.assume(*protocol, Between(2, t, T))
    too_high = (N[a](t - 1) >= 1) & Gt(mean[a](t - 1), mu[a] + bonus)
    laws = {1: {0: Rational(19, 20), 1: Rational(1, 20)}, 2: {Rational(3, 50): 1}}
    values, weights = game(laws, ucb, 6)
    with proof.assuming(*optimal, opening, optimistic, Between(1, a, K), Gt(gap[a], 0), t > K):
        proof.disprove(P(too_high) <= t * gap[a] ** 2 / t**4, values | {star: 2, a: 1, t: 6}, weights)
    proof.text("With the right level, and for any algorithm,")
    proof.state(P(too_high) <= t**-3)

    ours = {t: t - 1, delta: t**-4}
    far = (N[a](t - 1) >= 1) & Ge(mean[a](t - 1) - mu[a], radius.subs(t, t - 1).subs(delta, t**-4))
    logarithm = proof.routine(Eq(log(t**4), 4 * log(t)) & Ge(log(t), 0), using=[])
    (
        proof.chain(P(too_high))
        .le(P(far), using=logarithm)
        .le((t - 1) * t**-4, r"with $\delta = t^{-4}$", using=overestimate.at(ours))
        .le(t**-3, using=[])
    )

with proof.erratum("The integral of the inverse cube") as inverse_cube:
    proof.text("Lecture A, line 591, loses a factor 2 in the antiderivative.")
    proof.assume(K >= 1)
    area = Integral(x**-3, (x, 1, oo))
    proof.disprove(Eq(Derivative(-(x**-2), x), x**-3), {x: 1, K: 2})
    proof.disprove(Eq(area, 1), {K: 2})
    proof.text("With the value 1, the bound on the number of pulls would end in $+3$. It ends in $+2$, since")
    proof.state(Eq(area, Rational(1, 2)), 1 + 2 * cubes <= 2)
    value = proof.integrate(x**-3, (x, 1, oo), using=[])
    proof.qed(using=[value, cubes_bound])

with proof.erratum("Counting the early pulls") as counting_step:
    proof.text(
        r"Lecture A, lines 579 and 581, reaches the right total for $u = 8 \ln T/\Delta_a^2$ by two wrong "
        "steps. The first is that UCB pulls a worse arm only while its count is at most $u + 1$. "
        "Here is a run in which the worse of two biased coins always pays, and the better one never. "
        "It is unlikely, but its probability is not 0."
    )
    proof.assume(K >= 0, T >= K, Eq(N[a](K), 1))
    proof.example({**two_arms, a: 1})
    pull = Eq(arm[t], a)
    choices = {time: 2 if time in (2, 7, 16, 31) else 1 for time in range(1, 37)}
    run = {
        K: 2,
        T: 36,
        t: 36,
        a: 1,
        star: 2,
        mu: {1: Rational(1, 100), 2: Rational(99, 100)},
        arm: choices,
        Y: Lambda(k, 2 - arm[k]),
    }
    possible = ForAll((k, 1, T), Eq(Y[k], 0) | Eq(Y[k], 1)) & ForAll((j, 1, K), Gt(mu[j], 0) & Gt(1, mu[j]))
    with proof.assuming(*optimal, opening, optimistic, possible, Gt(gap[a], 0), Between(K + 1, t, T)):
        proof.disprove(Implies(pull, N[a](t - 1) <= 8 * log(T) / gap[a] ** 2 + 1), run, weights=1)
    proof.text("The second overlooks that the pull itself adds one to the count.")
    with proof.fix(t, K + 1, T):
        proof.disprove(
            Implies(pull & (N[a](t - 1) <= u + 1), N[a](t) <= u + 1),
            {K: 2, T: 4, t: 4, a: 1, u: 1, arm: {1: 1, 2: 2, 3: 1}},
        )
    proof.text("But the sum includes only the pulls that are made at a count of at most $u$, and")
    counted = Implies(pull & (N[a](t - 1) <= u), N[a](t) <= u + 1)
    proof.state(ForAll((t, K + 1, T), counted), Sum(early, (t, K + 1, T)) <= u)
    with proof.fix(t, K + 1, T):
        one_more = proof.claim(N[a](t) <= N[a](t - 1) + 1, using=[])
        each = proof.routine(counted, using=one_more)
    proof.qed(using=[each, early_pulls])
