"""Turns, limits, retries and money."""

import asyncio
from dataclasses import replace

import pytest

from grading.actions.runs import judge_again, start_run
from grading.conditions import conditions_of
from grading.results import result_of
from stumper.errors import InputError
from stumper.inference import sandbox
from stumper.inference.actions.approvals import withdraw_python
from stumper.inference.engine import leases, saving, tool_loop
from stumper.inference.engine.tasks import Result
from stumper.inference.models import Turn, Worker
from stumper.inference.outcomes import Stage
from stumper.inference.prompts import LAST_TURN
from stumper.inference.protocols import ToolSettings
from stumper.inference.wire.reply import Reply, ToolRequest
from stumper.simulated import Wire
from tests import factories
from tests.inference.engine.driving import drive
from tests.inference.tool.talks import BOXED, calls, tool_call
from tests.inference.wire.scripts import chat

NO_CREDIT = Wire.error(429, "insufficient_quota")
TURN_COST = 100 + 2 * 20


def broken(*arguments, **options):
    raise sandbox.SandboxError("bubblewrap is missing.")


def test_six_turns_have_the_tool_and_the_seventh_must_answer(talks):
    attempt = talks.hold(*[calls()] * 6, BOXED)
    assert (attempt.status, talks.statuses) == ("right", ["ok"] * 6)
    assert [request.get("tool_choice") for request in talks.sent] == [None] * 6 + ["none"]
    assert [LAST_TURN in str(request) for request in talks.sent] == [False] * 6 + [True]
    assert [request["max_tokens"] for request in talks.sent] == list(range(32768, 32647, -20))

    usage = result_of(talks.run).usage
    assert (usage.input_tokens, usage.completion_tokens) == (700, 140)
    assert usage.cost == talks.run.job.cost == 7 * TURN_COST
    (trace,) = talks.traces
    assert (trace.reply, trace.python_calls, trace.python_successes) == (attempt.reply, 6, 6)
    assert [turn.number for turn in trace.turns.all()] == [1, 2, 3, 4, 5, 6, 7]


def test_a_call_in_the_turn_without_the_tool_is_not_run_and_is_no_answer(talks):
    attempt = talks.hold(calls(), turns=1)
    assert (attempt.status, attempt.reason, talks.statuses) == ("wrong", "no_answer", ["ok"])
    assert len(talks.sent) == 2


def test_a_reply_without_a_box_is_wrong_until_a_judge_finds_its_answer(talks):
    attempt = talks.hold(calls(), chat("That leaves seven of them."))
    assert (attempt.status, attempt.reason) == ("wrong", "no_answer")
    judge = factories.make_model(talks.provider, talks.benchmark, "judge")
    ruling = '{"extracted_final_answer": "7", "reasoning": "", "correct": "yes"}'
    talks.provider.options.script = lambda request: chat(ruling)
    talks.run = judge_again(actor=talks.organiser, run=talks.run, judge=judge)
    assert (talks.work().status, talks.attempt.reason) == ("right", "")


@pytest.mark.parametrize(
    ("text", "reason"),
    [("$\\boxed 7$", "undecided"), ("\boxed{7}", "undecided"), ("\\boxed{ }", "no_answer")],
)
def test_a_box_that_the_rules_cannot_read_is_held_unless_it_is_empty(talks, text, reason):
    assert talks.hold(chat(text)).reason == reason


def test_each_call_starts_afresh_and_has_its_own_time(talks):
    programs = ("x = 7", "print(x)", "while True: pass")
    talks.hold(*(calls(tool_call(code)) for code in programs), BOXED, call_seconds=1)
    assert talks.statuses == ["ok", "error", "time_limit"]
    told = [m["content"] for m in talks.sent[-1]["messages"] if m["role"] == "tool"]
    assert told == [call.output for call in talks.python_calls]
    assert "printed nothing" in told[0] and "NameError" in told[1] and "1 s" in told[2]
    assert talks.attempt.status == "right"


def test_the_last_box_is_the_answer(talks):
    assert talks.hold(chat("Answer: 8\nNo: \\boxed{6} is off, so \\boxed{\\text{7}}")).correct
    assert talks.traces[0].python_calls == 0


