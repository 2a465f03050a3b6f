"""The grammar: which act each formula and each description of a sentence is under.

    sentence  = [title] { condition "," } clause { dependent } { ("and" | ";") clause { dependent } }
    clause    = [opener] content { ("," | "and") content }
    dependent = ("where" | "since" | "if" | "for all" | …) content { ("," | "and") content }
    content   = formula { "or" formula } | subjects copula predicate | noun-phrase subjects | other words

Words that are in no table are passed over. A formula is a hypothesis only if an opener plainly reaches it,
since a hypothesis too many could give a wrong verdict.
"""

from dataclasses import replace

from chalkcheck.read.formula.evidence.declarations import OF_FUNCTIONS
from chalkcheck.read.prose import marks, phrases
from chalkcheck.read.prose.attachment import OTHERWISE, clauses
from chalkcheck.read.prose.clauses import Act, Alternatives, Content, Description, Sentence, Unknown, Weight
from chalkcheck.read.prose.descriptions import attribute_before, describe, weight_of
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.hints import hints_of
from chalkcheck.read.prose.laws import with_laws_spelled, without_the_zero
from chalkcheck.read.prose.namings import with_equations
from chalkcheck.read.prose.parts import Part, Run
from chalkcheck.read.prose.phrases import Link
from chalkcheck.read.prose.rewordings import reworded
from chalkcheck.read.prose.words import Words, remark
from chalkcheck.remarks import Place

_DEPENDENT = (Act.CASE, Act.EVERY, Act.WHERE, Act.REASON)
_LASTING = (Act.LET, Act.ASSUME, Act.DEFINE, Act.WITNESS, Act.SEEK, Act.GOAL)  # over a dependent clause


def parse(words: Words) -> Sentence:
    words = reworded(with_equations(with_laws_spelled(without_the_zero(words))))
    title, start = marks.title_of(words)
    numbers, parser = iter(range(len(words))), _Parser(words, start)
    return Sentence(
        words.place,
        clauses(parser.parts(), words),
        words.formulas(),
        " ".join(f"⟦{next(numbers)}⟧" if each == "$" else each for each in words.spelled),
        marks.marks_of(words),
        (*marks.references_of(words, start), *marks.properties_cited(words)),
        marks.theorems_cited(words),
        words.opens_paragraph,
        title,
        marks.base_of_log(words),
        words.have(phrases.OPERATION),
        concludes=words.spelled[:1] == ["then"],
        hands_on=words.spelled[-1:] == [":"] and parser.main.act in (Act.LET, Act.ASSUME),
        hints=hints_of(words),
    )


def parse_remark(text: str, place: Place) -> Sentence:
    """The words beside a row of a display, with their formulas between $ signs."""
    return parse(remark(text, place))


