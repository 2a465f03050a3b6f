"""The UCB algorithm and its regret."""

from bandits import (
    K,
    N,
    T,
    a,
    arm,
    decomposition,
    gap,
    mu,
    optimal,
    protocol,
    regret,
    star,
    t,
    total_pulls,
    two_arms,
)
from counting import few_pulls, growing, once_each, opening
from random_count import mean, overestimate, underestimate
from sympy import Lambda, Piecewise, Sum, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Ge,
    Gt,
    Implies,
    Indicator,
    Le,
    P,
    Proof,
    group,
    integers,
    sequences,
    sqrt,
    symbols,
)

j = integers("j")
x, y, m, n, L, d, p = symbols("x y m n L d p")
delta, eps = symbols("delta varepsilon", positive=True)

proof = Proof("The UCB algorithm")
proof.text(
    "UCB pulls each arm once. From then on it pulls an arm whose index is highest: the index is the mean "
    "of the arm's rewards so far, plus a bonus that shrinks as the arm is pulled. Ties are broken in any way."
)
bonus = sqrt(2 * log(t) / N[a](t - 1))
U = proof.define("U", mean[a](t - 1) + bonus, index=a, of=t, remark="the index")
greedy = ForAll([(t, K + 1, T), (a, 1, K), (j, 1, K)], Implies(Eq(arm[t], a), U[j](t) <= U[a](t)))
ucb = (*protocol, *optimal, T >= K, opening, greedy)
proof.example({**two_arms, a: 1}, remark="In the instance above, the third pull is that of UCB.")

with proof.lemma("Three reasons for a bad pull") as three_cases:
    proof.text(
        r"Let an arm with mean $p$, sample mean $x$ and $n$ pulls outrank one with mean $p + d$, sample mean "
        r"$y$ and $m$ pulls. Then one of the two estimates is off by its bonus, or $n$ is small."
    )
    proof.assume(d > 0, L >= 0)
    ours, theirs = sqrt(2 * L / n), sqrt(2 * L / m)
    outranks = Ge(n, 1) & Ge(m, 1) & Le(y + theirs, x + ours)
    proof.state(Implies(outranks, Ge(p + d - y, theirs) | Ge(x - p, ours) | Le(n, 8 * L / d**2)))
    proof.qed("otherwise $d$ is below twice the first arm's bonus")

with proof.theorem("The pulls of a bad arm") as pulls_bound:
    proof.assume(*ucb, Between(1, a, K), Gt(gap[a], 0))
    u = 8 * log(T) / gap[a] ** 2
    proof.state(E(N[a](T)) <= u + 2)

    start = proof.routine(Eq(N[a](K), 1) & Eq(N[star](K), 1), using=[once_each, once_each.at({a: star})])
    short = Ge(N[star](t - 1), 1) & Ge(mu[star] - mean[star](t - 1), bonus.subs(a, star))
    beyond = Ge(N[a](t - 1), 1) & Ge(mean[a](t - 1) - mu[a], bonus)
    low = proof.define("A", short, index=t, remark="the best arm looks bad")[t]
    high = proof.define("B", beyond, index=t, remark="this arm looks good")[t]
    with proof.fix(t, K + 1, T):
        proof.text(r"The bonus is the radius of the deviation bound at the level $\delta = t^{-4}$.")
        then = {t: t - 1, delta: t**-4}
        under = proof.claim(P(low) <= (t - 1) * t**-4, using=underestimate.at({**then, a: star}))
        over = proof.claim(P(high) <= (t - 1) * t**-4, using=overestimate.at(then))
        rounder = proof.routine((t - 1) * t**-4 <= t**-3, using=[])
        unlucky = (
            proof.chain(P(low | high))
            .le(P(low) + P(high), "the union bound", using=[])
            .le(2 * t**-3, using=[under, over, rounder])
        )
        tried = proof.routine(
            Ge(N[a](t - 1), 1) & Ge(N[star](t - 1), 1),
            using=[start, growing.at(k=K, t=t - 1), growing.at(k=K, t=t - 1, a=star)],
        )
        chosen = proof.routine(Implies(Eq(arm[t], a), U[star](t) <= U[a](t)), using=tried)
        cases = three_cases.at(
            x=mean[a](t - 1),
            n=N[a](t - 1),
            y=mean[star](t - 1),
            m=N[star](t - 1),
            p=mu[a],
            d=gap[a],
            L=log(t),
        )
        soon = proof.routine(Le(8 * log(t) / gap[a] ** 2, u), using=[])
        reasons = proof.claim(
            Implies(Eq(arm[t], a), (low | high) | (N[a](t - 1) <= u)),
            r"$\ln t \le \ln T$",
            using=[tried, chosen, soon, cases],
        )
    proof.qed(using=[start, unlucky, reasons, few_pulls.at(B=Lambda(t, low | high), u=u)])

