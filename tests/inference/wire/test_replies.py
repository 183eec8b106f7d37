"""Replies that come with a 200 (p04 to p06, p08 to p10, p14, p16, p19, p21 to p23)."""

import pytest

from stumper.inference.engine.retries import MAX_BILLED_FAILURES, MAX_FAILURES
from stumper.simulated import Wire
from tests.inference.wire.scripts import (
    IN_WORDS,
    PRICES,
    RIGHT,
    USAGE,
    VERDICT,
    chat,
    chunk,
    error,
    response,
    said,
)

THOUGHT = "Perhaps:\nAnswer: 8"
CHAT, STREAM, RESPONSES = {}, {"stream": True}, {"api": "responses"}


def incomplete(why, *output):
    return response(*output, status="incomplete", incomplete_details={"reason": why})


@pytest.mark.parametrize(
    ("wire", "mode", "text"),
    [
        (chat(None, "length"), CHAT, ""),
        (chat("Answer: 7", "length"), CHAT, "Answer: 7"),
        (Wire.events([chunk("A", "length"), chunk("", "stop"), {"usage": USAGE}]), STREAM, "A"),
        (incomplete("max_output_tokens"), RESPONSES, ""),
        (response(said("Answer: 7"), max_output_tokens=20), RESPONSES, "Answer: 7"),  # Ollama.
        (response(said("Answer: 7")), RESPONSES, "Answer: 7"),  # llama.cpp.
    ],
)
def test_p04_a_reply_at_the_token_limit_is_kept_unscored_and_not_asked_again(
    exam, wire, mode, text
):
    exam.sit(wire, max_tokens=20, **mode, **PRICES)
    attempt = exam.resume(chat())

    assert (attempt.correct, attempt.reason, len(exam.sent)) == (None, "cut_off", 1)
    assert "higher limit" in attempt.error
    assert (attempt.reply.text, attempt.reply.completion_tokens, exam.job.cost) == (text, 20, 140)


@pytest.mark.parametrize(
    ("wire", "mode"),
    [
        (chat(reasoning_content=THOUGHT), CHAT),
        (chat(reasoning=THOUGHT), CHAT),
        (chat(reasoning=THOUGHT, reasoning_content=THOUGHT), CHAT),
        (Wire.events([*(chunk(reasoning=c) for c in THOUGHT), chunk(RIGHT, "stop")]), STREAM),
        (response({"type": "reasoning", "summary": [{"text": THOUGHT}]}, said()), RESPONSES),
        (response(said(THOUGHT, phase="commentary"), said(phase="final_answer")), RESPONSES),
    ],
)
def test_p05_reasoning_is_stored_apart_and_gives_no_answer(exam, wire, mode):
    attempt = exam.sit(wire, **mode)

    assert (attempt.reply.text, attempt.reply.reasoning, attempt.correct) == (RIGHT, THOUGHT, True)


def test_p05_an_answer_in_the_reasoning_alone_is_not_scored(exam):
    attempt = exam.sit(chat(None, reasoning_content=RIGHT))

    assert (attempt.correct, attempt.reason, exam.calls[0].reasoning) == (None, "transport", RIGHT)


@pytest.mark.parametrize("thinking", [THOUGHT, [{"type": "text", "text": THOUGHT}]])
def test_p06_text_parts_are_joined_and_thinking_parts_are_reasoning(exam, thinking):
    texts = [{"type": "text", "text": text} for text in (RIGHT[:9], RIGHT[9:])]
    attempt = exam.sit(chat([*texts, {"type": "thinking", "thinking": thinking}]))

    assert (attempt.reply.text, attempt.reply.reasoning, attempt.correct) == (RIGHT, THOUGHT, True)


def test_p08_no_choices_is_tried_a_few_times_and_left_unscored(exam):
    attempt = exam.sit(Wire(200, {"choices": None}), Wire(200, {"choices": []}), Wire(200, {}))

    assert (attempt.correct, attempt.reason, attempt.reply) == (None, "transport", None)
    assert 3 <= len(exam.sent) <= MAX_FAILURES
    assert exam.resume(chat()).correct


@pytest.mark.parametrize(
    "wire",
    [
        Wire(200, {"choices": chat().body["choices"]}),
        chat(usage=None),
        chat(usage=dict.fromkeys(USAGE, 0)),
    ],
)
def test_p09_a_reply_without_usage_is_scored_and_its_cost_is_unknown(exam, wire):
    attempt = exam.sit(wire, **PRICES)

    reply = attempt.reply
    assert attempt.correct
    assert (reply.input_tokens, reply.completion_tokens, reply.cost) == (None, None, None)
    assert exam.job.calls_of_unknown_cost == 1


@pytest.mark.parametrize(
    ("completion", "reasoning", "total"),
    [(50, 30, 150), (20, 30, 150), (20, None, 150), (20, 30, None), (50, 30, None)],
    ids=["inside", "outside", "only in the total", "outside with no total", "inside with no total"],
)
def test_p10_reasoning_tokens_are_paid_for_once(exam, completion, reasoning, total):
    usage = {"prompt_tokens": 100, "completion_tokens": completion, "total_tokens": total}
    usage["completion_tokens_details"] = {"reasoning_tokens": reasoning}
    reply = exam.sit(chat(usage=usage), **PRICES).reply

    assert (reply.completion_tokens, reply.reasoning_tokens, exam.job.cost) == (50, 30, 200)


