"""Steps as lecturers write them, each in a document of its own.

A step with `«true‖false»` in it is established with the first of these, and not with the second.
"""

import re

import pytest

from chalkcheck.check import notes
from chalkcheck.steps import ESTABLISHED, Outcome, Role, Verdict
from notes.test_verdicts import results

CHOICE = re.compile("«(.*?)‖(.*?)»")
CONVEX = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex."
SAMPLE = r"$X_1, \dots, X_n$"

STEPS = {
    "a factor through a supremum": (
        "",
        r"\sup_{f \in F} (2 g(f) + c) = 2 \sup_{f \in F} g(f) + c",
    ),
    "a Rademacher average": (
        "",
        r"E[\sup_{f \in F} \frac2n \sum_{i=1}^n \sigma_i f(z_i)]"
        r" = \frac2n E[\sup_{f \in F} \sum_{i=1}^n \sigma_i f(z_i)]",
    ),
    "two members of a class": (
        "",
        r"L(\hat h) - M(\hat h) + M(h^*) - L(h^*) \le «2‖» \sup_{h \in H} |L(h) - M(h)|",
    ),
    "a conjugate": ("", r"\sup_{x \in \mathbb{R}^n} (y^\top x - \frac12 \|x\|^2) = \frac12 \|y\|^2"),
    "two problems with one solution": (
        "",
        r"\arg\max_y \frac{p(x|y) p(y)}{p(x)} = \arg«\max‖\min»_y p(x|y) p(y)",
    ),
    "an integral over a region": ("", r"\int_A f(x) dx + \int_{ «A^c‖B» } f(x) dx = \int f(x) dx"),
    "a region with a condition": ("", r"\int_{\{x : f(x) «>‖<» g(x)\}} (f(x) - g(x)) dx \ge 0"),
    "an integral by a probability": ("", r"\int_A X dP + \int_{A^c} X dP = E[X]"),
    "a sum of integrals": ("", r"\int \sum_{i=1}^N w_i f_i(x) dx = \sum_{i=1}^N w_i \int f_i(x) dx"),
    "a shifted tail": ("", r"\int_a^\infty P(X > t) dt = \int_0^\infty P(X > a + u) du"),
    "a sum from 0 by the library": (
        "By Jensen's inequality,",
        r"\sum_x p(x) \log \frac{q(x)}{p(x)} \le \log \sum_x p(x) \frac{q(x)}{p(x)}",
    ),
    "Jensen for a random vector": (
        rf"{CONVEX} Let $X \in \mathbb{{R}}^d$ be random.",
        r"f(E[X]) \le E[f(X)]",
    ),
    "the norm of a mean": ("", r"\|E[\mathbf{g}]\| \le \mathbb{E}\|\mathbf{g}\|"),
    "the norm of a sum": ("", r"\|\sum_{i=1}^n \mathbf{x}_i\| \le \sum_{i=1}^n \|\mathbf{x}_i\|"),
    "a quadratic form": (
        r"Let $\epsilon \sim N(0, \sigma^2 I_n)$.",
        r"E[\epsilon^\top A \epsilon] = \sigma^2 \operatorname{tr}(A)",
    ),
    "an unbiased gradient": (
        r"Given $E[g_t | x_t] = \nabla f(x_t)$,",
        r"E[\langle g_t, x_t - x^* \rangle] = E[\langle \nabla f(x_t), x_t - x^* \rangle]",
    ),
    "second moments": ("", r"E[(Y - f(X))^2] = E[(Y - E[Y|X])^2] + E[(E[Y|X] - f(X))^2]"),
    "a discounted return": (
        "",
        r"\sum_{k=0}^\infty \gamma^k R_{t+k+1} = R_{t+1} + \gamma \sum_{k=0}^\infty \gamma^k R_{t+k+2}",
    ),
    "all values": ("", r"P(X = x) = \sum_y P(X = x | Y = y) «P(Y = y)‖P(X = x)»"),
    "all pairs of values": ("", r"E[X + Y] = \sum_x \sum_y (x «+‖-» y) P(X = x, Y = y)"),
    "by independence": ("«By independence‖Now»,", r"E[e^{X + Y}] = E[e^X] E[e^Y]"),
    "all of some events": (
        rf"Since {SAMPLE} are independent,",
        r"P(X_1 > t, \dots, X_n > t) = P(X_1 > t) \cdots P(X_n > t)",
    ),
    "the largest of a sample": (
        rf"Let {SAMPLE} be independent.",
        r"P(\max_{1 \le i \le n} X_i \le t) = \prod_{i=1}^n P(X_i \le t)",
    ),
    "copies": (
        rf"Let {SAMPLE} be " + r"i.i.d. copies of $«X‖Y»$.",
        r"E[\sum_{i=1}^n f(X_i)] = n E[f(X)]",
    ),
    "a mark on the law": (
        r"Let $X_1, \dots, X_n «\overset{iid}{\sim}‖\sim» N(0, 1)$.",
        r"\operatorname{Var}(\sum_{i=1}^n X_i) = n",
    ),
    "an endless sample": (
        r"Let $X_i \sim_{iid} \mathrm{Bernoulli}(p)$.",
        r"\operatorname{Var}(\sum_{i=1}^n X_i) = n p (1 - p)",
    ),
    "unbiased": (
        r"Since $\hat\theta$ is «‖not» unbiased,",
        r"E[(\hat\theta - \theta)^2] = \operatorname{Var}(\hat\theta)",
    ),
    "a minimiser": (r"Let $x^*$ be a «minimizer‖maximizer» of $f$.", r"f(x^*) \le f(x - g)"),
    "a projection": ("Since $P$ is a projection matrix,", r"\|P x\|^2 = x^\top P x"),
    "an eigenvector": (
        r"Let $v$ be an eigenvector of $A$ with eigenvalue $\lambda$.",
        r"v^\top A v = \lambda \|v\|^2",
    ),
    "a distribution function": ("Let $F$ be the cdf of $X$.", r"P(a < X \le b) = F(b) - F(a)"),
    "weights": (
        r"«Let $p_t \in \Delta_N$.‖Now»",
        r"\sum_{i=1}^N p_{t,i} (1 - \ell_i) = 1 - \sum_{i=1}^N p_{t,i} \ell_i",
    ),
    "by convexity": ("By convexity,", r"f(x) - f(y) «\le‖\ge» \langle \nabla f(x), x - y \rangle"),
    "a projected step": (
        r"Let $x_{t+1} = \Pi_K(x_t - \eta g_t)$.",
        r"\|x_{t+1} - x^*\|^2 \le \|x_t - \eta g_t - x^*\|^2",
    ),
    "a subgradient": (r"Let $g \in \partial f(«x‖y»)$.", r"f(x) - f(y) \le \langle g, x - y \rangle"),
    "an average below a maximum": ("", r"\sum_a \pi(a|s) Q(s, a) \le \max_a Q(s, a)"),
    "the largest difference of two functions": (
        "",
        r"\sum_{s'} P(s'|s, a) |V(s') - U(s')| \le \|V - U\|_\infty",
    ),
    "a row before a bracket": ("", r"g^\top (y - x) + g^\top x = g^\top y"),
    "pairs of indices": (
        "",
        r"(\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + \sum_{i \ne j} a_i a_j",
    ),
    "a sum that names only its ends": ("", r"\sum_1^n (x_i + 1) = n + \sum_1^n x_i"),
    "a bound letter with a subscript": ("", r"\sum_{x_1} 2 f(x_1) = 2 \sum_{x_1} f(x_1)"),
    "a sum over all the integers": (
        "",
        r"\sum_{k=-\infty}^\infty c_k = \sum_{k=«0‖1»}^\infty c_k + \sum_{k=1}^\infty c_{-k}",
    ),
    "terms of several orders": ("", r"O(\sqrt{d/n}) + O(1/n) = O(«\sqrt{d/n}‖1/n»)"),
    "a product below an exponential": (
        r"Suppose $E[e^{s Y_k}] \le e^{s^2 v_k/2}$ for all $k$.",
        r"e^{-s u} \prod_{k=1}^m E[e^{s Y_k}] \le \exp(-s u + \frac{s^2}{«2‖4»} \sum_{k=1}^m v_k)",
    ),
    "a product of equal bounds": (
        r"Suppose $E[e^{s Y_k}] \le e^{s^2/2}$ for all $k$.",
        r"\prod_{k=1}^m E[e^{s Y_k}] \le \exp(«m‖» s^2/2)",
    ),
    "one term below the logarithm of a sum": (
        r"Let $w_i > 0$ for all $i$, and $1 \le j \le N$.",
        r"\ln \frac{\sum_{i=1}^N w_i}{N} \ge \ln w_j «-‖+» \ln N",
    ),
    "a soft maximum": (
        r"Let $\eta > 0$.",
        r"\frac1\eta \ln \sum_{i=1}^N e^{\eta x_i} \le \max_{1 \le i \le N} x_i «+‖-» \frac{\ln N}{\eta}",
    ),
    "the distance between two laws": (
        r"Let $p$ and $q$ be probability distributions on $\{1, \dots, m\}$.",
        r"\sum_{i=1}^m |p_i - q_i| \le «2‖1»",
    ),
    "the size of an average": (
        r"Let $p$ be a probability distribution on $\{1, \dots, m\}$, and $|V_i| \le B$ for all $i$.",
        r"|\sum_{i=1}^m p_i V_i| \le «B‖B/2»",
    ),
    "a chord at a random point": (
        r"Let $X \in [a, b]$ be a random variable with $E[X] = 0$ and $a < b$. By convexity",
        r"e^{s X} \le \frac{b - X}{b - a} e^{s a} + \frac{X - a}{b - a} e^{s b}",
    ),
    "values that decrease along a sequence": (
        r"Since $g(z_k)$ is «nonincreasing‖nondecreasing»,",
        r"K g(z_K) \le \sum_{k=1}^K g(z_k)",
    ),
    "an importance-weighted estimate": (
        r"Draw $A_t \sim P_t$, and let $Y_{t,i} = 1\{A_t = i\} y_{t,i} / P_{t,i}$.",
        r"E[Y_{t,i}^2 \mid \mathcal{F}_{t-1}] = y_{t,i}^2 / P_{t,i}«‖^2»",
    ),
    "a residual that is named": (
        r"Let $A \in \mathbb{R}^{n \times d}$, $x \in \mathbb{R}^d$, $b \in \mathbb{R}^n$ and $r = Ax - b$.",
        r"\nabla_x (\|r\|^2 + \|x\|^2) = «2 A^\top (Ax - b) +‖» 2x",
    ),
    "a letter that is a function": (
        "Let $u$ be a function of $x$.",
        r"\frac{d}{dx} (x u) = u «+ x \frac{du}{dx}‖»",
    ),
    "a letter that is no function": (
        "Here $u$ «does not depend‖depends» on $x$.",
        r"\int_0^2 u x \, dx = 2u",
    ),
    "a cost for each round": ("The cost $c$ «is fixed‖varies with $t$».", r"\sum_{t=1}^9 c = 9c"),
    "a function without its argument": ("Let $u$ be «real‖differentiable».", r"\frac{d}{dx} (x u) = u"),
    "an arm that is drawn": (
        "The player samples an arm $a_t$ from $p_t$.",
        r"E[\sum_{t=1}^T \Delta_{a_t}] = \sum_{t=1}^T «E‖»[\Delta_{a_t}]",
    ),
    "a stopping time": (r"Let $\tau$ be a stopping time.", r"E[2 \tau] = 2 «E‖»[\tau]"),
    "Jensen for a function whose shape is known": (
        r"Let $f$ be strictly convex. By Jensen's inequality,",
        r"f(E[X]) «\le‖\ge» E[f(X)]",
    ),
    "Markov for a variable with both signs": (
        r"Let $X$ be «a random variable‖standard normal». By Markov's inequality,",
        r"P(X \ge 1) \le E[X]",
    ),
    "a history that ends before its time": (
        r"Let $\mathcal{F}_t = \sigma(X_1, \dots, X_{t-1})$.",
        r"E[X_{t«-1‖»} \mid \mathcal{F}_t] = X_{t«-1‖»}",
    ),
    "a point outside the set": (
        r"Suppose that $x^* «\in‖\notin» K$.",
        r"\|\Pi_K(y) - x^*\| \le \|y - x^*\|",
    ),
    "independence of a sum and its term": (
        r"Let $Y = «W‖X» + Z$. By independence,",
        r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)",
    ),
    "a false reason": (
        r"Using $\sum_{t=1}^T 1/\sqrt t \le «2‖» \sqrt T$,",
        r"\sum_{t=1}^T \frac{G^2}{\sqrt t} \le «2‖» G^2 \sqrt T",
    ),
    "a claim under a brace": (
        r"Let $X$ have mean $\mu$.",
        r"E[X] - c = \underbrace{E[X - \mu]}_{= «0‖1»} + \mu - c",
    ),
    "a name under a brace": (
        r"We write \[ a^2 - b^2 = \underbrace{(a - b)}_{=: D} (a + b), \] and so",
        r"a^2 = b^2 «+‖-» (a + b) D",
    ),
    "a name that has a definition": (
        r"Define $\mathrm{Gap} = (a - b)^2$. Expanding gives",
        r"\mathrm{Gap} = a^2 «-‖+» 2ab + b^2",
    ),
    "a condition before a full stop": (
        r"Let $(\mathcal{F}_t)$ be a filtration. For $s «\le‖\ge» t$ the following holds.",
        r"E[E[X \mid \mathcal{F}_t] \mid \mathcal{F}_s] = E[X \mid \mathcal{F}_s]",
    ),
    "a parameter that is chosen by its reciprocal": (
        r"Let $T \ge 2$, and suppose that $R \le \sqrt{\ln(1/\delta)}$ for all $\delta \in (0, 1)$.",
        r"R \le \sqrt{\ln T} «‖/ 2»",
    ),
    "matrices with a size in words": (
        r"Let $A$ and $B$ be $n \times n$ matrices.",
        r"(A - B)(A + B) = A^2 - B^2 «+ AB - BA‖»",
    ),
    "matrices at the end of a long phrase": (
        r"Let $P$ and $Q$ be the true and the estimated transition «probabilities‖matrices».",
        r"P^2 - Q^2 = (P - Q)(P + Q)",
    ),
    "an operator that is not linear": (
        r"Let $T$ be «a number‖the Bellman optimality operator».",
        r"T V - T W = T (V - W)",
    ),
    "a rate near zero": (r"As $t \to 0$,", r"\ln(1 + t) = t + O(t^«2‖3»)"),
    "a rate near zero in any letter": (r"As $h \to 0$,", r"e^h = 1 + «‖2» h + o(h)"),
    "a rate in the letter that is said to grow": (r"As $«n‖T» \to \infty$,", r"n + T = o(n^2)"),
    "a norm and its dual": (
        r"Let $\|\cdot\|$ be a norm, and let $g, x \in \mathbb{R}^d$.",
        r"\langle g, x \rangle \le \|g\|«_*‖» \|x\|",
    ),
    "the triangle inequality of any norm": (
        r"Let $\|\cdot\|$ be a norm, and let $x, y, z \in \mathbb{R}^d$.",
        r"\|x - z\| \le \|x - y\| «+‖-» \|y - z\|",
    ),
    "a norm that has a name": (
        r"Here $\|\cdot\|$ is the «Euclidean‖sup» norm, and $x, y \in \mathbb{R}^d$.",
        r"\|x + y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2",
    ),
    "a rule that is no definition": ("By the product rule,", r"p(x, z) = p(z \mid x) p(«x‖z»)"),
    "a softmax": (
        "",
        r"\frac{\partial}{\partial z_j} \ln \sum_{i=1}^n e^{z_i} = \frac{e^{z_j}}{\sum_{i=1}^n e^{«‖2» z_i}}",
    ),
    "a slope of least squares": (
        "",
        r"\frac{\partial}{\partial \beta_0} \sum_{i=1}^n (y_i - \beta_0)^2"
        r" = «-‖» 2 \sum_{i=1}^n (y_i - \beta_0)",
    ),
    "a bound for some indices": (
        r"Let $n \ge 1$, and suppose that $x_i \ge 1$ for «every‖at least one» $i$.",
        r"\sum_{i=1}^n x_i \ge n",
    ),
    "a bound for some arms": (
        r"Assume that $\Delta_i \ge c$ for every «‖suboptimal» arm $i$.",
        r"\sum_{i=1}^9 \Delta_i \ge 9c",
    ),
    "the last of two cases": (
        r"Case 1: $a \ge b$. This is easy. Case 2: $a < b$. «Then‖In both cases,»",
        r"\max(a, b) \le b",
    ),
    "a supposition that was refuted": (
        r"Suppose that $x > 1$. Then $x^2 > 1$«‖, a contradiction». Hence",
        r"x^3 \ge 1",
    ),
    "a special case": (r"Suppose that $s = 1$. «Then‖We turn to the general case. We have»", r"s^2 = s"),
    "a bound with high probability": (
        r"Let $R$ be random. «Surely‖With probability $1 - \delta$», $R \le \sqrt{T}$. So",
        r"E[R] \le 2 \sqrt{T}",
    ),
    "a determinant between bars": (r"Let $X \sim N(m, «v‖\Sigma»)$.", r"|2 «v‖\Sigma»| = 2 |«v‖\Sigma»|"),
    "the imaginary unit": ("", r"|e^{«s‖i» t}| = e^{«s‖i» t}"),
    "a law that is cut off": (r"Let $X \sim N(0, 1)$«‖ truncated to $[0, 1]$».", r"E[X] = 0"),
    "a convention that the text denies": (
        r"Let $X \sim \mathrm{Geom}(p)$ be the number of «trials‖failures».",
        r"E[X] = 1/p",
    ),
    "an identity beside a definition": ("Let $y = 2x$. Then", r"(a + b)^2 = a^2 «+‖-» 2ab + b^2"),
    "letters between bars": ("", r"|a + b| «\le‖=» |a| + |b|"),
    "a sub-Gaussian confidence bound": (
        r"Let $X$ be $\sigma$-sub-Gaussian. For $\delta \in (0, 1)$, with probability at least $1 - \delta$,",
        r"|X| \le \sigma \sqrt{2 \log(«2‖1»/\delta)}",
    ),
    "a deviation at its level": (
        r"Assume that $P(G \ge E[G] + u) \le e^{-2 n u^2}$ for all $u > 0$. With probability $1 - \delta$,",
        r"G \le E[G] + \sqrt{\frac{\log(1/\delta)}{«2‖4» n}}",
    ),
    "an equation that was to be solved": (
        r"«Suppose that‖We want to find $x$ with» $g(x) = 0$. Then",
        r"x - 2 g(x) = x + g(x)",
    ),
    "observations from a law": (
        rf"We have observations {SAMPLE} drawn from a Poisson distribution with unknown mean $\lambda$.",
        r"E[X_1^2] = \lambda^2 «+‖-» \lambda",
    ),
    "a count of successes": (
        r"Let $X$ be the number of successes in $n$ independent trials, each with success probability $p$.",
        r"Var(X) = n p (1 «-‖+» p)",
    ),
    "a precision": (
        r"Let $X$ be normal with mean $\mu$ and precision $\tau$.",
        r"E[X^2] = \mu^2 + «1/‖»\tau",
    ),
    "a model in words": (
        r"Suppose $X$ comes from a gamma distribution with shape $a$ and rate $b$.",
        r"E[X] = a «/‖» b",
    ),
    "a sample and a name in one sentence": (
        rf"Let {SAMPLE} be i.i.d. Exp($\lambda$) and $S = \sum_{{i=1}}^n X_i$.",
        r"E[S] = n «/‖» \lambda",
    ),
    "a density in words": (
        r"Let $X$ have density $f(x) = 2x$ for $0 \le x \le 1$, and $0$ otherwise.",
        r"E[X] = \int_{-\infty}^\infty x f(x) dx = \int_0^{«1‖2»} 2 x^2 dx",
    ),
    "a tail by a density": (
        r"The density of $X$ is $g(x) = 3 x^{-4}$ for $x \ge 1$.",
        r"P(X «>‖<» 2) = \int_2^\infty 3 x^{-4} dx",
    ),
    "two masses": (r"Let $P(\xi = 1) = P(\xi = -1) = «1/2‖1/3»$.", r"E[e^{t \xi}] = \cosh t"),
    "a sign in words": (
        r"Let $\epsilon$ take the values $\pm 1$ with probability $«1/2‖1/4»$ each.",
        r"E[(a + \epsilon)^3] = a^3 + 3 a",
    ),
    "a tail bound at another level": (
        r"Suppose that $P(X \ge t) \le e^{-t^2/2}$« ‖ and $t < 1$».",
        r"P(X \ge \sqrt{2 \log n}) \le \frac{1}{n}",
    ),
    "a uniform level in a sum": (
        r"Each $p_i$ is a random variable with $P(p_i \le t) = t$.",
        r"\sum_{i=1}^n P(p_i \le \alpha «/ n‖») \le n \cdot \frac{\alpha}{n}",
    ),
    "a list of functions": (
        r"Let $f_1, \dots, f_T$ be convex functions.",
        r"\sum_{t=«1‖0»}^T (f_t(x_t) - f_t(u)) \le \sum_{t=«1‖0»}^T \langle \nabla f_t(x_t), x_t - u \rangle",
    ),
    "a bare name under a brace": (
        r"We split \[ a^2 - c^2 = \underbrace{a^2 - b^2}_{T_1} + \underbrace{b^2 - c^2}_{(II)}. \] Now",
        r"T_1 + (II) = (a - c) (a «+‖-» c)",
    ),
    "a name at the end of a chain": (
        r"We have \[ (t + 1)^2 - 1 = t (t + 2) = g(t). \] So",
        r"g'(t) = 2 t + «2‖1»",
    ),
    "a shared range": (r"Let $g(x, y) = x y$ for $0 \le x, y \le 1$.", r"g(1, «1‖2») = «1‖2»"),
    "a small t that transposes": (
        r"Recall that $\mathbf{x}^t \mathbf{x}$ is a square.",
        r"(\mathbf{x} + \mathbf{y})^t \mathbf{z} = \mathbf{z}^t \mathbf{x} «+‖-» \mathbf{y}^t \mathbf{z}",
    ),
    "a mean by its usual name": ("", r"E[(X - \mu)^2] = E[X^2] «-‖+» \mu^2"),
    "a uniform index": (
        r"Pick $i_t \in [n]$ uniformly at random.",
        r"E[\nabla f_{i_t}(x)] = «\frac1n‖» \sum_{j=1}^n \nabla f_j(x)",
    ),
    "a fixed design": (
        r"Let $X$ be a random matrix and $Y$ a random vector.",
        r"E[X^\top Y] = X^\top «E[Y]‖Y»",
    ),
    "a remark two definitions down": (
        r"Let $\hat\beta = (X^\top X)^{-1} X^\top y$, where $y = X \beta + \epsilon$, $E[\epsilon] = 0$.",
        r"E[\hat\beta] = «‖2» \beta",
    ),
    "a symmetric law beside a likely slip": (
        r"Recall that $Z \sim N(«0‖1», 1)$.",
        r"1 - (P(Z \le -a) + P(Z \ge a)) = 1 - 2 P(Z \ge a)",
    ),
    "an outer product": ("", r"\operatorname{tr}((u - v)(u - v)^T) = (u - v)^T (u «-‖+» v)"),
    "a prime on a bold vector": (
        r"Let $Y_i = \mathbf{X}_i' \boldsymbol\beta + e_i$.",
        r"\mathbf{X}_i Y_i = \mathbf{X}_i \mathbf{X}_i' \boldsymbol\beta «+‖-» \mathbf{X}_i e_i",
    ),
    "the entries of a bold vector": ("", r"\mathbf{u}^\top \mathbf{v} = \sum_{k=1}^m u_k «v‖u»_k"),
    "a sample as one vector": (
        r"Write $\mathbf{X} = (X_1, \dots, X_n)$.",
        r"\mathbf{X}^T \mathbf{X} = \sum_{i=1}^n X_i«^2‖»",
    ),
    "a ridge in the order of matrices": ("", r"X^T X + \lambda I «\succeq‖\preceq» \lambda I"),
    "a bounded Hessian": (r"Suppose that $H \preceq L I$.", r"(y - x)^T H (y - x) «\le‖\ge» L \|y - x\|^2"),
    "a Newton direction": (r"Let $H \succ 0$.", r"-g^T H^{-1} g «\le‖\ge» 0"),
    "a completed quadratic form": (
        r"Let $Q \succ 0$.",
        r"y^T x - \frac12 x^T Q x \le \frac12 y^T Q«^{-1}‖» y",
    ),
    "a residual maker": (r"With $P = X (X^T X)^{-1} X^T$ and $M = I_n - P$,", r"M (X \beta + e) = «‖2» M e"),
    "an orthogonal change of basis": (
        r"With $H = Q D Q^\top$ and $Q$ orthogonal,",
        r"H + \lambda I = Q (D «+‖-» \lambda I) Q^\top",
    ),
    "a name of several capitals": (
        r"Let $\mathrm{RSS} = (y - X b)^T (y - X b)$.",
        r"\frac1n \mathrm{RSS} = \frac1n \|y - X b\|«^2‖»",
    ),
    "dots without their sign": ("", r"P(A_1 \cup A_2 \cup \cdots A_n) «\le‖\ge» \sum_{i=1}^n P(A_i)"),
    "a derivative by a subscript": ("", r"\partial_\theta (\theta^2 x) = «2‖» \theta x"),
    "a binomial law by its initial": (r"Let $X \sim B(n, p)$.", r"E[X] = n p«‖^2»"),
    "a binary treatment": (r"For a binary treatment $D$,", r"Var(D) = E[D] (1 «-‖+» E[D])"),
    "independence in pairs": (
        rf"Let {SAMPLE} be «pairwise independent‖random variables».",
        r"Var(\sum_{i=1}^n X_i) = \sum_{i=1}^n Var(X_i)",
    ),
    "random signs in words": (
        r"Take independent uniform signs $s_i$.",
        r"E[(\sum_{i=1}^n s_i f_i)^2] = \sum_{i=1}^n f_i«^2‖»",
    ),
    "a stochastic matrix": (
        r"Let $P$ be a «stochastic‖square» matrix.",
        r"P (v + c \mathbf{1}) = P v + c \mathbf{1}",
    ),
    "a distribution function in words": (
        r"Take iid $X_1, \dots, X_n$ with CDF $F$.",
        r"\prod_{i=1}^n P(X_i «\le‖\ge» x) = F(x)^n",
    ),
    "a power that looks like a transpose": ("", r"G^T R = G^{T«+‖-»1} R / G"),
    "a sum turned round": ("", r"\sum_{i=1}^n \frac{n}{n - i + «1‖2»} = n \sum_{i=1}^n \frac1i"),
    "a contraction with an error": (
        r"Let $d_k \le \gamma d_{k-1} + c$ for all $k \ge 1$, with $\gamma \in (0, 1)$. Unrolling,",
        r"d_k \le \gamma^k d_0 + c \sum_{i=«0‖1»}^{k-1} \gamma^i",
    ),
    "Pinsker's inequality": (
        r"Let $p$ and $q$ be distributions. By Pinsker's inequality,",
        r"(\sum_{i=1}^n |p_i - q_i|)^2 \le «2‖» \sum_{i=1}^n p_i \ln \frac{p_i}{q_i}",
    ),
    "the log-sum inequality": (
        r"Let $a_i > 0$ and $b_i > 0$. By the log-sum inequality,",
        r"\sum_{i=1}^n a_i \ln \frac{a_i}{b_i} «\ge‖\le»"
        r" (\sum_{i=1}^n a_i) \ln \frac{\sum_{i=1}^n a_i}{\sum_{i=1}^n b_i}",
    ),
    "the rows of a design": (
        "",
        r"\sum_{i=1}^n (y^{(i)} «-‖+» \theta^T \mathbf{x}^{(i)})^2 = \|\mathbf{y} - \mathbf{X} \theta\|^2",
    ),
    "rows, and not columns": (
        r"«‖Let $X$ have the columns $x_j$.»",
        r"v^T X^T X v = \sum_{i=1}^n (x_i^T v)^2",
    ),
    "a beta law in letters": (r"Let $X \sim \mathrm{Beta}(a, b)$.", r"E[X] = \frac{«a‖b»}{a + b}"),
    "a normal mean as an integral": (
        r"Let $s > 0$.",
        r"\int_{-\infty}^{\infty} x e^{-(x - m)^2 / (2 s^2)} dx = «‖2» m s \sqrt{2 \pi}",
    ),
    "a derivative along a line": (
        r"Let $x, v \in \mathbb{R}^d$.",
        r"\frac{d}{dt} \|x + t v\|^2 = «2‖» \langle x + t v, v \rangle",
    ),
    "a gradient at a point": (
        r"Let $x, v \in \mathbb{R}^d$.",
        r"\left. \nabla_x \|x\|^2 \right|_{x = 2v} = «4‖2» v",
    ),
    "one quantifier for two hypotheses": (
        r"Suppose that $a_t \le «1‖2»$ and $b_t \le 1$ for all $t \in \{1, \dots, T\}$."
        r" Fix $t$ with $1 \le t \le T$.",
        r"\sum_{s=1}^T (a_s + b_s) \le 2 T",
    ),
    "an average of the rounds, less a constant": (
        r"Let $T \ge 1$. Suppose that $a_t - c \le b_t - b_{t+1}$ and $b_{t+1} \ge 0$ for all $t \ge 1$.",
        r"\frac1T \Big(\sum_{t=1}^T a_t\Big) - c \le \frac{b_1}{«‖2»T}",
    ),
    "a rate that is a quotient": (
        r"Suppose that $a_{k+1} - c \le (1 - \mu/L)(a_k - c)$ for all $k \ge 0$.",
        r"a_k - c \le (1 - \mu/L)^{k«‖+1»} (a_0 - c)",
    ),
    "an update that is given in passing": (
        r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be $L$-smooth. With $x_{k+1} = x_k - \frac1L \nabla f(x_k)$,",
        r"f(x_{k+1}) \le f(x_k) - \frac{1}{«2‖»L} \|\nabla f(x_k)\|^2",
    ),
    "the averaged iterate": (
        CONVEX + r" Let $\bar x = \frac1T \sum_{t=1}^T x_t$ and $\frac1T \sum_{t=1}^T f(x_t) \le B$.",
        r"f(\bar x) \le B«‖/2»",
    ),
    "a score": (
        r"Let $X_1, \dots, X_n$ be random variables, and $\ell(p) = \sum_{i=1}^n X_i \log p$.",
        r"\ell'(p) = «‖-»\frac{1}{p} \sum_{i=1}^n X_i",
    ),
    "a bound that is set to a level": (
        r"Suppose $P(X \ge t) \le 2 e^{-2 n t^2}$. We have $P(Y \ge t) \le 2 e^{-2 n t^2}$."
        r" Setting the right side equal to $\delta$ gives",
        r"t = \sqrt{\frac{\log(«2‖1»/\delta)}{2n}}",
    ),
    "sub-Gaussian, as a reason": (
        r"Since $X - Y$ is $\sqrt{2/m}$-subgaussian,",
        r"P(X - Y \ge \epsilon) \le \exp(-m \epsilon^2 / «4‖2»)",
    ),
    "summation by parts": (
        r"Suppose that $D_t \ge 0$ and $c_t > 0$ for all $t$.",
        r"\sum_{t=1}^T (D_t - D_{t+1}) c_t \le «D_1 c_0 +‖» \sum_{t=1}^T D_t (c_t - c_{t-1})",
    ),
    "a weight that grows with the round": (
        r"Let $D_t \ge 0$. Suppose that $r_t \le t (D_t - D_{t+1}) «- D_t‖» + 1/t$ for every $t \ge 1$.",
        r"\sum_{t=1}^T r_t \le \sum_{t=1}^T \frac1t",
    ),
    "the law of a maximum": (
        rf"Let {SAMPLE} be independent.",
        r"P(\«max‖min»_{1 \le i \le n} X_i \le t) = \prod_{i=1}^n P(X_i \le t)",
    ),
    "a plain E before an exponential": (
        r"Let $X$ be Rademacher.",
        r"E e^{\lambda X} \le e^{\lambda^2 / «2‖4»}",
    ),
    "a parameter with its value": (r"Let $X$ be Poisson with parameter $m = 3$.", r"E[X^2] = «12‖9»"),
    "a discounted sum of bounded terms": (
        r"Let $|r_t| \le M$ for all $t$, and $0 < \gamma < 1$.",
        r"\Big|\sum_{k=H}^\infty \gamma^k r_k\Big| \le \frac{\gamma^{H«‖+1»} M}{1 - \gamma}",
    ),
    "a recursion, one round back": (
        r"With a constant step, $q_{n+1} = q_n + a (r_n - q_n)$, so",
        r"q_n = a r_{n«-1‖»} + (1 - a) q_{n-1}",
    ),
    "noise that has a mean and is independent": (
        r"Let $y = m + u$, where $u$ has mean zero and variance $s^2$ and is independent of $Z$.",
        r"E[(y - Z)^2] = E[(m - Z)^2] «+‖-» s^2",
    ),
    "a gradient of a bare letter": (
        r"The Lagrangian is $L(x, v) = x^\top x + v^\top (Ax - b)$. Then",
        r"\nabla_x L = «2‖» x + A^\top v",
    ),
    "the chosen arm is one arm": (
        r"Suppose that «every‖the chosen» arm $b$ satisfies $u_b \ge v_a$ for all $a$.",
        r"u_1 + 1 > v_2",
    ),
    "the norm of a fixed point": (
        r"Let $v, r \in \mathbb{R}^n$, $\gamma > 0$ and $v = r + \gamma P v$, where $P$ is a matrix.",
        r"\|v\| \le \|r\| «+‖-» \gamma \|P v\|",
    ),
    "a law beneath a definition": (
        r"Let $a_n \ge 1$ and $S_n = \sum_{k=1}^n a_k$.",
        r"S_n \ge «n‖2 n»",
    ),
    "a list that runs on": (
        r"Let $X_1, \dots, X_n«, \dots‖»$ be random variables with $X_n \ge 1$.",
        r"X_1 + X_2 \ge 2",
    ),
    "a set under a sum": ("", r"\sum_{\{i : a_i «>‖<» 0\}} a_i \ge 0"),
    "a quantifier that comes last": (
        "",
        r"P(\mu \ge U_t, \exists t = 1, \dots, T) \le \sum_{t=«1‖2»}^T P(\mu \ge U_t)",
    ),
    "an event that is true or false": ("", r"P(A \text{ is true}) + P(A \text{ is «false‖true»}) = 1"),
    "labels and sizes on letters": (
        "",
        r"Q^{\pm, H} (d_{JS+, i} + \underset{1 \times 1}{c}) = Q^{\pm, H} d_{JS+, i} «+‖-» Q^{\pm, H} c",
    ),
}


def is_established(tmp_path, text):
    (path := tmp_path / "notes.tex").write_text(text)
    found = [each.outcome for each in results(path) if each.step.role in (Role.CLAIM, Role.UNREAD)]
    assert found
    return all(each.verdict in ESTABLISHED for each in found)


@pytest.fixture(autouse=True)
def no_diagnosis(monkeypatch):
    """Once every attempt at a proof has failed, the search for an alarm cannot establish the step."""
    monkeypatch.setattr(notes, "_unproved", lambda step: Outcome(Verdict.OPEN, ""))
    monkeypatch.setattr(notes, "_with_its_leap", lambda step, outcome: outcome)


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_established_and_its_slip_is_not(tmp_path, name):
    text = r"{} \[ {} \]".format(*STEPS[name])
    assert is_established(tmp_path, CHOICE.sub(r"\1", text))
    assert not (CHOICE.search(text) and is_established(tmp_path, CHOICE.sub(r"\2", text)))
