"""A script's own way of writing a formula, which may differ from the checked one in order and grouping alone.

The author's LaTeX is never copied to the page. It is read as a term, compared, and printed afresh.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import prod

from chalkcheck.messages import InputError
from chalkcheck.read.formula import Scope, Unread, read_assumption, read_formula
from chalkcheck.report.handout.course import Course, nested
from chalkcheck.report.handout.factors import Habits
from chalkcheck.report.handout.screening import objection, tokens_of
from chalkcheck.script.document import Block, Derivation, Local, Notation, Prose, Theorem
from chalkcheck.steps import Result, Role, Step
from chalkcheck.terms import (
    PROPOSITION,
    Function,
    Op,
    Term,
    all_of,
    bind,
    conjuncts,
    fits,
    free_variables,
    rational,
    unbind,
)
from chalkcheck.terms.printing import latex

_MIRRORS = {Op.GE: Op.LE, Op.GT: Op.LT}
_SYMMETRIC = {Op.EQ, Op.NE, Op.IFF, Op.OR, Op.MIN, Op.MAX}


def restyled(course: Course) -> Course:
    """With factors in the author's order, and each formula that a script `show`s replaced where it stands."""
    blocks = [each for document in course.documents for each in nested(document.blocks)]
    forms = {each.formula: _read(each) for each in blocks if isinstance(each, Notation)}
    links = {link.key for each in blocks if isinstance(each, Derivation) for link in each.links}
    styles = _Styles(forms, links, Habits(course.documents))
    documents = tuple(
        replace(each, blocks=tuple(map(styles.block, each.blocks))) for each in course.documents
    )
    results = {key: Result(styles.step(each.step), each.outcome) for key, each in course.results.items()}
    return replace(course, documents=documents, results=results)


def _scope_of(formula: Term) -> Scope:
    symbols = free_variables(formula)
    return Scope().declare(*symbols).constant(*(each for each in symbols if not each.random))


@lru_cache(maxsize=256)
def is_readable(hypothesis: Term) -> bool:
    try:
        read_assumption(latex(hypothesis), _scope_of(hypothesis))
    except Unread:
        return False
    return True


def _read(notation: Notation) -> Term:
    formula, place = notation.formula, notation.place
    statement, scope = formula.sort == PROPOSITION, _scope_of(formula)
    chains = read_formula(notation.written + " = 0" * (not statement), scope).chains
    links = [link for chain in chains for link in chain.links]
    claims = [link.claim for link in links if link.claim is not None]
    if not claims or len(claims) < len(links):
        cause = next((link.unread for link in links if link.unread), "it is no formula")
        raise InputError(f"`show` cannot read {notation.written}: {cause}", place.file, place.line)
    written = all_of(claims) if statement or len(claims) > 1 else claims[0].args[0]
    qualified = any(chain.conditions or chain.connective for chain in chains)
    if qualified or not fits(written.sort, formula.sort) or _form(written) != _form(formula):
        text = f"`show` may only reorder and regroup {latex(formula)}, and {notation.written} does more"
        raise InputError(text, place.file, place.line)
    if reason := objection(tokens_of(latex(written))):  # Its bound variables have the author's spelling.
        raise InputError(f"`show` cannot set {notation.written}: {reason}", place.file, place.line)
    return written


def _form(term: Term) -> Hashable:
    """The same for two terms only if they have the same value, and are defined at the same points."""
    if term.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.NUMBER) or _reciprocal(term) is not None:
        summands = list(_summands(term, 1))
        scale, factors = summands[0]
        if len(summands) == 1 and scale == 1 and len(factors) == 1 and factors[0][1] == 1:
            return factors[0][0]
        return Op.ADD, _bag([(scale, _bag(factors)) for scale, factors in summands])
    forms = [_form(part) for part in (conjuncts(term) if term.op is Op.AND else term.args)]
    if term.op in _MIRRORS:
        return _MIRRORS[term.op], 0, tuple(reversed(forms))
    if term.op in _SYMMETRIC or term.op is Op.AND:
        return term.op, _bag(forms)
    if not forms:
        return term
    return (
        term.op,
        (term.data, term.sort.argument) if isinstance(term.sort, Function) else term.data,
        tuple(forms),
    )


