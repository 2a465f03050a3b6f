"""Local search over the genes: a pattern search, with a parabola through each failed pair of steps."""

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from chalkcheck.kernel.evaluation.evaluator import arithmetic
from chalkcheck.refute.candidates import Builder, Candidate
from chalkcheck.refute.draws import height
from chalkcheck.refute.gauge import PRECISION
from chalkcheck.refute.structures import Key

Score = Callable[[Candidate], arb | None]  # lower is better
_STRIDES = 4  # in one direction, before the other genes have their turn


class Descent:
    def __init__(self, builder: Builder, score: Score, start: Candidate) -> None:
        self.builder, self.score = builder, score
        self.best, self.least = start, score(start)
        self.steps = {key: abs(x) / 2 or Fraction(1, 2) for key, x in self._numbers().items()}

    def run(self, work: int, done: Callable[[], bool]) -> Candidate:
        gauge, idle = self.builder.gauge, 0
        end = max(gauge.left - work, 0)
        while self.least is not None and idle < 4:
            before, score = self._numbers(), self.least
            for key in before:
                if gauge.left <= end or done():
                    return self.best
                if key in self.steps and key in self.best.genes:
                    self._along(key)
            # Repeating the sweep's whole move follows a valley that no single gene can.
            for _ in range(_STRIDES if self.least < score and len(before) > 1 else 0):
                if not self._try({key: 2 * x - before.get(key, x) for key, x in self._numbers().items()})[0]:
                    break
            idle = 0 if self.least < score else idle + 1
        return self.best

    def _numbers(self) -> dict[Key, Fraction]:
        return {key: x for key, x in self.best.genes.items() if type(x) is Fraction and height(x) < 400}

    def _try(self, genes: dict[Key, Fraction]) -> tuple[bool, arb | None]:
        self.builder.gauge.left -= 15
        candidate = self.builder.change(self.best, genes)
        score = None if candidate.genes == self.best.genes else self.score(candidate)
        better = score is not None and bool(score < self.least)
        if better:
            self.best, self.least = candidate, score
        return better, score

    def _move(self, key: Key, by: Fraction) -> tuple[bool, arb | None]:
        x = self.best.genes.get(key)
        if not isinstance(x, Fraction):
            return False, None
        grain = Fraction(2) ** (by.numerator.bit_length() - by.denominator.bit_length() - 12)
        return self._try({key: round((x + by) / grain) * grain})

    def _along(self, key: Key) -> None:
        step, scores = self.steps[key], []
        for way in (step, -step):
            better, score = self._move(key, way)
            if better:
                for _ in range(_STRIDES):
                    if not self._move(key, 2 * way)[0]:
                        break
                    way *= 2
                self.steps[key] = way
                return
            scores.append(score)
        self.steps[key] = step / 4
        ahead, behind = scores
        if ahead is not None and behind is not None and self.least is not None:
            with arithmetic(PRECISION):
                vertex = (behind - ahead) / (2 * (ahead + behind - 2 * self.least))
            if abs(vertex) < 1 and (share := Fraction(float(vertex))) and self._move(key, step * share)[0]:
                self.steps[key] = step / 16
