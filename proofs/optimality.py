"""The constant 1/√2 in the iterated-logarithm rate cannot be improved."""

from sympy import Min, Rational, Sum, log, oo

from chalkcheck import (
    AlmostSurely,
    And,
    Between,
    E,
    Eq,
    Eventually,
    ForAll,
    Implies,
    Indicator,
    Measurable,
    P,
    Proof,
    events,
    filtrations,
    integers,
    sequences,
    sigma_algebras,
    sqrt,
    symbols,
)

c = symbols("c")
t, T = integers("t T")
xi, Z = sequences("xi Z", random=True)
A, B = events("A", indices=1), events("B")
G = sigma_algebras(r"\mathcal{G}")
F = filtrations(r"\mathcal{F}")
half = Rational(1, 2)

proof = Proof("The rate is the best possible")
proof.text(
    r"Let the opponent toss a coin $\xi_t$ in each round, and give the loss $\xi_t$ to the first expert and "
    r"$1 - \xi_t$ to all the others. The coin is hidden, so the event $A_t$ that it follows "
    "the first expert is settled before the toss. Its losses are then fair coins too, whatever it does."
)
rate = sqrt(T * log(log(T)) / 2)


def coin(X):
    """A fair coin that is tossed in round t."""
    return And(Between(0, X, 1), Eq(X**2, X), Measurable(X, F[t]), Eq(E(X, given=F[t - 1]), half))


with proof.theorem("The law of the iterated logarithm", cited="Khinchin, 1924") as khinchin:
    proof.assume(c < 1, ForAll((t, 1, oo), coin(Z[t])))
    excess = Sum(Z[t] - half, (t, 1, T))
    proof.state(~Eventually(excess <= c * rate, T))

loss = proof.define(r"\ell", Indicator(A[t]) * xi[t] + (1 - Indicator(A[t])) * (1 - xi[t]), index=t)
heads = Sum(xi[t], (t, 1, T))
R = proof.define("R", Sum(loss[t], (t, 1, T)) - Min(heads, T - heads), index=T, remark="the regret")
toss = coin(xi[t]) & Measurable(A[t], F[t - 1])

with proof.lemma("The losses are fair coins") as fair_losses:
    proof.assume(toss)
    proof.example({t: 1, xi: [0, 1], A: Eq(0, 0), F: {0: [0, 0], 1: [0, 1]}})
    proof.state(coin(loss[t]))
    proof.qed(r"the loss is $\xi_t$ or $1 - \xi_t$, and which of the two is settled before the toss")

with proof.lemma("The regret exceeds the excess loss") as above_excess:
    ours = excess.subs(Z, loss)
    proof.state(Implies(Eventually(R[T] <= c * rate, T), Eventually(ours <= c * rate, T)))
    with proof.fix(T, 1, oo):
        proof.claim(ours <= R[T], "the best expert loses at most $T/2$", using=[])

with proof.exercise("No forecaster does better") as optimality:
    proof.assume(c < 1, ForAll((t, 1, oo), Between(0, xi[t], 1)))
    game = AlmostSurely(ForAll((t, 1, oo), toss))
    proof.state(Implies(game, ~Eventually(R[T] <= c * rate, T)))
    coins = proof.routine(Implies(game, AlmostSurely(ForAll((t, 1, oo), coin(loss[t])))), using=fair_losses)
    proof.qed(using=[coins, khinchin.at(Z=loss), above_excess])

proof.text(
    r"The opponent need not toss any coins. Take for $\mathcal{G}$ the σ-algebra of all of them. Given their "
    "sequence, only the forecaster's own draws are left to chance, and by Fubini's theorem it does no better "
    "against almost every one. So some fixed sequence of losses defeats it."
)

with proof.lemma("What is almost sure is so given anything") as fubini:
    proof.state(Implies(AlmostSurely(B), Eq(P(B, given=G), 1)))
    with proof.assuming(B):
        certain = proof.routine(Eq(P(B, given=G), 1), using=[])
    proof.qed("the indicator of $B$ is then the constant 1", using=certain)

with proof.corollary("A fixed sequence of losses is enough") as fixed_sequence:
    proof.assume(c < 1, ForAll((t, 1, oo), Between(0, xi[t], 1)))
    defeat = ~Eventually(R[T] <= c * rate, T)
    proof.state(Implies(game, Eq(P(defeat, given=G), 1)))
    proof.qed(using=[optimality, fubini.at({B: defeat})])
