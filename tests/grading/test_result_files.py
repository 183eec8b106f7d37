import json

import openpyxl
import pytest

from grading.metrics import headline
from grading.prediction_files import Prediction, read_predictions
from grading.result_files import read_outcomes
from stumper.errors import InputError
from tests.shared import shared


@pytest.fixture
def write(tmp_path):
    def write(content, suffix=".csv"):
        if not isinstance(content, str):
            content, suffix = json.dumps(content, indent=2), ".json"
        path = tmp_path / f"results{suffix}"
        path.write_text(content, encoding="utf-8")
        return path

    return write


def attempts(path):
    found = read_outcomes(path)
    return [
        (
            bool(found.right[row]) if found.scored[row] else None,
            found.confidence[row] if found.has_confidence[row] else None,
        )
        for row in range(len(found))
    ]


def judged(correct, confidence, **more):
    verdict = {"correct": correct, "confidence": confidence}
    return {"model": "m", "response": "4", "judge_response": verdict, **more}


def confidence_table(cells, column="confidence"):
    return f"correct;{column}\n" + "".join(f"1;{cell}\n" for cell in cells)


def test_judged_json_keeps_its_order_and_unusable_verdicts_are_unscored(write):
    entries = {
        "z": judged("yes", 1),
        "y": judged("no", None),
        "x": judged("maybe", 70),
        "w": {"model": "m", "response": "4"},
        "v": {"judge_response": None},
        "u": {},
        "t": None,
    }
    assert attempts(write(entries)) == [(True, 1), (False, None), *[(None, None)] * 5]
    assert read_outcomes(write(entries)).question_ids == tuple(entries)


def test_question_id_marks_repeats(write):
    entries = {f"q#{n}": judged("yes", 90, question_id="q") for n in range(3)}
    for content in entries, "id,question_id,correct\n1,q,1\n2,q,0\n3,q,1\n":
        figures = headline(read_outcomes(write(content)))
        assert (figures.questions, figures.scored) == (1, 3)


def test_rows_without_an_id_are_separate_questions(write):
    assert headline(read_outcomes(write("id,correct\n1,1\n,0\n,1\n"))).questions == 3


def test_a_table_is_read_as_people_write_it(write):
    table = (
        "Results of Monday\n\n"
        "ID,Status,Correct,Confidence (%)\n,,-,-\n"
        'a,Judged.,ＹＥＳ,85%\nb,wrong,False,"72,5"\nc,,1.0,N/A\nd,scored,,90\ne,timeout,0,oops\n'
    )
    expected = [(True, 85), (False, 72.5), (True, None), (None, None), (None, None)]
    assert attempts(write(table)) == expected


def test_other_formats_are_tables_too(write, tmp_path):
    rows = [{"correct": True, "confidence": 0.85}, {"id": "b", "correct": None}]
    expected = [(True, 85), (None, None)]
    assert attempts(write(rows)) == expected
    assert attempts(write("\n".join(map(json.dumps, rows)), ".json")) == expected
    book = openpyxl.Workbook()
    for cells in ["id", "correct", "confidence"], ["a", True, 0.85], ["b"]:
        book.active.append(cells)
    book.active["C2"].number_format = "0%"
    book.save(tmp_path / "results.xlsx")
    assert attempts(tmp_path / "results.xlsx") == expected


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("confidence", ["0.07", "1", "0", "5e-1"], [7, 100, 0, 50]),
        ("confidence", ["1", "90"], [1, 90]),
        ("confidence", ["0", "0"], [0, 0]),
        ("confidence", ["0.5%", "1 %"], [0.5, 1]),
        ("confidence", ["0.5", *["80"] * 20], [0.5, *[80] * 20]),
        ("confidence_percent", ["0.5", "1"], [0.5, 1]),
        ("confidence_fraction", ["1", "0"], [100, 0]),
    ],
)
def test_the_column_decides_between_fractions_and_percentages(write, column, cells, expected):
    assert [value for _, value in attempts(write(confidence_table(cells, column)))] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (confidence_table(["0", "1"]), "Row 3: confidence 1 could mean 1% or 100%"),
        (confidence_table(["80", "0.9"]), "Row 3: confidence 0.9 could mean 0.9% or 90%"),
        (confidence_table(["80%", "0.9"]), "Row 3: confidence 0.9 could mean"),
        (confidence_table(["101"]), "Row 2: confidence is '101'.*0 to 100"),
        (confidence_table(["-5"]), "Row 2: confidence is '-5'"),
        (confidence_table(["high"]), "Row 2: confidence is 'high'"),
        (confidence_table(["2"], "confidence_fraction"), "Row 2: .*0 to 1,"),
        ("correct\n1\n0.5\n", "Row 3: correct is '0.5'"),
        ("correct,confidence\n,(%)\n1,80\n", "Row 2: confidence is"),
        ("id,score\n1,1\n", 'column named "correct"'),
        ([{"id": 1, "score": 1}], 'column named "correct"'),
        ("id,correct\n", "holds no results"),
        ({}, "holds no results"),
        ({"q": judged("yes", 150)}, "Entry 'q': confidence is '150'"),
    ],
)
def test_bad_results_are_refused_with_the_place_and_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_outcomes(write(content))


@pytest.mark.parametrize("read", [read_outcomes, read_predictions])
def test_unreadable_json_is_refused(read, write, tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read(tmp_path / "absent.json")
    with pytest.raises(InputError, match="not valid JSON"):
        read(write('{"q": {"response": "cut sh', ".json"))
    with pytest.raises(InputError, match="'q' appears more than once"):
        read(write('{"q": {"response": "1"}, "q": {"response": "2"}}', ".json"))


def test_a_real_run_is_read_whole():
    figures = headline(read_outcomes(shared("data/hle_runs/gpt-5-azure.csv")))
    assert (figures.questions, figures.scored, figures.right) == (2158, 103, 27)


def test_predictions_keep_their_usage(write):
    entries = {
        "a": {"model": "m", "response": "Answer: 4", "usage": {"completion_tokens": 9}},
        "b": {"response": None, "usage": None},
    }
    assert read_predictions(write(entries)) == {
        "a": Prediction("m", "Answer: 4", {"completion_tokens": 9}),
        "b": Prediction("", "", {}),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([{"response": "4"}], "holds no predictions"),
        ({"q": "4"}, "Entry 'q': expected an object"),
        ({"q": {"response": 4}}, "Entry 'q': \"response\" must be text"),
        ({"q": {"response": "4", "usage": 7}}, "Entry 'q': \"usage\" must be an object"),
    ],
)
def test_bad_predictions_are_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_predictions(write(content))
