"""A worked example: replacing the linear threshold rules by finitely many."""

from itertools import combinations

from sympy import Abs, Expr, Lambda, Min, Rational, Sum, floor, log

from chalkcheck import (
    Between,
    Eq,
    ForAll,
    Ge,
    Gt,
    Iff,
    Implies,
    Indicator,
    Le,
    Proof,
    integers,
    sequences,
    sqrt,
    symbols,
)

i, M = integers("i M")
d, m, n = integers("d m n", positive=True)
eps, delta, eta = symbols("varepsilon delta eta", positive=True)
x, y, u, v, g, h = symbols("x y u v g h")
theta, phi, w, alpha, beta = sequences("theta phi w alpha beta")

proof = Proof("Worked example: a covering number")
proof.text(
    r"Lecture B ends, in lines 117 to 120, with the rules that answer 1 when $\phi \cdot \theta \ge 0$, "
    r"and with the number $(1/\varepsilon)^d$. The idea is to replace these infinitely many rules by a "
    "finite grid of them, to which the bound for a finite class applies. We work out what that gives. "
    r"Scaling $\theta$ changes no answer, so we may take it in the cube $[-1, 1]^d$."
)

proof.section("The grid")

proof.text("Cut $[-1, 1]$ into $m$ equal cells, numbered from 0, and move $x$ to the middle of its cell.")

with proof.lemma("Rounding one coordinate") as rounding:
    proof.assume(Between(-1, x, 1))
    cell = proof.define("j", Min(floor(m * (x + 1) / 2), m - 1))
    proof.state(Between(0, cell, m - 1), Abs(x + 1 - (2 * cell + 1) / m) <= 1 / m)
    position = proof.claim(Between(0, m * (x + 1) / 2, m), using=[])
    inside = proof.claim(Between(0, cell, m - 1) & Between(cell, m * (x + 1) / 2, cell + 1), using=position)
    proof.qed(using=inside)

proof.text(
    r"With $m = 1/\varepsilon$, each $\theta$ of the cube thus has one of $(1/\varepsilon)^d$ grid points "
    r"$w$ within $\varepsilon$ in every coordinate. Only the logarithm of that number enters the radius for "
    "a finite class, so the sample has to grow no faster than the dimension."
)

with proof.lemma("The sample size for the grid") as sample_size:
    needed = d * log(m) + log(2 / delta)
    proof.assume(delta < 1, n >= needed / (2 * eta**2))
    proof.state(sqrt(log(2 * m**d / delta) / (2 * n)) <= eta)
    split = proof.claim(Eq(log(2 * m**d / delta), needed), using=[])
    positive = proof.routine(Ge(needed, 0), using=[])
    root = proof.routine(Implies((x >= 0) & (n >= x / (2 * eta**2)), sqrt(x / (2 * n)) <= eta), using=[])
    proof.qed(using=[split, positive, root.at(x=split.lhs)])

proof.section("From parameters to answers")
coordinates = (i, 1, d)
score, rounded = Sum(phi[i] * theta[i], coordinates), Sum(phi[i] * w[i], coordinates)
near = (ForAll(coordinates, Abs(theta[i] - w[i]) <= eps), Sum(Abs(phi[i]), coordinates) <= 1)
agree = Iff(Ge(score, 0), Ge(rounded, 0))

with proof.lemma("Close parameters give close scores") as close_scores:
    proof.assume(*near)
    proof.state(Abs(score - rounded) <= eps)
    change = phi[i] * theta[i] - phi[i] * w[i]
    product = proof.routine(Eq(Abs(x * u - x * v), Abs(x) * Abs(u - v)), using=[])
    with proof.fix(i, 1, d):
        each = (
            proof.chain(Abs(change))
            .eq(Abs(phi[i]) * Abs(theta[i] - w[i]), using=product.at(x=phi[i], u=theta[i], v=w[i]))
            .le(eps * Abs(phi[i]), using=[])
        )
    sums = Sum(alpha[i], coordinates) - Sum(beta[i], coordinates)
    linear = proof.routine(Eq(sums, Sum(alpha[i] - beta[i], coordinates)), using=[])
    terms = {alpha: Lambda(i, phi[i] * theta[i]), beta: Lambda(i, phi[i] * w[i])}
    (
        proof.chain(Abs(score - rounded))
        .eq(Abs(Sum(change, coordinates)), using=linear.at(terms))
        .le(Sum(each.lhs, coordinates), "the triangle inequality", using=[])
        .le(eps * Sum(Abs(phi[i]), coordinates), using=each)
        .le(eps, using=[])
    )

