"""Writing out the notions of a step, so that the kernel can prove or refute it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.notion import BY_DEFINITION, Known, Notion
from chalkcheck.notions.registry import notion_of, notions_in
from chalkcheck.terms import (
    TRUE,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    bind,
    conjuncts,
    forall,
    free_variables,
    implies,
    unbind,
)
from chalkcheck.terms.opaque import spine

_LARGEST = 5_000  # parts of a term; beyond that it stays folded


class Unfolding:
    def __init__(self, claim: Term, assumptions: tuple[Term, ...], unusual: frozenset[str]) -> None:
        self.known = Known(claim, assumptions, unusual)
        overruled = set(map(_defined_by, assumptions))
        found = notions_in(claim, *assumptions)
        found += dict.fromkeys(each.base for each in found if each.base and each.base not in found)
        self.notions = [each for each in found if each not in overruled]
        self._done: dict[int, tuple[Term, Term]] = {}

    def __call__(self, term: Term) -> Term:
        if id(term) not in self._done:  # Equal terms may be spelled differently.
            self._done[id(term)] = term, term
            with suppress(SortError):
                self._done[id(term)] = term, self._unfolded(self._with_its_parts(term))
        return self._done[id(term)][1]

    def _with_its_parts(self, term: Term) -> Term:
        if term.op is not Op.LAMBDA:
            return term.with_args(*map(self, term.args))
        bound, body = unbind(term, [self.known.claim, *self.known.assumptions])
        return term if self(body) == body else bind(bound, self(body)).spelled(term.spelling)

    def _unfolded(self, term: Term) -> Term:
        for notion in self.notions:
            with suppress(SortError):
                if notion.meaning and (arguments := notion.arguments(term)) is not None:
                    meant = notion.meaning(self.known, *arguments)
                else:
                    meant = notion.around and notion.around(self.known, term)
                if meant is not None and meant.size <= _LARGEST:
                    return meant
        return term

    @cached_property
    def claim(self) -> Term:
        return self(self.known.claim)

    @property
    def usual(self) -> list[str]:
        """The conventions that a script accepts by naming a notion. None gives its functions a meaning."""
        letters = free_variables(self.known.claim, *self.known.assumptions, self.claim, *self.assumptions)
        functions = (x for x in letters if isinstance(x.sort, Function) and not x.random)
        initials = tuple(x.name.partition("_")[0] for x in functions)
        return [each for each in self.known.conventions if not each.startswith(initials)]

    @cached_property
    def assumptions(self) -> tuple[Term, ...]:
        """With the facts about what stays folded."""
        claim, assumed = self.claim, [self(each) for each in self.known.assumptions]
        for position, said in enumerate(self.known.assumptions):
            others = (claim, *assumed[:position], *assumed[position + 1 :])
            if (x := _drawn_in(said)) is not None and not any(x in each.free for each in others):
                assumed[position] = all_of(
                    each for each in conjuncts(assumed[position]) if x not in each.free
                )
        assumed += self.known.granted
        for notion in self.notions:
            with suppress(SortError):
                facts = notion.facts(self.known, notion.uses(claim, *assumed)) if notion.facts else ()
                assumed += [part.spelled(BY_DEFINITION) for each in facts for part in conjuncts(each)]
        return tuple(dict.fromkeys(part for each in assumed for part in _parts(each) if part != TRUE))


@lru_cache(maxsize=256)
def unfolding(claim: Term, assumptions: tuple[Term, ...], unusual: frozenset[str]) -> Unfolding:
    return Unfolding(claim, assumptions, unusual)


def _parts(assumption: Term) -> Iterator[Term]:
    """Each thing that a law says of every Xᵢ is a fact of its own, so that a proof takes what it needs."""
    for part in conjuncts(assumption):
        i, body = unbind(part.args[0]) if part.op is Op.FORALL and part.random else (None, part)
        if i is not None and body.op is Op.IMPLIES and body.args[1].op is Op.AND:
            yield from (forall(i, implies(body.args[0], each)) for each in conjuncts(body.args[1]))
        else:
            yield part


def _drawn_in(assumption: Term) -> Term | None:
    """The X of X ∼ N(0, 1). There is such an X, so if nothing else speaks of it, it can go."""
    match FOLLOWS.arguments(assumption):
        case [Term(Op.VARIABLE) as x, law] if notion_of(spine(law)[0]) and not law.random:
            return x
    return None


def _defined_by(assumption: Term) -> Notion | None:
    """An author who says what a notion is, for any arguments, overrules its definition here."""
    while assumption.op is Op.FORALL:
        assumption = unbind(assumption.args[0])[1]
    if assumption.op is not Op.EQ:
        return None
    symbol, applications = spine(assumption.args[0])
    is_general = applications and all(each.args[1].op is Op.VARIABLE for each in applications)
    notion = notion_of(symbol)
    return (
        notion if notion and notion.spellings and is_general and not notions_in(assumption.args[1]) else None
    )
