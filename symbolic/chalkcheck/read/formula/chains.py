"""A formula of the notes, as chains of links."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from itertools import pairwise

from chalkcheck.notions.defined.proportion import PROPORTIONAL
from chalkcheck.notions.defined.rates import is_a_rate
from chalkcheck.notions.registry import spelled
from chalkcheck.read.formula import layout, limits
from chalkcheck.read.formula.conventions import occurrences
from chalkcheck.read.formula.drafts import Draft, parse_clause
from chalkcheck.read.formula.evidence.declarations import is_distribution
from chalkcheck.read.formula.interpret import Interpretation, interpret
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning.arithmetic import Rough
from chalkcheck.read.formula.scope import Scope, signature
from chalkcheck.read.formula.syntax.grammar import BOTH_SIGNS, Grammar
from chalkcheck.read.formula.syntax.tree import Conditional, Distribution, Key, Node, Symbol
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, written
from chalkcheck.read.formula.tex.scanner import LABELLING, braced_claims, scan
from chalkcheck.read.formula.tex.spellings import BELONGING, DEFINING, ROUGH
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    ONE,
    SIGMA_ALGEBRA,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    any_of,
    bind,
    conjuncts,
    fits,
    in_order,
    number,
    sqrt,
    substitute,
    variable,
)
from chalkcheck.terms.opaque import spine, template_of

_TIMES = ("t", "T", "d", "l", r"\ell", r"\tau")


class Kind(StrEnum):
    PLAIN = auto()
    DEFINITION = auto()  # := and its kin
    APPROXIMATE = auto()  # ≈, ≲, O(·)
    MEMBERSHIP = auto()  # ∈, ∼, ⊆, →
    LABEL = auto()  # a brace has a name under it


_SIGNS = {Kind.APPROXIMATE: ROUGH, Kind.DEFINITION: DEFINING, Kind.MEMBERSHIP: BELONGING}


@dataclass(frozen=True)
class Link:
    offset: int  # of the relation sign in the text
    kind: Kind
    sides: tuple[str, str]  # as they were typed
    claim: Term | None = None
    unread: str = ""
    alternatives: tuple[Term, ...] = ()  # the other readings
    defines: tuple[Term, Term] | None = None  # a symbol and its value, if it has the shape of a definition
    guessed: tuple[Term, ...] = ()  # taken with no evidence as integers, or as constant under an E
    remarks: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    rivals: tuple[tuple[str, Term], ...] = ()  # a proviso, and the claim as it is read without that


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]
    connective: str = ""  # "iff", "implies" or "impliedby", if one comes before it
    aside: bool = False  # it follows "where" or "since", and explains the chain before
    conditions: tuple[Term, ...] = ()
    general: tuple[Term, ...] = ()  # the variables that "for all" names
    unread_conditions: tuple[str, ...] = ()
    braced: bool = False  # it is an aside that a brace under the formula makes


@dataclass(frozen=True)
class Formula:
    chains: tuple[Chain, ...] = ()
    continues: bool = False  # its first side is the last side of the previous formula
    last: Draft | None = field(default=None, repr=False)  # for a formula that continues this one
    text: str = field(default="", repr=False)


def read_formula(text: str, scope: Scope, previous: Formula | None = None) -> Formula:
    """Read all that can be read. A side that cannot costs only the links that touch it."""
    try:
        atoms = scan(text)
    except Unread as error:
        return _unread(text, 0, str(error))
    drafts = layout.drafts(atoms)
    if not any(draft.signs for draft in drafts) and re.search(r"[=<>]|\\[lg]e", text):
        for atom in atoms:  # an error may have swallowed the relation sign
            if atom.kind == "error" and atom.end - atom.start > 1:
                return _unread(text, atom.start, atom.text)
    braced = (each for claim in braced_claims(text) if drafts for each in layout.drafts(claim)[:1])
    drafts += [replace(each, aside=True, braced=True) for each in braced]
    typed = [[_typed(text, side) for side in draft.sides] for draft in drafts]
    continues = False
    if previous and (last := previous.last) and drafts and drafts[0].signs and not drafts[0].sides[0]:
        # The sign may be written at the end of one display and again in the next.
        continues, side = True, last.sides[-2 if last.signs and not last.sides[-1] else -1]
        drafts[0].sides[0], typed[0][0] = side, _typed(previous.text, side)
        drafts[0].clauses += last.clauses
        drafts[0].hedges += last.hedges
    elif drafts and drafts[0].sides[0] and drafts[0].sides[0][0].sign == "+" and previous is not None:
        drafts[0].sides[0] = (Atom("error", "the '+' goes on from the previous display", 0, 0),)
    grammar = scope.grammar([atoms, *(draft.sides[0] for draft in drafts[:1] if continues)])
    chains = tuple(
        _ChainReader(draft, scope, grammar).chain(sides)
        for draft, sides in zip(drafts, typed, strict=True)
        if draft.signs
    )
    main = [draft for draft in drafts if not draft.aside]
    return Formula(chains, continues, main[-1] if main else None, text)


def _unread(text: str, offset: int, reason: str) -> Formula:
    link = Link(offset, Kind.PLAIN, (text.strip()[:200], ""), unread=reason)
    return Formula((Chain((link,)),))


def _typed(text: str, side: Atoms) -> str:
    placed = [atom for atom in side if atom.end]
    return text[min(atom.start for atom in placed) : max(atom.end for atom in placed)] if placed else ""


def _kind(sign: str, right: Node | Unread) -> Kind:
    if sign == r"\sim":
        return Kind.MEMBERSHIP if isinstance(right, Node) and is_distribution(right) else Kind.APPROXIMATE
    return next((kind for kind, signs in _SIGNS.items() if sign in signs), Kind.PLAIN)


def _variable_of(density: Node | Unread) -> Atoms:
    """The θ of p(θ | x) or of f(θ)."""
    match density:
        case Conditional((point,)) | Symbol(_, _, (point,)) if point.letter:
            return point.source
    return ()


class _ChainReader:
    def __init__(self, draft: Draft, scope: Scope, grammar: Grammar) -> None:
        self.draft, self.scope, self.grammar = draft, scope, grammar
        self.conditions: list[Node] = []
        self.general: list[str] = []
        self.unread = list(draft.hedges)
        self.parses: dict[tuple[int, frozenset[str]], Node | Unread] = {}
        grammars = [replace(grammar, doubts={}) for _ in draft.sides]
        self.sides = [draft.side(position, each) for position, each in enumerate(grammars)]
        self.doubts = [list(each.doubts) for each in grammars]
        self.statements = [self.statement(at, *sides) for at, sides in enumerate(pairwise(self.sides))]
        for clause in draft.clauses:
            self.clause(clause)

    def clause(self, atoms: Atoms) -> None:
        try:
            general, condition = parse_clause(atoms, self.grammar)
            if condition is not None:
                interpret([condition], [], self.scope)
                self.conditions.append(condition)
            self.general += general
        except Unread:
            self.unread.append(written(atoms))

    def chain(self, typed: Sequence[str]) -> Chain:
        results = [self.link(position, typed) for position in range(len(self.statements))]
        readings = [reading for _, reading in results if reading is not None]
        conditions = (part for each in readings for term in each.terms[:-1] for part in conjuncts(term))
        symbols = (pair for each in readings for pair in each.context.record.symbols.items())
        general = {each for key, each in symbols if key in map(Key, self.general)}
        return Chain(
            tuple(link for link, _ in results),
            self.draft.connective,
            self.draft.aside,
            tuple(dict.fromkeys(conditions)),
            tuple(in_order(general)),
            tuple(self.unread),
            self.draft.braced,
        )

    def side(self, position: int, flipped: frozenset[str]) -> Node | Unread:
        """The side with those doubts settled the other way. It shares no node with the usual reading."""
        flipped = frozenset() if flipped.isdisjoint(self.doubts[position]) else flipped
        if (position, flipped) not in self.parses:
            grammar = replace(self.grammar, flipped=flipped, doubts={})
            self.parses[position, flipped] = self.draft.side(position, grammar)
        return self.parses[position, flipped]

    def statement(self, position: int, left: Node | Unread, right: Node | Unread) -> Node | Unread:
        """The link as a proposition, in which ≈ counts as =."""
        sign = self.draft.signs[position]
        if isinstance(left, Distribution) and not spelled(left.name):  # X ∼ p(x) = … goes on of the density
            with suppress(Unread):
                left = self.grammar.parse(self.draft.sides[position])
        is_numerical = isinstance(left, Node) and not left.free
        if (sign.text == r"\approx" or (sign.text == r"\sim" and is_numerical)) and not sign.sub:
            sign = replace(sign, text="=") if _kind(sign.text, right) is Kind.APPROXIMATE else sign
        if sign.text == r"\propto" and not sign.sub:
            sign = replace(sign, sub=_variable_of(self.sides[0]))
        return self.draft.link(sign, left, right, self.grammar)

    def read(self, position: int, statement: Node | Unread, scope: Scope) -> Interpretation:
        """The links before and after it are evidence of what its symbols are."""
        if isinstance(statement, Unread):
            raise statement
        around = (self.statements[i] for i in (position - 1, position + 1) if 0 <= i < len(self.statements))
        neighbours = [each for each in around if isinstance(each, Node)]
        return interpret(self.conditions, [statement], scope, neighbours)

    def link(self, position: int, typed: Sequence[str]) -> tuple[Link, Interpretation | None]:
        sign, rows = self.draft.signs[position], self.draft.rows[position]
        remarks = [sign.note, written(sign.sup)] + [remark for row in rows for remark in row.remarks]
        link = Link(
            sign.start,
            Kind.LABEL if sign.note == LABELLING else _kind(sign.text, self.sides[position + 1]),
            (typed[position], typed[position + 1]),
            remarks=tuple(filter(None, remarks)),
            labels=tuple(label for row in rows for label in row.labels),
        )
        others = self.alternatives(position)
        try:
            reading = self.read(position, self.statements[position], self.scope)
        except Rough as error:
            return replace(link, kind=Kind.APPROXIMATE, unread=str(error)), None
        except Unread as error:
            if len({each.terms for each in others}) != 1:
                return replace(link, unread=str(error)), None
            reading = others[0]  # only one reading makes sense
        claim = reading.terms[-1]
        if PROPORTIONAL.arguments(claim):
            return replace(link, kind=Kind.PLAIN, claim=claim), reading
        if is_a_rate(claim):
            return replace(link, kind=Kind.APPROXIMATE, claim=claim), reading
        alternatives = tuple(dict.fromkeys(each.terms[-1] for each in others if each.terms[-1] != claim))
        if signs := sum(BOTH_SIGNS in each for each in self.doubts[position : position + 2]):
            if len(alternatives) != 1:
                return replace(link, unread=r"cannot tell which formulas '\pm' stands for"), None
            # x = ±1 offers a choice, where sin(a ± b) = … ± … says two things.
            choice = signs == 1 and claim.op is Op.EQ
            claim, alternatives = (any_of if choice else all_of)([claim, *alternatives]), ()
        exact = sign.text not in (r"\gets", r"\approx", r"\sim")
        defines = _definition(claim, rightwards=sign.text == "=:") if exact else None
        guessed = (*_guessed(claim, reading), *_guessed_whole(claim, reading))
        rivals = tuple((proviso, terms[-1]) for proviso, terms in reading.rivals())
        plainer = (*(term for _, term in rivals), *self.unborrowed(position, reading))
        alternatives += tuple(each for each in plainer if each != claim)
        link = replace(link, claim=claim, alternatives=alternatives, defines=defines, guessed=guessed)
        return replace(link, rivals=rivals), reading

    def unborrowed(self, position: int, reading: Interpretation) -> list[Term]:
        """The claim without what only other sections say of its symbols, as they may have been reused."""
        usage, symbols = self.scope.usage, reading.context.record.symbols
        if any(("shape", key) in usage.lenders or ("randomness", key) in usage.lenders for key in symbols):
            scope = replace(self.scope, usage=usage.own)
            with suppress(Unread):
                return [self.read(position, reading.statements[-1], scope).terms[-1]]
        return []

    def alternatives(self, position: int) -> list[Interpretation]:
        doubts = list(dict.fromkeys(self.doubts[position] + self.doubts[position + 1]))
        ways = [frozenset(doubts)] * (len(doubts) > 1) + [frozenset({doubt}) for doubt in doubts]
        found = []
        for flipped in ways[: limits.MOST_READINGS]:
            claim = self.statement(position, self.side(position, flipped), self.side(position + 1, flipped))
            with suppress(Unread):
                found.append(self.read(position, claim, self.scope))
        return [each for each in found if not _takes_the_log_of_one(each.terms[-1])]


def _takes_the_log_of_one(claim: Term) -> bool:
    """Nobody means (log 1)/δ by log 1/δ."""
    return any(each.op in (Op.LN, Op.LOG) and each.args[0] == ONE for each in occurrences(claim))


def _guessed(claim: Term, reading: Interpretation) -> tuple[Term, ...]:
    operands = (each for term in occurrences(claim) if term.op in MOMENTS for each in term.args[:-2])
    beneath = {each for operand in operands for each in operand.free}
    scope = replace(reading.context.scope, stated=reading.stated)
    return tuple(
        in_order(
            each
            for key, each in reading.context.record.symbols.items()
            if each in beneath and not (each.random or key.arguments or key in reading.constants)
            if signature(each.sort)[1] != SIGMA_ALGEBRA and not scope.is_constant(each)
        )
    )


def _guessed_whole(claim: Term, reading: Interpretation) -> tuple[Term, ...]:
    """A time that is a subscript elsewhere may be real here."""
    declared = {key.name for key, whole in reading.stated.whole.items() if whole}
    times = (each for each in claim.free if each.sort == INTEGER and each.name in _TIMES)
    return tuple(in_order(each for each in times if each.name not in declared))


def _definition(claim: Term, rightwards: bool) -> tuple[Term, Term] | None:
    """The symbol and its value, if one side is x, xₜ or f(x) and the symbol is absent from the other."""
    if claim.op not in (Op.EQ, Op.IFF):
        return None
    for side, value in (claim.args[::-1], claim.args) if rightwards else (claim.args, claim.args[::-1]):
        symbol, applications = spine(side)
        parameters = [each.args[1] for each in applications]
        for square in (each for each in parameters if each.op is Op.POW and each.args[1] == number(2)):
            if (sigma := square.args[0]).op is Op.VARIABLE and sigma.name == r"\sigma":  # as in ℓ(μ, σ²)
                s = variable(sigma.name + "^2")
                value = substitute(value, {square: s, sigma**4: s**2, sigma: sqrt(s)})
                parameters[parameters.index(square)] = s
        if symbol.op is not Op.VARIABLE or symbol in value.free or len(set(parameters)) < len(parameters):
            continue
        if not re.fullmatch(r"(\\operatorname\{\w+\}\(#1.*)?", template_of(symbol) or ""):
            continue  # |A| = 4 does not define the size of every set
        if any(
            each.op is not Op.VARIABLE or each.random or isinstance(each.sort, Function)
            for each in parameters
        ):
            continue
        with suppress(SortError):
            for application, parameter in zip(reversed(applications), reversed(parameters), strict=True):
                wanted = application.args[0].sort
                assert isinstance(wanted, Function)
                widened = variable(parameter.name, wanted.argument)
                value = bind(widened, substitute(value, {parameter: widened}))
            if fits(value.sort, symbol.sort) and (symbol.random or not value.random):
                return symbol, value
    return None
