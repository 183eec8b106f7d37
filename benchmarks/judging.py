"""How many labelled answers the rules settle, and how often they agree with the label.

python benchmarks/judging.py [DATA_FOLDER] [--disagreements] [--rules-only]
"""

import argparse
import json
import logging
import random
import re
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from stumper.judging import match, match_quickly, parse_reply

MOST_FOR_MATH_VERIFY = 1_600  # It needs over eight minutes for all of EVOUNA.


class Pair(NamedTuple):
    name: str
    keys: list[str]
    answer: str | None
    label: bool
    choices: list[str] | None = None
    label_in_doubt: bool = False


class Target(NamedTuple):
    settled: float = 0
    agreement: float = 0


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def evouna(folder: Path) -> Iterator[Pair]:
    for part in ("NQ", "TQ"):
        for row in json.loads((folder / f"{part}.json").read_bytes()):
            for model in ("fid", "gpt35", "chatgpt", "gpt4", "newbing"):
                answer, label = row[f"answer_{model}"], row[f"judge_{model}"]
                if not row["improper"] and isinstance(label, bool) and isinstance(answer, str):
                    keys = row["golden_answer"].split("/")
                    yield Pair(f"{part} {model}: {row['question']}", keys, answer, label)


def mmlu_pro(folder: Path) -> Iterator[Pair]:
    for path in sorted(folder.glob("model_outputs_*.json")):
        for row in json.loads(path.read_bytes()):
            answer = parse_reply(row["model_outputs"]).answer
            label = row["pred"] == row["answer"]
            # Upstream takes the first letter that a reply gives, even if it ends on another.
            several = len(set(re.findall(r"answer is \(([A-J])\)", row["model_outputs"]))) > 1
            name = f"question {row['question_id']}"
            yield Pair(name, [row["answer"]], answer, label, row["options"], several)


def gsm8k(folder: Path) -> Iterator[Pair]:
    def final_answer(solution: str) -> str | None:
        _, marker, answer = solution.rpartition("A:")
        return answer.strip() if marker else None

    for line, row in enumerate(read_lines(folder / "example_model_solutions.jsonl"), 1):
        key = final_answer(row["ground_truth"]) or ""
        for model, result in row.items():
            if isinstance(result, dict):
                answer = final_answer(result["solution"])
                yield Pair(f"line {line} {model}", [key], answer, result["is_correct"])


def mathv(folder: Path) -> Iterator[Pair]:
    questions = {row["id"]: row for row in read_lines(folder / "testmini.jsonl")}
    for path in sorted((folder / "outputs").glob("*.jsonl")):
        for row in read_lines(path):
            question, response = questions[row["id"]], row["response"].strip()
            # Most of these models were asked for the answer alone, so one line is an answer.
            answer = parse_reply(response).answer or (None if "\n" in response else response)
            name = f"{path.stem} {row['id']}"
            yield Pair(name, [question["answer"]], answer, row["correct"], question["options"])


DATA_SETS = {
    evouna: Target(agreement=99),
    mmlu_pro: Target(settled=95, agreement=99.5),
    gsm8k: Target(settled=95, agreement=99.5),
    mathv: Target(),
}


def by_rules(pair: Pair) -> bool | None:
    return match(pair.keys[0], pair.answer, pair.choices, alternatives=pair.keys[1:])


def by_math_verify(pair: Pair) -> bool | None:
    """It has no "undecided", so a side that it cannot parse counts as one."""
    from math_verify import (
        ExprExtractionConfig,
        LatexExtractionConfig,
        StringExtractionConfig,
        parse,
        verify,
    )

    def read(text: str) -> list[Any]:
        if pair.choices:
            letters = StringExtractionConfig(strings=tuple("ABCDEFGHIJ"))
            return list(parse(text, [letters], fallback_mode="no_fallback"))
        # Keys and short answers are bare LaTeX, which it finds only between delimiters.
        text = text if "$" in text or len(text) > 60 else f"${text}$"
        return list(parse(text, [LatexExtractionConfig(), ExprExtractionConfig()], "no_fallback"))

    answer = read(pair.answer) if pair.answer else []
    keys = [parsed for key in pair.keys for parsed in read(key)] if answer else []
    return bool(verify(keys, answer)) if keys else None


def report(
    name: str, pairs: Sequence[Pair], judge: Callable[[Pair], bool | None], target: Target
) -> list[Pair]:
    """Prints one row of the table and returns the pairs where verdict and label differ."""
    started = time.perf_counter()
    settled = [(pair, verdict) for pair in pairs if (verdict := judge(pair)) is not None]
    seconds = time.perf_counter() - started
    differing = [pair for pair, verdict in settled if verdict != pair.label]
    share = 100 * len(settled) / len(pairs)
    agreement = 100 - 100 * len(differing) / max(1, len(settled))
    accepted = sum(not pair.label for pair in differing)
    met = share >= target.settled and agreement >= target.agreement
    print(
        f"| {name} | {len(pairs):,} | {len(settled):,} ({share:.1f}%) | {agreement:.2f}% "
        f"| {accepted} | {len(differing) - accepted} | {seconds:.1f} "
        f"| {('met' if met else 'MISSED') if any(target) else ''} |",
        flush=True,
    )
    return differing


def report_speed() -> None:
    steps = "Each face has $n = 4$ edges, and every edge in [0, 1] lies on two faces.\n" * 20
    reply = f"Explanation: {steps}Answer: 12\nConfidence: 97%"
    calls: dict[str, Callable[[], object]] = {
        f"parse_reply, {len(reply):,} characters": partial(parse_reply, reply),
        "match_quickly, a letter": partial(match_quickly, "B", "C", list("vwxyz")),
        "match_quickly, two numbers": partial(match_quickly, "1,250", "1251"),
        "match, two units": partial(match, "5 km", "5000 m"),
        "match, two formulas": partial(match, "(x+3)^2", "x^2+6x+9"),
    }
    for name, call in calls.items():
        seconds = min(timeit.repeat(call, number=20, repeat=20)) / 20
        print(f"{name}: {seconds * 1e6:,.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--disagreements", action="store_true", help="list those of the rules")
    parser.add_argument("--rules-only", action="store_true", help="skip Math-Verify, which is slow")
    options = parser.parse_args()
    if missing := [
        load.__name__ for load in DATA_SETS if not (options.data / load.__name__).is_dir()
    ]:
        parser.error(f"{options.data} has no folder {', '.join(missing)}")
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)

    print("| data | pairs | settled | agree | extra accepts | extra rejects | seconds | target |")
    print("|---" * 8 + "|")
    differing = []
    for load, target in DATA_SETS.items():
        name = load.__name__
        pairs = list(load(options.data / name))
        differing += report(f"{name}, rules", pairs, by_rules, target)
        if len(clear := [pair for pair in pairs if not pair.label_in_doubt]) < len(pairs):
            report(f"{name}, rules, replies that give one letter", clear, by_rules, Target())
        if options.rules_only:
            continue
        if len(pairs) > MOST_FOR_MATH_VERIFY:
            name, pairs = f"{name} sample", random.Random(0).sample(pairs, MOST_FOR_MATH_VERIFY)
            report(f"{name}, rules", pairs, by_rules, Target())
        report(f"{name}, Math-Verify", pairs, by_math_verify, Target())
    print()
    report_speed()
    for pair in differing if options.disagreements else ():
        print(f"{pair.name}\n  keys {pair.keys}, answer {pair.answer!r}, label {pair.label}")


if __name__ == "__main__":
    main()
