"""The commands that look at results and mark them, called in this process to be quick."""

import json
import re
from argparse import SUPPRESS
from pathlib import Path

import pytest
from pyarrow import parquet

from grading.models import Run
from stumper.cli.syntax import build_parser
from stumper.inference.models import Approval
from tests.grading.lab import RIGHT, VAGUE, WRONG, Lab, finished, rules, says, statuses
from tests.traces import give_tools, make_trace


@pytest.fixture
def lab(provider, benchmark, organiser, researcher):
    return Lab(provider, benchmark, organiser, researcher)


@pytest.fixture
def url(provider, tmp_path):
    """Of a model that is right, wrong and vague on exam.jsonl, and of two judges."""
    replies = {"first": RIGHT, "second": WRONG, "third": VAGUE + "\x1b[2J"}
    rows = [json.dumps({"id": name, "question": name, "answer": "7"}) for name in replies]
    (tmp_path / "exam.jsonl").write_text("\n".join(rows))
    judges = {"kind": rules("yes"), "strict": rules("no")}
    provider.options.script = lambda body: (
        judges.get(body["model"]) or says(replies[body["messages"][-1]["content"]])
    )
    return provider.url


def called(provider):
    return sorted(body["model"] for body in provider.requests)


def test_eval_takes_the_flags_of_hles_scripts(stumper, provider, url, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    (tmp_path / "prompt.txt").write_text("\ufeffBe brief.\r\n")

    report = stumper(
        "eval --dataset exam.jsonl --model m --max_completion_tokens 99 --temperature 0 "
        "--num_workers 2 --max_samples 2 --prompt prompt.txt --json"
    )

    assert (report["questions"], report["right"], report["prompt"][:7]) == (2, 1, "custom-")
    sent = provider.requests[0]
    assert (sent["max_tokens"], sent["temperature"]) == (99, 0)
    assert sent["messages"][0]["content"] == "Be brief."


def test_eval_judges_predictions_with_or_without_a_judge(stumper, provider, url, tmp_path):
    entries = {"first": RIGHT, "second": WRONG, "third": VAGUE}
    predictions = {uid: {"model": "m", "response": text} for uid, text in entries.items()}
    (tmp_path / "m.json").write_text(json.dumps(predictions))
    command = "eval --dataset exam.jsonl --predictions m.json --json"

    alone = stumper(command, status=1)
    judged = stumper(f"{command} --judge kind --base-url {url}")

    assert (alone["right"], alone["unscored"], alone["model"]) == (1, 1, "m (imported)")
    assert (judged["right"], judged["unscored"]) == (2, 0)
    assert stumper(f"{command} --judge kind --base-url {url}")["id"] == judged["id"]
    assert "--base-url" in stumper(f"run judge {alone['id']} --judge strict", status=2)
    assert called(provider) == ["kind"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval exam.jsonl --base-url URL", "Give --model"),
        ("eval exam.jsonl --model m", "Give --base-url"),
        ("eval --dataset cais/hle --model m --base-url URL", "not downloaded"),
        ("eval exam.jsonl --predictions m.json --temperature 0", "Leave out --temperature"),
        ("eval exam.jsonl --predictions m.json", "Cannot read m.json"),
        ("eval exam.jsonl --model m --base-url URL --judge-alone", "needs a judge"),
        ("run breakdown 99", "There is no run 99"),
        ("leaderboard --benchmark nothing", "There is no benchmark"),
    ],
)
def test_a_command_that_cannot_work_says_why_and_calls_nothing(
    stumper, provider, url, line, message
):
    assert message in stumper(line.replace("URL", url), status=2)
    assert (provider.requests, Run.objects.count()) == ([], 0)


def test_a_run_is_inspected_marked_and_judged_again(stumper, provider, url):
    run = stumper(f"eval exam.jsonl --model m --base-url {url} --json", status=1)["id"]
    [undecided] = stumper(f"run attempts {run} --reason undecided --json")["attempts"]
    shown = stumper(f"run attempt {run} {undecided['id']}") + stumper(f"run attempts {run}")
    assert "Answer: seven-ish" in shown
    assert "\x1b" not in shown

    kind = stumper(f"run judge {run} --judge kind --json")
    strict = stumper(f"run judge {run} --judge strict --judge-alone --json")
    assert (kind["right"], strict["right"]) == (2, 0)
    assert called(provider) == ["kind", "m", "m", "m", "strict", "strict", "strict"]
    pair = stumper(f"run compare {kind['id']} {strict['id']} --json")
    assert pair["comparison"]["a_better"] == ["first", "third"]
    assert "Difference +66.67 points" in stumper(f"run compare {kind['id']} {strict['id']}")

    assert "has no attempt" in stumper(f"run mark {kind['id']} {undecided['id']} right", status=2)
    stumper(f"run mark {run} {undecided['id']} right")
    assert stumper(f"run show {strict['id']} --json")["right"] == 1
    assert "Give your reason" in stumper(f"run mark {run} {undecided['id']} wrong", status=2)
    [group] = stumper(f"run breakdown {run} --by type --json")["groups"]
    assert (group["label"], group["right"], group["scored"]) == ("Exact match", 2, 3)


