"""The excess risk of the best rule on a grid, against every linear threshold rule."""

from covering import agreement, rounding
from risk_minimisation import X, Y, least_loss
from sympy import Abs, Lambda, Min, Rational, Sum, floor, log

from chalkcheck import (
    Between,
    E,
    Eq,
    ForAll,
    Ge,
    Gt,
    Iff,
    Implies,
    Independent,
    Indicator,
    Ne,
    P,
    Proof,
    Whole,
    functions,
    group,
    history,
    integers,
    random_variables,
    sequences,
    sigma,
    sqrt,
    symbols,
)

i, j, k, t, K, n, star = integers("i j k t K n j^*")
d, m = integers("d m", positive=True)
x, y, z = symbols("x y z")
delta = symbols("delta", positive=True)
a, b, theta, L = sequences("a b theta L")
c = sequences("c", integer=True)
phi = functions("phi", indices=1)
J = random_variables("J", integer=True)
coordinates = (i, 1, d)

proof = Proof("Learning a linear rule")
proof.text(
    r"We now put the pieces together. To count the grid, we number its points: the $d$ digits of $j - 1$ "
    r"in base $m$ name the cells in which the coordinates of point $j$ lie."
)


def digit(fraction, place):
    """In base m, after the point."""
    return floor(m**place * fraction) - m * floor(m ** (place - 1) * fraction)


slower = ForAll((t, 1, d), Between(0, a[t] - a[t - 1], b[t - 1] - b[t]))
with proof.assuming(slower, Between(0, j, d)), proof.fix(k, j, d):
    increments = proof.routine(Between(0, a[k] - a[j], b[j] - b[k]), using=[], induction=k)

with proof.lemma("Digits can be read back") as digits:
    proof.assume(ForAll(coordinates, Between(0, c[i], m - 1)))
    proof.example({d: 1, m: 2, c: 1})
    u = proof.define("u", Sum(c[k] / m**k, (k, 1, t)), index=t, remark="the number with these digits")
    proof.state(
        Whole(m**d * u[d]), Between(0, m**d * u[d], m**d - 1), ForAll(coordinates, Eq(digit(u[d], i), c[i]))
    )

    with proof.fix(t, 1, d):
        grows = proof.routine(Eq(u[t], u[t - 1] + c[t] / m**t), using=[])
        earlier = m ** (t - 1) * u[t - 1]
        shifted = proof.claim(Eq(m**t * u[t], m * group(earlier) + c[t]), using=grows)
        appended = proof.routine(Implies(Eq(x, n) & Eq(y, m * x + c[t]), Whole(y)), using=[])
        step = proof.routine(
            Implies(Whole(earlier), Whole(m**t * u[t])),
            using=[shifted, appended.at(x=earlier, n=floor(earlier), y=m**t * u[t])],
        )
        small = proof.routine(Between(0, u[t] - u[t - 1], m ** (1 - t) - m**-t), using=grows)
    with proof.fix(t, 0, d):
        whole = proof.claim(Whole(m**t * u[t]), "by induction", using=step, induction=t)
    with proof.fix(j, 0, d):
        ours = increments.at(a=u, b=Lambda(t, m**-t), k=d)
        tail = proof.claim(Between(0, u[d] - u[j], m**-j - m**-d), "the later digits", using=[small, ours])
        scaled = proof.routine(Between(0, m**j * u[d] - m**j * u[j], 1 - m ** (j - d)), using=tail)
        rounded = proof.routine(
            Implies(Whole(x) & Gt(z, 0) & Between(0, y - x, 1 - z), Eq(floor(y), x)), using=[]
        )
        cut = proof.claim(
            Eq(floor(m**j * u[d]), m**j * u[j]),
            using=[scaled, whole.at({t: j}), rounded.at(x=m**j * u[j], y=m**j * u[d], z=m ** (j - d))],
        )
    with proof.fix(*coordinates):
        read = proof.routine(
            Eq(digit(u[d], i), c[i]), using=[cut.at({j: i}), cut.at({j: i - 1}), shifted.at({t: i})]
        )
    size = proof.routine(Between(0, m**d * u[d], m**d - 1), using=tail.at({j: 0}))
    proof.qed(using=[whole.at({t: d}), size, read])

q = proof.define("q", (j - 1) / m**d, index=j)
w = proof.define("w", (2 * digit(q[j], i) + 1) / m - 1, index=(j, i), remark="the grid")
cube = ForAll(coordinates, Between(-1, theta[i], 1))
cell = proof.define("c", Min(floor(m * (theta[i] + 1) / 2), m - 1), index=i, remark=r"the cell of $\theta_i$")
place = Sum(cell[k] / m**k, (k, 1, d))
nearest = proof.define(r"\nu", floor(m**d * place) + 1, remark=r"the number of the point next to $\theta$")

with proof.lemma("The grid is a net") as net:
    proof.assume(cube)
    proof.example({d: 1, m: 2, theta: 0})
    proof.state(
        Between(1, nearest, m**d), ForAll(coordinates, Between(-1 / m, theta[i] - w[nearest, i], 1 / m))
    )
    with proof.fix(*coordinates):
        near = proof.routine(
            Between(0, cell[i], m - 1) & (Abs(theta[i] + 1 - (2 * cell[i] + 1) / m) <= 1 / m),
            using=rounding.at(x=theta[i]),
        )
    coded = proof.routine(
        digits.statement.subs(u, Lambda(t, place)).subs(c, cell), using=[near, digits.at(c=cell)]
    )
    same = proof.claim(Eq(q[nearest], place), using=coded)
    inside = proof.routine(Between(1, nearest, m**d), using=coded)
    with proof.fix(*coordinates):
        read = proof.routine(Eq(digit(place, i), cell[i]), using=coded)
        middle = proof.claim(Eq(w[nearest, i], (2 * cell[i] + 1) / m - 1), using=[same, read])
        error = proof.routine(
            Eq(theta[i] - w[nearest, i], theta[i] + 1 - (2 * cell[i] + 1) / m), using=middle
        )
        close = proof.routine(Between(-1 / m, error.lhs, 1 / m), using=[error, near])
    proof.qed(using=[inside, close])

