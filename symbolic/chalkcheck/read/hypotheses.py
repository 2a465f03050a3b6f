"""From the clauses of a sentence to facts, definitions and doubts."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from chalkcheck.read import descriptions as prose
from chalkcheck.read.context import NEARBY, Context, Doubt, Fact, Standing, is_literal
from chalkcheck.read.cues import FORMULA, Cue, Mood
from chalkcheck.read.formula import Link, Scope, Unread, read_assumption
from chalkcheck.read.symbols import arguments, head, is_range, letters, variables
from chalkcheck.terms import (
    REAL,
    Op,
    SortError,
    Term,
    all_of,
    bind,
    build,
    conjuncts,
    forall,
    implies,
)

_LETTER = re.compile(r"\\(?:math[a-z]+|boldsymbol|bm|hat|bar|tilde)\s*\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox|label|tag|operatorname|mathrm|begin|end)\*?\s*\{[^{}]*\}")
_INTRODUCES_SIZE = re.compile(r"\\(?:in|sim|colon)(?![A-Za-z])|:(?!=)")
_HARMLESS = re.compile(r"\\arg|arg\s*(\\,)?\s*m(in|ax)|\\(to|rightarrow|succ|prec)|\\subset")
_BOUNDS = re.compile(r"\\[lg]eq?(?![a-z])|[<>]")


def letters_in(text: str) -> frozenset[str]:
    """The symbols that LaTeX may hold, as well as can be told where it cannot be read."""
    found = _LETTER.findall(_TEXT.sub(" ", text))
    inner = [letter for each in found if "{" in each for letter in _LETTER.findall(each[each.index("{") :])]
    return frozenset(each.replace(" ", "") for each in (*found, *inner))


@dataclass
class Hypotheses:
    """Writes what a clause says into the contexts that it reaches: its sentence's, and maybe its scope's."""

    contexts: Sequence[Context]
    standing: Standing
    clause: int
    passing: bool = False

    @property
    def scope(self) -> Scope:
        return self.contexts[0].scope

    def fact(self, term: Term, standing: Standing | None = None) -> None:
        for part in conjuncts(term):
            for context in self.contexts:
                context.add(Fact(part, standing or self.standing, self.clause, passing=self.passing))

    def doubt(self, text: str, subjects: frozenset[str], others: frozenset[str], *, loose: bool) -> None:
        for context in self.contexts:
            reach = 2 if self.standing is Standing.MENTIONED else NEARBY
            context.doubt(Doubt(text, subjects, self.clause, others - subjects, loose, self.passing, reach))

    def unread(self, text: str) -> None:
        """A formula that was not understood. "x ∈ S" and "X ∼ N(μ, 1)" tell of their left sides alone."""
        subject = _INTRODUCES_SIZE.split(text)[0]
        loose = bool(_HARMLESS.search(text) or (self.passing and _BOUNDS.search(text)))
        self.doubt(f"${text.strip(' .,')}$", letters_in(subject), frozenset(), loose=loose)

    def constant(self, names: frozenset[str]) -> None:
        for context in self.contexts:
            context.constants |= names

    def afresh(self, symbols: Sequence[Term]) -> None:
        for context in self.contexts:
            for symbol in symbols:
                context.forget(symbol, self.clause)

    def assumption(self, text: str, *, afresh: bool = False) -> bool:
        """Take in a clause in the grammar of assumptions, if it can be read whole."""
        try:
            read = read_assumption(text, self.scope)
        except Unread:
            return False
        if afresh:
            self.afresh(read.declared)
        before = self.scope
        for context in self.contexts:
            with suppress(Unread):
                if context.scope is not before:
                    context.scope = read_assumption(text, context.scope).scope
                elif read.scope.stated != before.stated:
                    context.scope = read.scope
        self.constant(frozenset(each.name for each in read.declared if not each.random))
        for fact in read.facts:
            self.fact(fact)
        return True

    def relation(self, claim: Term, cue: Cue, conditions: Sequence[Term], general: Sequence[Term]) -> None:
        """A hypothesis, which may hold for all values of some symbols, or under conditions."""
        if cue.introduces and is_range(claim):
            subjects = [side for side in claim.args if side.op is Op.VARIABLE][:1]
            self.afresh(subjects)
            self.constant(letters(*subjects))
        for side in claim.args:
            for context in self.contexts:
                old = context.definition(side) if side.op is Op.VARIABLE else None
                if old and old.sentence < self.clause and is_literal(old.value) and is_range(claim):
                    context.forget(side, self.clause)
        with suppress(SortError):
            bound = [each for each in general if each in claim.free]
            self.fact(forall(bound, implies(all_of(conditions), claim)))

    def definition(self, link: Link, conditions: Sequence[Term]) -> None:
        """An abbreviation. One that goes round in a circle, or holds in a case only, is a plain fact."""
        assert link.defines is not None and link.claim is not None
        symbol, value = link.defines
        named = next((side for side in link.claim.args if letters(head(side)) == {symbol.name}), symbol)
        parameters = arguments(named)
        if symbol.name in self._reach(value):
            self.fact(link.claim, Standing.MENTIONED)
            return
        domain = all_of(each for each in conditions if not each.free.isdisjoint(parameters))
        old = self.contexts[0].definition(symbol)
        piecewise = old is not None and old.sentence >= self.clause - 1
        if domain.args and (piecewise or any(each.sort == REAL for each in parameters)):
            elsewhere = old.value if old and old.value is not None and piecewise else symbol
            value = build(Op.IF, domain, value(*parameters), elsewhere(*parameters))
            for parameter in reversed(parameters):
                value = bind(parameter, value)
        for context in self.contexts:
            if parameters or value.random:
                context.scope = context.scope.declare(symbol)
            context.define(symbol, value, self.standing, self.clause)

    def _reach(self, value: Term) -> set[str]:
        """The letters in a value, and in the definitions beneath it."""
        reached = list(variables(value))
        for symbol in reached:
            if (fact := self.contexts[0].definition(symbol)) and fact.value is not None:
                reached += [each for each in variables(fact.value) if each not in reached]
        return {symbol.name for symbol in reached}

    def of_an_expression(self, text: str, words: str) -> None:
        """ "Suppose that x + y is even" tells of all the symbols in it."""
        statement = f"${text}$ is {words}"
        if FORMULA.search(words) or not self.assumption(statement):
            self.doubt(statement, letters_in(text), frozenset(), loose=prose.is_loose(words))

    def description(self, described: prose.Description, formulas: Sequence[str], cue: Cue) -> None:
        """Read what can be read of a description, and doubt the symbols for the rest."""

        def filled(words: str) -> str:
            return FORMULA.sub(lambda match: f"${formulas[int(match[1])]}$", words)

        subjects = [_subject(formulas[index]) for index in described.subjects]
        names = frozenset().union(*(_heads(subject) for subject in subjects))
        opening = " and ".join(f"${subject}$" for subject in subjects) + (" are " if subjects[1:] else " is ")
        words = prose.UNASSUMED.sub("", described.words).replace(", with ", " with ").strip(" ,")
        if not words or (re.search(r"\bevents?$", words) and _BOUNDS.search(formulas[described.subjects[0]])):
            return
        text = opening + filled(words)
        if re.search(r"\b(not|no|never|either|respectively|(?<!than )or)\b", words):
            self.doubt(text, names, frozenset(), loose=True)
            return
        if prose.CONSTANT.search(words) and "random" not in words.replace("non-random", ""):
            self.constant(names)
        if self.assumption(text, afresh=cue.introduces):
            return
        if re.match(r"(an?|the) (sub)?set\b|((an?|the|two) )?probability (mass|density) function", words):
            self.doubt(text, names, frozenset(), loose=True)
            return
        found, rest = prose.properties(words)
        found.sort(key=lambda word: "random" not in word)
        unknown = [word for word in found if not self.assumption(opening + filled(word))]
        unknown += [each for each in prose.moments(words) if not self.assumption(opening + filled(each))]
        rest = re.sub(r"\b(with|and|finite|an?|its)\b", "", prose.without_moments(rest)).strip(" ,")
        if rest and not unknown and not self.assumption(opening + filled(rest)):
            unknown = [word for word in rest.split() if prose.EQUATIONAL.search(word)] or ["the"]
        if unknown:
            strict = cue.hypothetical and cue.firm
            loose = all(map(prose.is_loose, unknown)) or (not strict and not prose.EQUATIONAL.search(words))
            loose = loose or (prose.is_loose(unknown[-1]) and not prose.EQUATIONAL.search(words))
            named = [formulas[int(index)] for index in FORMULA.findall(rest)]
            introduces = unknown == ["the"] and all(map(is_name, named))  # "with density p(x)" tells of p
            tied = letters_in(" ".join(named)) if introduces or rest.startswith("of") else frozenset()
            if cue.mood is not Mood.ASSERTED or not loose or any(map(prose.is_loose, unknown)):
                self.doubt(text, names, tied, loose=loose)


def _subject(formula: str) -> str:
    """The x of "x > 0" and of "x ∈ S"."""
    return re.split(
        r"\\(?:in|sim|colon|subset(?:eq)?|[lg]eq?(?:slant)?)(?![A-Za-z])|[:<>]|=(?![^{]*\})", formula
    )[0].strip(" ,.")


def is_name(formula: str) -> bool:
    """Is it nothing but a symbol, or a list of them?"""
    bare = re.sub(r"[_^]\s*(\{[^{}]*\}|\\?\w+|.)|\\([lc]?dots|forall)|\([^()]*\)", "", formula)
    return all(len(_LETTER.findall(part)) <= 1 for part in bare.split(","))


def is_symbol(formula: str) -> bool:
    """Is it a name, as "X_i" and "p(x)" are, or a map? What is said of E[X] is not said of X."""
    subject = _subject(formula)
    return "\\mapsto" in subject or not re.search(
        r"[+|\[]|\\(frac|sum|int)", re.sub(r"_\{[^{}]*\}", "", subject)
    )


def _heads(subject: str) -> frozenset[str]:
    """The X of "X_1, ..., X_n", and the p of "p(x)"."""
    return letters_in(re.sub(r"[_^]\s*(\{[^{}]*\}|\\?\w)|(?<=[\w}])\([^()]*\)", "", subject))
