"""A counterexample in the form in which it is reported."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from operator import itemgetter

from chalkcheck.kernel.evaluation import (
    OUTCOME,
    Counterexample,
    Density,
    Iterated,
    Listed,
    Matrix,
    Partition,
    Random,
    Value,
)
from chalkcheck.kernel.evaluation.certificate import instance
from chalkcheck.kernel.evaluation.evaluator import Evaluator, Scope
from chalkcheck.kernel.evaluation.logic import side
from chalkcheck.kernel.evaluation.numbers import bounds, enclose, to_fraction
from chalkcheck.refute.draws import height
from chalkcheck.refute.gauge import Gauge
from chalkcheck.refute.hints import result_sort
from chalkcheck.refute.numerals import Ends, exactly, numeral
from chalkcheck.refute.profile import with_profile
from chalkcheck.remarks import Example
from chalkcheck.terms import (
    INTEGER,
    RELATIONS,
    SIGMA_ALGEBRA,
    Function,
    Op,
    SortError,
    Term,
    free_variables,
    fresh,
    number,
    rational,
    substitute,
)
from chalkcheck.terms.printing import latex

_LONGEST_TABLE = 16
_WORK = 10_000_000
_UNKNOWN = r"\text{?}"


def describe(counterexample: Counterexample) -> Example:
    return _Description(counterexample).example()


class _Description:
    def __init__(self, counterexample: Counterexample) -> None:
        self.found, self.world = counterexample, counterexample.world
        self.claim = instance(counterexample.sequent)
        self.gauge = Gauge(_WORK)
        self.gauge.most *= len(self.world.weights)
        self.outcomes = range(len(self.world.weights))
        self.variables = [
            x
            for x in free_variables(*counterexample.sequent.assumptions, self.claim)
            if x in self.world.values
        ]
        self.numbers = {
            x: number(value)
            for x, value in self.world.values.items()
            if type(value) is Fraction and height(value) < 100
        }

    def example(self) -> Example:
        if self.found.meaningless is not None:
            return Example(((latex(self.found.meaningless), r"\text{undefined}"),))
        tabulated = 1 < len(self.outcomes) <= _LONGEST_TABLE and self._varies()
        columns = [column for x in self.variables if tabulated for column in self._columns(x)]
        listed = [x for x in self.variables if not (tabulated and any(self._columns(x)))]
        if len(self.outcomes) > _LONGEST_TABLE:
            listed = [x for x in listed if result_sort(x.sort) != SIGMA_ALGEBRA or self._is_formula(x)]
        values = [pair for x in listed for pair in self._pairs(x, self.world.values[x])]
        if len(self.outcomes) > _LONGEST_TABLE:
            values.append((r"|\Omega|", str(len(self.outcomes))))
        outcome = next((each for each in self.outcomes if self._fails_at(each)), 0)
        if tabulated and self.claim.random:
            values.append((latex(OUTCOME), str(outcome + 1)))
        example = Example(tuple(values), self._sides(outcome), self._table(columns) if tabulated else ())
        return with_profile(example, self.found, outcome)

    def _is_formula(self, x: Term) -> bool:
        return isinstance(self.world.values[x], Term)

    def _varies(self) -> bool:
        """Does anything tell the outcomes apart?"""

        def varies(value: Value) -> bool:
            match value:
                case Random(cells) | Density(cells) | Partition(cells):
                    return len(set(cells)) > 1
                case Listed(_, entries):
                    return any(map(varies, entries))
            return isinstance(value, Term) and OUTCOME in value.free

        return any(map(varies, (self.claim, *self.world.values.values())))

    def _fails_at(self, outcome: int) -> bool:
        def question(run: Evaluator) -> bool:
            return run.value(self.claim, Scope((), outcome)) is False

        return not self.claim.random or bool(self.gauge.run(self.world, question, symbolic=True))

    def _table(self, columns: list[tuple[str, list[str]]]) -> tuple[tuple[str, ...], ...]:
        columns = [
            (latex(OUTCOME), [str(each + 1) for each in self.outcomes]),
            (r"\mathbb{P}", [exactly(weight) for weight in self.world.weights]),
            *columns,
        ]
        return tuple(zip(*((heading, *cells) for heading, cells in columns), strict=True))

    def _columns(self, x: Term) -> Iterator[tuple[str, list[str]]]:
        """A heading and a cell for each outcome, for a random variable or each term of a random sequence."""
        value = self.world.values[x]
        if isinstance(value, Random):
            rows = [list(self._entries(x, each)) for each in value.values]
            columns = [
                (latex(cells[0][0]), [self._text(cell) for _, cell in cells])
                for cells in zip(*rows, strict=True)
            ]
            yield from columns
        elif isinstance(value, Density):
            total = sum(w * density for w, density in zip(self.world.weights, value.values, strict=True))
            yield (
                latex(x),
                [exactly(w * d / total) for w, d in zip(self.world.weights, value.values, strict=True)],
            )
        elif x.random and not isinstance(x.sort, Function):
            yield latex(x), [self._text(self._value(x, each)) for each in self.outcomes]

    def _entries(self, name: Term, value: Value) -> Iterator[tuple[Term, Value]]:
        if isinstance(value, Listed):
            for index, entry in enumerate(value.entries, value.start):
                yield from self._entries(name(index), entry)
        else:
            yield name, value

    def _pairs(self, name: Term, value: Value) -> Iterator[tuple[str, str]]:
        match value:
            case Random(values):
                if all(each == values[0] for each in values):
                    yield from self._pairs(name, values[0])
            case Listed(start, entries):
                yield from self._sequence(name, start, entries)
            case Iterated(start, first):
                yield latex(name(start)), exactly(first)
            case Term() if isinstance(value.sort, Function):
                taken = {each.name for each in (*self.world.values, *name.free)}
                letters = (
                    each
                    for each in (value.spelling, *("kjm" if value.sort.argument == INTEGER else "tuzswv"))
                    if each and each not in taken
                )
                argument = fresh(next(letters, "x"), [name, *self.world.values], value.sort.argument)
                body = value(argument)
                yield from (
                    self._pairs(name(argument), body)
                    if argument.sort != INTEGER
                    else self._formula(name(argument), body)
                )
            case Term() if value.free <= self.world.values.keys() and not (
                value.random and len(self.outcomes) > 1
            ):
                yield latex(name), self._closed(value)
            case _ if self.world.root and name == self.world.root.variable:
                yield latex(name), numeral((self.world.root.low, self.world.root.high))
            case _:
                yield latex(name), self._text(value)

    def _formula(self, name: Term, body: Term) -> Iterator[tuple[str, str]]:
        yield from (
            self._pairs(name, body) if isinstance(body.sort, Function) else [(latex(name), self._text(body))]
        )

    def _sequence(self, name: Term, start: int, entries: tuple[Value, ...]) -> Iterator[tuple[str, str]]:
        """x₁ = 0, x₂ = ⋯ = x₅ = 2, x₆ = x₇ = ⋯ = 1."""
        for entry, run in groupby(enumerate(entries, start), key=itemgetter(1)):
            indices = [index for index, _ in run]
            first, last = indices[0], indices[-1]
            if last == start + len(entries) - 1:
                yield from self._alike(r"{} = {} = \cdots", name(first), name(first + 1), entry)
            elif len(indices) > 1:
                joined = "{} = {}" if len(indices) == 2 else r"{} = \cdots = {}"
                yield from self._alike(joined, name(first), name(last), entry)
            else:
                yield from self._pairs(name(first), entry)

    def _alike(self, layout: str, first: Term, second: Term, value: Value) -> Iterator[tuple[str, str]]:
        for (one, text), (other, _) in zip(
            self._pairs(first, value), self._pairs(second, value), strict=True
        ):
            yield layout.format(one, other), text

    def _closed(self, term: Term) -> str:
        """A term's value. An irrational one keeps its exact form too."""
        value = None if result_sort(term.sort) == SIGMA_ALGEBRA else self._value(term, 0)
        text = self._text(term if value is None else value)
        if value is None or (isinstance(value, tuple) and value[0] != value[1] and term.size < 16):
            return self._text(term) + ("" if value is None else f" = {text}")
        return text

    def _value(self, term: Term, outcome: int, precision: int = 128) -> Value:
        """A number comes as the ends of its enclosure."""

        def plain(x: Value) -> Value:
            if isinstance(x, Matrix):
                return Matrix(tuple(tuple(map(plain, row)) for row in x.rows))
            if x is None or isinstance(x, bool | float | Partition):
                return x
            if callable(x) or isinstance(x, Density):
                return None
            low, high = bounds(enclose(x))
            return None if low is None or high is None else (to_fraction(low), to_fraction(high))

        def question(run: Evaluator) -> Value:
            return plain(side(run, term, Scope((), outcome)))

        value = self.gauge.run(self.world, question, precision, symbolic=len(self.outcomes) <= _LONGEST_TABLE)
        return self.gauge.run(self.world, question, precision) if value is None else value

    def _sides(self, outcome: int) -> tuple[str, str] | None:
        claim = self.claim
        while claim.op in (Op.IMPLIES, Op.AND) and claim.args:
            claim = next((part for part in claim.args if self._value(part, outcome) is False), claim.args[-1])
        if claim.op not in RELATIONS:
            return None
        for precision in (128, 1024):
            left, right = (self._value(part, outcome, precision) for part in claim.args)
            if not (isinstance(left, tuple) and isinstance(right, tuple)):
                return None if left is None or right is None else (self._text(left), self._text(right))
            if left[1] < right[0] or right[1] < left[0] or claim.op in (Op.NE, Op.LT, Op.GT):
                break
        texts = numeral(left, right), numeral(right, left)
        gap: Ends = (right[0] - left[1], right[1] - left[0])
        if texts[0] == texts[1] and (gap[0] > 0 or gap[1] < 0):  # they agree to more digits than anyone reads
            return texts[0], rf"\text{{the same}} {'+' * (gap[0] > 0)}{numeral(gap)}"
        return texts

    def _text(self, value: Value) -> str:
        match value:
            case bool():
                return rf"\text{{{str(value).lower()}}}"
            case Fraction() | int():
                return exactly(Fraction(value))
            case float():
                return r"\infty" if value > 0 else r"-\infty"
            case (low, high):
                return numeral((low, high))
            case Term():
                with suppress(SortError):
                    value = substitute(value, self.numbers)
                return latex(value) if (literal := rational(value)) is None else exactly(literal)
            case Matrix(rows):
                cells = r" \\ ".join(" & ".join(map(self._text, row)) for row in rows)
                return rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}"
            case Partition(labels):
                blocks = [
                    [str(i + 1) for i in self.outcomes if labels[i] == label]
                    for label in dict.fromkeys(labels)
                ]
                inside = ", ".join(rf"\{{{', '.join(block)}\}}" for block in blocks)
                return r"\{\emptyset, \Omega\}" if len(blocks) == 1 else rf"\sigma({inside})"
            case Density():
                return r"\mathbb{P}"
        return _UNKNOWN
