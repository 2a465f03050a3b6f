"""The HTML report, as headless Chromium shows it. A script of ours looks at the page, and reports back."""

import html
import io
import json
import os
import re
import shutil
import subprocess
from contextlib import chdir, redirect_stdout

import pytest

from chalkcheck.cli import run
from chalkcheck.report.html.mathml import formula, prose
from chalkcheck.report.html.plot import plot_of
from chalkcheck.steps import Example

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MARKUP = "</code><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
NOTES = {
    "one.tex": r"""% check: strict
Let $x > 0$. Then \[ e^x \ge 1 + x + x^2/2 \]
and \[ x^2 \ge x. \]
""",
    "two&.md": f"$$\\frac{{y}}{{y}} = 1$$ {MARKUP}\n\n$$\\mystery{{b}} = 1$$\n",
}
LOOK = """
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = () => all("article").filter((x) => x.checkVisibility()).map((x) => x.dataset.verdict);
const seen = {every: shown(), title: document.title, text: document.body.textContent};
seen.foreign = all("img, main script, main b").length;
seen.loaded = performance.getEntriesByType("resource").length;
const [above, below] = [...all(".conditional mfrac")[0].children].map((x) => x.getBoundingClientRect());
seen.stacked = above.height > 0 && above.bottom <= below.top;
seen.curves = all(".refuted path.side").map((x) => x.getTotalLength());
all("input[value=proved]")[0].click();
seen.unproved = shown();
form.elements.file.value = "1";
form.elements.file.dispatchEvent(new Event("change", {bubbles: true}));
seen.first = shown();
form.elements.file.value = "2";
form.elements.file.dispatchEvent(new Event("change", {bubbles: true}));
all("nav a")[0].click();
seen.followed = shown();
document.body.textContent = JSON.stringify(seen);
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in NOTES.items():
        (folder / name).write_text(text)
    with chdir(folder), redirect_stdout(io.StringIO()) as output:
        assert run(["check", ".", "--format", "html", "--jobs", "1"]) == 1
    return output.getvalue()


@pytest.fixture(scope="module")
def browse(tmp_path_factory):
    def document(page):
        folder = tmp_path_factory.mktemp("browser")
        (folder / "page.html").write_text(page)
        options = (
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
            "--disable-component-update --disable-sync --dump-dom"
        )
        command = [CHROMIUM, *options.split(), f"--user-data-dir={folder / 'profile'}"]
        command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command.append((folder / "page.html").as_uri())
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout

    return document


@pytest.fixture(scope="module")
def seen(report, browse):
    """The page's policy is taken off, to let our script in. So markup must be harmless without it."""
    page = re.sub(r"<meta http-equiv.*", "", report).replace("</body>", f"<script>{LOOK}</script></body>")
    return json.loads(html.unescape(re.search(r"<body>(.*?)\s*</body>", browse(page), re.DOTALL)[1]))


@needs_chromium
def test_the_filters_run_under_the_pages_own_policy(report, browse):
    assert '<output name="shown">4 shown</output>' in browse(report)


@needs_chromium
def test_steps_are_filtered_by_verdict_and_by_file(seen):
    assert seen["every"] == seen["followed"] == ["proved", "refuted", "conditional", "unread"]
    assert seen["unproved"] == ["refuted", "conditional", "unread"]
    assert seen["first"] == ["refuted"]


@needs_chromium
def test_formulas_are_typeset_and_both_sides_are_drawn(seen):
    assert seen["stacked"]
    assert len(seen["curves"]) == 2
    assert min(seen["curves"]) > 100
    assert seen["loaded"] == 0


@needs_chromium
def test_markup_in_the_notes_stays_text(seen):
    assert seen["title"] == "chalkcheck report"
    assert seen["foreign"] == 0
    assert MARKUP in seen["text"]
    assert "two&.md" in seen["text"]


def test_the_page_is_ascii_and_names_no_other_resource(report):
    assert report.isascii()
    assert report.startswith("<!DOCTYPE html>")
    assert not re.search(r'https?:|url\(|@import|\b(src|href)="(?!#)', report)


def test_a_step_shows_its_assumptions_and_its_evidence(report):
    proved, refuted, conditional, _ = re.findall(r"<article.*?</article>", report, re.DOTALL)
    assert re.findall("<dt>(.*?)</dt>", proved) == ["Assuming", "Proof", "Source"]
    assert {"Assuming", "Counterexample"} <= set(re.findall("<dt>(.*?)</dt>", refuted))
    assert "<dt>Provided</dt>" in conditional


@pytest.mark.parametrize("latex", [r"\text{<i>}", r"\operatorname{<i>}", r"\href{x}{<i>}", r"x \tag{<i>}"])
def test_markup_in_a_formula_stays_text(latex):
    assert "<i>" not in formula(latex) + prose(f"<i> ${latex}$")


def test_a_curve_is_lifted_over_a_gap_and_a_pole_does_not_flatten_it():
    samples = [(x, 1e9 if x == 9 else x, 0) for x in range(20) if x != 5]
    plot = plot_of(Example((), along="x", profile=((1, 1, 0), *samples)))
    assert plot.paths[0].count("M") == 2
    assert [text for _, text in plot.y.ticks] == ["0", "5", "10", "15", "20"]


@pytest.mark.parametrize("sides", [(0.0, 0.0), (1.0, 1 + 1e-15), (1e-200, 2e-200), (-1e99, 1e99)])
def test_any_two_numbers_can_be_plotted(sides):
    plot = plot_of(Example((), profile=((0.0, *sides),)))
    assert all(plot.y.end <= height <= plot.y.start for height in plot.point[1:])
    assert len(plot.y.ticks) >= 2
