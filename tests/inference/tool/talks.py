"""Scripted conversations with the Python tool. The question is 3 + 4."""

import json

from grading.actions.runs import resume_run, start_run
from stumper.inference.actions.approvals import approve_python
from stumper.inference.models import Attempt
from stumper.inference.protocols import ToolSettings
from stumper.inference.traces import traces_of
from tests import factories
from tests.inference.wire.scripts import PRICES, chat, in_turn

BOXED = chat("So it is $\\boxed{7}$.")


def tool_call(code="print(3 + 4)", id="a", name="python", arguments=None, **more):
    function = {"name": name, "arguments": arguments or json.dumps({"code": code})}
    return {"id": id, "type": "function", "function": function, **more}


def calls(*tool_calls, **fields):
    return chat(None, "tool_calls", tool_calls=list(tool_calls) or [tool_call()], **fields)


class Talks:
    def __init__(self, provider, benchmark, organiser):
        self.provider, self.benchmark, self.organiser = provider, benchmark, organiser
        self.release = self.model = None

    def seal(self, answer="7"):
        content = factories.make_content(text="What is 3 + 4?", answer=answer)
        self.release = factories.make_release(self.benchmark, self.organiser, [content])

    def approve(self, **settings):
        self.model = factories.make_model(self.provider, self.benchmark, **PRICES | settings)
        approve_python(actor=self.organiser, benchmark=self.benchmark, models=[self.model])

    def start(self, *wires, model=None, budget=None, **limits):
        self.provider.options.script = in_turn(*wires) if wires else None
        if not self.release:
            self.seal()
        if not self.model:
            self.approve(**model or {})
        tools = ToolSettings(**limits).for_model(self.model)
        self.run = start_run(
            actor=self.organiser, release=self.release, model=self.model, tools=tools, budget=budget
        )

    def hold(self, *wires, **options):
        self.start(*wires, **options)
        return self.work()

    def retry(self, *wires, budget=None):
        self.provider.options.script = in_turn(*wires)
        resume_run(actor=self.organiser, run=self.run, budget=budget)
        return self.work()

    def work(self):
        factories.work()
        self.run.job.refresh_from_db()
        return self.attempt

    @property
    def attempt(self):
        return Attempt.objects.get(job=self.run.job)

    @property
    def sent(self):
        return self.provider.requests

    @property
    def traces(self):
        return list(traces_of(self.attempt))

    @property
    def python_calls(self):
        return [call for turn in self.traces[-1].turns.all() for call in turn.python_calls.all()]

    @property
    def statuses(self):
        return [call.status for call in self.python_calls]
