"""Precision and recall of the suspect-key flag, on four models' real solutions to GSM8K.

python benchmarks/suspect_key.py ../shared/data/gsm8k/example_model_solutions.jsonl
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from curation.screening.agreement import Answer, agreement_against_key
from stumper.judging import match_quickly

CORRUPTED = 0.1
STEP = re.compile(r"=([-\d.]+)>>")
Row = dict[str, Any]


def final_answer(solution: str) -> str:
    _, label, answer = solution.rpartition("A:")
    return answer.strip().replace(",", "") if label else ""


def mistyped(row: Row, chance: random.Random) -> str:
    key = final_answer(row["ground_truth"])
    at = chance.choice([n for n, character in enumerate(key) if character.isdigit()])
    return key[:at] + chance.choice([d for d in "123456789" if d != key[at]]) + key[at + 1 :]


def stopped_early(row: Row, chance: random.Random) -> str:
    """A result from part way through the solution. Models make this mistake too."""
    key = final_answer(row["ground_truth"])
    steps = [step for step in STEP.findall(row["ground_truth"]) if not match_quickly(key, step)]
    return chance.choice(steps) if steps else mistyped(row, chance)


def trial(
    rows: list[Row], corrupt: Callable[[Row, random.Random], str], seed: int
) -> Iterator[tuple[bool, bool, int]]:
    """For each question: its key is wrong, it passes screening, and how many models agree."""
    chance = random.Random(seed)
    wrong = set(chance.sample(range(len(rows)), round(CORRUPTED * len(rows))))
    for number, row in enumerate(rows):
        key = corrupt(row, chance) if number in wrong else final_answer(row["ground_truth"])
        given = {m: final_answer(v["solution"]) for m, v in row.items() if isinstance(v, dict)}
        answers = [Answer(m, text, bool(match_quickly(key, text))) for m, text in given.items()]
        found = agreement_against_key(answers)
        passes = not any(answer.is_right for answer in answers)
        yield number in wrong, passes, found.agreeing if found else 0


def figures(cases: list[tuple[bool, bool]]) -> str:
    counts = Counter(cases)
    hits, false_alarms, misses = counts[True, True], counts[False, True], counts[True, False]
    shares = ((hits + misses, len(cases)), (hits, hits + false_alarms), (hits, hits + misses))
    return " | ".join(f"{part / whole:.1%}" if whole else "-" for part, whole in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solutions", type=Path)
    parser.add_argument("--seeds", type=int, default=50)
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.solutions.read_text("utf-8").splitlines()]
    print("| Corruption | Questions | Wrong keys | Precision | Recall |\n|---|---|---|---|---|")
    for name, corrupt in (("One digit", mistyped), ("An earlier step", stopped_early)):
        found = [case for seed in range(arguments.seeds) for case in trial(rows, corrupt, seed)]
        for label, cases in {
            "All": [(wrong, n > 0) for wrong, _, n in found],
            "Those that pass": [(wrong, n > 0) for wrong, passes, n in found if passes],
            "All, if three must agree": [(wrong, n > 2) for wrong, _, n in found],
        }.items():
            print(f"| {name} | {label} | {figures(cases)} |")


if __name__ == "__main__":
    main()
