"""Looking inside a run."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from grading.attempts import AttemptFilter, describe_attempt, report_attempt
from grading.exports.summaries import run_table
from grading.exports.typesetting import Table, as_text
from grading.groups import describe_groups
from stumper.cli.finding import find_attempt, find_run
from stumper.cli.output import write
from stumper.errors import InputError
from stumper.inference.outcomes import Reason
from stumper.plain_text import indented, one_line

WIDEST_CELL = 40


def breakdown(arguments: Namespace) -> None:
    _, run = find_run(arguments.run)
    if arguments.json:
        print(json.dumps(describe_groups(run, arguments.by)))
    else:
        write(as_text(run_table(run, arguments.by)), None)


def attempts(arguments: Namespace) -> None:
    wanted = AttemptFilter(vars(arguments))
    if not wanted.is_valid():
        raise InputError(f"The reason must be one of: {', '.join(Reason.values)}.")
    found = wanted.attempts_of(find_run(arguments.run)[1])
    listed = [describe_attempt(each) for each in found.iterator(500)]
    if arguments.json:
        print(json.dumps({"attempts": listed}))
        return
    columns = ("id", "question_id", "status", "verdict_source", "reason", "key", "answer")
    rows = [[str(each[name] or "")[:WIDEST_CELL] for name in columns] for each in listed]
    header = ["Attempt", "Question", "Status", "By", "Reason", "Key", "Answer"]
    write(as_text(Table(header, rows, len(header))), None)


def attempt(arguments: Namespace) -> None:
    report = report_attempt(find_attempt(find_run(arguments.run)[1], arguments.attempt))
    if arguments.json:
        print(json.dumps(report))
        return
    verdicts = [
        f"{'Right' if v['correct'] else 'Wrong'}, by {v['by'] or 'rule'}. {v['explanation']}"
        for v in report["verdicts"]
    ]
    sections = {
        f"Question {report['question_id']}": report["question"],
        "Key": report["key"],
        **dict(_history(report)),
        "Reply": report["response"] or "None.",
        f"Status: {report['status']}": "\n".join(verdicts) or report["error"] or "",
    }
    for heading, text in sections.items():
        print(one_line(heading), *indented(text), sep="\n")


def _history(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if failed := [call for call in report["calls"] if call["failure"]]:
        yield "Failed calls", "\n".join(f"{c['at']} {c['failure']}: {c['error']}" for c in failed)
    for number, trace in enumerate(report["traces"], 1):
        for turn in trace["turns"]:
            name = f"Trace {number}, turn {turn['number']}"
            yield f"{name} ({turn['seconds']:.1f} s)", turn["text"]
            for at, call in enumerate(turn["python_calls"], 1):
                yield f"{name}, code {at}", call["code"]
                yield (
                    f"{name}, output {at} ({call['status']}, {call['seconds']:.2f} s)",
                    call["output"],
                )
        if trace["abandoned"]:
            yield f"Trace {number} was given up", trace["abandoned"]
