import argparse
import os
from pathlib import Path
from typing import Any

from stumper.cli.syntax.parts import (
    COUNT,
    PRICES,
    QUESTION_FILE,
    Parser,
    add_columns,
    add_json,
    add_judging,
    bounded,
    command,
    json_object,
)
from stumper.cli.syntax.questions import add_label_task


def add(commands: Any) -> None:
    add_eval(command(commands, "eval", "evaluate.evaluate", "import, run, judge and report"))

    metrics = command(
        commands, "metrics", "metrics.metrics", "figures for a result file", site=False
    )
    metrics.add_argument("file", type=Path, help="HLE's judged JSON, or a table with `correct`")
    add_json(metrics)


def add_eval(parser: Parser) -> None:
    """The names with underscores, --dataset and --predictions are those of HLE's scripts."""
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", type=Path, nargs="?", help=QUESTION_FILE)
    add("--dataset", type=Path, metavar="FILE", help="the same as file")
    add("--benchmark", metavar="SLUG", help="run one of its releases instead of a file")
    parser.add_argument("--release", metavar="NAME", help="by default its newest public one")
    add_columns(parser)
    add_label_task(parser)
    add = parser.add_argument
    add("--model", metavar="NAME")
    add("--predictions", type=Path, metavar="FILE", help="judge these replies, and ask no model")
    add("--base-url", default=os.environ.get("OPENAI_BASE_URL"), help="the key is OPENAI_API_KEY")
    add_judging(parser)
    add("--repeats", type=COUNT, default=1, metavar="K")
    add("--max-samples", "--max_samples", type=COUNT, metavar="N", help="only the first N")
    add("--protocol", choices=["hle", "python-tool"], default="hle")
    add_json(parser)

    add = parser.add_argument_group("the request").add_argument
    add(
        "--max-tokens",
        "--max_completion_tokens",
        type=COUNT,
        metavar="N",
        help="reasoning included",
    )
    add("--prompt", type=Path, metavar="FILE", help="a system prompt in place of the standard one")
    add("--temperature", type=bounded(float, 0, 2))
    add("--reasoning-effort", default="", metavar="LEVEL")
    add("--api", choices=["chat", "responses"], default="chat")
    add("--stream", action=argparse.BooleanOptionalAction)
    add("--web-search", action="store_true")
    add("--extra", type=json_object, default={}, metavar="JSON", help="further parameters")
    add("--text-only", action="store_true", help="leave out questions with an image")
    add("--describe-images", action="store_true", help="send their descriptions instead")
    add("--timeout", type=COUNT, default=3600, metavar="SECONDS", help="for each call")

    add = parser.add_argument_group("with --protocol python-tool").add_argument
    add("--turns", type=COUNT, metavar="N", help="with Python, before one without")
    add("--call-seconds", type=COUNT, metavar="S", help="for each Python call")
    add("--total-tokens", type=COUNT, metavar="N", help="of completions, for a whole question")
    add("--question-seconds", type=COUNT, metavar="S", help="for a whole question")
    add("--fenced-code", action="store_true", help="for an endpoint without tool calls")
    add("--drop-reasoning", action="store_true", help="do not send it back between turns")

    add = parser.add_argument_group("limits and cost").add_argument
    add("--requests-per-minute", type=COUNT, metavar="N")
    add("--tokens-per-minute", type=COUNT, metavar="N")
    add("--price", **PRICES, help="dollars per million tokens")
    add("--estimate", action="store_true", help="print the likely cost and call nothing")
