"""How a text writes each letter: before a bracket as a function, or in arithmetic as a factor."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Self

from chalkcheck.read.formula.tex.atoms import ROUND, SQUARE, Atom, Atoms, has, split, unplaced, walk, written
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital
from chalkcheck.read.formula.tex.spellings import INEQUALITIES, TIMES

Head = tuple[str, bool]  # a name, and whether it has a subscript

_ARITHMETIC = TIMES | INEQUALITIES | {"+", "-", "/"}
_RANGED = {r"\sum", r"\prod", r"\int"}
_COUNTERS = frozenset("HIJKLMNT")
_INFORMATION = re.compile(r"\\mid|\\mathcal\{[FGH]\}|independent|measurable")
_SHORT_WORD = re.compile(r"up|(?=.*[eo])[A-Za-z][a-z]{2,}")  # as in y_{low}, for e and o are no indices
TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathsf{T}")
SEPARATORS = (",", ";", r"\mid", r"\|")  # of arguments
_MARKS = {"*", "+", "-", r"\dagger", r"\circ", r"\perp"}
ROUNDS = re.compile(r"[ijkstnK]|[ijkstnKT] [-+] \d")  # as a superscript


class Sense(StrEnum):
    """What a text may make of notation that usually means something else."""

    BRACKETS = auto()  # those of this shape do more than group
    ITERATE = auto()  # a superscript on this letter, or on any, counts the rounds
    TRANSPOSE = auto()  # this superscript is one, as in 𝐱ᵗ𝐱
    NO_NUMBER = auto()  # the letter is a set or an operator, whose sums and products have other laws
    NO_MEAN = auto()  # the barred letter is no sample mean
    NO_CONSTANT = auto()  # the letter is a variable, even if it is e, π or Γ
    NO_CHANCE = auto()  # P(A) is no probability
    BEFORE = auto()  # the σ-algebra of a round holds only what came before that round
    SAMPLE = auto()  # the Xᵢ are a sample, so that a bare X may stand for any one of them
    OTHER_LAW = auto()  # the law with these parameters may have other values, as U(1, 6) has for a die


def split_name(atom: Atom) -> tuple[str, Atoms, int, Atoms]:
    r"""A letter's name with the scripts that are part of it, its subscript, its primes, and its exponent."""
    name = atom.text if atom.kind == "letter" else rf"\mathrm{{{atom.text}}}"
    if not atom.scripted:
        return name, (), 0, ()
    primes = next((count for count, each in enumerate(atom.sup) if each.sign != r"\prime"), len(atom.sup))
    sub, sup = atom.sub, atom.sup[primes:]
    marks = next((count for count, each in enumerate(sup) if each.sign != "*"), len(sup))
    if sup and (all(each.sign in _MARKS for each in sup) or _is_label(sup)):
        marks = len(sup)
    if sub and (
        all(each.sign in _MARKS or each.sign == r"\infty" for each in sub) or _is_label(sub, is_low=True)
    ):
        name, sub = name + script("_", sub), ()
    return name + script("^", sup[:marks]), sub, primes, sup[marks:]


def _is_label(atoms: Atoms, *, is_low: bool = False) -> bool:
    upright = len(atoms) == 1 and re.fullmatch(r"\\math(rm|sf)\{[^Tc]\}", atoms[0].text)
    words = all(each.kind in ("word", "operator", "text") and not each.scripted for each in atoms)
    acronym = len(atoms) > 2 and all(re.fullmatch("[A-T]", each.text) and not each.scripted for each in atoms)
    letters = "".join("?" if each.scripted or len(each.text) > 1 else each.text for each in atoms)
    return bool(upright) or words or acronym or bool(is_low and _SHORT_WORD.fullmatch(letters))


def is_tag(atom: Atom, counters: Container[str] = ()) -> bool:
    """A capital in a subscript is part of the name, as in σ_X, unless it is one that counts things."""
    capital = atom.kind == "letter" and is_capital(atom.text) and not atom.scripted
    return capital and atom.text not in _COUNTERS and atom.text not in counters


def script(mark: str, atoms: Atoms) -> str:
    text = re.sub(r"\\operatorname\{(min|max)\}", r"\\\1", written(atoms)).replace("operatorname", "mathrm")
    return "" if not text else mark + text if len(text) == 1 else f"{mark}{{{text}}}"


def is_plain_argument(inside: Atoms) -> bool:
    """Nobody writes a product as a(b) or a(b, c), so such brackets hold an argument."""
    if has(inside, {*SEPARATORS, "="}):
        return True
    return not has(inside, {"+", "-", "/"}) and all(atom.kind != "frac" for atom in inside)


