from chalkcheck.check.digests import digest_of_meaning, digest_up_to_renaming, exact_digest
from chalkcheck.terms import INTEGER, Array, forall, number, sqrt, variable

x, y, z = map(variable, "xyz")


def test_only_the_exact_digest_sees_spelling():
    root, power = sqrt(x), sqrt(x).spelled("")
    assert exact_digest(root) != exact_digest(power)
    assert exact_digest((root, power)) != exact_digest((root, root))
    assert digest_of_meaning(root) == digest_of_meaning(power)


def test_a_renaming_must_be_consistent():
    assert digest_up_to_renaming(x + y > x) == digest_up_to_renaming(z + x > z)
    assert digest_up_to_renaming(x + y > x) != digest_up_to_renaming(x + y > y)
    assert digest_up_to_renaming((x > 0, x > 1)) != digest_up_to_renaming((x > 0, y > 1))
    assert digest_of_meaning(x > 0) != digest_of_meaning(y > 0)


def test_sorts_randomness_and_huge_numbers_count():
    n, m = variable("n", INTEGER), variable("m", INTEGER)
    terms = [x, n, variable("x", random=True), variable("A", Array(n, n)), variable("A", Array(n, m))]
    terms += [forall(x, x > 0), forall(n, n > 0), number(10**5000), number(10**5000 + 1)]
    assert len(set(map(digest_up_to_renaming, terms))) == len(terms)


def test_the_digests_in_released_locks_stay_valid():
    """If they change, every step of every lock counts as edited, and every named formula as changed."""
    n = variable("n", INTEGER)
    term = forall(n, sqrt(x) + n / number(2) > x * y)
    assert (digest_of_meaning(term), digest_up_to_renaming(term)) == ("80ba49936a5db509", "b7053f2713807c69")
