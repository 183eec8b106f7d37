"""The three things that can be done for an attempt: ask, check by rule, and judge."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from stumper.image_store import read_data_uri
from stumper.inference.engine.tasks import Mark, Result, Task
from stumper.inference.outcomes import FINAL_REASONS, Reason, Source, Stage
from stumper.inference.prompts import JUDGE_INSTRUCTIONS, JUDGE_SCHEMA, read_ruling
from stumper.inference.wire.reply import Remedy, Reply, storable
from stumper.inference.wire.request import Message
from stumper.inference.wire.tool_requests import Dialogue
from stumper.judging import match, match_quickly, parse_boxed_reply, parse_reply, visible_text

Send = Callable[[Message], Awaitable[Reply]]
# One thread, so that no formula spends its time limit waiting behind another.
SLOW_RULES = ThreadPoolExecutor(1, "rules")
ONLY_A_TOOL_CALL = "The turn without Python held only another tool call."
# One without braces, or whose "\b" became a backspace, still gives an answer for someone to read.
ANY_BOX = re.compile(r"(?:\\b|\x08)oxed(?!\s*\{\s*\})")
NO_BOX = "The reply has no boxed or labelled answer, and no judge is set to look for another."


async def ask(task: Task, send: Send) -> Result:
    reply = await ask_once(task, send)
    return reply if isinstance(reply, Result) else conclude(task, reply)


async def ask_once(task: Task, send: Send, dialogue: Dialogue | None = None) -> Reply | Result:
    """A Result if the question could not be sent."""
    try:
        call = send(await _question(task, dialogue))
    except OSError as error:
        missing = f"The question's image could not be read ({error.strerror})."
        return Result(task, reason=Reason.SETTINGS, error=missing)
    return await call


def conclude(task: Task, reply: Reply) -> Result:
    if reply.failure:
        is_reply = reply.failure in FINAL_REASONS
        return Result(task, call=reply, is_reply=is_reply, reason=reply.failure, error=reply.error)
    result = Result(task, Stage.CHECK, reply, is_reply=True)
    _read(task, reply.text)
    # Rules that can be slow wait until the reply has been stored.
    correct = _rule(match_quickly, task)
    return result if correct is None else result.marked(Mark(correct, answer=task.answer))


async def check(task: Task) -> Result:
    if task.reply_failure:
        return Result(task, reason=task.reply_failure, error=task.reply_error)
    _read(task, task.reply_text)
    if task.known_mark:
        return Result(task).marked(task.known_mark)
    if task.job.tools and not task.reply_text.strip():
        return Result(task).marked(Mark(False, explanation=ONLY_A_TOOL_CALL))
    correct = _rule(match_quickly, task)
    if correct is None:
        loop = asyncio.get_running_loop()
        correct = await loop.run_in_executor(SLOW_RULES, partial(_rule, match, task))
    if correct is not None:
        return Result(task).marked(Mark(correct, answer=task.answer))
    if task.job.judge_id:
        return Result(task, Stage.JUDGE)
    if task.job.tools and not (task.answer or ANY_BOX.search(visible_text(task.reply_text))):
        # Here the box is the answer. Held, and so not counted, giving up would raise a model's ACC.
        return Result(task).marked(Mark(False, explanation=NO_BOX))
    return Result(task, reason=Reason.UNDECIDED, error="No rule settles this, and no judge is set.")


async def judge(task: Task, send: Send) -> Result:
    reply = await send(Message(JUDGE_INSTRUCTIONS, task.case, schema=JUDGE_SCHEMA))
    if not reply.failure:
        if ruling := read_ruling(reply.text):
            answer, explanation = storable(ruling.answer), storable(ruling.explanation)
            mark = Mark(ruling.correct, Source.JUDGE, answer, explanation)
            return Result(task, call=reply).marked(mark)
        error = "The judge's reply held no readable verdict."
        reply.fail(Reason.JUDGE_FAILED, error, Remedy.RETRY_SPARINGLY)
    return Result(task, call=reply, reason=Reason.JUDGE_FAILED, error=reply.error)


async def _question(task: Task, dialogue: Dialogue | None) -> Message:
    image_uri = await asyncio.to_thread(read_data_uri, task.image) if task.image else ""
    return Message(task.job.instructions, task.prompt, image_uri, dialogue=dialogue)


def _read(task: Task, text: str) -> None:
    parsed = parse_boxed_reply(text) if task.job.tools else parse_reply(text)
    task.answer, task.confidence = parsed.answer or "", parsed.confidence


def _rule(matcher: Callable[..., bool | None], task: Task) -> bool | None:
    if not (task.answer and task.job.uses_rules):
        return None
    return matcher(
        task.key,
        task.answer,
        task.choices or None,
        alternatives=task.alternatives,
        tolerance=task.tolerance,
        question=task.text,
    )
