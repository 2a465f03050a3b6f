"""A script as a sheet: its text and its results, with every step that was checked."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from chalkcheck.report.html.dialect import Dialect
from chalkcheck.report.html.mathml import formula, prose, typeset
from chalkcheck.report.html.sheet import Division, Mark, Part, Passage, Row
from chalkcheck.report.html.tex import atoms_of
from chalkcheck.script.document import (
    Assumption,
    Block,
    Citation,
    Claim,
    Definition,
    Derivation,
    Disproof,
    Document,
    Instance,
    Kind,
    Local,
    Mention,
    Prose,
    Section,
    Theorem,
)
from chalkcheck.script.load import Script
from chalkcheck.terms import Term, conjuncts
from chalkcheck.terms.printing import latex, sides

_LONGEST_INLINE = 70  # characters of LaTeX
_LEADS = {Kind.EXERCISE: "Show that", Kind.ERRATUM: "What does hold is that"}


def set_script(script: Script, marks: Sequence[Mark], prefix: str) -> tuple[Markup, list[Part]]:
    """Its title and its parts. `prefix` begins each of its anchors."""
    setter = _Setter(script, marks, prefix)
    proofs = [setter.document(each) for each in script.documents]
    return (proofs[0].entry, proofs[0].parts) if len(proofs) == 1 else (Markup(), [*proofs])


class _Setter:
    def __init__(self, script: Script, marks: Sequence[Mark], prefix: str) -> None:
        self.steps = {step.key: step for step in script.steps}
        self.file, self.prefix, self.sections = "", prefix, 0
        at_line: dict[tuple[str, int], deque[Mark]] = defaultdict(deque)
        for mark in marks:
            at_line[mark.diagnostic.finding.file, mark.diagnostic.finding.line].append(mark)
        queues = ((step.key, at_line[step.place.file, step.place.line]) for step in script.steps)
        self.marks = {key: queue.popleft() for key, queue in queues if queue}

    def document(self, document: Document) -> Division:
        self.file = document.file
        whole = latest = self.section(document.title)
        for block in document.blocks:
            if isinstance(block, Section):
                whole.parts.append(latest := self.section(block.title))
            else:
                latest.parts += self.parts([block])
        return whole

    def section(self, title: str) -> Division:
        self.sections += 1
        return Division("section", self.row(prose(title)), [], f"{self.prefix}-{self.sections}", prose(title))

    def parts(self, blocks: Sequence[Block]) -> Iterator[Part]:
        for block in blocks:
            match block:
                case Section(title):
                    yield self.section(title)
                case Prose(parts):
                    yield self.sentence(_joined([self.phrase(each) for each in parts]))
                case Assumption(keys):
                    yield from self.suppositions(keys)
                case Definition(key, remark):
                    words = Markup("Let {}, {}." if remark else "Let {}.")
                    yield self.sentence(words.format(self.claim(key), prose(remark.rstrip("."))), key)
                case Claim(key, because):
                    yield self.display(key, because)
                case Citation(key, source):
                    yield self.display(key, f"cited: {source}")
                case Disproof(key, because):
                    yield self.disproof(key, because)
                case Derivation():
                    yield from self.derivation(block)
                case Instance(_, remark) if remark:
                    yield self.sentence(Markup("<em>A case to keep in mind.</em> {}").format(prose(remark)))
                case Local():
                    yield self.local(block)
                case Theorem():
                    yield from self.theorem(block)

    def suppositions(self, keys: Sequence[str]) -> Iterator[Passage]:
        """The short ones in a sentence, and the long ones displayed."""
        lengths = {key: len(latex(claim)) for key in keys if (claim := self.steps[key].claim) is not None}
        short = [key for key in lengths if lengths[key] <= _LONGEST_INLINE]
        long = [key for key in lengths if lengths[key] > _LONGEST_INLINE]
        words = "Suppose that" if not short else "Suppose {}, and" if long else "Suppose {}."
        yield self.sentence(Markup(words).format(Markup(", ").join(map(self.claim, short))), *short)
        yield from (self.display(key, "") for key in long)

    def derivation(self, chain: Derivation) -> Iterator[Passage]:
        rows: list[Row] = []
        for link in chain.links:
            claim = self.steps[link.key].claim
            left, right = sides(claim) if claim is not None else ("", "")
            cells = [formula("" if rows and right else left, True), self.signed("{}", right, link.key, True)]
            rows.append(self.row(*cells, keys=[link.key], remark=link.because))
        yield Passage("display", rows)
        if len(chain.links) > 1:
            yield self.sentence(Markup("So {}.").format(self.claim(chain.key)), chain.key)

    def disproof(self, key: str, because: str) -> Passage:
        """The word is in the formula's own row, so that no filter parts them."""
        claim = self.steps[key].claim
        text = Markup('<b class="false">False:</b> {}').format(
            "" if claim is None else formula(latex(claim), True)
        )
        return Passage("display", [self.row(text, keys=[key], remark=because)])

    def local(self, local: Local) -> Division:
        variables, conditions = _listed(local.variables), _listed(local.conditions)
        words = "Suppose {1}." if not variables else "Fix {0} with {1}." if conditions else "Fix {0}."
        return Division(
            "case", self.row(Markup(words).format(variables, conditions)), list(self.parts(local.body))
        )

    def theorem(self, theorem: Theorem) -> Iterator[Division]:
        heading = self.row(Markup("<b>{}</b> ({})").format(theorem.kind.capitalize(), prose(theorem.name)))
        conclusion = self.display(theorem.conclusion.key, theorem.source and f"cited: {theorem.source}")
        self.sections += 1
        parts = [*self.parts(theorem.setting), *self.tacit(theorem)]
        lead = _LEADS.get(theorem.kind, "Then" if parts else "We have")
        parts += [self.sentence(Markup(lead)), conclusion]
        yield Division("theorem", heading, parts, f"{self.prefix}-{self.sections}", prose(theorem.name))
        proof = list(self.parts(theorem.proof))
        proof += [self.sentence(prose(because))] if (because := theorem.conclusion.because) else []
        if proof:
            name = "Solution" if theorem.kind is Kind.EXERCISE else "Proof"
            yield Division("proof", self.row(Markup("<b>{}</b>").format(name)), proof)

    def tacit(self, theorem: Theorem) -> Iterator[Passage]:
        """The hypotheses that its setting does not spell out, such as the signs of its symbols."""
        keys = (key for each in theorem.setting if isinstance(each, Assumption) for key in each.keys)
        said = {
            part for key in keys if (claim := self.steps[key].claim) is not None for part in conjuncts(claim)
        }
        if unsaid := [each for each in self.steps[theorem.conclusion.key].assumptions if each not in said]:
            yield self.sentence(Markup("Here {}.").format(_listed(unsaid)))

    def phrase(self, part: str | Term | Mention) -> Markup:
        if not isinstance(part, Mention):
            return prose(part) if isinstance(part, str) else formula(latex(part))
        if mark := self.marks.get(part.key):
            return Markup('<a href="#step-{}">{}</a>').format(mark.number, prose(part.name))
        return prose(part.name)

    def claim(self, key: str, displayed: bool = False) -> Markup:
        claim = self.steps[key].claim
        return Markup() if claim is None else self.signed(*sides(claim), key, displayed)

    def signed(self, left: str, right: str, key: str, displayed: bool) -> Markup:
        """The sign that `right` begins with stands for the step."""
        signs = {len(left) + 1: self.marks[key].number} if key in self.marks else {}
        return typeset(atoms_of(f"{left} {right}"), Dialect(signs), displayed=displayed)

    def sentence(self, text: Markup, *keys: str) -> Passage:
        return Passage("prose", [self.row(text, keys=keys)])

    def display(self, key: str, remark: str) -> Passage:
        return Passage("display", [self.row(self.claim(key, displayed=True), keys=[key], remark=remark)])

    def row(self, *cells: Markup, keys: Sequence[str] = (), remark: str = "") -> Row:
        line = self.steps[keys[0]].place.line if keys else 0
        marks = [self.marks[key] for key in keys if key in self.marks]
        return Row(self.file, line, list(cells), marks, tag=prose(remark))


def _listed(terms: Sequence[Term]) -> Markup:
    return Markup(", ").join(formula(latex(each)) for each in terms)


def _joined(phrases: Sequence[Markup]) -> Markup:
    """With spaces between them, except within brackets and before punctuation."""
    befores = ["(", *(each[-1:] for each in phrases)]
    return Markup().join(
        each if before in ("(", "[") or re.match(r"[.,;:!?)\]]", each) else escape(" ") + each
        for before, each in zip(befores, phrases, strict=False)
    )
