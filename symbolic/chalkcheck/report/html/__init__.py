"""The report for a browser: one page, which loads nothing."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from chalkcheck.check.review import Diagnostic, Review
from chalkcheck.report.html.mathml import formula, prose
from chalkcheck.report.html.plot import plot_of
from chalkcheck.report.marks import stretches
from chalkcheck.report.plain import acceptance, harmless, summary
from chalkcheck.report.prose import suggestion
from chalkcheck.steps import Verdict


def html_report(review: Review) -> str:
    """It is all ASCII, so no shell that redirects it can spoil its encoding."""
    template, style, script = (
        files(__name__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "filters.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"formula": formula, "prose": prose, "plot": plot_of, "harmless": harmless}
    environment.filters |= {"suggestion": suggestion, "stretches": stretches, "acceptance": acceptance}
    by_file: dict[str, list[tuple[int, Diagnostic]]] = {}
    for number, diagnostic in enumerate(review.diagnostics, 1):
        by_file.setdefault(diagnostic.finding.file, []).append((number, diagnostic))
    counts = Counter(diagnostic.finding.outcome.verdict for diagnostic in review.diagnostics)
    page = environment.from_string(template).render(
        review=review,
        summary=summary(review),
        counts={verdict: counts[verdict] for verdict in Verdict if counts[verdict]},
        files=by_file,
        urgent=[
            (number, each) for steps in by_file.values() for number, each in steps if each.needs_attention
        ],
        style=Markup(style),
        script=Markup(script),
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.strip().encode("ascii", "xmlcharrefreplace").decode()
