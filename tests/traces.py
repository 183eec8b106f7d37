"""Stored attempts of the Python tool protocol, made without a provider or a sandbox."""

from stumper.inference.models import Call, Job, PythonCall, Trace, Turn
from stumper.inference.protocols import ToolSettings

RAN = ("print(3 + 4)", "7\n", "ok")
FAILED = ("print(x)", "NameError: name 'x' is not defined\n", "error")


def give_tools(job, **settings):
    Job.objects.filter(pk=job.pk).update(tools=ToolSettings(**settings).as_json())


def make_trace(attempt, calls=(RAN,), abandoned=""):
    """A turn for each (code, output, status), then one for the attempt's reply, if it has one."""
    reply = None if abandoned else Call.objects.filter(pk=attempt.reply_id).first()
    statuses = [status for _, _, status in calls]
    trace = Trace.objects.create(
        attempt=attempt,
        reply=reply,
        abandoned=abandoned,
        python_calls=len(statuses) - statuses.count("not_run"),
        python_successes=statuses.count("ok"),
    )
    usage = {"input_tokens": 10, "completion_tokens": 20, "seconds": 1.5}
    for number, (code, output, status) in enumerate(calls, 1):
        requests = [[f"call_{number}", code, ""]]
        turn = Turn.objects.create(
            trace=trace, number=number, text="Let me compute.", requests=requests, **usage
        )
        PythonCall.objects.create(
            turn=turn, number=1, code=code, output=output, status=status, seconds=0.04
        )
    if reply:
        Turn.objects.create(trace=trace, number=len(calls) + 1, text=reply.text, **usage)
    return trace
