"""How well stored runs find planted wrong keys, and how long the search takes.

python -m benchmarks.suspect_runs quality ../shared/data
python -m benchmarks.suspect_runs speed
"""

import argparse
import csv
import json
import os
import random
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks.results import copy_run, first_run, timed
from benchmarks.suspect_key import CORRUPTED, figures, final_answer, mistyped, stopped_early
from grading.suspects import signals
from stumper.judging import match_quickly

SEEDS = 20


class Item(NamedTuple):
    key: str
    answers: list[str]  # The models' real ones.
    choices: Sequence[str]
    wrong_key: Callable[[random.Random], str]


def lines_of(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def gsm8k(data: Path, corrupt: Callable[[Any, random.Random], str]) -> Iterator[Item]:
    for row in lines_of(data / "gsm8k/example_model_solutions.jsonl"):
        answers = [final_answer(v["solution"]) for v in row.values() if isinstance(v, dict)]
        yield Item(final_answer(row["ground_truth"]), answers, (), partial(corrupt, row))


def math_vision(data: Path) -> Iterator[Item]:
    """A wrong key is another choice, or another question's key. Each model has one prompt."""
    paths = sorted((data / "mathv/outputs").glob("*.jsonl"))
    plain = [path for path in paths if path.with_stem(path.stem.removesuffix("-CoT")) == path]
    questions = lines_of(data / "mathv/testmini.jsonl")
    free = {each["answer"] for each in questions if not each["options"]}
    for question, *replies in zip(questions, *map(lines_of, plain), strict=True):
        key, choices = question["answer"], question["options"]
        others = sorted((set(ascii_uppercase[: len(choices)]) or free) - {key})
        answers = [reply["model_answer"].strip() for reply in replies]
        yield Item(key, answers, choices, partial(random.Random.choice, seq=others))


def planted(items: list[Item], seed: int) -> Iterator[tuple[bool, bool]]:
    """For each question: its key is wrong, and it is raised."""
    chance = random.Random(seed)
    wrong = set(chance.sample(range(len(items)), round(CORRUPTED * len(items))))
    keys = [item.wrong_key(chance) if n in wrong else item.key for n, item in enumerate(items)]
    marks = [
        [bool(match_quickly(key, answer, item.choices or None)) for answer in item.answers]
        for key, item in zip(keys, items, strict=True)
    ]
    found = signals.suspects(
        np.array(marks, np.int8),
        lambda row: signals.Said(dict(enumerate(items[row].answers)), items[row].choices),
    )
    raised = {each.row for each in found}
    return ((row in wrong, row in raised) for row in range(len(items)))


def hle_marks(data: Path) -> signals.Marks:
    columns = []
    for path in sorted((data / "hle_runs").glob("*.csv")):
        if path.stem != "gpt-5-azure":  # The same model as gpt-5.
            rows = csv.DictReader(path.read_text("utf-8").splitlines())
            columns.append([int(row["correct"] or signals.UNSCORED) for row in rows])
    return np.array(columns, np.int8).T


def turned_over(real: signals.Marks, seed: int) -> Iterator[tuple[bool, bool]]:
    """For the second sign alone: the strongest model's mark goes to the weakest, and so on."""
    marks, order = real.copy(), np.argsort(signals.abilities(real))
    wrong = set(random.Random(seed).sample(range(len(real)), round(CORRUPTED * len(real))))
    for row in wrong:
        scored = order[real[row, order] != signals.UNSCORED]
        marks[row, scored] = real[row, scored[::-1]]
    raised = {each.row for each in signals.inverted(marks, signals.abilities(marks))}
    return ((row in wrong, row in raised) for row in range(len(marks)))


def quality(data: Path) -> None:
    print("| Replies | Wrong keys | Precision | Recall |\n|---|---|---|---|")
    for name, items in {
        "GSM8K, one digit": list(gsm8k(data, mistyped)),
        "GSM8K, an earlier step": list(gsm8k(data, stopped_early)),
        "MATH-Vision": list(math_vision(data)),
    }.items():
        cases = [case for seed in range(SEEDS) for case in planted(items, seed)]
        print(f"| {name}, {len(items[0].answers)} models | {figures(cases)} |")
    marks = [[match_quickly(i.key, a) is True for a in i.answers] for i in gsm8k(data, mistyped)]
    for name, real in {"GSM8K": np.array(marks, np.int8), "HLE": hle_marks(data)}.items():
        cases = [case for seed in range(SEEDS) for case in turned_over(real, seed)]
        raised = len(list(signals.inverted(real, signals.abilities(real))))
        label = f"{name}, marks reversed, {real.shape[1]} models"
        print(f"| {label} | {figures(cases)} | untouched, {raised} of {len(real):,} are raised")


def speed(questions: int, runs: int) -> None:
    """The models are wrong four times in five, so most questions have answers to compare."""
    from django.db.models import F

    from grading.suspects.actions import check_finished_runs, check_runs
    from stumper.inference.models import Attempt

    print("| what | seconds | of the processor |\n|---|---|---|")
    run = first_run(questions)
    for number in range(1, runs):
        copy_run(run, number)
    Attempt.objects.filter(correct=False).update(answer=10 + F("pk") * F("pk") % 1009)
    Attempt.objects.annotate(turn=F("problem") % 50).filter(turn=0, correct=False).update(answer=8)
    with timed(f"check {Attempt.objects.count():,} attempts"):
        check = check_runs(actor=run.started_by, benchmark=run.benchmark)
    with timed("the chore, when no run has ended"):
        check_finished_runs()
    tracemalloc.start()
    check_runs(actor=run.started_by, benchmark=run.benchmark)
    print(check.counts, f"peak of {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    options = parser.parse_args()
    if options.measure == "quality":
        quality(options.data)
        return
    with TemporaryDirectory() as folder:
        os.environ["STUMPER_DATA_DIR"] = folder
        os.environ.pop("DATABASE_URL", None)
        from stumper.cli.site import open_site

        open_site()
        speed(questions=20_000, runs=10)


if __name__ == "__main__":
    main()
