"""Time and memory of `stumper import` on a large file made from public question sets.

python benchmarks/importing.py [DATA_FOLDER] [--questions N]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from curation.content import Content
from curation.question_files import read_questions

SETS = (
    *("gsm8k/test.jsonl", "mmlu_pro", "simpleqa", "theoremqa", "mathv"),
    *("olymmath/*.jsonl", "scibench/*.json", "evouna/*.json"),
)


def options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--questions", type=int, default=70_000)
    return parser.parse_args()


def public_questions(data: Path) -> list[Content]:
    paths = [path for pattern in SETS for path in sorted(data.glob(pattern))]
    found = (q.content for path in paths for q in read_questions(path, {"image": ""}))
    return list({content.text: content for content in found}.values())


def spliced(questions: list[Content], count: int) -> Iterator[dict[str, Any]]:
    """Rows that all differ: each joins the start of one question to the end of another."""
    generator = random.Random(0)
    for number in range(count):
        first, second = generator.sample(questions, 2)
        yield {
            "id": f"{generator.getrandbits(64):016x}",
            "question": f"{first.text[: len(first.text) // 2]} {number} "
            + second.text[len(second.text) // 2 :],
            "choices": json.dumps(second.choices) if second.choices else "",
            "answer": second.answer,
            "rationale": second.rationale,
            "subject": second.subject,
        }


def write_rows(path: Path, rows: Iterator[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            first = next(rows)
            writer = csv.DictWriter(file, list(first))
            writer.writeheader()
            writer.writerow(first)
            writer.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def stumper(folder: Path, *arguments: object) -> str:
    """Run a command in a process of its own, and say what it took."""
    command = [sys.executable, "-m", "stumper", *map(str, arguments)]
    started = time.perf_counter()
    environment = os.environ | {"STUMPER_DATA_DIR": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        said = process.stdout.read().strip()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return (
        f"{time.perf_counter() - started:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, "
        f"{used.ru_maxrss / 1024:.0f} MB ({said})"
    )


def main() -> None:
    arguments = options(__doc__)
    questions = public_questions(arguments.data)
    for kind in ("jsonl", "csv"):
        with TemporaryDirectory() as name:
            folder = Path(name)
            path = write_rows(folder / f"questions.{kind}", spliced(questions, arguments.questions))
            print(f"{kind}, {path.stat().st_size >> 20} MB")
            command = ("import", path, "--benchmark", f"{kind}-{os.getpid()}")
            print("  into a new site:", stumper(folder, *command))
            print("  the same again:", stumper(folder, *command))


if __name__ == "__main__":
    main()
