"""What commands print."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def write(parts: Iterable[str] | Iterable[bytes], output: Path | None) -> None:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    if output is None:
        sys.stdout.buffer.writelines(encoded)
        return
    with output.open("wb") as file:
        file.writelines(encoded)


def present(arguments: Namespace, described: Mapping[str, Any], lines: Iterable[str]) -> None:
    """As one JSON object or in words, whichever was asked for."""
    write([json.dumps(described), "\n"] if arguments.json else lines, None)


def print_figures(report: Mapping[str, Any], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(report))
        return

    def percent(name: str) -> str:
        if report[name] is None:
            return "–"
        bounds = report.get(f"{name}_ci")
        interval = f"  (95% interval {bounds[0]:.2f} to {bounds[1]:.2f})" if bounds else ""
        return f"{report[name]:.2f}%{interval}"

    rows = {
        "Questions": f"{report['questions']:,}",
        "Attempts": f"{report['right']:,} right of {report['scored']:,} scored, "
        f"{report['unscored']:,} unscored",
        "Accuracy": percent("accuracy"),
        "  unscored as wrong": percent("accuracy_all"),
        "RMS calibration error": f"{percent('rms_calibration_error')}  "
        f"({report['with_confidence']:,} stated a confidence)",
        "  as HLE computes it": percent("rms_calibration_error_hle"),
        "  per item": percent("rms_per_item"),
    }
    if report.get("rms_calibration_error_by_chance") is not None:
        rows["  from chance alone"] = percent("rms_calibration_error_by_chance")
    if "acc" in report:
        from grading.metrics.passes import PassFigures  # It needs NumPy.

        rows |= PassFigures(*(report[field.name] for field in fields(PassFigures))).in_words
    if report.get("cost") is not None:
        unknown = report["calls_of_unknown_cost"]
        more = f", and {unknown:,} calls of unknown cost" if unknown else ""
        rows["Cost"] = f"${report['cost']:,.4f}{more}"
    for label, value in rows.items():
        print(f"{label:<24}{value}")