@pytest.mark.parametrize(
    ("wire", "mode"),
    [
        (Wire.events([chunk("Answer: 7")]), STREAM),
        (Wire.events([chunk("Answer: 7")], drop=True), STREAM),
        (Wire.events([chunk("Answer: 7"), {"error": {"code": 502}}]), STREAM),
        (Wire.events([chunk(None, "other"), "[DONE]"]), STREAM),
        (chat("Explanation: First I", "network_error"), CHAT),
        (chat(RIGHT, "insufficient_system_resource"), CHAT),
        (Wire.events([{"type": "response.output_text.delta", "delta": RIGHT}]), RESPONSES | STREAM),
        (incomplete("reasoning_deadline_exceeded", said()), RESPONSES),
    ],
)
def test_p14_a_reply_that_breaks_off_is_not_scored_and_is_retried_sparingly(exam, wire, mode):
    attempt = exam.sit(wire, judge={}, **mode, **PRICES)

    assert (attempt.correct, attempt.reason, attempt.reply) == (None, "transport", None)
    assert [body["model"] for body in exam.sent] == ["sim"] * MAX_BILLED_FAILURES
    assert all(call.cost != 0 for call in exam.calls)


@pytest.mark.parametrize(
    ("wire", "mode"),
    [
        (chat(RIGHT, "a word of its own"), CHAT),
        (Wire.events([chunk(RIGHT, "stop")], drop=True), STREAM),
        (
            Wire.events(
                [{"type": "response.completed", "response": response(said()).body}], drop=True
            ),
            RESPONSES | STREAM,
        ),
    ],
)
def test_p14_a_whole_reply_with_an_odd_ending_is_not_paid_for_twice(exam, wire, mode):
    assert exam.sit(wire, **mode).correct
    assert len(exam.sent) == 1


@pytest.mark.parametrize(
    ("wire", "mode"),
    [
        (chat("I cannot.", "content_filter"), CHAT),
        (chat("I cannot.", "content_filter: PROHIBITED_CONTENT"), CHAT),
        (chat(None, refusal="I cannot."), CHAT),
        (Wire.events([chunk(refusal="I can"), chunk(None, "stop", refusal="not.")]), STREAM),
        (response(said(content=[{"type": "refusal", "refusal": "I cannot."}])), RESPONSES),
        (incomplete("content_filter", said("I cannot.")), RESPONSES),
    ],
)
def test_p16_a_refusal_is_kept_and_is_neither_judged_nor_wrong(exam, wire, mode):
    attempt = exam.sit(wire, judge={}, **mode)

    assert (attempt.correct, attempt.reason, attempt.reply.text) == (None, "refused", "I cannot.")
    assert len(exam.sent) == 1


@pytest.mark.parametrize(
    "failure",
    [error(400, "No."), chat("correct: no"), chat('{"correct": "maybe"}'), chat(VERDICT, "length")],
)
def test_p19_a_failed_judge_leaves_a_reply_that_can_be_judged_again(exam, failure):
    attempt = exam.sit(chat(IN_WORDS), failure, judge={})
    assert (attempt.correct, attempt.reason, attempt.reply.text) == (None, "judge_failed", IN_WORDS)

    assert exam.resume(chat(VERDICT)).correct
    assert [body["model"] for body in exam.sent].count("sim") == 1


def test_p21_nul_and_lone_surrogates_are_replaced_in_every_field(exam):
    verdict = VERDICT.replace("Same.", r"a\u0000b\ud835")
    attempt = exam.sit(
        error(500, "a\0b\ud835"),
        chat("Answer: a\0b\ud835", reasoning="a\0b\ud835"),
        chat(verdict),
        judge={},
    )

    clean = "a\ufffdb\ufffd"
    assert attempt.correct
    assert exam.calls[0].error.endswith(clean)
    assert (attempt.reply.text, attempt.reply.reasoning) == (f"Answer: {clean}", clean)
    assert clean in exam.sent[2]["messages"][1]["content"]
    assert attempt.verdict.explanation == clean


def test_p21_a_character_split_between_chunks_is_made_whole(exam):
    wire = Wire.events([chunk("\ud835"), chunk(f"\udc65\n{RIGHT}", "stop")])

    assert exam.sit(wire, stream=True).reply.text == f"\U0001d465\n{RIGHT}"


@pytest.mark.parametrize("arguments", ['{"code": "3 + 4"}', '{"code": "3 +'])
@pytest.mark.parametrize("mode", [CHAT, STREAM, RESPONSES])
def test_p22_a_call_to_a_tool_that_was_not_offered_is_not_an_answer(exam, arguments, mode):
    function, aside = {"name": "python", "arguments": arguments}, "Answer: 8, but I shall check."
    calls = [{"id": "1", "type": "function", "function": function}]
    if mode is RESPONSES:
        wire = response(said(aside), {"type": "function_call", **function})
    elif mode is STREAM:
        wire = Wire.events([chunk(aside), chunk(tool_calls=calls), chunk(None, "stop")])
    else:
        wire = chat(aside, "tool_calls", tool_calls=calls)
    attempt = exam.sit(wire, judge={}, **mode)

    assert (attempt.correct, attempt.reply) == (None, None)
    assert "called a tool" in attempt.error
    assert exam.sent == [exam.sent[0]] * MAX_BILLED_FAILURES


def test_p23_a_tool_turn_keeps_its_reasoning_and_is_not_sent_back_in_part(exam):
    turn = chat("Checking.", "tool_calls", reasoning_content=THOUGHT, tool_calls=[{"id": "1"}])
    attempt = exam.sit(turn, chat())

    assert (exam.calls[0].text, exam.calls[0].reasoning) == ("Checking.", THOUGHT)
    assert [turn["role"] for turn in exam.sent[1]["messages"]] == ["system", "user"]
    assert attempt.correct
