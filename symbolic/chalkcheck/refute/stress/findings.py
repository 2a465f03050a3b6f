"""What a stress run reports. It is plain data, whose text is prose with mathematics between $ signs."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Status(StrEnum):
    HELD = auto()
    BROKEN = auto()
    INCONCLUSIVE = auto()  # nothing admissible was tried, or a confidence interval straddles the bound


@dataclass(frozen=True)
class Finding:
    """One bound, against the worst that was found."""

    statement: str
    method: str
    status: Status
    case: str  # where it is tightest or broken, or why nothing can be said
    slack: float | None = None  # 1 − what is bounded / the bound
    tightened: bool = False  # the bound was made too strong on purpose, to show that the method can fail

    @property
    def passed(self) -> bool:
        return self.status is (Status.BROKEN if self.tightened else Status.HELD)

    @property
    def ratio(self) -> str:
        """What is bounded over the bound, written so that a ratio very near 1 shows how near."""
        if self.slack is None:
            return ""
        if 0 < abs(self.slack) < 1e-3:
            return f"1 {'-' if self.slack > 0 else '+'} {abs(self.slack):.1e}"
        return f"{1 - self.slack:.3g}"


@dataclass(frozen=True)
class Curve:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    bound: bool = False  # it is the bound, and not what is bounded

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y):
            raise ValueError(
                f"the curve {self.label!r} has {len(self.x)} abscissae and {len(self.y)} ordinates"
            )
        for axis in ("x", "y"):  # arrays are welcome, and are kept as plain numbers
            object.__setattr__(self, axis, tuple(map(float, getattr(self, axis))))


@dataclass(frozen=True)
class Figure:
    title: str
    x_label: str
    y_label: str
    caption: str
    curves: tuple[Curve, ...]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Experiment:
    """The results of an experiment that a course declares, or of stressing one step of a script."""

    name: str
    title: str
    file: str
    line: int
    findings: tuple[Finding, ...]
    figures: tuple[Figure, ...] = ()
