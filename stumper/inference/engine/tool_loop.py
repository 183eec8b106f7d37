"""The two steps of a conversation with the Python tool: the model's turn, and running its code.

Each ends in the queue, so leases, caps, budgets and retries treat a turn like any other call.
"""

from stumper.inference import sandbox
from stumper.inference.engine.conversations import Conversation, tokens_in
from stumper.inference.engine.limiter import backoff
from stumper.inference.engine.stages import Send, ask_once, conclude
from stumper.inference.engine.tasks import Output, Result, Task
from stumper.inference.models import PythonCall
from stumper.inference.outcomes import Reason, Stage
from stumper.inference.protocols import FEWEST_TOKENS
from stumper.inference.wire.reply import Remedy, ToolRequest
from stumper.inference.wire.tool_calls import is_unparsed_call, read_fenced_calls

MAX_SANDBOX_FAULTS = 3
NO_OUTPUT = "The program printed nothing. Use print() to see a value."
UNPARSED = (
    "The endpoint passed a tool call on as text. "
    "If it always does, set up its tool call parser or choose fenced code."
)


async def take_turn(task: Task, send: Send) -> Result:
    talk = task.conversation
    assert talk and task.model
    if talk.waiting:  # A retry starts here, wherever the attempt had stopped.
        return Result(task, Stage.RUN_CODE)
    dialogue = talk.dialogue(task.model)
    if isinstance(reply := await ask_once(task, send, dialogue), Result):
        return reply
    if reply.failure == Reason.TIME_LIMIT and reply.seconds >= talk.seconds_left:
        reply.fail(Reason.TIME_LIMIT, _too_slow(talk), Remedy.NONE)
        return Result(task, call=reply, reason=reply.failure, error=reply.error, abandons=True)
    may_call = not (reply.failure or dialogue.is_last_turn)
    if may_call and talk.tools.fenced_code:
        read_fenced_calls(reply, {call.code for call in talk.python_calls})
    elif may_call and is_unparsed_call(reply):
        reply.fail(Reason.TRANSPORT, UNPARSED, Remedy.RETRY_SPARINGLY)
    if may_call and reply.requests:
        if talk.tokens_left - tokens_in(reply) >= FEWEST_TOKENS:
            return Result(task, Stage.RUN_CODE, reply, is_turn=True)
        spent = f"The question’s {talk.tools.total_tokens:,} tokens ran out. Try a higher limit."
        reply.fail(Reason.CUT_OFF, spent)
    result = conclude(task, reply)
    result.is_turn = result.is_reply
    return result


async def run_code(task: Task) -> Result:
    talk = task.conversation
    assert talk
    try:
        outputs = [await _answer(request, talk.tools.call_seconds) for request in talk.waiting]
    except sandbox.SandboxError as fault:  # The model is never told of it, or marked on it.
        task.failures += 1
        if task.failures < MAX_SANDBOX_FAULTS:
            return Result(
                task, Stage.RUN_CODE, error=str(fault), delay=backoff(task.failures, 0.25, 8)
            )
        return Result(task, reason=Reason.SANDBOX, error=str(fault))
    if sum(output.seconds for output in outputs) >= talk.seconds_left:
        late = _too_slow(talk)
        return Result(task, outputs=outputs, reason=Reason.TIME_LIMIT, error=late, abandons=True)
    return Result(task, Stage.ASK, outputs=outputs)


async def _answer(request: ToolRequest, seconds: int) -> Output:
    if request.objection:
        return Output(request.code, request.objection, PythonCall.Status.NOT_RUN, 0)
    ran = await sandbox.run_python(request.code, seconds=seconds)
    shown = ran.output if ran.output.strip() else NO_OUTPUT
    return Output(request.code, shown, ran.status, ran.seconds)


def _too_slow(talk: Conversation) -> str:
    return f"No answer within the question’s {talk.tools.question_seconds:,} s."
