"""The simulated judge, for Stumper's judge call and for other tools' prompts about sums."""

import json
import re
from typing import Any

from stumper.simulated.exchange import Prompt
from stumper.simulated.sums import QUESTION
from stumper.simulated.wire import Json

ANSWER = re.compile(r"answer:(.*)", re.IGNORECASE)
INTEGER_ANSWER = re.compile(r"Answer:[ \t]*(-?\d{1,99})")
CONFIDENCE = re.compile(r"Confidence:[ \t]*(\d{1,3})")
BLANKS: Json = {"string": "", "integer": 0, "number": 0, "boolean": True, "array": []}


def judge(prompt: Prompt) -> str | None:
    """The judge's reply, or None if the prompt asks for no verdict."""
    schema = prompt.schema
    if case := _read_case(prompt.text):
        verdict = _judge_case(case)
        return json.dumps(verdict if schema is None else _instance(schema, schema, verdict))
    if schema is not None:
        return json.dumps(_instance(schema, schema, _judge_sum(prompt.text)))
    if "GRADE: " in prompt.text:
        verdict = _judge_sum(prompt.text)
        return f"{verdict['reasoning']}\nGRADE: {'C' if verdict['correct'] == 'yes' else 'I'}"
    return None


def _read_case(text: str) -> Json | None:
    """Stumper's judge call ends with the case on one line of JSON."""
    line = text.rstrip().rpartition("\n")[2]
    if not line.startswith("{"):
        return None
    try:
        case: Json = json.loads(line)
    except ValueError:
        return None
    return case if {"question", "key", "response"} <= case.keys() else None


def _judge_case(case: Json) -> Json:
    answers = ANSWER.findall(case["response"])
    answer = answers[-1].strip() if answers else ""
    accepted = {key.strip().casefold() for key in [case["key"], *case.get("alternatives", ())]}
    return _verdict(answer, right=bool(answer) and answer.casefold() in accepted)


def _judge_sum(text: str) -> Json:
    match = QUESTION.search(text)
    answers, confidences = INTEGER_ANSWER.findall(text), CONFIDENCE.findall(text)
    right = bool(match and answers and int(answers[-1]) == int(match[1]) + int(match[2]))
    verdict = _verdict(answers[-1] if answers else "", right=right)
    return verdict | {"confidence": int(confidences[-1]) if confidences else 100}


def _verdict(answer: str, *, right: bool) -> Json:
    return {
        "extracted_final_answer": answer or "None",
        "reasoning": "The answers match." if right else "The answers differ.",
        "correct": "yes" if right else "no",
    }


def _instance(schema: Json, root: Json, verdict: Json, name: str = "") -> Any:
    """Build an instance of a simple schema, taking the fields it knows from `verdict`."""
    if "$ref" in schema:
        return _instance(root["$defs"][schema["$ref"].split("/")[-1]], root, verdict, name)
    if "anyOf" in schema:
        return _instance(schema["anyOf"][0], root, verdict, name)
    if "const" in schema:
        return schema["const"]
    value, kind = verdict.get(name), schema.get("type", "object")
    kind = kind[0] if isinstance(kind, list) else kind
    if "enum" in schema:
        return value if value in schema["enum"] else schema["enum"][0]
    if kind == "object":
        return {k: _instance(v, root, verdict, k) for k, v in schema.get("properties", {}).items()}
    if value is None:
        return BLANKS.get(kind)
    return value == "yes" if kind == "boolean" else str(value) if kind == "string" else value