with proof.theorem("The regret of UCB") as regret_bound:
    proof.assume(*ucb)
    share = Piecewise((8 * log(T) / gap[a] + 2, Gt(gap[a], 0)), (0, True))
    proof.state(regret[T] <= Sum(share, (a, 1, K)))
    with proof.fix(a, 1, K):
        with proof.assuming(Gt(gap[a], 0)):
            worse = proof.claim(gap[a] * E(N[a](T)) <= share.args[0].expr, r"$\Delta_a \le 1$", pulls_bound)
        each = proof.routine(gap[a] * E(N[a](T)) <= share, using=worse)
    proof.chain(regret[T]).eq(decomposition.rhs, using=decomposition).le(Sum(share, (a, 1, K)), using=each)

proof.section("A bound that is free of the gaps")
proof.text("An arm with a small gap is pulled often but costs little, and there are only $T$ pulls in all.")
d, n = sequences("d n")
bad = group(K - 1)

with proof.lemma("Trading gaps against pulls") as trade_off:
    few = Implies(d[a] > 0, n[a] <= 8 * L / d[a] ** 2 + 2)
    proof.assume(K >= 2, T >= 1, L > 0, Between(1, star, K), Eq(d[star], 0), Eq(Sum(n[a], (a, 1, K)), T))
    proof.assume(ForAll((a, 1, K), Between(0, d[a], 1) & (n[a] >= 0) & few))
    proof.example({K: 2, T: 1, L: 1, star: 1, d: 0, n: {1: 1, 2: 0}})
    loss = Sum(d[a] * n[a], (a, 1, K))
    proof.state(loss <= sqrt(8 * bad * T * L) + 2 * bad)

    with proof.fix(eps):
        cost = eps * n[a] / 2 + (1 - Indicator(Eq(a, star))) * (4 * L / eps + 2)
        with proof.fix(a, 1, K):
            each = proof.claim(d[a] * n[a] <= cost, r"$\sqrt{8 L n_a}$ is a geometric mean", using=[])
        traded = (
            proof.chain(loss)
            .le(Sum(cost, (a, 1, K)), using=each)
            .eq(eps * T / 2 + 4 * bad * L / eps + 2 * bad, using=[])
        )
    proof.text(r"The bound is least at the $\varepsilon$ where its derivative vanishes:")
    best = proof.solve(Eq(traded.rhs.diff(eps), 0), eps, using=[])
    proof.qed(r"at the best $\varepsilon$", using=traded.at({eps: best.value}))

with proof.exercise("The distribution-free bound") as distribution_free:
    proof.assume(*ucb, K >= 2)
    proof.state(regret[T] <= trade_off.rhs.subs(L, log(T)))
    pulls = Lambda(a, E(N[a](T)))
    with proof.fix(a, 1, K):
        counted = proof.routine(Ge(pulls(a), 0), using=[])
        seldom = proof.routine(Implies(Gt(gap[a], 0), pulls(a) <= u + 2), using=pulls_bound)
    ours = trade_off.at(d=Lambda(a, gap[a]), n=pulls, L=log(T))
    proof.qed(using=[decomposition, total_pulls, counted, seldom, ours])
