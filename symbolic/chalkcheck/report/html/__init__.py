"""The report for a browser: the notes with each verdict in the margin, as one page that loads nothing."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from chalkcheck.check.review import Review
from chalkcheck.report.html.binding import sheets_of
from chalkcheck.report.html.mathml import compared, formula, prose
from chalkcheck.report.html.plot import plot_of
from chalkcheck.report.html.sheet import rows_in
from chalkcheck.report.marks import stretches
from chalkcheck.report.plain import acceptance, harmless, summary
from chalkcheck.report.prose import suggestion


def html_report(review: Review, sources: Sequence[str], preambles: Sequence[str] = ()) -> str:
    """It is all ASCII, so no shell that redirects it can spoil its encoding."""
    sheets, script = sheets_of(review, sources, preambles), _text_of("page.js")
    rows = list(rows_in(sheets))
    names = dict.fromkeys(row.file for row in rows)
    page = (
        _environment()
        .get_template("page.html")
        .render(
            review=review,
            summary=summary(review),
            counts=Counter(each.finding.outcome.verdict for each in review.diagnostics),
            sheets=sheets,
            files={file: number for number, file in enumerate(names, 1)},
            urgent=[mark for row in rows for mark in row.marks if mark.is_news],
            warnings=list(enumerate(review.warnings, 1)),
            pinned={number for row in rows for number, _ in row.warnings},
            style=Markup(_text_of("page.css")),
            script=Markup(script),
            digest=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
    return page.strip().encode("ascii", "xmlcharrefreplace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_text_of),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"formula": formula, "prose": prose, "compared": compared, "plot": plot_of}
    environment.filters |= {"suggestion": suggestion, "stretches": stretches, "acceptance": acceptance}
    environment.filters |= {"harmless": harmless}
    return environment


def _text_of(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
