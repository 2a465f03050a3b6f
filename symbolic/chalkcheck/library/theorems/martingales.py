"""What the property of a martingale, a submartingale or a supermartingale says over several steps."""

from sympy import Ge, Le

from chalkcheck import (
    E,
    Eq,
    ForAll,
    Implies,
    Indicator,
    Integrable,
    Measurable,
    Proof,
    events,
    filtrations,
    integers,
    sequences,
)

k, m, n, t = integers("k m n t")
X = sequences("X", random=True)
A = events("A")
F = filtrations(r"\mathcal{F}")

proof = Proof("Martingales over several steps")
proof.example({m: 0, n: 0, X: 0, F: {0: [0]}})


def process(relation):
    """The process is adapted, each forecast stands in that relation to the present, and 0 ≤ m ≤ n."""
    each = Measurable(X[t], F[t]) & Integrable(X[t]), relation(E(X[t + 1], given=F[t]), X[t])
    return *(ForAll(t, Implies(t >= 0, said)) for said in each), m >= 0, m <= n


def forecast(kind: str, relation):
    with proof.theorem(f"The forecast of a {kind}") as fact:
        proof.assume(*process(relation))
        proof.state(relation(E(X[n], given=F[m]), X[m]))
        with proof.fix(k, m, n):
            later = E(X[k + 1], given=F[m])
            tower = proof.claim(Eq(later, E(E(X[k + 1], given=F[k]), given=F[m])), using=[])
            step = proof.claim(relation(later, E(X[k], given=F[m])), using=tower)
        with proof.fix(k, m, n):
            each = proof.claim(relation(E(X[k], given=F[m]), X[m]), using=step, induction=k)
        proof.qed(using=each.at({k: n}))
    return fact


def mean(kind: str, relation, given):
    with proof.corollary(f"The mean of a {kind}") as fact:
        proof.assume(*process(relation))
        proof.state(relation(E(X[n]), E(X[m])))
        tower = proof.claim(Eq(E(X[n]), E(E(X[n], given=F[m]))), using=[])
        proof.qed(using=[tower, given])
    return fact


def on_an_event(kind: str, relation, given):
    with proof.corollary(f"The mean of a {kind} on an earlier event") as fact:
        proof.assume(*process(relation), Measurable(A, F[m]))
        proof.example({m: 0, n: 0, X: 0, F: {0: [0]}, A: [True]})
        proof.state(relation(E(X[n] * Indicator(A)), E(X[m] * Indicator(A))))
        tower = proof.claim(Eq(E(X[n] * Indicator(A)), E(E(X[n], given=F[m]) * Indicator(A))), using=[])
        proof.qed(using=[tower, given])
    return fact


martingale_forecast = forecast("martingale", Eq)
submartingale_forecast = forecast("submartingale", Ge)
supermartingale_forecast = forecast("supermartingale", Le)
martingale_mean = mean("martingale", Eq, martingale_forecast)
submartingale_mean = mean("submartingale", Ge, submartingale_forecast)
supermartingale_mean = mean("supermartingale", Le, supermartingale_forecast)
martingale_on_event = on_an_event("martingale", Eq, martingale_forecast)
submartingale_on_event = on_an_event("submartingale", Ge, submartingale_forecast)
