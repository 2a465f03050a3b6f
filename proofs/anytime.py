"""Martingale bounds that hold at all times, or from some time on."""

from azuma import F, S, T, X, azuma, azuma_maximal, t
from sympy import Lambda, Rational, Sum, ceiling, exp, floor, log, oo

from chalkcheck import (
    Between,
    E,
    Eq,
    Eventually,
    ForAll,
    Ge,
    Gt,
    Implies,
    Integrable,
    Le,
    Maximum,
    Measurable,
    P,
    Proof,
    group,
    integers,
    sequences,
    sqrt,
    symbols,
)

m, D, c = symbols("m D c")
x, delta = symbols("x delta", positive=True)
n, r = integers("n r")
Y, Z = sequences("Y Z", random=True)
a, b = sequences("a b")
nu = sequences("nu", integer=True)

proof = Proof("Bounds for all times")
proof.text(
    "From here on every term lies in one interval $[m, m + D]$, and $S_T$ is again the sum of the first "
    "$T$ terms, each less its mean given the past. A bound for one horizon says nothing about the others, "
    "but a union bound makes it hold for all of them at a small price."
)
steady = Measurable(X[t], F[t]) & Between(m, X[t], m + D)
for_ever = (D > 0, ForAll((t, 1, oo), steady))
proof.example(
    {T: 1, m: 0, D: 1, X: {1: [0, 1], 2: 0}, F: {0: [0, 0], 1: [0, 1]}}, remark="One fair coin, then zeros."
)
highest = Maximum(S[t], (t, 1, T))

with proof.lemma("Terms with a common range") as common_range:
    proof.assume(D > 0, T >= 1, ForAll((t, 1, T), steady))
    reach = D * sqrt(T * x / 2)
    proof.state(P(S[T] >= reach) <= exp(-x), P(highest >= reach) <= exp(-x))
    ours = {"a": Lambda(t, m), "b": Lambda(t, m + D), "varepsilon": reach}
    proof.qed("as $V_T = T D^2$", using=[azuma.at(ours), azuma_maximal.at(ours)])

with proof.lemma("A martingale is fair") as fair:
    proof.assume(T >= 1, ForAll((t, 1, T), steady))
    proof.state(Eq(E(S[T]), 0))
    proof.qed("the tower rule")

with proof.lemma("Sharing out the risk") as sharing:
    proof.assume(ForAll((n, 1, oo), P(Z[n] > b[n]) <= delta / (n * (n + 1))))
    proof.example({Z: 0, b: 0, delta: 1})
    proof.state(P(ForAll((n, 1, oo), Z[n] <= b[n])) >= 1 - delta)
    with proof.fix(r, 1, oo):
        total = proof.sum(delta / (n * (n + 1)), (n, 1, r), "it telescopes", using=[])
        partial = proof.chain(Sum(P(Z[n] > b[n]), (n, 1, r))).le(total.lhs, using=[]).le(delta, using=total)
    proof.qed("the union bound", using=partial)

with proof.exercise("All horizons at once") as all_horizons:
    proof.assume(*for_ever, delta < 1)
    price = log(T * (T + 1) / delta)
    boundary = reach.subs(x, price)
    proof.state(P(ForAll((T, 1, oo), S[T] <= boundary)) >= 1 - delta)

    with proof.fix(T, 1, oo):
        each = (
            proof.chain(P(S[T] > boundary))
            .le(P(S[T] >= boundary), using=[])
            .le(delta / (T * (T + 1)), using=common_range.at({x: price}))
        )
    proof.qed(using=[each, sharing.at(Z=S, b=Lambda(T, boundary))])

proof.text(
    r"It is cheaper to pay once for each doubling of the horizon. That turns $\ln T$ into $\ln \ln T$."
)
doublings = proof.define("kappa", log(T) / log(2), index=T, remark="the logarithm to base 2")[T]
surcharge = log((doublings + 2) * (doublings + 3) / delta)
cheaper = D * sqrt(T * surcharge)
span = floor(2 ** (n - 1))
barrier = D * sqrt(2 ** (n - 1) * price.subs(T, n) / 2)
contained = Maximum(Z[t], (t, 1, span)) <= barrier

