"""Exponential weights with a rate that falls with time: the bound on the mean regret."""

from anytime import D, m
from prediction import N, T, best, j, loss, mean_regret, mixed, p, t
from sympy import Lambda, Rational, Sum, exp, log
from two_point import random_weights

from chalkcheck import (
    Between,
    Eq,
    ForAll,
    Gt,
    Implies,
    Le,
    Proof,
    integers,
    random_variables,
    sequences,
    sqrt,
    symbols,
)

i, k = integers("i k")
a, b = symbols("a b")
Y, Z = random_variables("Y Z")
q, x, y = sequences("q x y", random=True)
eta = sequences("eta")
experts = (j, 1, N)

proof = Proof("Exponential weights")
proof.text(
    r"This forecaster gives an expert who has lost $y$ so far the weight $e^{-\eta y}$, for a rate $\eta$. "
    r"We compare the sum of the weights with $e^{-\eta Z}$, where $Z$ is nearly the forecaster's own loss. "
    "Two things change in a round: the rate falls, and the losses come in."
)


def potential(rate, own, theirs):
    return exp(rate * own) * Sum(exp(-rate * theirs), experts)


def weights(rate, theirs):
    """The share of expert j."""
    return exp(-rate * theirs) / Sum(exp(-rate * theirs.subs(j, k)), (k, 1, N))


with proof.lemma("Lowering the rate") as lowering:
    proof.assume(N >= 1, a > 0, a <= b)
    slow, fast = potential(a, Z, y[j]), potential(b, Z, y[j])
    proof.state(Implies(Le(fast, N), Le(slow, N)))
    convex = proof.claim(exp(a * Y) <= 1 + a / b * (exp(b * Y) - 1), "the exponential is convex", using=[])
    with proof.fix(*experts):
        each = proof.routine(
            exp(a * Z) * exp(-a * y[j]) <= 1 + a / b * (exp(b * Z) * exp(-b * y[j]) - 1),
            using=convex.at(Y=Z - y[j]),
        )
    summed = (
        proof.chain(slow)
        .le(Sum(each.rhs, experts), "at $Y = Z - y_j$", using=each)
        .eq(N + a / b * (fast - N), using=[])
    )
    proof.qed(using=summed)

with proof.lemma("One round of weights") as one_update:
    proof.assume(
        N >= 1, ForAll(experts, Between(m, x[j], m + D)), ForAll(experts, Eq(q[j], weights(a, y[j])))
    )
    proof.example({N: 1, a: 1, m: 0, D: 1, x: 0, y: 0, q: 1})
    gain = Sum(q[j] * x[j], experts) - a * D**2 / 8
    after, before = potential(a, Z + gain, y[j] + x[j]), potential(a, Z, y[j])
    proof.state(after <= before)

    whole, moment = Sum(exp(-a * y[j]), experts), Sum(q[j] * exp(-a * x[j]), experts)
    positive = proof.routine(Gt(whole, 0), using=[])
    with proof.fix(i, 1, N):
        share = proof.routine(Gt(q[i], 0) & Eq(q[i], exp(-a * y[i]) / whole), using=positive)
        each = proof.routine(
            Eq(exp(-a * (y[i] + x[i])), whole * q[i] * exp(-a * x[i])), using=[positive, share]
        )
    factored = proof.claim(Eq(Sum(exp(-a * (y[j] + x[j])), experts), whole * moment), using=each)
    law = proof.routine(Eq(Sum(q[j], experts), 1), using=[positive, share])
    defined = proof.routine(Gt(moment, 0), using=share)
    ours = random_weights.at(w=q, z=x, s=-a, n=N, A=m, B=m + D)
    hoeffding = proof.claim(log(moment) <= -a * gain, using=[share, law, defined, ours])
    small = proof.routine(exp(a * gain) * moment <= 1, using=[defined, hoeffding])
    proof.qed("taking exponentials", using=[positive, factored, small])

L = proof.define("L", Sum(loss[j, i], (i, 1, t)), index=(j, t), remark="the loss of an expert so far")
bounded = ForAll(experts, Between(m, loss[j, t], m + D))
rounds = (t, 1, T)