@pytest.mark.parametrize(
    "model", [{}, {"max_tokens": 35}, {"extra": {"max_tokens": 9000}}], ids=str
)
def test_the_token_limit_covers_the_whole_question(talks, model):
    attempt = talks.hold(calls(), total_tokens=50, model=model)
    assert [request["max_tokens"] for request in talks.sent] == [model.get("max_tokens", 50), 30]
    assert (attempt.correct, attempt.reason) == (None, "cut_off")
    assert attempt.reply.completion_tokens == 40
    assert talks.retry(BOXED).reason == "cut_off"


def test_without_reported_usage_the_limit_still_holds_and_the_total_is_unknown(talks):
    long = calls(tool_call("print(7) #" + "x" * 400), usage=None)
    attempt = talks.hold(calls(), long, total_tokens=200)
    assert (len(talks.sent), attempt.reason) == (3, "cut_off")
    assert (attempt.reply.completion_tokens, attempt.reply.cost) == (None, None)
    assert talks.run.job.calls_of_unknown_cost == 2


def test_a_filter_that_stops_a_later_turn_leaves_the_earlier_cost(talks):
    attempt = talks.hold(calls(), Wire.error(400, "content_filter"))
    assert (attempt.reason, attempt.reply.cost) == ("blocked", TURN_COST)
    assert attempt.reply.completion_tokens == 20


def test_a_held_attempt_goes_on_from_its_last_turn_and_keeps_its_failures(talks):
    assert talks.hold(calls(), NO_CREDIT).reason == "quota"
    attempt = talks.retry(BOXED)
    assert (attempt.status, len(talks.traces), talks.statuses) == ("right", 1, ["ok"])
    assert talks.sent[2] == talks.sent[1]
    assert [call.failure for call in attempt.calls.order_by("pk")] == ["quota", ""]


def test_a_slow_request_is_made_again_within_the_same_conversation(talks):
    attempt = talks.hold(calls(), replace(BOXED, delay=5), BOXED, request_seconds=1)
    assert (attempt.status, len(talks.traces), len(talks.sent)) == ("right", 1, 3)


@pytest.mark.parametrize(
    "slow", [replace(BOXED, delay=5), calls(tool_call("import time; time.sleep(1)"))]
)
def test_a_question_out_of_time_is_held_and_a_retry_starts_anew_beside_it(talks, slow):
    attempt = talks.hold(calls(), slow, question_seconds=1)
    assert (attempt.status, attempt.reason, len(talks.sent)) == ("unscored", "time_limit", 2)
    assert talks.retry(calls(), BOXED).status == "right"
    assert talks.sent[2] == talks.sent[0]
    first, second = talks.traces
    assert "question’s 1 s" in first.abandoned and first.turns.exists()
    assert (second.abandoned, second.reply.cost) == ("", 2 * TURN_COST)


def test_a_sandbox_fault_holds_the_attempt_and_the_model_never_hears_of_it(talks, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "run_python", broken)
        attempt = talks.hold(calls(), BOXED)
    assert (attempt.status, attempt.reason, len(talks.sent)) == ("unscored", "sandbox", 1)
    assert talks.retry(BOXED).status == "right"
    assert (len(talks.sent), talks.statuses) == (2, ["ok"])


def test_without_a_sandbox_a_run_is_refused_and_a_worker_pays_for_nothing(talks, monkeypatch):
    talks.start(BOXED)
    monkeypatch.setattr(sandbox, "check_sandbox", broken)
    attempt = talks.work()
    assert (attempt.reason, talks.sent) == ("sandbox", [])
    assert "bubblewrap is missing" in attempt.error
    with pytest.raises(InputError, match="bubblewrap is missing"):
        talks.start(BOXED, turns=2)


def test_models_are_asked_while_code_runs(talks, monkeypatch, benchmark, organiser):
    is_released, run_python = [], sandbox.run_python

    async def held(code, **limits):
        while not is_released:
            await asyncio.sleep(0.01)
        return await run_python("print(0)", **limits)

    def script(engine):
        yield lambda: Turn.objects.count() == 20
        is_released.append(True)

    monkeypatch.setattr(sandbox, "run_python", held)
    talks.release = factories.make_release(benchmark, organiser, 20)
    talks.start()
    drive(script, concurrency=4)
    assert talks.run.job.attempts.filter(correct=False).count() == 20


