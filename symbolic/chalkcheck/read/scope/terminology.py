"""The words that the text defines, such as "σ-sub-Gaussian", and what they say wherever they are used."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from chalkcheck.read.prose.clauses import Scale
from chalkcheck.read.scope.facts import Fact, Standing
from chalkcheck.read.scope.symbols import arguments, head, variables
from chalkcheck.terms import (
    ZERO,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    forall,
    implies,
    sqrt,
    substitute,
    unbind,
    unfold,
    variable,
)


@dataclass(frozen=True)
class Explanation:
    subject: Term
    parameter: Term
    scale: Scale
    laws: tuple[Term, ...]

    @staticmethod
    def of(subject: Term, parameter: Term, scale: Scale, facts: Sequence[Fact]) -> "Explanation":
        return Explanation(subject, parameter, scale, tuple(map(_as_law, facts)))

    @property
    def is_of_random_variables(self) -> bool:
        return any(
            each.random and each.name == head(self.subject).name for each in variables(all_of(self.laws))
        )

    def said_of(self, pairs: Term, scale: Scale) -> Term:
        """For each relation between a subject and a parameter, under its quantifiers, what the word says."""
        if pairs.op is Op.FORALL:
            index, body = unbind(pairs.args[0], self.laws)
            return forall(index, self.said_of(body, scale))
        if pairs.op is Op.IMPLIES:
            return implies(pairs.args[0], self.said_of(pairs.args[1], scale))
        subject, parameter = pairs.args
        if scale and self.scale and scale is not self.scale and parameter != ZERO:
            parameter = parameter**2 if scale is Scale.DEVIATION else sqrt(parameter)
        elif scale is Scale.VARIANCE and not self.scale and self.parameter.op is not Op.POW:
            raise SortError("its parameter may be a variance or a deviation")
        changes = dict(self._subjects(subject)) | (
            {self.parameter: parameter} if self.parameter.free and parameter != ZERO else {}
        )
        return substitute(all_of(self.laws), changes)

    def is_whole(self, statement: Term, pairs: Term) -> bool:
        """Is no symbol of the definition left over, as σ is if "sub-Gaussian" is used with no parameter?"""
        given = {each.name for each in variables(pairs)}
        own = (each for each in variables(statement) if not each.name.startswith(r"\mathord"))
        return all(each.name in given for each in own)

    def _subjects(self, new: Term) -> Iterator[tuple[Term, Term]]:
        """The name of a function is read as a number where it stands alone."""
        for old in (each for each in variables(all_of(self.laws)) if each.name == head(self.subject).name):
            if not isinstance(old.sort, Function) or arguments(self.subject):
                yield old(*arguments(self.subject)), new
            else:
                if head(new).op is not Op.VARIABLE:
                    raise SortError("only a name can stand for a function")
                sort = old.sort
                for index in reversed(arguments(new)):
                    sort = Function(index.sort, sort)
                yield old, variable(head(new).name, sort, random=old.random)(*arguments(new))


def meaning_for(
    pair: Term, scale: Scale, explanations: Sequence[Explanation]
) -> tuple[Explanation, Term] | None:
    """A word may be defined for numbers and again for vectors. The first definition that fits is meant."""
    for each in explanations:
        with suppress(SortError):
            return each, each.said_of(pair, scale)
    return None


def _as_law(fact: Fact) -> Term:
    ranges = [each.term for each in fact.given if not each.defines and each.term.free & {*fact.general}]
    local = [
        (x.term, x.value) for x in fact.given if x.value is not None and x.standing is not Standing.STANDING
    ]
    return forall(fact.general, unfold(implies(all_of(ranges), fact.term), local))
