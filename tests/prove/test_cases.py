"""The labelled claims of benchmarks/cases/, each of which must get the verdict of its label.

Where a file mostly measures strength, every third case is taken. `benchmarks/compare.py` takes all.
"""

import json
from pathlib import Path

import pytest

from chalkcheck.check.complete import prove_or_refute
from chalkcheck.read.query import query_step

CASES = Path(__file__).parents[2] / "benchmarks" / "cases"
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "conditional"}
STRIDES = {"classics": 3, "inequalities": 3, "textbook": 3}
BEYOND_THE_PROVER = {"sauer", "T20"}


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{file.stem}-{case['id']}")
        for file in sorted(CASES.glob("*.jsonl"))
        for case in map(json.loads, file.read_text("utf-8").splitlines()[:: STRIDES.get(file.stem, 1)])
    ],
)
def test_the_verdict_is_the_label(case):
    step = query_step(case["claim"], case["assume"])
    if case["id"] in BEYOND_THE_PROVER:
        assert prove_or_refute(step, effort=0.1).verdict == "tested"
    else:
        assert prove_or_refute(step).verdict == VERDICTS[case["truth"]]