with proof.theorem("Exponential weights with a falling rate") as falling_rate:
    proof.assume(N >= 1, T >= 1, ForAll(rounds, bounded))
    proof.assume(ForAll(rounds, eta[t] > 0), ForAll((t, 1, T - 1), eta[t + 1] <= eta[t]))
    proof.assume(ForAll([rounds, experts], Eq(p[j, t], weights(eta[t], L[j, t - 1]))))
    proof.example({N: 2, T: 1, m: 0, D: 1, loss: {1: 0, 2: 1}, p: Rational(1, 2), eta: 1})
    proof.state(mean_regret[T] <= log(N) / eta[T] + D**2 * Sum(eta[t], rounds) / 8)

    gained = Lambda(t, mixed - eta[t] * D**2 / 8)
    own = proof.define("Z", Sum(gained(i), (i, 1, t)), index=t)
    Phi = proof.define("Phi", potential(a, own[t], L[j, t]), index=t, of=a, remark="the potential")
    with proof.fix(*rounds):
        adding = proof.routine(Eq(Sum(x[i], (i, 1, t)), Sum(x[i], (i, 1, t - 1)) + x[t]), using=[])
        now = {q: Lambda(j, p[j, t]), x: Lambda(j, loss[j, t]), y: Lambda(j, L[j, t - 1]), a: eta[t]}
        with proof.fix(j):
            grown = proof.routine(Eq(L[j, t], L[j, t - 1] + loss[j, t]), using=[])
        paid = proof.routine(Eq(own[t], own[t - 1] + gained(t)), using=adding.at(x=gained))
        unfolded = potential(eta[t], paid.rhs, grown.rhs)
        played = (
            proof.chain(Phi[t](eta[t]))
            .eq(unfolded, using=[grown, paid])
            .le(Phi[t - 1](eta[t]), using=one_update.at({**now, Z: own[t - 1]}))
        )
    with proof.fix(t, 1, T - 1):
        lowered = proof.claim(
            Implies(Le(Phi[t](eta[t]), N), Le(Phi[t](eta[t + 1]), N)),
            using=lowering.at(Z=own[t], y=Lambda(j, L[j, t]), a=eta[t + 1], b=eta[t]),
        )
        step = proof.routine(
            Implies(Le(played.rhs, N), Le(Phi[t](eta[t + 1]), N)), using=[played.at({t: t}), lowered]
        )
    start = proof.routine(Eq(Phi[0](eta[1]), N), using=[])
    with proof.fix(*rounds):
        always = proof.claim(Le(played.rhs, N), r"by induction from $\Phi_0 = N$", [start, step], induction=t)
    last = proof.routine(Le(Phi[T](eta[T]), N), using=[always.at({t: T}), played.at({t: T})])
    with proof.fix(k, 1, N):
        term = proof.routine(exp(y[k]) <= Sum(exp(y[j]), experts), using=[])
        one = term.at(y=Lambda(j, -eta[T] * L[j, T]))
        alone = proof.claim(exp(eta[T] * (own[T] - L[k, T])) <= N, "one term of the potential", [one, last])
        ahead = proof.routine(own[T] - log(N) / eta[T] <= L[k, T], using=alone)
    leader = proof.claim(own[T] - log(N) / eta[T] <= best, "for the best expert", using=ahead)
    apart = proof.routine(Eq(own[T], Sum(mixed, rounds) - D**2 * Sum(eta[t], rounds) / 8), using=[])
    proof.qed(using=[leader, apart])

proof.text("A rate that falls as the root of the time balances the two terms, and needs no horizon.")
tuned = proof.define("eta", 2 * sqrt(log(N)) / (D * sqrt(t)), index=t)[t]
plays = ForAll(experts, Eq(p[j, t], weights(tuned, L[j, t - 1])))
bound = D * sqrt(T * log(N))

with proof.theorem("The mean regret of exponential weights") as tuned_rate:
    proof.assume(D > 0, N >= 1, T >= 1, ForAll(rounds, bounded), ForAll(rounds, plays))
    proof.example({N: 2, T: 1, m: 0, D: 1, loss: {1: 0, 2: 1}, p: Rational(1, 2)})
    proof.state(mean_regret[T] <= bound)
    with proof.assuming(Eq(N, 1)):
        proof.example({N: 1, p: 1})
        with proof.fix(*rounds):
            certain = proof.routine(Eq(p[1, t], 1), using=[])
            same = proof.routine(Eq(mixed, loss[1, t]), using=certain)
        only = proof.routine(Eq(best, Sum(loss[1, t], rounds)), using=[])
        alone = proof.claim(Eq(mean_regret[T], 0), "there is no choice", using=[same, only])
    with proof.assuming(N >= 2):
        with proof.fix(*rounds):
            falls = proof.routine(Gt(tuned, 0) & Le(tuned.subs(t, t + 1), tuned), using=[])
        roots = proof.claim(Sum(1 / sqrt(t), rounds) <= 2 * sqrt(T), "by induction", using=[])
        several = (
            proof.chain(mean_regret[T])
            .le(
                falling_rate.rhs.subs(eta, Lambda(t, tuned)),
                using=[falls, falling_rate.at(eta=Lambda(t, tuned))],
            )
            .eq(D * sqrt(log(N)) * (sqrt(T) / 2 + roots.lhs / 4), using=[])
            .le(bound, using=roots)
        )
    proof.qed(using=[alone, several])