Product = tuple[Fraction, list[tuple[Hashable, int]]]  # a number, and factors with the power 1 or −1


def _summands(term: Term, sign: int) -> Iterator[Product]:
    if term.op is Op.ADD:
        for part in term.args:
            yield from _summands(part, sign)
    elif term.op is Op.NEG and term.args[0].op is not Op.ADD:
        yield from _summands(term.args[0], -sign)
    else:
        scale, factors = _product(term, 1)
        yield sign * scale, factors


def _product(term: Term, power: int) -> Product:
    """Nothing is cancelled, and a fraction is not turned over, as either would change where it is defined."""
    if term.op is Op.NUMBER and term.value:
        return term.value**power, []
    if term.op is Op.NEG:
        scale, factors = _product(term.args[0], power)
        return -scale, factors
    if term.op is Op.MUL or (term.op is Op.DIV and power == 1):
        powers = [1, -1] if term.op is Op.DIV else [power] * len(term.args)
        parts = list(map(_product, term.args, powers))
        return prod((scale for scale, _ in parts), start=Fraction(1)), [x for _, each in parts for x in each]
    if power == 1 and (denominator := _reciprocal(term)) is not None:
        return _product(denominator, -1)
    return Fraction(1), [(term if term.op is Op.NUMBER else _form(term), power)]


def _reciprocal(term: Term) -> Term | None:
    """The x³ of x⁻³."""
    exponent = rational(term.args[1]) if term.op is Op.POW else None
    if exponent is None or exponent >= 0 or exponent.denominator != 1:
        return None
    return term.args[0] if exponent == -1 else term.args[0] ** -exponent


def _bag(items: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(items).items())


class _Styles:
    def __init__(self, styles: Mapping[Term, Term], links: Collection[str], habits: Habits) -> None:
        self.styles, self.links, self.habits = styles, links, habits
        self._done: dict[int, tuple[Term, Term]] = {}  # by identity, as equal terms may differ in spelling

    def term(self, term: Term) -> Term:
        if id(term) not in self._done:
            self._done[id(term)] = term, self._styled(term)
        return self._done[id(term)][1]

    def _styled(self, term: Term) -> Term:
        if term in self.styles:
            return self.styles[term]
        if term.op is Op.LAMBDA:
            bound, body = unbind(term)
            return bind(bound, self.term(body)).spelled(term.spelling)
        term = self.habits.ordered(term) if term.op is Op.MUL else term
        return term.with_args(*map(self.term, term.args))

    def step(self, step: Step) -> Step:
        return replace(
            step,
            claim=None if step.claim is None else self.claim(step),
            assumptions=tuple(part for each in step.assumptions for part in conjuncts(self.term(each))),
            definitions=tuple((symbol, self.term(value)) for symbol, value in step.definitions),
        )

    def claim(self, step: Step) -> Term:
        """A definition keeps its name on the left, and a link of a chain its direction."""
        assert step.claim is not None
        if step.role is Role.DEFINITION or step.key in self.links:
            return step.claim.with_args(*map(self.term, step.claim.args))
        return self.term(step.claim)

    def block(self, block: Block) -> Block:
        match block:
            case Prose(parts):
                return Prose(tuple(self.term(part) if isinstance(part, Term) else part for part in parts))
            case Local(variables, conditions, body):
                return Local(variables, tuple(map(self.term, conditions)), tuple(map(self.block, body)))
            case Theorem():
                setting, proof = (tuple(map(self.block, part)) for part in (block.setting, block.proof))
                return replace(block, setting=setting, proof=proof)
        return block
