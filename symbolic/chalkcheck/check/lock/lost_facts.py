"""The first format kept only digests of the context of a step, and each reader gives another context.

So a digest that differs shows no edit. There has been one only if the present context is not the locked one
with more added, and the notes say nothing else that the release which wrote the lock could have assumed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from chalkcheck.check.describing import definitions_behind, meaning_of
from chalkcheck.check.digests import digest_of_meaning, digest_up_to_renaming
from chalkcheck.check.lock.pieces import is_relational, pieces_of
from chalkcheck.check.lock.questions import HasLostAFact
from chalkcheck.check.lock.tokens import names_in
from chalkcheck.read.source import tree
from chalkcheck.steps import Role, Step
from chalkcheck.terms import REAL
from chalkcheck.terms.printing import latex

_MOST_ASSUMPTIONS = 5
_PROPERTY = re.compile(
    r"(?i)positive|negative|zero|integer|natural|whole|constant|fixed|determin|independ|\bi\.?i\.?d|correlat"
    r"|distribut|mean|varian|expect|cent(er|r)ed|bounded|values|between|least|most|convex|concave|smooth|lipschitz"
    r"|creasing|symmetric|definite|ortho|unit|normal|gaussian|bernoulli|uniform|rademacher|measurable|martingale"
    r"|filtration|disjoint|probabilit|integrable|even|odd|base|invertible|differentiable|continuous"
)
_LASTING = re.compile(r"(?i)throughout|from (now|here) on|in the sequel|in what follows")


def has_lost_a_fact(
    question: HasLostAFact,
    step: Step,
    home: tree.Math,
    document: tree.Document,
    steps: Mapping[tree.Math, Sequence[Step]],
) -> bool:
    if step.claim is None or step.role is not Role.CLAIM or len(step.assumptions) > _MOST_ASSUMPTIONS:
        return False
    plain = all(each.sort == REAL and not each.random for each in step.claim.free)
    is_read_alike = digest_up_to_renaming(step.claim) == question.shape if question.shape else plain
    if not is_read_alike or not {question.context, question.meaning}.isdisjoint(_digests(step)):
        return False
    facts = [*map(latex, step.assumptions), *(f"{latex(a)} = {latex(b)}" for a, b in step.definitions)]
    known = {form for fact in facts for each in pieces_of(fact) for form in (each.symbols, each.mirrored)}
    names = names_in(latex(step.claim), *facts)
    for paragraph in _in_force(document.children, home):
        words = " ".join(each.text for each in paragraph.inlines if isinstance(each, tree.Text))
        for each in paragraph.inlines:
            if isinstance(each, tree.Math | tree.Comment) and names & names_in(each.text):
                if isinstance(each, tree.Math) and {own.role for own in steps[each]} == {Role.CLAIM}:
                    continue
                links = (piece.symbols for piece in pieces_of(each.text.replace(":=", "=")))
                if _PROPERTY.search(words) or (is_relational(each.text) and not known.issuperset(links)):
                    return False
    return True


def _digests(step: Step) -> Iterator[str]:
    """Those that the first format would hold for the step with any part of its context."""
    for size in range(len(step.assumptions) + 1):
        for assumptions in permutations(step.assumptions, size):
            for definitions in {step.definitions, ()}:
                poorer = replace(step, assumptions=assumptions, definitions=definitions)
                behind = definitions_behind(poorer, *assumptions)
                yield digest_up_to_renaming((step.role, step.claim, assumptions, behind))
                yield digest_of_meaning([meaning_of(poorer)])


def _in_force(nodes: Sequence[tree.Node], home: tree.Math) -> list[tree.Paragraph]:
    """The paragraphs of its section up to its own and the next, and earlier ones that are meant to last."""
    found: list[tree.Paragraph] = []
    lasting: list[tree.Paragraph] = []
    walk = _walk(nodes)
    for node in walk:
        if isinstance(node, tree.Section) and node.level <= 1:
            found = []
        elif isinstance(node, tree.Paragraph):
            found.append(node)
            lasting += [node] * any(map(_lasts, node.inlines))
            if home in node.inlines:
                break
    following = next(walk, None)
    return [*lasting, *found, *([following] if isinstance(following, tree.Paragraph) else [])]


def _lasts(inline: tree.Inline) -> bool:
    return isinstance(inline, tree.Comment) or (
        isinstance(inline, tree.Text) and bool(_LASTING.search(inline.text))
    )


def _walk(nodes: Sequence[tree.Node]) -> Iterator[tree.Node]:
    for node in nodes:
        yield node
        if not isinstance(node, tree.Paragraph):
            yield from _walk(node.children)
