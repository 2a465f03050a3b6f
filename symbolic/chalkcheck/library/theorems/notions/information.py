"""Shannon's inequalities, for variables with finitely many values. All come from Gibbs's inequality."""

from sympy import Lambda, Piecewise, Sum, log

from chalkcheck import Eq, ForAll, Implies, Proof, integers, sequences, symbols

i, j, k, m, n, K = integers("i j k m n K")
u, v, r, c, s = symbols("u v r c s")
a, b = sequences("a b")
p = sequences("p", indices=2)
q = sequences("q", indices=3)

proof = Proof("Entropy")
proof.example({m: 1, n: 1, K: 1, a: 1, b: 1, p: 1, q: 1})
rows, columns, layers = (i, 1, m), (j, 1, n), (k, 1, K)
ln = proof.define("ell", Piecewise((log(u), u > 0), (0, True)), of=u)  # An outcome with no mass adds nothing.


def entropy(mass, *values):
    return -Sum(mass * ln(mass), *values) if values else -mass * ln(mass)


with proof.lemma("Gibbs's inequality at one point") as gibbs_point:
    proof.assume(u >= 0, v >= 0, Implies(u > 0, v > 0))
    proof.state(u * ln(v) + u - v <= u * ln(u))
    with proof.assuming(u > 0):
        below = proof.claim(log(v / u) <= v / u - 1, using=[])
        proof.claim(u * log(v) + u - v <= u * log(u), using=below)

with proof.theorem("Gibbs's inequality") as gibbs:
    proof.assume(ForAll(rows, a[i] >= 0), ForAll(rows, b[i] > 0), Sum(b[i], rows) <= Sum(a[i], rows))
    proof.state(Sum(a[i] * ln(b[i]), rows) <= Sum(a[i] * ln(a[i]), rows))
    with proof.fix(*rows):
        each = proof.claim(
            a[i] * ln(b[i]) + a[i] - b[i] <= a[i] * ln(a[i]), using=gibbs_point.at(u=a[i], v=b[i])
        )
    summed = proof.claim(Sum(each.lhs, rows) <= Sum(each.rhs, rows), using=each)
    proof.qed(using=summed)

with proof.lemma("A term is at most the sum") as term:
    proof.assume(ForAll((k, 1, K), a[k] >= 0), 1 <= i, i <= K)
    proof.example({i: 1})
    proof.state(a[i] <= Sum(a[k], layers))

table = ForAll([rows, columns], p[i, j] >= 0)
joint = entropy(p[i, j], columns, rows)
R = proof.define("R", Sum(p[i, j], columns), index=i)
C = proof.define("C", Sum(p[i, j], rows), index=j)
S = proof.define("S", Sum(p[i, j], columns, rows))

with proof.lemma("A mass is at most its margins") as parts:
    proof.assume(table)
    proof.state(ForAll([rows, columns], (p[i, j] <= R[i]) & (p[i, j] <= C[j])))
    with proof.fix(*rows), proof.fix(*columns):
        proof.claim(p[i, j] <= R[i], using=term.at(a=Lambda(k, p[i, k]), i=j, K=n))
        proof.claim(p[i, j] <= C[j], using=term.at(a=Lambda(k, p[k, j]), K=m))

with proof.theorem("Entropy grows with the variables") as entropy_monotone:
    proof.assume(table)
    proof.state(entropy(R[i], rows) <= joint)
    with proof.fix(*rows):
        with proof.fix(*columns):
            each = proof.claim(p[i, j] * ln(p[i, j]) <= p[i, j] * ln(R[i]), using=parts)
        summed = (
            proof.chain(Sum(each.lhs, columns))
            .le(Sum(each.rhs, columns), using=each)
            .eq(R[i] * ln(R[i]), using=[])
        )
    proof.qed(using=summed)