with proof.lemma("Within one doubling") as one_doubling:
    proof.assume(D > 0, delta < 1, T >= 1, Between(T, 2 ** (n - 1), 2 * T))
    proof.example({D: 1, T: 1, n: 1, Z: 0, delta: Rational(1, 2)})
    proof.state(Implies(contained, Z[T] <= cheaper))
    logs = proof.routine(Between(log(T), (n - 1) * log(2), log(T) + log(2)), using=[])
    late = proof.claim(Between(1, n, doublings + 2), "taking logarithms", using=logs)
    inside = proof.claim(Le(Z[T], contained.lhs), using=[])
    count = proof.routine(Between(2, n * (n + 1), (doublings + 2) * (doublings + 3)), using=late)
    dearer = proof.claim(Between(0, price.subs(T, n), surcharge), using=count)
    below = proof.claim(Le(barrier, cheaper), using=dearer)
    proof.qed(using=[late, inside, below])

with proof.lemma("Fewer times stand for all") as standing_for:
    proof.assume(ForAll((T, 1, oo), (nu[T] >= 1) & Implies(Y[nu[T]] <= a[nu[T]], Z[T] <= b[T])))
    proof.example({nu: 1, Y: 0, Z: 0, a: 0, b: 0})
    every, always = ForAll((n, 1, oo), Y[n] <= a[n]), ForAll((T, 1, oo), Z[T] <= b[T])
    proof.state(P(every) <= P(always))
    with proof.fix(T, 1, oo):
        covered = proof.routine(Implies(every, Z[T] <= b[T]), using=[])
    proof.qed("one event lies within the other", using=proof.routine(Implies(every, always), using=covered))

with proof.exercise("All horizons, by doubling") as by_doubling:
    proof.assume(*for_ever, delta < 1)
    proof.state(P(ForAll((T, 1, oo), S[T] <= cheaper)) >= 1 - delta)
    peak = Maximum(S[t], (t, 1, span))
    with proof.fix(n, 1, oo):
        here = {T: span, x: price.subs(T, n)}
        long = proof.routine(Ge(span, 1) & Gt(here[x], 0), using=[])
        lower = proof.routine(Le(reach.subs(here, simultaneous=True), barrier), using=long)
        each = (
            proof.chain(P(peak > barrier))
            .le(P(peak >= lower.lhs), using=[long, lower])
            .le(delta / (n * (n + 1)), using=[long, common_range.at(here)])
        )
    likely = proof.claim(
        P(ForAll((n, 1, oo), peak <= barrier)) >= 1 - delta,
        using=[long, each, sharing.at(Z=Lambda(n, peak), b=Lambda(n, barrier))],
    )
    first = proof.define("nu", ceiling(doublings) + 1, index=T, remark="the first doubling that holds $T$")
    with proof.fix(T, 1, oo):
        real = proof.routine(Ge(doublings, 0) & Gt(surcharge.args[0], 0) & Ge(T * surcharge, 0), using=[])
        near = proof.routine(Between(doublings, first[T] - 1, doublings + 1) & Ge(first[T], 1), using=real)
        ends = proof.routine(Between(T, 2 ** (first[T] - 1), 2 * T), using=near)
        within = proof.routine(
            Implies((peak <= barrier).subs(n, first[T]), S[T] <= cheaper),
            using=[ends, one_doubling.at(Z=S, n=first[T])],
        )
        regular = proof.routine(Integrable(S[T]), using=[])
    defined = proof.routine(Ge(P(ForAll((T, 1, oo), S[T] <= cheaper)), 0), using=[real, regular])
    ours = standing_for.at(Y=Lambda(n, peak), a=Lambda(n, barrier), Z=S, b=Lambda(T, cheaper), nu=first)
    proof.qed(using=[defined, likely, near, within, ours])

