import json

from stumper.judging import ParsedReply, match, parse_reply
from tests.shared import shared


def cases(name):
    return [json.loads(line) for line in shared(f"cases/{name}.jsonl").read_text().splitlines()]


def test_every_reply_is_read_as_labelled():
    replies = cases("replies")
    assert {case["id"]: parse_reply(case["reply"]) for case in replies} == {
        case["id"]: ParsedReply(case["answer"], case["confidence"]) for case in replies
    }


def test_no_verdict_contradicts_its_label_and_the_plain_pairs_are_settled():
    failures = []
    for case in cases("matching"):
        truth = case["truth"] == "right"
        allowed = [truth] if case["rule_must_decide"] else [truth, None]
        if match(case["key"], case["answer"], case.get("choices")) not in allowed:
            failures.append(case)
    assert not failures
