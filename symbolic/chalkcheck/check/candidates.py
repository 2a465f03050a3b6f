"""What the scripts offer for the library's index. `indexing` decides whether it may enter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chalkcheck.kernel.sequent import Lemma
from chalkcheck.library.index import PREFIX, Entry
from chalkcheck.messages import InputError
from chalkcheck.script.document import Kind, Theorem
from chalkcheck.script.facts import Fact
from chalkcheck.script.load import load_script, names_in
from chalkcheck.steps import Step

ROOT = Path(__file__).parents[3]
THEOREMS = "symbolic/chalkcheck/library/theorems"

# What the course proves. By script, the name of a result there, and its name and title in the library.
Borrowings = Mapping[str, Sequence[tuple[str, str, str]]]
FROM_THE_COURSE: Borrowings = {
    "hoeffding": [("hoeffding_lemma", "hoeffding_lemma", "Hoeffding's lemma")],
    "two_point": [
        ("finite_weights", "hoeffding_lemma_sum", "Hoeffding's lemma, with finitely many weights"),
        ("two_point", "hoeffding_lemma_two_point", "Hoeffding's lemma, for a law on two points"),
    ],
    "conditional_hoeffding": [
        ("conditional_lemma", "hoeffding_lemma_conditional", "Hoeffding's lemma, conditional and centred"),
        ("logarithmic_form", "hoeffding_lemma_conditional_log", "Hoeffding's lemma, conditional"),
    ],
    "independent_sums": [
        ("hoeffding_inequality", "hoeffding", "Hoeffding's inequality for a sum of independent variables"),
        ("sample_mean", "hoeffding_mean", "Hoeffding's inequality for a sample mean, two-sided"),
        ("sample_mean_upper", "hoeffding_mean_upper", "Hoeffding's inequality for a sample mean, upper tail"),
        ("sample_mean_lower", "hoeffding_mean_lower", "Hoeffding's inequality for a sample mean, lower tail"),
        ("sample_mean_confidence", "hoeffding_confidence", "Hoeffding's inequality as a confidence interval"),
    ],
    "azuma": [
        ("azuma", "azuma", "The Azuma–Hoeffding inequality"),
        ("azuma_lower", "azuma_lower", "The Azuma–Hoeffding inequality, lower tail"),
        ("azuma_two_sided", "azuma_two_sided", "The Azuma–Hoeffding inequality, two-sided"),
        ("azuma_confidence", "azuma_confidence", "The Azuma–Hoeffding inequality as a confidence bound"),
        ("azuma_maximal", "azuma_maximal", "The Azuma–Hoeffding maximal inequality"),
    ],
    "ville": [("ville", "ville", "Ville's inequality"), ("doob", "doob", "Doob's maximal inequality")],
}


@dataclass(frozen=True)
class Candidate:
    """An entry, and what a script offers as its proof."""

    entry: Entry
    steps: tuple[Step, ...]  # its conclusion, and then all that this may use, however indirectly


def candidates(root: Path = ROOT, course: Borrowings = FROM_THE_COURSE) -> list[Candidate]:
    """The theorems and corollaries of the library's scripts, but not their lemmas; then the course's."""
    found = [
        candidate
        for path in sorted((root / THEOREMS).rglob("*.py"))
        for candidate in _offered_by(root, path.relative_to(root).as_posix(), None)
    ]
    for script, rows in course.items():
        found += _offered_by(root, f"proofs/{script}.py", rows)
    for labels in ([each.entry.name for each in found], [each.entry.title for each in found]):
        if repeated := next((label for label in labels if labels.count(label) > 1), None):
            raise InputError(f"two theorems of the library are called {repeated!r}")
    return found


def _offered_by(root: Path, source: str, rows: Sequence[tuple[str, str, str]] | None) -> Iterator[Candidate]:
    script = load_script(root / source)
    known = {step.key: step for each in (*script.imports, script) for step in each.steps}
    for step in known.values():
        if any(premise.key.startswith(PREFIX) for premise in step.premises):
            raise refusal(step, "a script that the library is made from cannot use the library")
    blocks = (block for document in script.documents for block in document.blocks)
    own = {block.conclusion.key: block for block in blocks if isinstance(block, Theorem)}
    facts = {name: value for name, value in names_in(root / source).items() if isinstance(value, Fact)}
    results = {name: own[fact.mention.key] for name, fact in facts.items() if fact.mention.key in own}
    if rows is None:
        rows = [
            (name, name, result.name) for name, result in results.items() if result.kind is not Kind.LEMMA
        ]
    for called, name, title in rows:
        if called not in results:
            raise InputError(f"it has no result called {called}", source)
        steps = _beneath(results[called].conclusion.key, known)
        if not isinstance(sequent := steps[0].sequent, Lemma):
            raise refusal(steps[0], f"{name} is cited, not proved")
        yield Candidate(Entry(name, title, PREFIX + name, sequent, source), steps)


def _beneath(conclusion: str, known: Mapping[str, Step]) -> tuple[Step, ...]:
    keys = [conclusion]
    for key in keys:
        keys += [each for each in dict.fromkeys(x.key for x in known[key].premises) if each not in keys]
    return tuple(known[key] for key in keys)


def refusal(step: Step, text: str) -> InputError:
    return InputError(text, step.place.file, step.place.line)
