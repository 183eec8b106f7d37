import csv

import pytest

from grading.metrics import Outcomes, headline
from tests.shared import shared


def reference_figures(name):
    """The run's row in the table of its SOURCE.md, and its headline error from the text below."""
    source = shared("data/hle_runs/SOURCE.md").read_text()
    line = next(line for line in source.splitlines() if line.startswith(f"| {name}.csv |"))
    scored, right, accuracy, official, _, per_item = map(str.strip, line.split("|")[2:8])
    accuracy, wald = accuracy.split(" +/- ")
    words = source.partition("The headline `rms_calibration_error` is:")[2].split()
    return {
        "scored": int(scored),
        "right": int(right),
        "accuracy": float(accuracy),
        "accuracy_wald": float(wald),
        "rms_calibration_error": float(words[words.index(name) + 1].rstrip(",.")),
        "rms_calibration_error_hle": float(official) if int(scored) >= 200 else None,
        "rms_per_item": float(per_item),
    }


def test_every_real_run_gives_its_reference_figures():
    paths = sorted(shared("data/hle_runs").glob("*.csv"))
    assert paths
    for path in paths:
        figures = headline(
            Outcomes.from_rows(
                (row["id"], row["correct"] == "1", float(row["confidence"]))
                if row["status"] == "judged"
                else (row["id"], None, None)
                for row in csv.DictReader(path.read_text().splitlines())
            )
        )
        expected = reference_figures(path.stem)
        found = {name: getattr(figures, name) for name in expected}
        assert found == pytest.approx(expected, abs=0.005), path.name
        assert figures.questions == figures.scored + figures.unscored == 2158
        assert figures.accuracy_all == pytest.approx(100 * figures.right / 2158)
