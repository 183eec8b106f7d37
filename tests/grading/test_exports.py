import csv
import json
import re
from html import unescape
from io import BytesIO, StringIO
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pyarrow import parquet

from grading.exports import typesetting
from grading.metrics import headline
from grading.result_files import read_outcomes
from grading.results import result_of
from tests.grading.lab import CUT_OFF, RIGHT, VAGUE, WRONG, content_of

FORMULA = '=HYPERLINK("x")\nAnswer: =1+1'
NAME = "a|b_c \\input{x} & 100% <b>*"
ODD_TEXT = st.text("ab \n|\\`*_[]()<>~$&#%{}^!-:;/\x1b", min_size=1)


@pytest.fixture
def export(lab, page):
    return lambda run, name: content_of(page.get(lab.url("run-export", run.pk, name)))


def test_csv_json_lines_and_parquet_hold_the_same_records(lab, export):
    run = lab.run([RIGHT, WRONG, CUT_OFF, FORMULA], judge=lab.judge("no"))

    lines = [json.loads(line) for line in export(run, "jsonl").splitlines()]
    rows = list(csv.DictReader(StringIO(export(run, "csv").decode(), newline="")))

    assert parquet.read_table(BytesIO(export(run, "parquet"))).to_pylist() == lines
    assert [(r["status"], r["correct"], r["confidence"], r["reason"]) for r in lines] == [
        ("right", 1, 90, ""),
        ("wrong", 0, 60, ""),
        ("unscored", None, None, "cut_off"),
        ("wrong", 0, None, ""),
    ]
    assert rows[0] == {name: "" if v is None else str(v) for name, v in lines[0].items()}
    assert (lines[3]["response"], rows[3]["response"]) == (FORMULA, f"'{FORMULA}")


@pytest.mark.parametrize("repeats", [1, 2])
@pytest.mark.parametrize("name", ["csv", "jsonl", "parquet", "judged"])
def test_an_export_gives_back_the_runs_figures(lab, export, tmp_path, name, repeats):
    barely = "Answer: 7\nConfidence: 1%"
    run = lab.run([barely, barely, CUT_OFF, VAGUE, "Answer: 8"], repeats=repeats)
    path = tmp_path / f"run.{'json' if name == 'judged' else name}"
    path.write_bytes(export(run, name))

    assert headline(read_outcomes(path)) == result_of(run).figures


def test_hles_files_have_hles_fields(lab, export):
    run = lab.run([RIGHT])
    [judged], [predicted] = (json.loads(export(run, n)).values() for n in ("judged", "predictions"))

    assert judged.pop("judge_response") == {
        "correct_answer": "7",
        "model_answer": "7",
        "reasoning": "Marked by rule.",
        "correct": "yes",
        "confidence": 90,
    }
    assert judged == predicted
    assert (predicted["model"], predicted["response"]) == ("model", RIGHT)
    assert predicted["usage"]["total_tokens"] == 110


def test_a_run_with_no_reply_exports_an_empty_predictions_file(lab, export):
    lab.seal(1)
    assert json.loads(export(lab.start(lab.model("slow", None)), "predictions")) == {}


def test_tables_carry_the_conditions_and_say_when_a_run_is_incomplete(lab, export):
    lab.seal([{"category": "R&D"}, {"category": "R&D"}, {}])
    run = lab.run([RIGHT, VAGUE, WRONG])
    markdown, latex = export(run, "markdown").decode(), export(run, "latex").decode()

    assert "| R\\&D | 2 | 1 | 50.0 | 9.5 to 90.5 | 10.0 |" in markdown
    assert "R\\&D & 2 & 1 & 50.0 & 9.5 to 90.5 & 10.0 \\\\" in latex
    for text in (markdown, latex):
        assert "This run is incomplete." in text
        assert f"Release hash: {run.release.content_hash}" in text


def test_a_models_name_stays_text_in_every_leaderboard_export(lab, api):
    lab.run([RIGHT], f"={NAME}")
    got = {
        name: content_of(api.get(lab.url("api-leaderboard-export", name))).decode()
        for name in ("csv", "markdown", "latex", "tokens", "cost")
    }

    [row] = csv.DictReader(StringIO(got["csv"]))
    assert (row["model"], row["rank"], row["accuracy_all"]) == (f"'={NAME}", "1", "100.0")
    assert r"=a\|b\_c \\input{x} \& 100% \<b\>\*" in got["markdown"]
    assert r"=a\textbar{}b\_c \textbackslash{}input\{x\} \& 100\% \textless{}b" in got["latex"]
    assert f"={NAME}: 100, 100" in ElementTree.fromstring(got["tokens"]).itertext()
    assert f"={NAME}: 0.21, 100" in ElementTree.fromstring(got["cost"]).itertext()


@given(ODD_TEXT)
def test_any_cell_comes_out_of_markdown_as_it_went_in(text):
    table = typesetting.Table(["One", "Two"], [[f"a{text}a", "1"]], 1)
    html = (
        MarkdownIt()
        .enable(["table", "strikethrough"])
        .render("".join(typesetting.as_markdown(table)))
    )

    cells = re.findall(r"<td[^>]*>([^<]*)</td>", html)
    assert list(map(unescape, cells)) == [typesetting.one_line(f"a{text}a"), "1"]


@given(ODD_TEXT)
def test_no_cell_brings_a_command_or_a_column_into_latex(text):
    row = list(typesetting.as_latex(typesetting.Table(["One"], [[text]], 1)))[1]

    harmless = r"\\text(?:backslash|asciitilde|asciicircum|less|greater|bar|asciigrave)\{\}"
    rest = re.sub(rf"{harmless}|\\[&%$#_{{}}]|\{{[][*]?\}}", "", row.removesuffix(" \\\\\n"))
    assert set(rest) <= set("ab ()!-:;/")


def test_greek_letters_reach_latex_as_commands():
    row = list(typesetting.as_latex(typesetting.Table(["One"], [["α-οω"]], 1)))[1]
    assert row.startswith(r"$\alpha$-$\mathit{o}$$\omega$ ")


def test_plots_are_svg_files_and_absent_without_confidences(lab, export, page):
    run, silent = lab.run([RIGHT]), lab.run(["Answer: 7"], "silent")

    for name, title in (("reliability", "Reliability diagram"), ("risk", "Risk against coverage")):
        assert ElementTree.fromstring(export(run, name))[0].text == title
        assert page.get(lab.url("run-export", silent.pk, name)).status_code == 404
    assert "SVG" not in page.get(lab.url("run", silent.pk)).text
