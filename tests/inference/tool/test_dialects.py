"""How calls arrive, and how a conversation goes back."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stumper.inference.wire.reply import Reply
from stumper.inference.wire.tool_calls import (
    MOST_CALLS,
    StreamedTurn,
    read_chat_calls,
    read_fenced_calls,
)
from stumper.simulated import Wire
from tests.inference.tool.talks import BOXED, calls, tool_call
from tests.inference.wire.scripts import chat, chunk, error, in_every_mode, response, said

SIGNED = {"extra_content": {"google": {"thought_signature": "signed"}}}
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
FUNCTION_CALL = {"type": "function_call", "id": "fc_1", "call_id": "a", **tool_call()["function"]}


@in_every_mode
@pytest.mark.parametrize("fenced", [False, True], ids=["native", "fenced"])
def test_the_answer_comes_from_code_that_ran(talks, mode, fenced):
    talks.provider.options.answer = lambda model, question: "Answer: 7"
    assert talks.hold(model={**mode, "fenced_code": fenced}).status == "right"
    assert [(call.status, call.output) for call in talks.python_calls] == [("ok", "7\n")]
    assert [("tools" in request) for request in talks.sent] == [not fenced] * 2


def test_p22_bad_calls_run_nothing_and_each_call_gets_its_own_answer(talks):
    mixed = calls(
        tool_call(arguments='{"code": "print(1)'),
        tool_call(id="b", name="search"),
        tool_call(id="c", arguments='{"program": "print(2)"}'),
        tool_call("print(3)", id="c"),
        tool_call(id=None, arguments={"code": "print('4\0\ud835')"}),
    )
    assert talks.hold(mixed, BOXED).status == "right"
    assert talks.statuses == ["not_run"] * 3 + ["ok"] * 2
    assert talks.python_calls[0].code == '{"code": "print(1)'
    assert (talks.traces[0].python_calls, talks.traces[0].python_successes) == (2, 2)

    _, _, echoed, *answers = talks.sent[1]["messages"]
    ids = [call["id"] for call in echoed["tool_calls"]]
    assert [answer["tool_call_id"] for answer in answers] == ids and len(set(ids)) == 5
    assert echoed["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "JSON object" in answers[0]["content"] and "only tool" in answers[1]["content"]
    assert [answer["content"] for answer in answers[3:]] == ["3\n", "4\ufffd\ufffd\n"]


def test_only_so_many_calls_of_a_turn_are_run():
    reply = Reply()
    read_chat_calls(reply, {"tool_calls": [tool_call(id=str(n)) for n in range(50)]})
    assert [not r.objection for r in reply.requests] == [n < MOST_CALLS for n in range(50)]


@pytest.mark.parametrize("is_returned", [True, False])
def test_p23_reasoning_goes_back_as_it_came_unless_switched_off(talks, is_returned):
    turn = calls(tool_call(**SIGNED), reasoning_content="Add.", refusal=None)
    talks.hold(turn, BOXED, model={"returns_reasoning": is_returned})
    assert talks.sent[1]["messages"][2] == {
        "role": "assistant",
        "content": None,
        "tool_calls": [tool_call(**SIGNED)],
        **({"reasoning_content": "Add."} if is_returned else {}),
    }
    assert talks.traces[0].turns.first().reasoning == "Add."


def test_a_provider_that_refuses_its_own_reasoning_is_asked_again_without(talks):
    refusal = error(400, "'messages.2' : property 'reasoning' is unsupported")
    assert talks.hold(calls(reasoning="Add."), refusal, BOXED).status == "right"
    assert ["reasoning" in request["messages"][2] for request in talks.sent[1:]] == [True, False]


@pytest.mark.parametrize("is_returned", [True, False])
def test_the_responses_api_gets_its_sealed_reasoning_back_and_stores_nothing(talks, is_returned):
    first = response({**THOUGHT, "status": None}, FUNCTION_CALL)
    model = {"api": "responses", "returns_reasoning": is_returned}
    assert talks.hold(first, response(said("\\boxed{7}")), model=model).status == "right"
    request = talks.sent[1]
    bare = {name: value for name, value in FUNCTION_CALL.items() if name != "id"}
    assert request["input"][2:] == [
        *([THOUGHT, FUNCTION_CALL] if is_returned else [bare]),
        {"type": "function_call_output", "call_id": "a", "output": "7\n"},
    ]
    assert (request["store"], "include" in request) == (False, is_returned)
    assert request["max_output_tokens"] == 32768 - 20


def test_a_stream_is_put_together_with_its_signatures(talks):
    block = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "data": "sealed"}
    unnumbered = [tool_call("print(1)", **SIGNED), tool_call("print(2)", id="b")]
    stream = [
        *(chunk(reasoning=t, reasoning_details=[{**block, "text": t}]) for t in ("Ad", "d.")),
        chunk(reasoning_details=[{**block, "signature": "signed"}, sealed]),
        *(chunk(tool_calls=[call]) for call in unnumbered),
        chunk(finish="stop"),
    ]
    talks.hold(Wire.events(stream), BOXED, model={"stream": True})
    assert talks.sent[1]["messages"][2] == {
        "role": "assistant",
        "content": "",
        "tool_calls": unnumbered,
        "reasoning": "Add.",
        "reasoning_details": [{**block, "text": "Add.", "signature": "signed"}, sealed],
    }


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3), st.integers(1, 9), st.booleans())
def test_streamed_calls_survive_any_cutting_and_interleaving(programs, size, repeats_id):
    whole = [tool_call(code, id=f"call{n}") for n, code in enumerate(programs)]
    turn = StreamedTurn()
    for start in range(0, max(len(json.dumps({"code": code})) for code in programs), size):
        for index, call in enumerate(whole):
            function = {"arguments": call["function"]["arguments"][start : start + size]}
            function["name"] = None if start else "python"
            call_id = call["id"] if repeats_id or not start else ""
            turn.add({"tool_calls": [{"index": index, "id": call_id, "function": function}]})
    found = [(call["id"], call["function"]) for call in turn.whole()["tool_calls"]]
    assert found == [(call["id"], call["function"]) for call in whole]


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (Wire.events([chunk(tool_calls=[tool_call(index=0)])], drop=True), "transport"),
        (chat(None, "length", tool_calls=[tool_call()]), "cut_off"),
        (error(400, "Failed to call a function.", code="tool_use_failed"), "transport"),
    ],
)
def test_a_call_that_did_not_arrive_whole_is_neither_run_nor_wrong(talks, ending, reason):
    attempt = talks.hold(ending, model={"stream": True})
    assert (attempt.status, attempt.reason) == ("unscored", reason)
    assert not any(trace.python_calls for trace in talks.traces)


def test_a_call_that_the_server_left_in_the_text_is_held_and_never_wrong(talks):
    raw = chat('<tool_call>\n{"name": "python", "arguments": {"code": "print(7)"}}\n</tool_call>')
    attempt = talks.hold(raw)
    assert (attempt.status, attempt.reply) == ("unscored", None)
    assert "choose fenced code" in attempt.error
    assert talks.retry(raw, calls(), BOXED).status == "right"


def test_an_endpoint_without_tool_calls_is_pointed_to_fenced_code(talks):
    attempt = talks.hold(error(400, "registry/library/tiny:latest does not support tools"))
    assert (attempt.reason, len(talks.sent)) == ("settings", 1)
    assert "choose fenced code" in attempt.error


@pytest.mark.parametrize(
    ("text", "programs"),
    [
        ("```python\na\n```\nand\n```Py \r\nb\r\n```", ["a", "b"]),
        ("1. Run:\n   ```python\n   if a:\n       b\n   ```", ["if a:\n    b"]),
        ("````python\nprint('''\n```\n''')\n````", ["print('''\n```\n''')"]),
        ("```output\n7\n```\n```\nx\n```\n```python\n```", []),
        ("<think>```python\na\n```</think>So.", []),
        ("```python\nran\n```\nSo \\boxed{7}", []),
        ("```python\nran\n```", ["ran"]),
        ("Let me run it: ```python\na\nb```\n```tool_code\nc\n```", ["a\nb", "c"]),
        ("Blocks open with ``` here.\n```python\na\n```", ["a"]),
        ("```python\nnew\n```\n```output\n8\n```\n\\boxed{8}", ["new"]),
    ],
)
def test_which_fenced_code_is_a_call(text, programs):
    reply = Reply(text)
    read_fenced_calls(reply, {"ran"})
    assert [request.code for request in reply.requests] == programs
