import json
from dataclasses import replace

from chalkcheck.check.findings import Account, Finding, Ground
from chalkcheck.check.review import review
from chalkcheck.messages import Message
from chalkcheck.remarks import Example, Place
from chalkcheck.report.concise import concise_report
from chalkcheck.report.github import github_report
from chalkcheck.report.json import json_report
from chalkcheck.report.markdown import markdown
from chalkcheck.report.text import text_report
from chalkcheck.steps import Origin, Outcome, Role, Verdict

EXAMPLE = Example((("x", r"-\frac{1}{2}"),), (r"\frac{1}{4}", r"\frac{1}{2}"))
REFUTED = Finding(
    file="notes.tex",
    line=12,
    source=r"  \[ x^2 \ge |x| \]",
    document="notes.tex",
    origin=Origin.NOTES,
    role=Role.CLAIM,
    label="",
    written=r"x^2 \ge |x|",
    claim=r"x^2 \ge |x|",
    assumptions=("x < 0", "x > -1"),
    definitions=(),
    outcome=Outcome(Verdict.REFUTED, "It fails at a point.", counterexample=EXAMPLE),
    rests_on=(),
    context="",
    meaning="",
    pin=None,
)
OPEN = replace(REFUTED, line=20, outcome=Outcome(Verdict.OPEN, "No proof was found."))


def reviewed(*findings, warnings=()):
    return review(Account(("notes.tex",), findings, warnings), None)


def test_concise_has_one_line_for_each_thing_that_needs_attention():
    flawed = Outcome(Verdict.SUSPECT, "A sign\ndangles.", rule="dangling-sign")
    findings = (REFUTED, replace(OPEN, outcome=flawed, flaw=Place("notes.tex", 21, "", 7, 21, 8)), OPEN)
    report = reviewed(*findings, warnings=(Message("it is empty", "a.md"),))
    assert list(concise_report(report)) == [
        "notes.tex:12:1: refuted: It fails at a point. Counterexample: x = -1/2; "
        "the left side is 1/4, and the right side 1/2\n",
        "notes.tex:21:7: dangling-sign: A sign\\ndangles.\n",
        "a.md:1:1: warning: it is empty\n",
    ]
    assert "notes.tex:20:1: open: No proof was found.\n" in concise_report(report, [Verdict.OPEN])


def test_text_shows_what_needs_attention_and_counts_the_rest():
    assert text_report(reviewed(REFUTED, OPEN)).splitlines() == [
        "notes.tex:12: refuted: It fails at a point.",
        r"  12 | \[ x^2 \ge |x| \]",
        r"  read as:        x^2 \ge |x|",
        "  assuming:       x < 0",
        "                  x > -1",
        "  counterexample: x = -1/2",
        "                  the left side is 1/4, and the right side 1/2",
        "",
        "2 steps: 1 refuted, 1 open. 1 step fails the check.",
        "`--show open` lists the other steps that are not proved.",
    ]
    assert "notes.tex:20: open" in text_report(reviewed(REFUTED, OPEN), [Verdict.OPEN])


def test_the_shortest_report_names_the_citations_beneath_a_theorem():
    cited = Ground("course.py", 3, "The iterated logarithm", "x > 0")
    proved = Outcome(Verdict.PROVED, "")
    theorem = replace(REFUTED, origin=Origin.SCRIPT, label="The rate", outcome=proved, rests_on=(cited,))
    assert "The iterated logarithm (course.py:3), on which rest: The rate" in text_report(reviewed(theorem))


def test_json_has_the_documented_fields():
    report = json.loads(json_report(reviewed(REFUTED, OPEN)))
    first, second = report["steps"]
    assert (report["version"], report["summary"]) == (1, {"refuted": 1, "open": 1})
    assert first["counterexample"]["values"] == {"x": r"-\frac{1}{2}"}
    assert (first["file"], first["line"], first["verdict"], first["fails"]) == (
        "notes.tex",
        12,
        "refuted",
        True,
    )
    assert (second["counterexample"], second["suggestion"], second["provided"]) == (None, None, [])


def test_the_notes_cannot_steer_a_terminal_a_workflow_or_a_notebook():
    hostile = replace(
        REFUTED, file="a,b:c.tex", source="\x1b[2J\u202e##[error]", claim="100%\n::error::forged"
    )
    report = reviewed(hostile, warnings=(Message("\r::stop-commands::x"),))
    assert not set("\x1b\u202e\r") & set(text_report(report))
    assert "##[" not in text_report(report)
    annotation, warning, _summary = github_report(report).splitlines()
    assert annotation.startswith("::error file=a%2Cb%3Ac.tex,line=12,title=chalkcheck%3A refuted::It fails")
    assert "100%25" in annotation
    assert warning == r"warning: \r::stop-commands::x"
    assert "<" not in markdown("$<script>$", [], Outcome(Verdict.UNREAD, "Unknown: $<b>$"))
