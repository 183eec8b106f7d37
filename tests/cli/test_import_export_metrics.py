"""The commands as a user runs them. Each start takes a second or so, hence the long stories."""

import json
import os
import subprocess
import sys

import pytest

from tests.shared import shared


@pytest.fixture
def stumper(tmp_path):
    def run(*arguments, status=0):
        environment = os.environ | {"STUMPER_DATA_DIR": str(tmp_path / "data")}
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        command = [sys.executable, "-m", "stumper", *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


def rows_in(export):
    """Without the canary, which is each benchmark's own."""
    return [json.loads(line) | {"canary": ""} for line in export.splitlines()]


def test_gsm8k_imports_as_it_is_with_its_working_as_the_rationale(stumper):
    path = shared("data/gsm8k/test.jsonl")
    report = json.loads(stumper("import", path, "--benchmark", "gsm", "--json"))
    assert report == {"benchmark": "gsm", "added": 1319, "updated": 0, "unchanged": 0}

    rows = rows_in(stumper("export", "--benchmark", "gsm", "--format", "jsonl"))
    originals = [json.loads(line) for line in path.read_bytes().splitlines()]
    for row, original in zip(rows, originals, strict=True):
        working, key = map(str.strip, original["answer"].split("####"))
        expected = (original["question"].strip(), working, key)
        assert (row["question"], row["rationale"], row["answer"]) == expected


def test_theoremqa_and_its_images_survive_an_export_and_a_second_import(stumper, tmp_path):
    stumper("import", shared("data/theoremqa"), "--benchmark", "first")
    stumper("export", "--benchmark", "first", "--output", "first.jsonl")
    rows = rows_in((tmp_path / "first.jsonl").read_text())
    assert (len(rows), sum(row["image"].startswith("data:image/") for row in rows)) == (800, 53)

    assert "800 added" in stumper("import", "first.jsonl", "--benchmark", "second")
    assert rows_in(stumper("export", "--benchmark", "second")) == rows


def test_a_bad_row_is_named_and_nothing_is_half_imported(stumper, tmp_path):
    good = "".join(f"What is {n} + 1?,{n + 1}\n" for n in range(2500))
    (tmp_path / "bad.csv").write_text(f"question,answer\n{good}Why?,\n")
    refusal = stumper("import", "bad.csv", "--benchmark", "exam", status=2)
    assert refusal == "stumper: Row 2502: The answer is missing.\n"
    assert "data folder has: none" in stumper("export", "--benchmark", "exam", status=2)


def test_a_dry_run_reports_and_leaves_nothing_behind(stumper, tmp_path):
    load = ("import", "q.csv", "--benchmark", "exam", "--dry-run")
    (tmp_path / "q.csv").write_text("problem,answer,note\nAgent?,007,x\n")
    said = json.loads(stumper(*load, "--json"))
    assert said["added"] == 1
    assert said["columns"] == {"problem": "question", "answer": "answer", "note": None}
    (tmp_path / "q.csv").write_text("problem,answer\nWhy?,\n")
    assert stumper(*load, status=2) == "stumper: Row 2: The answer is missing.\n"
    assert "data folder has: none" in stumper("export", "--benchmark", "exam", status=2)


def test_a_changed_row_replaces_its_question_only_when_asked(stumper, tmp_path):
    load = ("import", "q.csv", "--benchmark", "exam", "--column", "answer=Lösung", "--accepted")
    (tmp_path / "q.csv").write_text("id,question,Lösung\na,Agent?,007\nb,Half?,1/3\n", "utf-8")
    stumper(*load)
    (tmp_path / "q.csv").write_text("id,question,Lösung\na,Agent?,007\nb,Half?,1/2\n", "utf-8")
    assert "Row 3" in stumper(*load, status=2)
    assert stumper(*load, "--update") == "exam: 0 added, 1 updated, 1 already there.\n"
    rows = rows_in(stumper("export", "--benchmark", "exam"))
    assert [(row["id"], row["answer"]) for row in rows] == [("a", "007"), ("b", "1/2")]


def test_metrics_prints_the_reference_figures_and_needs_no_data_folder(stumper, tmp_path):
    figures = json.loads(stumper("metrics", shared("data/hle_runs/glm-4.5.csv"), "--json"))
    reference = {
        "questions": 2158,
        "scored": 939,
        "right": 116,
        "unscored": 1219,
        "accuracy": 12.35,
        "accuracy_all": 5.38,
        "rms_per_item": 87.71,
        "rms_calibration_error": 81.16,
        "rms_calibration_error_hle": 75.33,
    }
    assert {name: figures[name] for name in reference} == pytest.approx(reference, abs=0.005)
    assert not (tmp_path / "data").exists()
