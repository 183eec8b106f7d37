"""`stumper eval --protocol python-tool`, as a real command with a real sandbox."""

# ruff: noqa: F811

import json
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from statistics import mean

import pytest

from benchmarks.engine.processes import wait_for
from benchmarks.engine.questions import write_sums
from tests.cli.test_eval import migrated, report_of, site  # noqa: F401
from tests.shared import shared

TOOL = ("--protocol", "python-tool")
HABITS = ("computes", "stumbles", "errs", "guesses", "crashes")
REPEATS = 3


def gsm8k(row):
    """The question, a program from the working's last calculation, and whether that is the key."""
    working, key = row["answer"].split("####")
    sum_, result = (re.findall(r"<<(.*?)=(.*?)>>", working) or [("-1", "-1")])[-1]
    is_key = Fraction(result) == Fraction(key.strip().replace(",", ""))
    return row["question"], f"print(format(round({sum_}, 6), '.12g'))", is_key


def olymmath(row):
    return row["problem"], f"print(bytes.fromhex('{row['answer'].encode().hex()}').decode())", True


class Pupil:
    """Draws a habit for each attempt. It knows an answer only from what its program prints."""

    def __init__(self, problems):
        draw = random.Random(0)
        self.programs = {question.strip(): program for question, program, _ in problems}
        self.habits = {q: draw.choices(HABITS, k=REPEATS) for q in self.programs}
        self.begun = Counter()

    def __call__(self, model, question, outputs):
        program = self.programs[question]
        if not outputs:
            habit = self.habits[question][self.begun[question]]
            self.begun[question] += 1
            if habit == "guesses":
                return "\\boxed{987654321}", ""
            return "", {"computes": program, "errs": "print(987654321)"}.get(habit, f"{habit}()")
        if "stumbles" in outputs[-1]:
            return "Again.", program
        return f"\\boxed{{{987654321 if 'crashes' in outputs[-1] else outputs[-1].strip()}}}", ""


def check_figures(site, provider, name, read, count):
    file = shared(f"data/{name}")
    problems = [read(json.loads(line)) for line in file.read_text().splitlines()[:count]]
    pupil = provider.options.turn = Pupil(problems)
    # One call at a time, so that a question's attempts begin in the order of their repeats.
    options = ("--repeats", REPEATS, "--max-samples", count, "--concurrency", 1, "--judge", "judge")
    report = report_of(site.evaluate(file, provider.url, *TOOL, *options))

    habits = Counter(habit for each in pupil.habits.values() for habit in each)
    marks = [
        [is_key and habit in ("computes", "stumbles") for habit in pupil.habits[question.strip()]]
        for question, _, is_key in problems
    ]
    pairs = [mean(map(any, combinations(row, 2))) for row in marks]
    expected = {
        "scored": REPEATS * count,
        "right": sum(map(sum, marks)),
        "acc": 100 * mean(map(mean, marks)),
        "pass_at_1": 100 * mean(row[0] for row in marks),
        "pass_at_k": 100 * mean(map(any, marks)),
        "answer_exec": sum(map(sum, marks)),
        "never_ran_python": habits["guesses"],
        "never_ran_successfully": habits["crashes"],
    }
    assert {name: report[name] for name in expected} == pytest.approx(expected)
    assert report["pass_curve"][0]["percent"] == pytest.approx(100 * mean(pairs))
    turns = 2 * habits.total() + habits["stumbles"] - habits["guesses"]
    assert sum(request["model"] == "sim" for request in provider.requests) == turns
    return report


@pytest.mark.parametrize(
    ("name", "read"), [("gsm8k/test.jsonl", gsm8k), ("olymmath/OlymMATH-EN-HARD.jsonl", olymmath)]
)
def test_public_sets_give_the_figures_that_the_script_implies(site, provider, name, read):
    check_figures(site, provider, name, read, count=4)


def test_after_kill_9_each_conversation_goes_on_from_its_last_turn(site, provider):
    def turn(model, question, outputs):
        a, b = re.findall(r"-?\d+", question)[-2:]
        return (f"\\boxed{{{outputs[-1]}}}", "") if outputs[1:] else ("", f"print({a} + {b})")

    provider.options.turn = turn
    provider.options.hold = lambda request: len(request["messages"]) == 6  # The third turn.
    arguments = (write_sums(site.folder, 3), provider.url, *TOOL, "--price", 1, 1)
    command = site.evaluate(*arguments)
    wait_for(lambda: provider.stats["requests"] == 9)
    command.kill()
    provider.options.hold = None
    assert report_of(site.evaluate(*arguments))["right"] == 3
    assert Counter(len(r["messages"]) for r in provider.requests) == {2: 3, 4: 3, 6: 6}
    assert sorted(map(str, provider.requests[6:9])) == sorted(map(str, provider.requests[9:]))


@pytest.mark.parametrize(
    ("options", "env", "message"),
    [
        (("--turns", 2), {}, "--turns needs --protocol python-tool"),
        (TOOL, {"PATH": ""}, "apt install bubblewrap"),
    ],
)
def test_what_cannot_run_is_refused_before_any_call(site, provider, options, env, message):
    finished = site.evaluate(write_sums(site.folder, 1), provider.url, *options, **env).finish()
    assert (finished.status, provider.requests) == (2, [])
    assert message in finished.errors