proof.text(
    r"We choose the rule $J$ of the grid with the fewest mistakes on the sample, and compare its risk $L_J$ "
    r"with that of any $\theta$ in the cube. The features $\phi_i$ are scaled so that their absolute values "
    "add up to at most 1."
)
score = proof.define("s", Sum(phi[i](x) * theta[i], coordinates), of=x, remark=r"the score under $\theta$")
rival = Lambda(x, Indicator(Ge(score(x), 0)))
rule = Lambda((j, x), Indicator(Ge(Sum(phi[i](x) * w[j, i], coordinates), 0)))
wrong = Ne(rule(j, X[t]), Y[t])
M = proof.define("M", Indicator(wrong), index=(j, t), remark="a mistake of the grid's rule $j$")
scaled = ForAll(x, Sum(Abs(phi[i](x)), coordinates) <= 1)
risk = proof.define("R", P(Ne(rival(X[1]), Y[1])), remark=r"the risk of the rule $\theta$")
margin = proof.define("gamma", P(Abs(score(X[1])) <= 1 / m), remark="the chance of a score near 0")
doubt = risk + margin

with proof.lemma("The risk of a rule nearby") as nearby_risk:
    proof.assume(scaled, ForAll(coordinates, Between(-1 / m, theta[i] - a[i], 1 / m)))
    proof.example({d: 1, m: 2, theta: 0, a: 0, phi: 1, X: 0, Y: 1})
    answer = Lambda(x, Indicator(Ge(Sum(phi[i](x) * a[i], coordinates), 0)))
    errs = Ne(answer(X[1]), Y[1])
    proof.state(P(errs) <= doubt)
    with proof.fix(x):
        ours = agreement.at(phi=Lambda(i, phi[i](x)), w=a, varepsilon=1 / m)
        clear = Gt(Abs(score(x)), 1 / m)
        signs = proof.routine(Implies(clear, Iff(rival(x).args[0], answer(x).args[0])), using=ours)
        alike = proof.claim(Implies(clear, Eq(answer(x), rival(x))), using=signs)
    either = Ne(rival(X[1]), Y[1]) | (Abs(score(X[1])) <= 1 / m)
    included = proof.routine(Implies(errs, either), using=alike.at({x: X[1]}))
    proof.chain(P(errs)).le(P(either), using=included).le(doubt, "the union bound", using=[])

with proof.assuming(P(L[J] - x <= y) >= 1 - delta, x + y <= z):
    proof.example({L: 0, J: 1, x: 0, y: 0, z: 0, delta: 1})
    within = proof.routine(P(L[J] <= z) >= P(L[J] - x <= y), using=[])
    widening = proof.routine(P(L[J] <= z) >= 1 - delta, using=within)

empirical = proof.define("Lhat", Sum(M[j, t], (t, 1, n)) / n, index=j, remark="the empirical risk")

with proof.theorem("The excess risk over all linear rules") as linear_excess_risk:
    proof.assume(n >= 1, delta < 1, Eq(K, m**d), Between(1, J, K), cube, scaled)
    proof.assume(
        ForAll((t, 1, n), Independent(sigma(X[t], Y[t]), history(sigma(X[k], Y[k]), (k, 1, t - 1)))),
        ForAll([(j, 1, K), (t, 1, n)], Eq(E(M[j, t]), L[j])),
        ForAll((j, 1, K), empirical[J] <= empirical[j]),
    )
    proof.example(
        {d: 1, m: 2, K: 2, n: 1, theta: 1, phi: 1, L: Rational(1, 2), X: 0, Y: {1: [0, 1]}, J: [1, 2]},
        remark="The two constant rules, and a label that is a fair coin.",
    )
    radius = sqrt(2 * (d * log(m) + log(2 / delta)) / n)
    proof.state(P(L[J] <= doubt + radius) >= 1 - delta)

    among = proof.routine(Between(1, nearest, K), using=net)
    with proof.fix(j, 1, K):
        first = proof.routine(Eq(L[j], P(wrong.subs(t, 1))), using=[])
    own = proof.routine(Eq(L[nearest], first.rhs.subs(j, nearest)), using=[among, first.at({j: nearest})])
    good = proof.claim(L[nearest] <= doubt, using=[own, net, nearby_risk.at(a=Lambda(i, w[nearest, i]))])
    with proof.fix(j, 1, K), proof.fix(t, 1, n):
        fresh = proof.routine(Independent(M[j, t], history(M[j, k], (k, 1, t - 1))), using=[])
    finite = sqrt(2 * log(2 * K / delta) / n)
    on_grid = proof.claim(
        P(L[J] - L[nearest] <= finite) >= 1 - delta,
        using=[among, fresh, least_loss.at({"Z": M, star: nearest})],
    )
    logs = proof.routine(
        Eq(log(2 * K / delta), d * log(m) + log(2 / delta)) & Ge(log(2 * K / delta), 0), using=among
    )
    counted = proof.claim(Eq(finite, radius), "as $K = m^d$", using=logs)
    proof.qed(using=[good, on_grid, counted, widening.at(x=L[nearest], y=finite, z=doubt + radius)])