with proof.lemma("A mass against the product of its margins") as margins:
    proof.assume(u >= 0, u <= r, u <= c, s > 0)
    proof.state(u * ln(r) + u * ln(c) - u * ln(s) + u - r * c / s <= u * ln(u))
    proof.qed(using=gibbs_point.at(v=r * c / s))

with proof.lemma("Summing over a table") as spread:
    proof.state(
        Eq(
            Sum(p[i, j] * (a[i] + b[j] + u), columns, rows),
            Sum(R[i] * a[i], rows) + Sum(C[j] * b[j], columns) + S * u,
        )
    )

logs = {a: Lambda(i, ln(R[i])), b: Lambda(j, ln(C[j])), u: -ln(S)}
mixed = Sum(p[i, j] * (ln(R[i]) + ln(C[j]) - ln(S)), columns, rows)
apart = entropy(R[i], rows) + entropy(C[j], columns)

with proof.theorem("Entropy is subadditive") as entropy_subadditive:
    proof.assume(table, S > 0)
    proof.state(joint + entropy(S) <= apart)
    with proof.fix(*rows), proof.fix(*columns):
        each = proof.claim(
            mixed.function + p[i, j] - R[i] * C[j] / S <= p[i, j] * ln(p[i, j]),
            using=[parts, margins.at(u=p[i, j], r=R[i], c=C[j], s=S)],
        )
    product = proof.claim(Eq(Sum(R[i] * C[j] / S, columns, rows), S), using=[])
    (
        proof.chain(entropy(S) - apart)
        .eq(mixed, using=spread.at(logs))
        .eq(Sum(each.lhs, columns, rows), using=product)
        .le(-joint, using=each)
    )

with proof.theorem("Entropy adds up under independence") as entropy_additive:
    proof.assume(table, S > 0, ForAll([rows, columns], Eq(p[i, j] * S, R[i] * C[j])))
    proof.state(Eq(joint + entropy(S), apart))
    with proof.assuming(u >= 0, u <= r, u <= c, s > 0, Eq(u * s, r * c)):
        point = proof.claim(Eq(u * (ln(r) + ln(c) - ln(s)), u * ln(u)), using=[])
    with proof.fix(*rows), proof.fix(*columns):
        each = proof.claim(
            Eq(mixed.function, p[i, j] * ln(p[i, j])), using=[parts, point.at(u=p[i, j], r=R[i], c=C[j], s=S)]
        )
    proof.chain(entropy(S) - apart).eq(mixed, using=spread.at(logs)).eq(-joint, using=each)

given = {p: Lambda((i, j), q[i, j, k])}
last = Sum(q[i, j, k], columns, rows)
layered = ForAll([layers, rows, columns], q[i, j, k] >= 0), ForAll(layers, last > 0)
first, second = Sum(q[i, j, k], columns), Sum(q[i, j, k], rows)
together = entropy(q[i, j, k], columns, rows) + entropy(last)
paired = entropy(first, rows) + entropy(second, columns)
sides = (
    entropy(q[i, j, k], columns, rows, layers) + entropy(last, layers),
    entropy(first, rows, layers) + entropy(second, columns, layers),
)

with proof.theorem("Entropy is submodular") as entropy_submodular:
    proof.assume(*layered)
    proof.state(sides[0] <= sides[1])
    with proof.fix(*layers):
        each = proof.claim(together <= paired, using=entropy_subadditive.at(given))
    proof.chain(sides[0]).eq(Sum(together, layers), using=[]).le(Sum(paired, layers), using=each).eq(
        sides[1], using=[]
    )

with proof.theorem("Entropy along a Markov chain") as entropy_markov:
    proof.assume(*layered, ForAll([layers, rows, columns], Eq(q[i, j, k] * last, first * second)))
    proof.state(Eq(*sides))
    with proof.fix(*layers):
        each = proof.claim(Eq(together, paired), using=entropy_additive.at(given))
    proof.chain(sides[0]).eq(Sum(together, layers), using=[]).eq(Sum(paired, layers), using=each).eq(
        sides[1], using=[]
    )
