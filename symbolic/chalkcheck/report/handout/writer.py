"""The blocks of a script as the paragraphs of a textbook."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest

from chalkcheck.report.handout.arguments import Arguments
from chalkcheck.report.handout.course import Course, nested
from chalkcheck.report.handout.displays import rows_of
from chalkcheck.report.handout.givens import Givens, defined_by
from chalkcheck.report.handout.outline import corrects, is_whole, runs, steps_in, visible
from chalkcheck.report.handout.page import Page
from chalkcheck.report.handout.references import References
from chalkcheck.report.handout.text import enumerated, sentence, tex
from chalkcheck.report.handout.told import Told
from chalkcheck.report.handout.wording import in_words
from chalkcheck.script.document import (
    Assumption,
    Block,
    Citation,
    Claim,
    Definition,
    Derivation,
    Disproof,
    Instance,
    Kind,
    Local,
    Mention,
    Prose,
    Section,
    Theorem,
)
from chalkcheck.steps import Role, Step
from chalkcheck.terms import all_of, free_variables
from chalkcheck.terms.printing import latex
from chalkcheck.terms.printing.logic import chains


class Writer:
    def __init__(self, course: Course, references: References, page: Page, *, student: bool) -> None:
        self.course, self.references, self.page, self.student = course, references, page, student
        self.givens = Givens(course, references, self.page)
        self.arguments = Arguments(self.givens)
        self.shares = False  # the results of this section have their notation in common

    def section(self, blocks: Sequence[Block]) -> str:
        """The text under one title. It owes nothing to other sections but the results that it refers to."""
        blocks, context = list(visible(blocks, self.course, student=self.student)), Told()
        opening = list(takewhile(lambda block: isinstance(block, Prose) and is_whole(block), blocks))
        rest = blocks[len(opening) :]
        self.givens.numbered.clear()
        self.shares = len(rest) > 1
        self.blocks(opening, context, top=True)
        if self.shares:
            self.givens.notation(steps_in(rest, self.course), context)
        self.blocks(rest, context, top=True)
        return self.page.taken()

    def blocks(
        self, blocks: Sequence[Block], context: Told, *, top: bool = False, conclusion: Step | None = None
    ) -> None:
        """`conclusion` is that of the result whose setting they are."""
        grouped = list(runs(blocks))
        hypotheses = [run for run in grouped if isinstance(run[0], Assumption)]
        for run, following in zip_longest(grouped, grouped[1:]):
            match first := run[0]:
                case Section(title):
                    self.page.apart(rf"\subsection{{{tex(title)}}}")
                case Prose():
                    if following and not is_whole(first):
                        self.make_way(following, context)
                    self.prose(first, top=top)
                case Assumption():
                    self.assumptions(run, context, top, conclusion if run is hypotheses[-1] else None)
                case Definition():
                    self.givens.define([x for x in run if isinstance(x, Definition)], context, numbered=top)
                case Claim():
                    self.arguments.claims([each for each in run if isinstance(each, Claim)], context)
                case Derivation():
                    self.arguments.derivation(first, context)
                case Citation():
                    self.arguments.citation(first, context)
                case Disproof():
                    self.arguments.disproof(first, context)
                case Instance(_, remark):
                    self.page.apart(rf"\noindent\emph{{A case to keep in mind.}} {sentence(tex(remark))}")
                case Local():
                    self.local(first, context)
                case Theorem():
                    self.theorem(first, context)

    def make_way(self, run: Sequence[Block], context: Told) -> None:
        """Say beforehand what would otherwise come between a sentence and its formula."""
        steps = steps_in(run, self.course)
        if isinstance(run[0], Claim | Derivation):
            self.givens.prepare(steps, context)
        elif isinstance(run[0], Definition):
            self.givens.explain(steps, context, but=[defined_by(step)[0] for step in steps])

    def prose(self, prose: Prose, *, top: bool) -> None:
        text = ""
        for part in prose.parts:
            if isinstance(part, Mention):
                piece = self.references.mention(part.key, part.name)
            else:
                piece = tex(part) if isinstance(part, str) else in_words(latex(part))
            hugs = not text or text[-1] in "([" or re.match(r"[.,;:!?)\]]", piece)
            text += piece if hugs else " " + piece
        if (top or self.page.left_a_block) and not self.page.runs_on(text):
            self.page.end_paragraph()
        self.page.say(text, unfinished=not is_whole(prose))

    def assumptions(self, run: Sequence[Block], context: Told, top: bool, conclusion: Step | None) -> None:
        """With the last hypotheses of a result go the signs that its symbols were declared with."""
        steps = steps_in(run, self.course)
        hypotheses = [(self.course.claim(step.key), step) for step in steps]
        if conclusion:
            written = context.inner()
            written.assume(hypotheses)
            hypotheses += [(each, conclusion) for each in written.unsaid(conclusion)]
            steps.append(replace(conclusion, claim=all_of(conclusion.assumptions)))
        self.givens.explain(steps, context)
        self.givens.suppose(hypotheses, context, "From here on, suppose" if top else "Suppose")

    def local(self, local: Local, outer: Told) -> None:
        context, another = outer.inner(), self.page.left_a_block
        if not self.page.unfinished and (another or self.page.displayed):
            self.page.end_paragraph()
        if steps := steps_in(local.body, self.course):
            step = replace(steps[0], claim=all_of(local.conditions), assumptions=(), role=Role.CLAIM)
            self.givens.explain([step], context, but=local.variables)
            for symbol in local.variables:
                context.release(symbol.name)
            conditions = [(each, step) for each in chains(all_of(local.conditions))]
            context.assume(conditions)
            subjects = set(local.variables or free_variables(*local.conditions))
            later = {each for x in nested(local.body) if isinstance(x, Local) for each in x.conditions}
            signs = [each for each in context.unsaid(steps[0]) if each.free <= subjects and each not in later]
            conditions += [(each, step) for each in signs]
            if local.variables:
                self.givens.fix(local.variables, conditions, context)
            else:
                self.givens.suppose(conditions, context, "Now suppose" if another else "Suppose")
        self.blocks(local.body, context)
        outer.learn(context.meanings.values())
        self.page.left_a_block = True

    def theorem(self, theorem: Theorem, outer: Told) -> None:
        key, step = theorem.conclusion.key, self.course.step(theorem.conclusion.key)
        if self.shares:
            self.givens.recall(steps_in([theorem], self.course), outer)
        self.arguments.start_afresh()
        context = outer.inner()
        marks = ["cited"] * bool(theorem.source) + [self.arguments.warning(key)] * self.course.failed(key)
        self.page.begin(
            theorem.kind, "; ".join([tex(theorem.name), *marks]), self.references.theorem_label(key)
        )
        examples = [block for block in theorem.setting if isinstance(block, Instance)]
        self.blocks([block for block in theorem.setting if block not in examples], context, conclusion=step)
        self.givens.prepare([step], context)
        self.conclusion(theorem)
        self.page.end(theorem.kind)
        self.trust(theorem)
        if not theorem.source and not (self.student and theorem.kind is Kind.EXERCISE):
            self.proof(theorem, context)
        self.blocks(examples, context)
        self.arguments.start_afresh()

    def conclusion(self, theorem: Theorem) -> None:
        claim = self.course.claim(theorem.conclusion.key)
        if theorem.kind is Kind.EXERCISE:
            lead = "Show that"
        elif corrects(theorem):
            lead = "The correct statement is that"
        else:
            lead = "Then" if theorem.setting or self.page.lead else "We have"
        if self.page.left_a_block:
            self.page.end_paragraph()
        if not self.page.unfinished:
            is_random = self.course.step(theorem.conclusion.key).unfold(claim).random  # SD(X) is not.
            self.page.say(lead + ", almost surely," * is_random, unfinished=True)
        self.page.display(rows_of(claim, self.page.room), [])

    def trust(self, theorem: Theorem) -> None:
        """Mark a cited result, and whatever rests on one."""
        cited = self.course.outcome(theorem.conclusion.key).rests_on
        if theorem.source:
            self.page.apart(rf"\noindent\emph{{Cited, not checked:}} {tex(theorem.source).rstrip('.')}.")
        elif cited:
            sources = enumerated([self.references.source(key) for key in cited])
            self.page.apart(rf"\noindent\emph{{This rests on a citation:}} {sources}.")

    def proof(self, theorem: Theorem, context: Told) -> None:
        title = "Solution" if theorem.kind is Kind.EXERCISE else "Proof"
        title += ", incomplete" * self.course.failed(theorem.conclusion.key)
        self.page.begin("proof", "" if title == "Proof" else title)
        self.blocks(theorem.proof, context)
        self.arguments.conclude(theorem.conclusion, argued=bool(theorem.proof))
        self.page.end("proof")