def looks_like_a_call(bracket: Atom, *, raised: bool) -> bool:
    """σ²(x) does, but σ²(XᵀX) is as likely a product."""
    is_long = len(bracket.inside) > 1 and not has(bracket.inside, SEPARATORS)
    return is_plain_argument(bracket.inside) and not (bracket.spaced or (raised and is_long))


def is_a_multiple(bracket: Atom) -> bool:
    """p(2q) is as likely a product as a call."""
    return len(bracket.inside) == 2 and bracket.inside[0].kind == "number"


@dataclass
class Habits:
    calls: Counter[Head] = field(default_factory=Counter)
    factors: Counter[Head] = field(default_factory=Counter)
    raised: Counter[Head] = field(default_factory=Counter)  # as the a of a²(b + c) is
    bare: set[Head] = field(default_factory=set)  # those that stand somewhere with no bracket after them
    points: set[Head] = field(default_factory=set)  # those that are an argument, as t is in g(t)
    signatures: dict[Head, Atom] = field(default_factory=dict)  # the bracket of a call such as ℓ(μ, σ²)
    called_elsewhere: frozenset[Head] = frozenset()  # the functions of the course's other sections
    sequences: set[str] = field(default_factory=set)  # the names that take a subscript other than a numeral
    indexed: set[str] = field(default_factory=set)  # those of them that take a small letter
    iterated: set[str] = field(default_factory=set)  # those with a rule such as xᵏ⁺¹ = xᵏ − g
    horizons: set[str] = field(default_factory=set)  # the letters that end a sum, and the T of γᵀ⁺¹
    summed: set[str] = field(default_factory=set)  # those that a sum runs over
    integrated: set[str] = field(default_factory=set)  # the letters that follow the d of an integral
    paired: dict[str, bool] = field(default_factory=dict)  # whether a letter first comes second under a ∑
    matrices: set[str] = field(default_factory=set)  # the capitals that are transposed or inverted
    primes_transpose: bool = False  # it has X′X, as econometrics does
    laws: set[str] = field(default_factory=set)  # the letters that stand as p does in KL(p ‖ q) and x ∼ p
    finite: set[str] = field(default_factory=set)  # the sets that are summed over
    bold_reals: bool = False  # it has x ∈ 𝐑ⁿ
    pi_varies: bool = False  # it has (1 − π) or V^π, so π is a probability or a policy
    information: bool = False  # it speaks of conditioning, independence or σ-algebras
    entropic: bool = False  # it has H(X | Y) or I(X; Y)
    expectation: bool = False  # a plain E is followed by a square bracket, or by |X|, (X) or exp
    senses: set[tuple[Sense, str]] = field(default_factory=set)

    def observe(self, *formulas: Atoms) -> Self:
        for atoms in formulas:
            self._row(atoms, False, dotted=any(atom.sign == r"\dots" for atom in walk(atoms)))
            self._rule(atoms)
        return self

    def _rule(self, atoms: Atoms) -> None:
        """It would be one for powers, as qᵏ⁺¹ = q qᵏ is, if the letter stood in it bare."""
        row = tuple(atom for atom in atoms if atom.sign != "&")
        if len(row) > 2 and row[0].kind == "letter" and row[1].sign in ("=", ":=", r"\gets"):
            if written(row[:1]) == "e" and any(is_capital(x.text) or x.text == "y" for x in row[2:]):
                self.senses.add((Sense.NO_CONSTANT, "e"))  # an error, as in e = Y − Xβ
            others = {written(each.sup) for each in walk(row[2:]) if each.text == row[0].text}
            step = re.fullmatch(r"([ktn]) \+ 1", written(row[0].sup))
            if step and others == {step[1]}:
                self.iterated.add(row[0].text)
            others -= {""} if any("arg" in each.text for each in row) else set()
            if others and all(map(ROUNDS.fullmatch, {written(row[0].sup), *others})):
                raised = (x for x in walk(row) if x.kind == "letter" and ROUNDS.fullmatch(written(x.sup)))
                is_a_step = written(row[0].sup) not in others
                self.senses.update((Sense.ITERATE, each.text) for each in raised if is_a_step)

    def _row(self, atoms: Atoms, arithmetic: bool, dotted: bool) -> None:
        for position, atom in enumerate(atoms):
            if atom.kind in ("letter", "word"):
                self._letter(atoms, position, arithmetic, dotted)
            elif atom.is_bracket(ROUND) and written(atom.sup) == r"\prime" and atoms[position + 1 :]:
                self.primes_transpose |= _is_a_row(atom, atoms[position + 1])
            if _is_transposed_by_t(atom, atoms[position + 1 : position + 3]):
                self.senses.add((Sense.TRANSPOSE, "t"))
            self.laws.update(_laws(atom, atoms[position + 1 : position + 3]))
            self.information = self.information or _INFORMATION.search(atom.text) is not None
            if written(atom.sup) in ("T + 1", "T - 1"):
                self.horizons.add("T")
            if atom.sign in (r"\sum", r"\prod"):
                self.horizons.update(*(each.letters for each in atom.sup))
                self.summed.update(each.text for each in atom.sub[:1] if each.kind == "letter")
                self.finite.update(written(each) for each in split(atom.sub, {r"\in"})[1:])
                for second in atom.sub[2:3]:
                    self.paired.setdefault(second.text, True)
            for part in atom.parts:
                self._row(part, atom.kind in ("frac", "sqrt", "binom"), dotted)
            self._row(atom.sub, False, dotted)
            self._row(atom.sup, atom.kind in ("letter", "number", "bracket") or atom.sign in _RANGED, dotted)

    def _custom(self, atoms: Atoms, position: int) -> None:
        atom, following = atoms[position], atoms[position + 1 : position + 2]
        called = bool(following) and following[0].is_bracket(ROUND)
        self.entropic |= called and atom.text in ("H", "I") and has(following[0].inside, {r"\mid", ";"})
        self.entropic |= called and atom.text == "H" and any(x.text == "log" for x in walk(atoms))
        if is_capital(atom.text) and atom.sup and not called:
            mark = written(atom.sup)
            twice = mark == r"\prime" and bool(following) and following[0].text == atom.text
            self.primes_transpose |= twice and following[0].sub == atom.sub
            if twice or mark in (*TRANSPOSES, "- 1") or (mark == "T" and bool(following)):
                self.matrices.add(atom.text)
        if is_capital(atom.text) and _is_in_a_form(atoms[max(position - 1, 0) : position], following):
            self.matrices.add(atom.text)
        if written(atom.sup) == r"\prime" and following:
            self.primes_transpose |= _is_a_primed_vector(atom, following[0])
        self.bold_reals |= atom.text == r"\mathbf{R}" and position > 0 and atoms[position - 1].sign == r"\in"
        self.pi_varies |= is_a_policy(atom)
        self.expectation |= written([atom]) == "E" and _is_averaged(atoms[position + 1 : position + 3])
        if _averages_an_error(atom, following):
            self.senses.add((Sense.NO_CONSTANT, "e"))
        if atom.text == r"\pi" and not atom.sup:
            self.pi_varies |= written(atoms[max(position - 2, 0) : position]) == "1 -" and not following

    def _letter(self, atoms: Atoms, position: int, arithmetic: bool, dotted: bool) -> None:
        name, sub, _, _ = split_name(atoms[position])
        head, before = (name, bool(sub)), atoms[max(position - 1, 0) : position]
        self.paired.setdefault(name, False)
        self._custom(atoms, position)
        if before and before[0].text in ("d", r"\mathrm{d}"):
            self.integrated.add(name)
        if any(atom.kind == "letter" and not is_capital(atom.text) for atom in sub):
            self.indexed.add(name)
        if sub and (dotted or any(atom.kind != "number" for atom in sub)):
            self.sequences.add(name)
        self._use(head, atoms, position, arithmetic)
        if len(sub) == 1 and (sub[0].kind == "number" or is_tag(sub[0])):  # It may be part of the name.
            self._use((name + script("_", sub), False), atoms, position, arithmetic)

    def _use(self, head: Head, atoms: Atoms, position: int, arithmetic: bool) -> None:
        name, _, primes, exponent = split_name(atoms[position])
        before, after = atoms[max(position - 1, 0) : position], atoms[position + 1 : position + 3]
        if before and before[0].sign in (r"\nabla", r"\partial"):
            self.calls[head] += bool(after) and after[0].is_bracket(ROUND)
        elif name == "E" and after and (after[0].is_bracket(SQUARE) or written(after[:1])[:2] == "|X"):
            self.expectation = True
        elif after and after[0].is_bracket(ROUND):
            if not is_a_multiple(after[0]):
                self.calls[head] += looks_like_a_call(after[0], raised=bool(exponent))
            self.raised[head] += bool(exponent)
            if all(
                len(each) == 1 and each[0].kind == "letter" for each in split(after[0].inside, (",", ";"))
            ):
                self.points.update((each.text, False) for each in after[0].inside if not each.scripted)
                self.signatures.setdefault(head, unplaced(replace(after[0], sub=(), sup=())))
        elif after and after[0].sign == ":" and has(atoms[position : position + 9], {r"\to"}):
            self.calls[head] += 1
        elif not primes and not written(after).startswith(r"\in \mathcal"):  # f ∈ ℱ may be a function
            self.factors[head] += arithmetic or bool(exponent) or _stands_as_a_number(before, after)
            self.bare.add(head)


