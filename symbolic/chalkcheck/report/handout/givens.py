"""Saying what is given: the kinds of symbols, definitions and hypotheses."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from chalkcheck.report.handout.course import Course
from chalkcheck.report.handout.displays import Row, rows_of
from chalkcheck.report.handout.notation import is_readable
from chalkcheck.report.handout.page import Page
from chalkcheck.report.handout.references import References
from chalkcheck.report.handout.text import enumerated, sentence, tex
from chalkcheck.report.handout.told import Meaning, Told, meanings_in
from chalkcheck.report.handout.widths import width
from chalkcheck.report.handout.wording import (
    declarations,
    distributed,
    in_words,
    is_plain,
    law_in_words,
    noun,
    tidied,
    with_article,
)
from chalkcheck.script.document import Definition
from chalkcheck.steps import Role, Step
from chalkcheck.terms import Op, Term
from chalkcheck.terms.opaque import spine
from chalkcheck.terms.printing import latex
from chalkcheck.terms.printing.page import is_tall

Hypothesis = tuple[Term, Step]  # with a step that knows its abbreviations

_LONGEST_INLINE = 14.0  # ems


class Givens:
    def __init__(self, course: Course, references: References, page: Page) -> None:
        self.course, self.references, self.page = course, references, page
        steps = (result.step for result in course.results.values())
        self.definitions = {defined_by(step): step for step in steps if step.role is Role.DEFINITION}
        self.defined: set[Meaning] = set()  # on an earlier page
        self.numbered: set[Term] = set()  # the hypotheses that this section has displayed

    def prepare(self, steps: Sequence[Step], context: Told) -> None:
        """Say all that these steps were checked under, and that the reader has not been told."""
        self.explain(steps, context)
        self.suppose([(each, step) for step in steps for each in context.unsaid(step)], context)
        followed = (each for step in steps if step.notions for each in step.notions.usual)
        if new := [each for each in dict.fromkeys(followed) if each not in context.conventions]:
            self.page.say(f"By convention, {enumerated(list(map(in_words, new)))}.", lead="Then")
            context.conventions.update(new)

    # Symbols

    def notation(self, steps: Sequence[Step], context: Told) -> None:
        """Say what kind of thing each symbol is, if it is the same thing all through the section."""
        arbitrary = {x for step in steps for x, value in meanings_in(step) if x == value}
        names = [symbol.name for symbol in arbitrary]
        if symbols := [x for x in arbitrary if names.count(x.name) == 1 and not is_plain(x)]:
            self.page.apart(f"Throughout this section, {declarations(symbols)}.")
            context.learn((symbol, symbol) for symbol in symbols)

    def explain(self, steps: Sequence[Step], context: Told, but: Collection[Term] = ()) -> None:
        meanings = dict.fromkeys(each for step in steps for each in context.unexplained(step))
        self._introduce([(symbol, value) for symbol, value in meanings if symbol not in but], context)

    def recall(self, steps: Sequence[Step], context: Told) -> None:
        """Before a result, the abbreviations that it borrows. They then serve the rest of the section."""
        own = {defined_by(step)[0].name for step in steps if step.role is Role.DEFINITION}
        meanings = dict.fromkeys(each for step in steps for each in context.unexplained(step))
        names = [symbol.name for symbol, _ in meanings]
        borrowed = [(x, value) for x, value in meanings if x != value and x.name not in own]
        needed = {each for meaning in borrowed for each in context.unexplained(self.definitions[meaning])}
        if borrowed and needed <= set(borrowed) and all(names.count(x.name) == 1 for x, _ in borrowed):
            self.page.end_paragraph()
            self._introduce(borrowed, context)

    def _introduce(self, meanings: Sequence[Meaning], context: Told) -> None:
        if arbitrary := [symbol for symbol, value in meanings if symbol == value]:
            self.page.say(sentence(declarations(arbitrary)), lead="Then")
        if defined := [each for each in meanings if each[0] != each[1]]:
            words = "As before, let" if self.defined.issuperset(defined) else "Let"
            self._let([Definition(self.definitions[each].key) for each in defined], words)
        context.learn(meanings)

    # Definitions

    def define(self, definitions: Sequence[Definition], context: Told, *, numbered: bool) -> None:
        steps = [self.course.step(each.key) for each in definitions]
        meanings = list(map(defined_by, steps))
        numbered = numbered and not self.page.unfinished
        if numbered:
            self.page.end_paragraph()
        self.explain(steps, context, but=[symbol for symbol, _ in meanings])
        if numbered:
            self.page.begin("definition")
        self._let(definitions, "Let")
        if numbered:
            self.page.end("definition")
        context.learn(meanings)

    def _let(self, definitions: Sequence[Definition], words: str) -> None:
        self.defined.update(defined_by(self.course.step(each.key)) for each in definitions)
        pairs = [(self.course.claim(each.key), tex(each.remark)) for each in definitions]
        laws = [claim for claim, _ in pairs if claim.args[1].op is Op.TILT]
        if len(laws) == len(pairs) and not self.page.unfinished:
            phrases = [f"${latex(law.args[0])}$ be {law_in_words(law.args[1])}" for law in laws]
            remarks = [f" ({remark})" if remark else "" for _, remark in pairs]
            self.page.say(f"{words} {enumerated(list(map(str.__add__, phrases, remarks)))}.", lead="Then")
            return
        rows = [self._defining(claim, remark) for claim, remark in pairs]
        words = "" if self.page.unfinished and words == "Let" else words
        if all(_fits_inline(f"{row.left} {row.right}") for row in rows) and len(rows) <= 3:
            phrases = [f"${row.left} {row.right}$" + (row.reason and f" ({row.reason})") for row in rows]
            self.page.say(f"{words} {enumerated(phrases)}.".lstrip(), lead="Then")
            return
        if words:
            self.page.say(words, unfinished=True)
        self.page.display(rows, [], lead="Then")

    def _defining(self, definition: Term, remark: str) -> Row:
        name, value = definition.args
        if definition.op is Op.IFF:
            return Row(latex(name), rf":= \left\{{{latex(value)}\right\}}", remark)
        (row,) = rows_of(
            definition, self.page.room, remark or (law_in_words(value) if value.op is Op.TILT else "")
        )
        return replace(row, right=f":{row.right}")

    # Hypotheses

    def fix(self, symbols: Sequence[Term], conditions: Sequence[Hypothesis], context: Told) -> None:
        known = [context.knows((symbol, symbol)) for symbol in symbols]
        names = enumerated(
            [
                f"${latex(x)}$" if is_known else f"{with_article(noun(x))} ${latex(x)}$"
                for x, is_known in zip(symbols, known, strict=True)
            ]
        )
        terms = tidied([each for each, _ in conditions])
        condition = enumerated([in_words(latex(each)) for each in terms])
        if not terms:
            words = "any " + re.sub("^an? ", "", names)
        elif len(terms) == 1 and condition.startswith(names[:-1] + " ") and condition.count("$") == 2:
            words = condition  # "Fix λ > 0"
        else:
            words = f"{names} {'such that' if re.search(' (is|are) ', condition) else 'with'} {condition}"
        self.page.say(f"Fix {words}.", lead="Then")
        context.learn((symbol, symbol) for symbol in symbols)
        context.assume(conditions)

    def suppose(self, hypotheses: Iterable[Hypothesis], context: Told, words: str = "Suppose") -> None:
        """Short hypotheses run in the text. A long one is displayed, and from then on goes by its number."""
        hypotheses = list(hypotheses)
        meanings = {part: step.unfold(part) for each, step in hypotheses for part in distributed(each)}
        context.assume(hypotheses)
        long = [each for each in meanings if each.op is Op.FORALL or not _fits_inline(latex(each))]
        new = [each for each in long if meanings[each] not in self.numbered]
        old = [each for each in long if each not in new]
        numbers = enumerated(self.references.equations(meanings[each] for each in old))
        short = tidied([each for each in meanings if each not in long], beside=long)
        clauses = [enumerated([in_words(latex(each)) for each in short])] * bool(short)
        clauses += [f"{numbers} hold{'s' * (len(old) == 1)}"] * bool(old) + [""] * bool(new)
        if not clauses:
            return
        words += " also" * (words == "Suppose" and self.page.supposed)
        *earlier, last = (f"that {clause}" for clause in clauses)
        last = f"assume {last}" if earlier and new and not earlier[-1].endswith("$") else last
        opening = f"{words} {', '.join([*earlier, f'and {last}']) if earlier else last}"
        if not new:
            self.page.say(f"{opening}.", lead="Then")
        else:
            self.page.say(opening.rstrip(), unfinished=True)
            self._display({each: meanings[each] for each in new})
        self.page.supposed = True
        for each in filter(is_readable, old):  # The checker does not look numbers up.
            self.page.comment(f"check: assume {latex(each)}")

    def _display(self, meanings: Mapping[Term, Term]) -> None:
        self.numbered.update(meanings.values())
        labelled = ((each, self.references.label(meanings[each])) for each in meanings)
        rows = [row for each, label in labelled for row in rows_of(each, self.page.room, label=label)]
        self.page.display([replace(row, left=row.formula, right="") for row in rows], [], lead="Then")


def defined_by(step: Step) -> Meaning:
    assert step.claim is not None
    symbol = spine(step.claim.args[0])[0]
    return symbol, step.unfold(symbol)


def _fits_inline(formula: str) -> bool:
    return not is_tall(formula) and width(formula) <= _LONGEST_INLINE