class _Parser:
    def __init__(self, words: Words, start: int) -> None:
        self.words, self.position = words, start
        self.main = self.run = Run(Act.CLAIM, start)  # `run` is `main`, or a clause that depends on it
        self.found: list[Part] = []

    def parts(self) -> list[Part]:
        while self.position < len(self.words):
            if isinstance(token := self.words.tokens[self.position], Formula):
                self.content(token)
            elif opener := self.words.look_up(phrases.OPENERS, self.position):
                self.open(*opener)
            else:
                self.position += 1
        return self.found

    def open(self, opener: Act | Link, end: int) -> None:
        self.take_note_of_words()
        run = self.opened_by(opener, end)
        run.anew = not self.position or bool(self.words.at(phrases.BEGINS_ANEW, self.position - 1))
        if opener is Link.ELSE:
            self.found.append(Part(Act.CASE, OTHERWISE, run, self.position, end))
        run.opened, run.main = self.position, self.main
        self.position, self.run = end, run
        self.main = self.main if run.dependent or run.act is Act.QUOTE else run

    def opened_by(self, opener: Act | Link, end: int) -> Run:
        run, main = self.run, self.main
        paused = bool(self.words.at(phrases.PAUSE, self.position - 1))
        more = replace(run, start=end, filled=False)
        instance = any(each.gives_a_number for each in self.words.formulas(end, end + 1))
        match opener:
            case Link.WITH | Link.SUCH_THAT | Act.WHERE if self.follows_a_selection():
                return Run(Act.QUOTE, end)
            case Act.CHOOSE | Act.ASSUME if instance and run.act is Act.CASE and not (run.filled or paused):
                return more  # "if we take a = 1"
            case Link.WITH if run.act is Act.SEEK and not (run.filled or paused):
                return more  # "find x with f(x) = 0"
            case Link.WITH if instance and self.position and not (self.found or main.act.is_hypothesis):
                return Run(Act.CASE, end, dependent=True, weak=True)
            case Act():
                participle = self.words.spelled[end - 1].endswith("ing")
                weak = opener in (Act.CHOOSE, Act.WHERE)
                return Run(opener, end, opener in _DEPENDENT, weak, participle)
            case Link.FOR:
                return Run(Act.CASE, end, dependent=True, weak=True)
            case Link.WITH if run.act.is_hypothesis and not (paused and (run.participle or run.dependent)):
                return replace(more, act=Act.CASE if run.act is Act.EVERY else run.act)
            case Link.WITH:
                return Run(Act.WHERE, end, dependent=True, weak=True)
            case Link.SUCH_THAT | Link.SATISFIES if run.act is Act.WITNESS:
                return more
            case Link.SUCH_THAT if run.act.is_hypothesis:
                return _more_of(run, end)
            case Link.SUCH_THAT:
                return Run(Act.SEEK, end)
            case Link.SATISFIES if (subject := self.subject_of_a_verb()) is not None:
                return _more_of(subject, end)
            case Link.RULE:
                return Run(Act.DEFINE, end, weak=True)
            case Link.HOLDS if run.act is Act.CASE and not (run.filled or run.weak or paused):
                return more
            case Link.HOLDS if main.act in (Act.ASSUME, Act.WITNESS, Act.SEEK, Act.GOAL) and not main.filled:
                return replace(main, start=end)
            case Link.BY if self.gives_a_reason(end):
                return Run(Act.REASON, end, dependent=True)
            case Link.BY if main.act is Act.DEFINE or (main.act is Act.LET and end > self.position + 1):
                return Run(Act.DEFINE, end, weak=main.weak)
        return Run(Act.CLAIM, end)

    def gives_a_reason(self, end: int) -> bool:
        """Is it the "as" of "A, as x ≥ 0", and not that of "A as n → ∞" or of "write A as B"?"""
        before = self.words.formulas(max(0, self.position - 2), self.position)
        follows = bool(before) and before[-1].displayed and self.main.act is Act.CLAIM
        plain = (x.bounds and not x.displayed for x in self.words.formulas(end, end + 1))
        return follows and self.words.spelled[self.position] == "as" and any(plain)

    def follows_a_selection(self) -> bool:
        return self.words.are(phrases.SELECTS, max(0, self.position - 9), self.position)

    def subject_of_a_verb(self) -> Run | None:
        """The hypothesis that "satisfies" is the verb of. In "if A, the iterates satisfy B" it is of none."""
        run, main = self.run, self.main
        gap = (run.start, self.position)
        if not self.words.have(phrases.PAUSE, *gap) or self.words.are(phrases.AND_ANOTHER, *gap):
            if run.act in (Act.LET, Act.ASSUME, Act.CASE) and not (run.weak or run.participle):
                return run
        return main if main.act is Act.ASSUME and run is not main and not main.filled else None

    def take_note_of_words(self) -> None:
        """ "Assuming convexity" has said what it assumes, and so reaches no formula after a pause."""
        if self.run.act.is_hypothesis and not self.words.are(
            phrases.NOTHING_BETWEEN, self.run.start, self.position
        ):
            self.run.filled |= self.run.act is not Act.DEFINE

    def content(self, formula: Formula) -> None:
        words, start = self.words, self.position
        if (
            not formula.states
            and words.spelled[start + 1 : start + 2]
            and _is_suffix(words.spelled[start + 1])
        ):
            self.position += 1  # the L of "L-smooth"
            return
        attribute = attribute_before(words, start, self.run.start)
        if formula.form is Form.QUANTIFIER:
            self.run = Run(Act.EVERY, start, dependent=True)
        elif not self.reaches(formula, start if attribute is None else attribute):
            self.run = self.main
            self.main.start = self.main.start if self.main.filled else self.after_pause()
            if self.main.act not in _LASTING or not self.reaches(formula, start):
                self.main = self.run = Run(Act.CLAIM, start)
        subjects, end = self.subjects(formula)
        stop = self.description(subjects, attribute, end)
        if stop is None and (stop := self.alternatives(formula)):
            subjects = ()
        elif not stop:
            subjects, stop = subjects[:1], start + 1
            if not (formula.states or formula.displayed):
                self.other_words(formula)
        if self.is_named_in_passing(formula):
            self.found.insert(-1, Part(Act.DEFINE, formula, self.run, start, start + 1))
            subjects = ()
        for each in subjects:
            if each.states or each.displayed or self.run.act in (Act.EVERY, Act.LET):
                at = words.tokens.index(each, start)
                self.add(each, at, at + 1)
        self.position = self.run.start = stop

    def is_named_in_passing(self, formula: Formula) -> bool:
        """As g is in "then g(x) = f(Ax) is convex"."""
        said = self.found[-1].content if self.found and self.run.act is Act.CLAIM else None
        if not isinstance(said, Description) or said.subjects != (formula,) or said.attributive:
            return False
        earlier = self.words.formulas(0, self.position)
        is_new = all(formula.heads.isdisjoint(each.letters) for each in earlier)
        is_of_a_function = any(
            each.name in OF_FUNCTIONS or "martingale" in each.name for each in said.properties
        )
        return formula.form is Form.NAMING and not formula.displayed and is_new and is_of_a_function

    def after_pause(self) -> int:
        """Where the words begin that have come since the last comma."""
        pauses = (at + 1 for at in range(self.position) if self.words.at(phrases.PAUSE, at))
        return max([self.main.start, *pauses, *(each.end for each in self.found[-1:])])

    def reaches(self, formula: Formula, start: int) -> bool:
        """Does the opener govern the formula, whose noun phrase starts there? In "if A, B" it does not."""
        run, words = self.run, self.words
        adjacent = words.are(phrases.NOTHING_BETWEEN, run.start, start)
        listed = words.are(phrases.LIST_GOES_ON, run.start, start)
        after_comma = start > run.start and bool(words.at(phrases.PAUSE, start - 1))
        if run.act is Act.CLAIM:
            return True
        if run.act is Act.QUOTE:
            return listed and not after_comma if run.filled else adjacent
        if not run.act.is_hypothesis:
            return not (
                after_comma and (run.filled or run.dependent) and (formula.displayed or self.is_last())
            )
        if formula.form is Form.RELATION and run.weak and run.act is not Act.WHERE:
            return False
        if formula.displayed:
            return self.reaches_display(formula, adjacent, listed and not after_comma)
        narrow = run.act is Act.EVERY or (run.act is Act.CASE and run.weak)
        if not run.filled:
            near = words.are(phrases.FEW_WORDS, run.start, start)
            return adjacent or (
                near if narrow or run.weak else not words.have(phrases.PAUSE, run.start, start)
            )
        if after_comma:
            plain = formula.form in (Form.RANGE, Form.NAME) or not run.act.is_condition
            return (
                listed and (plain or self.is_listed()) and not (self.is_last() and self.may_conclude(formula))
            )
        return listed or (not narrow and words.are(phrases.CLAUSE_GOES_ON, run.start, start))

    def reaches_display(self, formula: Formula, adjacent: bool, listed: bool) -> bool:
        run, words, between = self.run, self.words, (self.run.start, self.position)
        if formula.form is Form.RANGE and not formula.bounds and not run.act.is_condition:
            return True  # X ∼ N(0, 1)
        if listed or (adjacent and not run.filled):
            return True
        weak = run.weak and run.act is not Act.DEFINE
        if weak or run.participle or run.dependent or words.spelled[self.position - 1] == ",":
            return False
        if run.filled:
            after_a_display = any(each.displayed for each in words.formulas(0, run.start)[-1:])
            return run.act is Act.DEFINE and (
                not after_a_display or words.are(phrases.CLAUSE_GOES_ON, *between)
            )
        names = formula.form is Form.NAMING and words.are(phrases.FEW_WORDS, *between)
        return run.act is Act.DEFINE or names or words.are(phrases.BEFORE_A_DISPLAY, *between)

    def is_last(self) -> bool:
        return not self.words.have(phrases.ANOTHER_CLAUSE, self.position + 1)

    def may_conclude(self, formula: Formula) -> bool:
        """Might it be the B of "if A, B" or "let A, B"?"""
        return self.run.act.is_condition or self.run.participle or formula.form is Form.RELATION

    def is_listed(self) -> bool:
        """Is it the B of "A, B and C", or of "if A, B, then"?"""
        return bool(self.words.at(phrases.MORE_OF_A_LIST, self.position + 1))

    def subjects(self, first: Formula) -> tuple[tuple[Formula, ...], int]:
        """The list of like formulas that starts here, and where it ends."""
        end = self.position + 1
        while first.form in (Form.NAME, Form.RANGE) and (
            following := self.words.at(phrases.NEXT_SUBJECT, end)
        ):
            other = self.words.formulas(following, following + 1)[0]
            if other.displayed or other.form is not first.form:
                break
            end = following + 1
        return self.words.formulas(self.position, end), end

    def description(self, subjects: tuple[Formula, ...], attribute: int | None, end: int) -> int | None:
        """Take in the words that describe the subjects, if any do, and say where they end."""
        words, start, stop = self.words, self.position, None
        if attribute is not None and all(each.subject for each in subjects):
            self.add(describe(words, subjects, attribute, start, attributive=True), attribute, start)
            stop = self.end_of_predicate(end) if words.at(phrases.QUALIFIER, end) else end
            if stop > end:
                self.add(describe(words, subjects, end, stop, attributive=True), end, stop)
        called = start > 0 and words.at(phrases.CALLS, (start if attribute is None else attribute) - 1)
        first = end if called or words.at(phrases.VERB_OF_PLACE, end) else words.at(phrases.COPULA, end)
        governed = self.is_an_object(start if attribute is None else attribute) or self.run.act is Act.QUOTE
        if first and not (governed or words.at(phrases.NO_PREDICATE, first) or words.at(phrases.DENIAL, end)):
            if (last := self.end_of_predicate(first)) > first:
                self.add(describe(words, subjects, first, last, attributive=False), first, stop := last)
        return stop

    def is_an_object(self, start: int) -> bool:
        """In "the mean of the variable X is positive" and "the sum of a and b is", neither is the subject."""
        clauses = (x for x in self.found if x.states or isinstance(x.content, Description))
        ends = (x.end for x in clauses if x.end <= start)
        first = max([self.run.opened, *ends])
        leading = (
            at for at in range(max(first, start - 5), start) if self.words.are(phrases.GOVERNS, at, start)
        )
        return any(not self.words.at(phrases.EACH_OF, at - 1) for at in leading)

    def end_of_predicate(self, position: int) -> int:
        words, start = self.words, position
        while position < len(words) and not words.at(phrases.END_OF_PREDICATE, position):
            token = words.tokens[position]
            if isinstance(token, Formula) and (token.displayed or token.states):
                break
            if words.look_up(phrases.OPENERS, position) and not words.at(
                phrases.WITHIN_A_PREDICATE, position
            ):
                break
            position += 1
        if words.formulas(position, position + 1):  # leave the "with" of "with mean μ = 0" to the clause
            position = next(
                (at for at in range(position, start, -1) if words.spelled[at - 1] == "with"), position
            )
        return position - bool(position > start and words.at(phrases.LOOSE_END, position - 1))

    def alternatives(self, first: Formula) -> int | None:
        """Take in "A or B", if that is what is assumed here, and say where it ends."""
        start, end = self.position, self.position + 1
        while first.states and self.run.act.is_hypothesis and (following := self.words.at(phrases.OR, end)):
            end = following + 1
        choices = self.words.formulas(start, end)
        if len(choices) == 1 or any(each.displayed for each in choices):
            return None
        self.add(Alternatives(choices), start, end)
        return end

    def other_words(self, formula: Formula) -> None:
        """A hypothesis has a formula that states nothing, among words that no rule has parsed."""
        words, run, at = self.words, self.run, self.position
        if run.weak or run.act not in (Act.LET, Act.ASSUME, Act.CASE, Act.REASON):
            return
        end = self.end_of_predicate(at + 1)
        leads = words.are(phrases.NOTHING_BETWEEN, run.start, at) and run.act is not Act.REASON
        if leads and end == at + 1 and formula.form is Form.EXPRESSION:
            self.add(formula, at, end)
        elif end > at + 1 or not leads:
            least = Weight.EQUATION if leads and not words.formulas(at + 1, end)[1:] else Weight.INEQUALITY
            weight = max(weight_of(words, run.start, end), least)
            self.add(Unknown(words.quoted(run.start, end), formula.heads, weight), run.start, at + 1)

    def add(self, content: Content, start: int, end: int) -> None:
        act = self.run.act
        if isinstance(content, Formula) and act.is_hypothesis and self.words.at(phrases.DENIAL, end):
            act = Act.QUOTE
        if isinstance(content, Formula) and content.bounds and self.words.at(phrases.EVENT, start - 1):
            act = act if content.displayed else Act.QUOTE
        if isinstance(content, Formula) and content.displayed and act is Act.REASON:
            self.main = self.run = Run(act := Act.CLAIM, start)
        self.run.filled |= self.run.act is Act.EVERY or not (
            isinstance(content, Description) and content.attributive
        )
        self.found.append(Part(act, content, self.run, start, end))


def _more_of(hypothesis: Run, start: int) -> Run:
    return Run(Act.CASE if hypothesis.act.is_condition else Act.ASSUME, start, hypothesis.dependent)


def _is_suffix(word: str) -> bool:
    return word.startswith("-") and len(word) > 1
