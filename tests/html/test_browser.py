"""The HTML report as a reader uses it, in one headless Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.xdist_group("browser")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)
DESKTOP, PHONE = {"width": 1280, "height": 600}, {"width": 360, "height": 640}

MARKUP = "</code></title><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
PROSE = "Some words that fill the page.\n\n" * 20
NOTES = {
    "one.tex": rf"""\section{{Bounds}}
% check: strict
Let $x > 0$. {PROSE} Then \begin{{align}} (x + 1)^2 &= x^2 + 2x + 1 \label{{square}} \\ &\le 4x. \end{{align}}
{PROSE} \section{{{MARKUP}}} {MARKUP} \url{{javascript:alert(1)}} \input{{<i>}} \ref{{"><i>}}
\[ \left( {" + ".join(["x^2"] * 30)} \right) \tag{{<i>}} \] {PROSE}""",
    "two&<i>.md": f"""# More

$$\\frac{{y}}{{y}} = 1$$ `{MARKUP}` &lt;i&gt; [a link](javascript:alert(1))

{PROSE}
$$(z + 1)^2 = z^2 + 3z + 1$$

$$R = \\min_{{g}} \\mathbb{{E}}[(Y - f(X))^2]$$

$$\\mystery{{b}} = 1$$
""",
}
STEPS = ["proved", "refuted", "conditional", "suspect", "suspect", "unread"]


@pytest.fixture(scope="module")
def report(checked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "report.html").write_text(checked(folder, NOTES))
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def page(tab, report):
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.set_viewport_size(DESKTOP)
    tab.goto(report.as_uri())
    yield tab
    assert not errors


def shown(page):
    return page.locator("[id^=step-]:visible").evaluate_all("marks => marks.map(x => x.dataset.verdict)")


def top(page, selector):
    return page.locator(selector).bounding_box()["y"]


def is_in_the_clear(page, selector):
    """It is in the window, and nothing covers it."""
    return page.locator(selector).evaluate(
        """x => { const box = x.getBoundingClientRect();
                  return x.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 2)); }"""
    )


def test_the_page_is_ascii_and_names_no_other_resource(report):
    text = report.read_text()
    assert text.isascii()
    assert text.startswith("<!DOCTYPE html>")
    assert not re.search(r'https?:|url\(|@import|\b(src|href)="(?!#)', text)


def test_markup_in_the_notes_stays_text(page):
    assert page.title() == "chalkcheck report"
    assert page.locator("img, i, main script, nav script, a:not([href^='#'])").count() == 0
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    assert all(each in page.inner_text("main") for each in (MARKUP, "two&<i>.md", "javascript:alert(1)"))


def test_a_verdict_stands_beside_its_row_and_opens_its_details(page):
    assert shown(page) == STEPS
    sign, mark = (page.locator(each).bounding_box() for each in ("[data-step='1']", "#step-1"))
    assert mark["y"] < sign["y"] + sign["height"] / 2 < mark["y"] + mark["height"]
    assert mark["x"] > sign["x"]
    card = page.locator("#about-step-1")
    expect(card).to_be_hidden()
    page.click("[data-step='1']")
    assert card.locator("dt").all_inner_texts() == ["Read as", "Assuming", "Proof", "Source"]
    assert top(page, "#step-1") < top(page, "#about-step-1") < top(page, "[data-step='2']")
    page.click("#step-1")
    expect(card).to_be_hidden()


def test_alarms_are_open_with_their_evidence(page):
    curves = page.locator("#about-step-2 path.side").evaluate_all("all => all.map(x => x.getTotalLength())")
    assert len(curves) == 2
    assert min(curves) > 100
    assert page.locator("#about-step-4 :is(.gone, .come)").all_text_contents() == ["3", "2"]
    assert "rule unused-binder" in page.inner_text("#about-step-5")
    assert page.locator("#about-step-5 :is(del, ins, mark)").all_inner_texts() == ["g", "f", "g"]
    assert "Provided" in page.text_content("#about-step-3")
    assert "the included file '<i>' was not found" in page.inner_text("#about-warning-1")


def test_a_link_lifts_only_the_filters_that_hide_its_step(page):
    page.uncheck("[value=proved]")
    page.uncheck("[value=refuted]")
    assert shown(page) == STEPS[2:]
    page.uncheck("[name=text]")
    assert "Some words" not in page.inner_text("main")
    assert "More" in page.inner_text("main")
    page.select_option("[name=file]", label="two&<i>.md")
    assert page.inner_text("output") == "4 of 6 steps"
    for _ in range(2):  # The second time, the address already names the step.
        page.click("#overview [href='#step-2']")
        expect(page.locator("#step-2")).to_be_focused()
        assert shown(page) == STEPS[1:]
        assert not page.is_checked("[name=text]")
        page.uncheck("[value=refuted]")


def test_an_address_opens_its_step_clear_of_the_bar(page, report):
    page.goto("about:blank")
    page.goto(f"{report.as_uri()}#step-3")
    expect(page.locator("#about-step-3")).to_be_visible()
    assert top(page, "#bar") == 0
    assert is_in_the_clear(page, "#step-3")


def test_the_keyboard_reaches_every_step(page):
    visited = []
    for key in ["n", "n", "n", "n", "p", "j", "Shift+Tab", "Shift+Tab", "k", "k"]:
        page.keyboard.press(key)
        visited.append(page.evaluate("document.activeElement.id.replace('step-', '')"))
    assert visited == ["2", "4", "5", "2", "5", "6", "", "5", "4", "3"]
    page.keyboard.press("Escape")
    expect(page.locator("#about-step-3")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#about-step-3")).to_be_visible()


def test_on_a_phone_only_a_wide_formula_scrolls_sideways(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.locator(".display > .text").evaluate_all(
        "all => all.some(x => x.scrollWidth > x.clientWidth)"
    )
    for step in ("#step-2", "#step-4"):
        page.click("[name=next]")
        assert is_in_the_clear(page, step)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_colour_is_legible(page, scheme):
    page.emulate_media(color_scheme=scheme)
    names = ["paper", "card", "ink", "faint", "good", "bad", "doubt", "left"]
    colours = page.evaluate(
        "all => all.map(x => getComputedStyle(document.body).getPropertyValue('--' + x))", names
    )
    paper, card, *inks = map(luminance, colours)
    assert (paper < 0.1) == (scheme == "dark")
    assert all(max(a, b) + 0.05 >= 4.5 * (min(a, b) + 0.05) for a in (paper, card) for b in inks)


def luminance(colour):
    channels = (((each / 255 + 0.055) / 1.055) ** 2.4 for each in bytes.fromhex(colour[1:]))
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


def test_without_scripts_all_details_are_open(browser, report):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report.as_uri())
    assert page.locator("[id^=about-step]:visible").count() == len(STEPS)
