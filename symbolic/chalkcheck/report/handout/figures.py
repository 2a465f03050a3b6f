"""The figures of the stress runs, drawn by pgfplots in the type of the page."""

from itertools import cycle
from math import isfinite

from chalkcheck.refute.stress.findings import Curve, Figure
from chalkcheck.report.handout.text import sentence, tex
from chalkcheck.report.handout.widths import text_width

_BOUND = "black, very thick"
_STYLES = (
    "blue!70!black, thick",
    "red!70!black, thick, dashed",
    "green!45!black, thick, dash dot",
    "orange!80!black, thick, densely dotted",
)
_WIDEST_LEGEND = 30  # ems, for one that runs along a line
_MOST_POINTS = 400  # of a curve; TeX's memory is small


def figure(drawn: Figure, label: str) -> str:
    legend = sum(text_width(tex(curve.label)) + 3 for curve in drawn.curves)
    options = [
        r"width=0.8\linewidth, height=0.42\linewidth",
        "axis lines*=left, tick align=outside, enlarge x limits=false",
        r"label style={font=\small}, tick label style={font=\footnotesize}",
        f"legend columns={-1 if legend < _WIDEST_LEGEND else 1}, legend cell align=left",
        r"legend style={at={(0.5,1.02)}, anchor=south, draw=none, font=\footnotesize}",
        "legend style={/tikz/every even column/.append style={column sep=1em}}",
        f"xlabel={{{tex(drawn.x_label)}}}, ylabel={{{tex(drawn.y_label)}}}",
        *(f"{axis}mode=log" for axis, log in (("x", drawn.log_x), ("y", drawn.log_y)) if log),
    ]
    if not drawn.log_y and 0.01 < max((abs(y) for curve in drawn.curves for y in curve.y), default=0) < 1:
        options.append("scaled y ticks=false, yticklabel style={/pgf/number format/.cd, fixed, precision=4}")
    styles = cycle(_STYLES)
    plots = [_plot(drawn, curve, _BOUND if curve.bound else next(styles)) for curve in drawn.curves]
    caption = f"{sentence(tex(drawn.title))} {tex(drawn.caption)}".rstrip()
    return "\n".join(
        [
            r"\begin{figure}[!htbp]\centering",
            r"\begin{tikzpicture}\begin{axis}[",
            ",\n".join(f"  {option}" for option in options) + "]",
            *filter(None, plots),
            r"\end{axis}\end{tikzpicture}",
            rf"\caption{{{caption}}}\label{{{label}}}",
            r"\end{figure}",
        ]
    )


def _plot(drawn: Figure, curve: Curve, style: str) -> str:
    points = [
        f"({x:.5g},{y:.5g})"
        for x, y in zip(curve.x, curve.y, strict=True)
        if isfinite(x) and isfinite(y) and (x > 0 or not drawn.log_x) and (y > 0 or not drawn.log_y)
    ]
    if not points:
        return ""
    points = [*points[: -1 : len(points) // _MOST_POINTS + 1], points[-1]]
    lines = "\n".join("  " + " ".join(points[start : start + 6]) for start in range(0, len(points), 6))
    return f"\\addplot[{style}] coordinates {{\n{lines}}};\n\\addlegendentry{{{tex(curve.label)}}}"