def test_a_budget_stops_a_conversation_between_turns(talks):
    attempt = talks.hold(calls(), budget=2.5 * TURN_COST)
    assert (talks.run.job.state, talks.run.job.cost) == ("paused", 2 * TURN_COST)
    assert attempt.status == "pending"
    assert talks.retry(BOXED, budget=1000).reply.cost == 3 * TURN_COST


def test_a_turn_from_a_worker_that_lost_its_lease_is_paid_for_but_not_spliced_in(talks):
    talks.start()
    job, slow, other = talks.run.job, Worker.objects.create(), Worker.objects.create()

    def lease(worker, stage):
        job.attempts.update(worker=None)
        return leases.lease(worker, job, stage, 1, untried_first=False)[0]

    stale, fresh = lease(slow, Stage.ASK), lease(other, Stage.ASK)
    usage = {"input_tokens": 100, "completion_tokens": 20}
    turn = Reply(requests=(ToolRequest("a", "print(7)", ""),), echo="[]", **usage)
    saving.save(other, [Result(fresh, Stage.RUN_CODE, turn, is_turn=True)])
    saving.save(other, [asyncio.run(tool_loop.run_code(lease(other, Stage.RUN_CODE)))])
    late = Reply("\\boxed{8}", **usage)
    saving.save(slow, [Result(stale, Stage.CHECK, late, is_reply=True, is_turn=True)])

    assert (talks.attempt.stage, talks.attempt.reply, Turn.objects.count()) == (Stage.ASK, None, 1)
    assert talks.retry(BOXED).status == "right"
    assert (talks.run.job.cost, talks.attempt.calls.count()) == (3 * TURN_COST, 2)


def test_replies_are_reused_for_a_new_key_and_a_new_judge_but_no_other_settings(talks):
    first = talks.hold(calls(), BOXED)
    trace, run = talks.traces[0], talks.run
    talks.seal(answer="8")
    again = talks.hold(BOXED)
    assert (again.status, again.reply, talks.traces) == ("wrong", first.reply, [trace])
    assert (len(talks.sent), talks.run.job.cost) == (2, 0)

    judge = factories.make_model(talks.provider, talks.benchmark, "judge")
    talks.provider.options.script = None
    talks.run = judge_again(actor=talks.organiser, run=run, judge=judge, uses_rules=False)
    assert (talks.work().verdict.judge, talks.traces) == (judge, [trace])
    assert talks.run.job.tool_settings == ToolSettings()

    replies = {first.reply_id}
    for name in ToolSettings().limits:
        replies.add(talks.hold(BOXED, **{name: 17}).reply_id)
    talks.run = start_run(actor=talks.organiser, release=talks.release, model=talks.model)
    assert len(replies | {talks.work().reply_id}) == 7
    assert "tools" not in talks.sent[-1]


def test_the_settings_are_part_of_the_conditions(talks):
    talks.start(model={"timeout": 90})
    usual = talks.run
    talks.start(turns=3)
    assert usual.prompt == "python-1" != talks.run.prompt
    conditions = conditions_of(talks.run)
    assert conditions["Turns"] == "3 with Python, then one without"
    assert conditions["Time for a request"] == "90 s"
    talks.start()
    assert talks.run == usual
    with pytest.raises(InputError, match="must be from 1 to 50"):
        talks.start(turns=51)


def test_the_tool_needs_its_own_approval_and_stops_when_that_is_withdrawn(talks):
    talks.start(BOXED)
    withdraw_python(talks.organiser, talks.benchmark.approvals.all())
    assert (talks.work().status, talks.run.job.state, talks.sent) == ("pending", "cancelled", [])
    for again in (talks.retry, lambda: talks.start(turns=2)):
        with pytest.raises(InputError, match="approved the Python tool"):
            again()
    assert start_run(actor=talks.organiser, release=talks.release, model=talks.model)