def is_a_policy(atom: Atom) -> bool:
    """Is the superscript one, as in V^π and Q^{πₖ}?"""
    is_named = len(atom.sup) == 1 and atom.sup[0].kind == "letter" and atom.text not in ("e", "x", r"\pi")
    return is_named and (
        bare_letter(atom.sup[0].text) == r"\pi" or (atom.sup[0].text == r"\mu" and atom.text in "VQJ")
    )


def _is_averaged(after: Atoms) -> bool:
    """As what follows the E is in E exp(tX), in E maxᵢ Xᵢ and in E(X). An energy has E exp(−βE)."""
    if not after or any("E" in each.letters for each in after):
        return False
    is_an_exponential = after[0].text == "e" and bool(after[0].sup)
    is_a_variable = after[0].is_bracket(ROUND) and written(after[0].inside) in ("X", "Y", "Z")
    return is_an_exponential or is_a_variable or after[0].text in ("exp", "max", "sup")


def _averages_an_error(atom: Atom, following: Atoms) -> bool:
    """Nobody means Euler's number in 𝔼[e | X] or Var(e)."""
    is_a_moment = bare_letter(atom.text) == "E" or atom.text.lower() in ("var", "cov")
    inside = following[0].inside if following and following[0].is_bracket(ROUND, SQUARE) else ()
    return is_a_moment and any(written([each]) in ("e", "e^{2}") for each in inside)