proof.text("Close scores may still differ in sign, however fine the grid.")
with proof.assuming(*near):
    tilt = Rational(1, 200)
    proof.disprove(
        agree, {d: 2, eps: 2 * tilt, phi: {1: 0, 2: 1}, theta: {1: 1, 2: tilt}, w: {1: 1, 2: -tilt}}
    )
proof.text("So the grid speaks for all the rules only at inputs that keep clear of the boundary.")

with proof.theorem("Agreement outside a margin") as agreement:
    proof.assume(*near)
    proof.state(Implies(Gt(Abs(score), eps), agree))
    signs = proof.routine(Implies((Abs(x - y) <= eps) & Gt(Abs(x), eps), Iff(Ge(x, 0), Ge(y, 0))), using=[])
    proof.qed(using=[close_scores, signs.at(x=score, y=rounded)])

proof.section("The norm matters")
proof.text(
    r"The count $(1/\varepsilon)^d$ belongs to the cube. For $d = 2$ and $\varepsilon = 1/2$ it is 4, "
    "and four discs of radius $1/2$ do not cover the unit disc."
)


def squared_distance(one: tuple[Expr, Expr], other: tuple[Expr, Expr]) -> Expr:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def covers(centre: tuple[Expr, Expr], point: tuple[Expr, Expr]) -> Le:
    return Le(squared_distance(centre, point), Rational(1, 4))


with proof.lemma("Two points of one small disc") as one_disc:
    centre, first, second = (g, h), (x, y), (u, v)
    proof.state(Implies(covers(centre, first) & covers(centre, second), squared_distance(first, second) <= 1))
    parallelogram = (
        proof.chain(squared_distance(first, second))
        .le(squared_distance(first, second) + squared_distance((x + u, y + v), (2 * g, 2 * h)), using=[])
        .eq(
            2 * squared_distance(centre, first) + 2 * squared_distance(centre, second),
            "the parallelogram law",
            using=[],
        )
    )
    proof.qed(using=parallelogram)

tenths = [(0, 10), (9, 3), (6, -8), (-6, -8), (-9, 3)]
pentagon = [(Rational(across, 10), Rational(up, 10)) for across, up in tenths]

proof.text(
    "Take five points of the unit disc, near the corners of a regular pentagon. "
    "We count those that the small disc with centre $(g, h)$ covers."
)

with proof.lemma("One point to a disc") as one_point:
    covered = proof.define("C", sum(Indicator(covers(centre, point)) for point in pentagon), of=centre)
    proof.state(covered(g, h) <= 1)
    apart = [
        proof.routine(
            ~(covers(centre, one) & covers(centre, other)),
            using=one_disc.at(dict(zip(first + second, one + other, strict=True))),
        )
        for one, other in combinations(pentagon, 2)
    ]
    proof.qed("any two of the points are more than 1 apart", using=apart)

marks = sequences("z_1 z_2 z_3 z_4 z_5")
discs = (i, 1, M)
with proof.assuming(M >= 0, ForAll(discs, sum(z[i] for z in marks) <= 1)):
    double_count = proof.routine(Le(sum(Sum(z[i], discs) for z in marks), M), using=[])

proof.text(r"Now let $M$ discs, with centres $(\alpha_i, \beta_i)$, cover all five points.")

with proof.theorem("Four discs are too few") as too_few:
    times_covered = [Sum(Indicator(covers((alpha[i], beta[i]), point)), discs) for point in pentagon]
    proof.assume(M >= 0, *(times >= 1 for times in times_covered))
    alphas, betas = (dict(enumerate(axis, 1)) for axis in zip(*pentagon, strict=True))
    proof.example({M: 5, alpha: alphas, beta: betas})
    proof.state(M >= 5)
    with proof.fix(i, 1, M):
        each = proof.routine(covered(alpha[i], beta[i]) <= 1, using=one_point.at(g=alpha[i], h=beta[i]))
    counts = {z: Lambda(i, times.function) for z, times in zip(marks, times_covered, strict=True)}
    proof.qed("each point is covered, and each disc covers at most one", [each, double_count.at(counts)])
