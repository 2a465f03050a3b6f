"""The steps of a proof: their displays, the words that lead to them, and the reasons beside them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.remarks import Example
from chalkcheck.report.handout.displays import Row, rows_of
from chalkcheck.report.handout.givens import Givens
from chalkcheck.report.handout.outline import steps_in
from chalkcheck.report.handout.text import enumerated, sentence, tex
from chalkcheck.report.handout.told import Told
from chalkcheck.report.handout.widths import text_width
from chalkcheck.script.document import Citation, Claim, Derivation, Disproof
from chalkcheck.steps import Role, Verdict
from chalkcheck.terms import Op, unfold
from chalkcheck.terms.printing import latex

# A reason that can go on from "The claim follows", with no colon.
_ADVERBIAL = re.compile(
    r"(at|by|for|from|with|in|on|upon|after|since|because|as|when|applied|\w+ing) (?!.*, (the|a|it|we)\b)"
)
_SIDES = "the left side is ${}$ and the right side is ${}$"
_SKIPPED = "%\n% check: skip these are values, not a chain\n"
_CONSEQUENTLY = ("Therefore", "Hence")
_FURTHER = ("Moreover,", "Also,", "Next,")


class Arguments:
    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self.course, self.references, self.page = givens.course, givens.references, givens.page
        self.start_afresh()

    def start_afresh(self) -> None:
        self.turn = 0  # so that the linking words vary
        self.law: tuple[tuple[str, ...], ...] = ()  # that of the last counterexample

    def claims(self, claims: Sequence[Claim], context: Told) -> None:
        """Claims share a display, unless one follows from another."""
        self.givens.prepare(steps_in(claims, self.course), context)
        group: list[Claim] = []
        for claim in claims:
            if {each.key for each in group} & set(self.course.outcome(claim.key).uses):
                self._together(group)
                group = []
            group.append(claim)
        self._together(group)

    def _together(self, claims: Sequence[Claim]) -> None:
        follows = len(claims) == 1 and self._follows(claims[0]) and not self.page.unfinished
        above = self.page.displayed if follows else ()
        self._lead_in(follows=follows)
        rows = [row for claim in claims for row in self._rows(claim.key, self._reason(claim, above))]
        self.page.display(rows, [claim.key for claim in claims])

    def derivation(self, derivation: Derivation, context: Told) -> None:
        *links, last = derivation.links
        self.givens.prepare(steps_in([derivation], self.course), context)
        self._lead_in(follows=any(map(self._follows, derivation.links)))
        rows = [row for link in links for row in self._rows(link.key, self._reason(link))]
        keys = [derivation.key, *(link.key for link in derivation.links)]
        only_the_ends_fail = list(filter(self.course.failed, keys)) == [derivation.key] and links
        reason = self.warning(derivation.key) if only_the_ends_fail else self._reason(last)
        first, *rest = *rows, *self._rows(last.key, reason, derivation.key)
        self.page.display([first, *(replace(row, left="") for row in rest)], keys)

    def _rows(self, key: str, reason: str, *aliases: str) -> list[Row]:
        return rows_of(self.course.claim(key), self.page.room, reason, self.references.label(key, *aliases))

    def _follows(self, claim: Claim) -> bool:
        """From the display just above."""
        return not set(self.page.displayed).isdisjoint(self.references.grounds(claim))

    def _lead_in(self, *, follows: bool) -> None:
        if self.page.unfinished:
            return
        if self.page.left_a_block:
            self.page.end_paragraph()
        words = _CONSEQUENTLY if follows else _FURTHER if self.page.displayed else ("We have",)
        self.turn += len(words) > 1
        self.page.say(self.page.lead or words[self.turn % len(words)], unfinished=True)

    def _reason(self, claim: Claim, above: Sequence[str] = ()) -> str:
        """The author's words, and what the proof used but for the display `above`."""
        if self.course.failed(claim.key):
            return self.warning(claim.key)
        because = tex(claim.because) or self._induction(claim)
        grounds = [key for key in self.references.grounds(claim) if key not in above]
        used = self.references.listed([x for x in grounds if not because or x in self.references.results])
        if not because:
            return f"by {used}" if used else self._by_definition(claim.key)
        if used and because.startswith(("applied ", "at ", "for ", "with ")):
            return f"{used} {because}"
        return f"{because}; {used}" if used else because

    def _induction(self, claim: Claim) -> str:
        variable = self.course.step(claim.key).induction
        return (
            "" if variable is None or "induction" in claim.because else f"by induction on ${latex(variable)}$"
        )

    def _by_definition(self, key: str) -> str:
        """The reason for an equation whose sides differ only in that an abbreviation is written out."""
        claim = self.course.claim(key)
        for symbol, value in self.course.step(key).definitions if claim.op is Op.EQ else ():
            left, right = (unfold(side, [(symbol, value)]) for side in claim.args)
            if left == right and symbol in claim.free:
                return f"definition of ${latex(symbol)}$"
        return ""

    def warning(self, key: str) -> str:
        refuted = self.course.outcome(key).verdict is Verdict.REFUTED
        return (
            rf"\textbf{{{'FALSE' if refuted and self.course.step(key).role is Role.CLAIM else 'NOT PROVED'}}}"
        )

    def citation(self, citation: Citation, context: Told) -> None:
        self.givens.prepare([self.course.step(citation.key)], context)
        self.page.say("We take on trust that", unfinished=True)
        self.page.display(self._rows(citation.key, f"cited: {tex(citation.source)}"), [citation.key])

    def disproof(self, disproof: Disproof, context: Told) -> None:
        key, failed = disproof.key, self.course.failed(disproof.key)
        words = "The following is "
        if self.page.left_a_block:
            self.page.end_paragraph()
            words = "Without the last supposition, the following is "
        self.givens.prepare([self.course.step(key)], context)
        self.page.say(words + ("said to be false:" if failed else r"\emph{false} in general:"))
        reason = r"\textbf{NOT DISPROVED}" if failed else "false"
        rows = rows_of(self.course.claim(key), self.page.room, reason)
        self.page.comment("check: skip it is shown as false")
        self.page.display(rows, [])
        if disproof.because:
            self.page.say(sentence(tex(disproof.because)))
        if not failed and (example := self.course.outcome(key).counterexample):
            self._counterexample(example)
        if correction := disproof.correction:
            self.page.say(
                f"For the correct form see {self.references.mention(correction.key, correction.name)}."
            )

    def _counterexample(self, example: Example) -> None:
        values = [f"${symbol} = {value}$".replace(", ", r",\allowbreak ") for symbol, value in example.values]
        values = [_SKIPPED * (each.count(" = ") > 1) + each for each in values]
        repeated, self.law = example.table == self.law, example.table
        law = "under the same law" if repeated else "under the law below"
        where = [f"at {enumerated(values)}"] * bool(values) + [law] * bool(example.table)
        what = _SIDES.format(*example.sides) if example.sides else "it fails"
        text = sentence(", ".join(["for instance" if where else "indeed", *where, what]))
        if (
            text_width(text.replace(_SKIPPED, "")) > 3 * self.page.room
        ):  # A long list of formulas cannot be justified.
            self.page.apart(rf"{{\raggedright {text}\par}}")
        elif where or example.sides:
            self.page.say(text)
        if example.table and not repeated:
            self.page.table(example.table)

    def conclude(self, conclusion: Claim, *, argued: bool) -> None:
        """The last line of a proof. None is needed if the last display is the conclusion itself."""
        above = self.page.displayed
        if self.course.failed(conclusion.key):
            self.page.say(rf"The claim is {self.warning(conclusion.key)}.\let\qedsymbol\relax")
            return
        reached = bool(above) and self.course.claim(above[0]) == self.course.claim(conclusion.key)
        if reached and not (conclusion.because or self.page.left_a_block) and self.page.close_proof():
            return
        if self.page.left_a_block:
            self.page.end_paragraph()
        self.page.say(self._last_words(conclusion, above, argued=argued))

    def _last_words(self, conclusion: Claim, above: Sequence[str], *, argued: bool) -> str:
        because, grounds = tex(conclusion.because).rstrip("."), self.references.grounds(conclusion)
        others = self.references.listed([key for key in grounds if key not in above])
        manner = " ".join(filter(None, [others and f"from {others}", self._induction(conclusion)]))
        adverbial = _ADVERBIAL.match(because)
        if not (argued or manner or adverbial):
            return sentence(because) if because else "This follows by routine steps."
        opening = (
            "The claim now follows"
            if argued and others
            else "The claim follows"
            if argued
            else "This follows"
        )
        words = f"{opening} {manner}".rstrip()
        if not because:
            return f"{words}."
        if adverbial:
            return f"{words}{',' * bool(manner)} {because}."
        return f"{words}: {because}." if because.count(" ") >= 3 else f"{words} ({because})."