def _is_a_row(primed: Atom, after: Atom) -> bool:
    """The first bracket is, in (x − y)′(x − y) and in (X − θ)′h(X)."""
    is_centred = has(primed.inside, {"-"}) and not primed.letters.isdisjoint((r"\theta", r"\mu", r"\beta"))
    return after.parts == primed.parts or (is_centred and after.kind == "letter")


def _is_in_a_form(before: Atoms, after: Atoms) -> bool:
    """As the letter between them is in (y − x)ᵀH(y − x)."""
    match before, after:
        case (row,), (column,) if row.is_bracket(ROUND) and written(row.sup) in ("T", *TRANSPOSES):
            return column.is_bracket(ROUND) and has(column.inside, {"+", "-"})
    return False


def _is_a_primed_vector(primed: Atom, after: Atom) -> bool:
    """The first letter is, in 𝐱′𝐲 and in Xᵢ′β."""
    is_a_vector = not is_capital(primed.text) or written(primed.sub) == "i"
    is_a_regressor = bare_letter(primed.text) in ("x", "X") and bool(primed.sub)
    is_weighted = is_a_regressor and bare_letter(after.text) == r"\beta"
    return is_a_vector and (is_weighted or (is_bold(primed.text) and is_bold(after.text)))


def _is_transposed_by_t(atom: Atom, after: Atoms) -> bool:
    """As in 𝐱ᵗ𝐱, 𝐱ᵗA𝐱 and (XᵗX)⁻¹, which nobody writes of a power or an iterate."""
    is_inverted = atom.is_bracket(ROUND) and written(atom.sup) == "- 1" and len(atom.inside) == 2
    first, *second = atom.inside if is_inverted else (atom, *after[:1])
    if written(first.sup) != "t" or not second:
        return False
    is_an_array = any(map(is_bold, first.letters))
    return (is_inverted or is_an_array) and replace(first, sup=()) in (*second, *after[1:])


def _laws(atom: Atom, after: Atoms) -> Iterator[str]:
    """The p and q of D(p ‖ q), of x ∼ p, of p ∈ Δ and of 𝔼ₚ."""
    named: list[Atoms] = [atom.sub] if bare_letter(atom.text) == "E" else []
    named += split(atom.inside, {r"\|"}) if atom.is_bracket(ROUND) and has(atom.inside, {r"\|"}) else []
    named += [after[:1]] if atom.sign == r"\sim" and not has(after[1:], {r"\cdot"}) else []
    if after[1:] and after[0].sign == r"\in" and after[1].text in (r"\Delta", r"\triangle"):  # the simplex
        yield atom.text
    for first, *rest in filter(None, named):
        if bare_letter(first.text) in ("p", "q", "P", "Q", r"\pi", r"\mu", r"\nu") and len(rest) < 2:
            yield first.text


def _stands_as_a_number(before: Atoms, after: Atoms) -> bool:
    """As the letter between them does in 2a, in 0 < a and in p ∈ [0, 1]."""
    if len(after) == 2 and after[0].sign == r"\in" and after[1].is_bracket(ROUND, SQUARE, "( ]", "[ )"):
        return True
    beside = before + after[:1]
    return any(each.sign in _ARITHMETIC or each.kind in ("letter", "number", "frac") for each in beside)
