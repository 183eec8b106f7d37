import csv
import os
import subprocess
import sys

import pytest

from tests.shared import shared


@pytest.fixture
def compare(stumper, tmp_path):
    def compare(text, options="", status=0):
        (tmp_path / "ranks.csv").write_text(text)
        return stumper(f"rank-agreement ranks.csv --json {options}", status=status)

    return compare


def test_the_published_rankings_give_the_reference_correlations(compare, tmp_path):
    text = shared("data/hatevolution/rankings.csv").read_text()
    pairs = compare(text, "--level 90 --plots plots")["pairs"]
    found = {(pair["a"], pair["b"]): pair for pair in pairs}
    lines = shared("data/hatevolution/correlations.csv").read_text().splitlines()
    references = list(csv.DictReader(lines))
    assert len(references) == 14
    for row in references:
        pair = found[row["ranking_a"], row["ranking_b"]]
        assert pair["rho"] == pytest.approx(float(row["rho"]), abs=5e-5)
        bounds = [float(row["ci90_low"]), float(row["ci90_high"])]
        assert pair["rho_ci"] == pytest.approx(bounds, abs=6e-4)
    assert "GPT-4o" in (tmp_path / "plots" / "hatecheck-label_flip.svg").read_text()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("model,old,new\nd,1,2\nb,2,1\nc,3,3\na,4,4", ""),
        ("Title\n\nModel;Maker;Old;New\nd;x;1st;71,5%\nb;y;2nd;80%\nc;z;3rd;9%\na;z;4th;0,5", ""),
        ("model,old,new\nd,1,2\nb,2,1\nc,3,3\na,4,4\nTotal,10,10", ""),
        ("model,old rank,new\nd,3,2\nb,7,1\nc,8,3\na,20,4\ne,n/a,5", ""),
        ("model,old,new\nd,.9,.2\nb,.8,.1\nc,.7,.3\na,.6,.4", "--lower-is-better new"),
        ("old,new\nd,B\nb,d\nc,c\na,a", "--columns Old New"),
    ],
)
def test_ranks_scores_and_lists_of_names_give_the_same_agreement(compare, text, options):
    [pair] = compare(text, options)["pairs"]
    assert (pair["rho"], pair["ranks"]["b"]) == (pytest.approx(0.8), [2, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model,a,b\nx,1,2\nX,2,1", 'Row 3: the model "X" is already in row 2'),
        ("model,a,b\nx,1,2\ny,two,1", 'Row 3: "two" under a is not a number'),
        ("model,a,b\nx,1,2\n,2,1", "Row 3: the model’s name is missing"),
        ("model;a;b\nx;1,250;2\ny;980;1", 'Row 2: "1,250" under a is ambiguous'),
        ("model,a,b\nx,1,2\ny,7,1", "a could hold ranks or scores"),
        ("model,a\nx,1", "from 2 to 50 rankings"),
        ("llm,a,b\nx,1,2", 'Name the column of the models "model"'),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(compare, text, cause):
    assert cause in compare(text, status=2)


def test_a_command_prints_any_name_under_an_ascii_locale(tmp_path):
    (tmp_path / "r.csv").write_text("model,通义,b\nw,1,2\nx,2,1\ny,3,3\n", encoding="utf-8")
    command = [sys.executable, "-m", "stumper", "rank-agreement", tmp_path / "r.csv"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert done.returncode == 0 and "通义" in done.stdout.decode()


def test_a_command_ends_quietly_when_its_reader_has_gone(tmp_path):
    (tmp_path / "r.csv").write_text("model,a,b\nw,1,2\nx,2,1\ny,3,3\n")
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "stumper", "rank-agreement", tmp_path / "r.csv"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