def test_the_leaderboard_and_exports_are_written(stumper, lab, tmp_path):
    run = lab.run([RIGHT, WRONG], "ours")

    [entry] = stumper("leaderboard --benchmark exam --json")["entries"]
    stumper("leaderboard --benchmark exam --format latex --output board.tex")
    stumper(f"run export {run.pk} --format parquet --output run.parquet")

    assert (entry["rank"], entry["accuracy_all"]) == (1, 50)
    line = stumper("leaderboard --benchmark exam").splitlines()[1]
    assert line.split()[:5] == ["1", "ours", "2", "0", "50.0"]
    assert "1 & ours & 2 & 0 & 50.0" in (tmp_path / "board.tex").read_text()
    assert parquet.read_table(tmp_path / "run.parquet")["correct"].to_pylist() == [1, 0]
    assert "They have: standard-1" in stumper("leaderboard --benchmark exam --prompt x", status=2)
    assert "has no release 'x'" in stumper("leaderboard --benchmark exam --release x", status=2)


def test_a_sites_run_is_judged_only_by_an_approved_model_and_by_its_worker(stumper, lab):
    run, judge = lab.run([VAGUE]), lab.judge("yes", usual=True)
    approvals = Approval.objects.count()

    assert f"judge (#{judge.pk})" in stumper(f"run judge {run.pk} --judge other", status=2)
    again = stumper(f"run judge {run.pk} --judge judge --json")
    stumper(f"run export {run.pk} --format predictions --output p.json")
    imported = stumper("run import p.json --benchmark exam --json")

    assert (lab.calls_to("judge"), Approval.objects.count()) == ([], approvals)
    for report in (again, imported):
        assert statuses(finished(Run.objects.get(pk=report["id"]))) == ["right"]


def test_an_audit_is_drawn_and_its_rates_are_shown(stumper, lab, client):
    run = lab.run([VAGUE], judge=lab.judge("yes"))
    page = stumper(f"run audit {run.pk} --draw 5").split()[-1]
    client.force_login(lab.researcher)
    client.post(page, {"item": client.get(page).context["item"].pk, "correct": "false"})

    assert "False accepts  100.0% (1 of 1; 95% interval 20.7" in stumper(f"run audit {run.pk}")


def test_the_manual_names_every_command_and_option():
    def names_in(parser):
        for action in parser._actions:
            yield from action.option_strings if action.help != SUPPRESS else ()
            for name, command in action.choices.items() if isinstance(action.choices, dict) else ():
                yield from (name, *names_in(command))

    manual = "".join(page.read_text() for page in Path(__file__).parents[2].glob("docs/*.md"))
    code = re.findall(r"(?s)```.*?```|`[^`\n]+`", manual)
    quoted = set(re.findall(r"[-\w]+", " ".join(code)))
    assert set(names_in(build_parser())) - quoted - {"-h", "--help"} == set()


def test_the_grid_and_a_trace_can_be_read_in_a_terminal(stumper, lab):
    lab.seal([{"tags": {"year": "2024"}}, {"tags": {"year": "2025"}}])
    run = lab.run([RIGHT, WRONG], repeats=2)
    give_tools(run.job)
    first = run.job.attempts.earliest("pk")
    make_trace(first, [("if 1:\n    print(7)", "7\x1b[2J", "ok")])
    grid = f"grid --benchmark {lab.benchmark.slug}"

    assert re.search(r"Pass@2 +50.0% of 2 questions", stumper(f"run show {run.pk}"))
    assert "✓● ✓–" in stumper(f"{grid} --marks")
    assert stumper(f"{grid} --year 2024 --json")["runs"][0]["answer_exec"] == 1
    assert "They have: 2024, 2025" in stumper(f"{grid} --year 2023", status=2)
    trace = stumper(f"run attempt {run.pk} {first.pk}")
    assert ("\n      print(7)" in trace, "\x1b" in trace) == (True, False)
