"""The closed forms of the named laws, from their densities.

Each theorem gives the total mass, the mean and the mean square, and some the generating function and the
distribution function. A law on two points needs none, as its means are short sums.
"""

from sympy import Integral, Sum, binomial, erf, exp, factorial, gamma, oo, pi

from chalkcheck import Converges, Eq, Implies, Ne, Proof, integers, sqrt, symbols

j, k, m, n = integers("j k m n")
a, b, c, p, t, x, y, lam, mu, sigma = symbols("a b c p t x y lambda mu sigma")

proof = Proof("Named laws")


def moments(total, density, values, mean, variance):
    powers = enumerate((1, mean, variance + mean**2))
    return [Eq(total(values[0] ** i * density, values), moment) for i, moment in powers]


def derive(*formulas):
    """State them together, and prove each by itself."""
    proof.state(*formulas)
    for each in formulas:
        proof.claim(each, using=[])


with proof.theorem("The moments of the binomial law") as binomial_law:
    proof.assume(n >= 0, p >= 0, p <= 1)
    mass = binomial(n, k) * p**k * (1 - p) ** (n - k)
    derive(
        *moments(Sum, mass, (k, 0, n), n * p, n * p * (1 - p)),
        Eq(Sum(exp(t * k) * mass, (k, 0, n)), (1 - p + p * exp(t)) ** n),
    )

with proof.theorem("The moments of the geometric law") as geometric_law:
    proof.assume(p > 0, p <= 1)
    mass = p * (1 - p) ** (k - 1)
    derive(
        *moments(Sum, mass, (k, 1, oo), 1 / p, (1 - p) / p**2),
        Implies(j >= 1, Eq(Sum(mass, (k, 1, j)), 1 - (1 - p) ** j)),
    )

with proof.theorem("The moments of the geometric law of the failures") as geometric_law_failures:
    proof.assume(p > 0, p <= 1)
    mass = p * (1 - p) ** k
    derive(
        *moments(Sum, mass, (k, 0, oo), (1 - p) / p, (1 - p) / p**2),
        Implies(j >= 0, Eq(Sum(mass, (k, 0, j)), 1 - (1 - p) ** (j + 1))),
    )

with proof.theorem("The moments of the Poisson law") as poisson_law:
    proof.assume(lam > 0)
    mass = exp(-lam) * lam**k / factorial(k)
    derive(
        *moments(Sum, mass, (k, 0, oo), lam, lam),
        Eq(Sum(exp(t * k) * mass, (k, 0, oo)), exp(lam * (exp(t) - 1))),
    )

with proof.theorem("The moments of the discrete uniform law") as discrete_uniform_law:
    proof.assume(m <= n)
    derive(*moments(Sum, 1 / (n - m + 1), (k, m, n), (m + n) / 2, ((n - m + 1) ** 2 - 1) / 12))

with proof.theorem("The moments of the uniform law") as uniform_law:
    proof.assume(a < b)
    density = 1 / (b - a)
    derive(
        *moments(Integral, density, (x, a, b), (a + b) / 2, (b - a) ** 2 / 12),
        Implies(
            Ne(t, 0), Eq(Integral(exp(t * x) * density, (x, a, b)), (exp(t * b) - exp(t * a)) / (t * (b - a)))
        ),
        Implies(y >= a, Eq(Integral(density, (x, a, y)), (y - a) / (b - a))),
    )

with proof.theorem("The moments of the exponential law") as exponential_law:
    proof.assume(lam > 0)
    density = lam * exp(-lam * x)
    derive(
        *moments(Integral, density, (x, 0, oo), 1 / lam, 1 / lam**2),
        Implies(t < lam, Eq(Integral(exp(t * x) * density, (x, 0, oo)), lam / (lam - t))),
        Implies(y >= 0, Eq(Integral(density, (x, 0, y)), 1 - exp(-lam * y))),
    )

with proof.theorem("The moments of the normal law") as normal_law:
    proof.assume(sigma > 0)
    density = exp(-((x - mu) ** 2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)
    derive(
        *moments(Integral, density, (x, -oo, oo), mu, sigma**2),
        Eq(Integral(exp(t * x) * density, (x, -oo, oo)), exp(mu * t + sigma**2 * t**2 / 2)),
        Eq(Integral(density, (x, -oo, y)), (1 + erf((y - mu) / (sigma * sqrt(2)))) / 2),
    )

with proof.theorem("The moments of the gamma law") as gamma_law:
    proof.assume(a > 0, lam > 0)
    density = lam**a / gamma(a) * x ** (a - 1) * exp(-lam * x)
    derive(
        *moments(Integral, density, (x, 0, oo), a / lam, a / lam**2),
        Implies(t < lam, Eq(Integral(exp(t * x) * density, (x, 0, oo)), (lam / (lam - t)) ** a)),
    )


def beta(a, b):
    return Integral(x ** (a - 1) * (1 - x) ** (b - 1), (x, 0, 1))


with proof.lemma("The beta integral converges") as finite:
    proof.assume(a > 0, b > 0)
    derive(Converges(beta(a, b)), beta(a, b) > 0)

with proof.lemma("The next beta integral") as next_beta:
    proof.assume(a > 0, b > 0)
    proof.state(Eq((a + b) * beta(a + 1, b), a * beta(a, b)))
    slope = Integral(a * x ** (a - 1) * (1 - x) ** b - b * x**a * (1 - x) ** (b - 1), (x, 0, 1))
    both = [finite, finite.at(a=a + 1)]
    proof.chain(0).eq(slope, using=[]).eq(a * beta(a, b) - (a + b) * beta(a + 1, b), using=both)

with proof.theorem("The moments of the beta law") as beta_law:
    proof.assume(a > 0, b > 0, Eq(c * beta(a, b), 1))
    proof.example({a: 1, b: 1, c: 1})
    density = c * x ** (a - 1) * (1 - x) ** (b - 1)
    laws = moments(Integral, density, (x, 0, 1), a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1)))
    proof.state(*laws)
    first = proof.claim(Eq((a + b) * c * beta(a + 1, b), a), using=next_beta)
    second = proof.claim(
        Eq((a + b + 1) * beta(a + 2, b), (a + 1) * beta(a + 1, b)), using=next_beta.at(a=a + 1)
    )
    with proof.assuming(Eq((a + b) * c * x, a), Eq((a + b + 1) * y, (a + 1) * x)):
        solved = proof.claim(Eq(c * y, laws[2].rhs), using=[])
    values = [], first, [first, second, solved.at(x=beta(a + 1, b), y=beta(a + 2, b))]
    found = [
        proof.chain(law.lhs).eq(c * beta(a + i, b), using=finite.at(a=a + i)).eq(law.rhs, using=values[i])
        for i, law in enumerate(laws)
    ]
    proof.qed(using=found)