with proof.lemma("Rare exceedances end") as rare:
    proof.assume(c > 1, ForAll((n, 2, oo), P(Z[n] > b[n]) <= n**-c))
    proof.example({c: 2, Z: 0, b: 0})
    proof.state(Eventually(Z[n] <= b[n], n))
    proof.qed("the Borel–Cantelli lemma, as these chances have a finite sum")

with proof.theorem("An almost sure bound") as almost_sure:
    proof.assume(*for_ever)
    envelope = D * sqrt(T * log(T))
    proof.state(Eventually(S[T] <= envelope, T))
    with proof.fix(T, 2, oo):
        each = (
            proof.chain(P(S[T] > envelope))
            .le(P(S[T] >= envelope), using=[])
            .le(T**-2, using=common_range.at({x: 2 * log(T)}))
        )
    proof.qed(using=[each, rare.at(Z=S, b=Lambda(T, envelope), c=2)])

proof.section("The iterated logarithm")
proof.text(
    "Sums at nearby horizons are close, so it is wasteful to pay for each. The maximal inequality lets us "
    r"pay once for all the horizons up to $c^r$, and a $c$ near 1 gives the best constant."
)
block, power = floor(c**r), group(1 + c) / 2
level = D * sqrt(c**r * power * log(r) / 2)
rate = D * sqrt(T * log(log(T)) / 2)
calm = Maximum(Z[t], (t, 1, block)) <= level

with proof.lemma("Few blocks go astray") as few_blocks:
    proof.assume(*for_ever, c > 1)
    peak = Maximum(S[t], (t, 1, block))
    proof.state(Eventually(peak <= level, r))
    with proof.fix(r, 2, oo):
        here = {T: block, x: power * log(r)}
        edge = reach.subs(here)
        long = proof.routine(Ge(block, 1), using=[])
        lower = proof.claim(Le(edge, level), r"$\lfloor c^r \rfloor \le c^r$", using=long)
        each = (
            proof.chain(P(peak > level))
            .le(P(peak >= edge), using=[long, lower])
            .le(r**-power, using=[long, common_range.at(here)])
        )
    proof.qed(using=[each, rare.at(Z=Lambda(r, peak), b=Lambda(r, level), c=power)])

with proof.lemma("Within one block") as one_block:
    proof.assume(D > 0, c > 1, T >= 3, r >= 1, Between(log(T), r * log(c), log(T) + log(c)))
    slow = Le(power * log(r), c * log(log(T)))
    proof.state(Implies(calm & slow, Z[T] <= c * rate))
    ends = proof.claim(Between(T, c**r, c * T), using=[])
    inside = proof.claim(Le(Z[T], calm.lhs), using=ends)
    below = proof.claim(Implies(slow, Le(level, c * rate)), using=ends)
    proof.qed(using=[inside, below])

with proof.lemma("From blocks to horizons") as every_horizon:
    proof.assume(D > 0, c > 1)
    proof.state(Implies(Eventually(calm, r), Eventually(Z[T] <= c * rate, T)))
    first = proof.define("rho", ceiling(log(T) / log(c)), index=T, remark="the first block that holds $T$")
    with proof.fix(T, 3, oo):
        here = proof.routine(
            Implies((calm & slow).subs(r, first[T]), Z[T] <= c * rate), using=one_block.at(r=first[T])
        )
    small = proof.claim(Eventually(slow.subs(r, first[T]), T), "$(1 + c)/2 < c$", using=[])
    along = proof.routine(Implies(Eventually(calm, r), Eventually(calm.subs(r, first[T]), T)), using=[])
    proof.qed(r"at $r = \rho_T$, which tends to infinity", using=[along, small, here])

with proof.theorem("The iterated-logarithm bound") as iterated_logarithm:
    proof.assume(*for_ever, c > 1)
    proof.state(Eventually(S[T] <= c * rate, T))
    proof.qed(using=[few_blocks, every_horizon.at(Z=S)])
