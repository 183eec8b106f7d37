"""A benchmark whose models say what a test tells them to."""

import json
import re

from django.urls import reverse

from curation.models import ModelPolicy
from grading.actions.runs import start_run
from stumper.images import clean_image
from stumper.simulated import Wire
from tests.factories import make_content, make_model, make_release, work
from tests.pictures import png

RIGHT, WRONG, VAGUE = (
    "Answer: 7\nConfidence: 90%",
    "Answer: 8\nConfidence: 60%",
    "Answer: seven-ish",
)
USAGE = {
    "prompt_tokens": 10,
    "completion_tokens": 100,
    "completion_tokens_details": {"reasoning_tokens": 70},
}


def says(text, finish="stop"):
    choice = {"message": {"content": text}, "finish_reason": finish}
    return Wire(200, {"choices": [choice], "usage": USAGE})


def rules(correct, answer="what it said", reasoning="Compared."):
    return says(
        json.dumps({"extracted_final_answer": answer, "reasoning": reasoning, "correct": correct})
    )


CUT_OFF = says("Explanation: first", "length")
NO_CREDIT = Wire.error(429, "insufficient_quota")


def picture():
    return clean_image(png())


class Lab:
    """Question n reads "Question n" and its key is 7."""

    def __init__(self, provider, benchmark, organiser, researcher):
        self.provider, self.benchmark = provider, benchmark
        self.organiser, self.researcher = organiser, researcher
        self.release, self.scripts = None, {}
        provider.options.script = lambda body: self.scripts[body["model"]](body)

    def seal(self, questions):
        """A number of questions, or for each one what differs from the usual."""
        changes = [{}] * questions if isinstance(questions, int) else questions
        contents = [
            make_content(**{"text": f"Question {n}", "answer": "7", **change})
            for n, change in enumerate(changes)
        ]
        self.release = make_release(self.benchmark, self.organiser, contents)
        return self.release

    def model(self, name, script, **values):
        self.scripts[name] = script
        usual = {"input_price": 1000, "output_price": 2000, "sees_images": True}
        return make_model(self.provider, self.benchmark, name, **usual | values)

    def answering(self, replies, name="model", **values):
        """`replies` holds a text or a Wire for each question, and may be changed later."""

        def script(body):
            asked = str(body["messages"][-1]["content"])
            reply = replies[int(re.search(r"Question (\d+)", asked)[1])]
            return says(reply) if isinstance(reply, str) else reply

        return self.model(name, script, **values)

    def judge(self, correct="yes", name="judge", usual=False):
        judge = self.model(name, lambda body: rules(correct))
        if usual:
            ModelPolicy.objects.update_or_create(
                benchmark=self.benchmark, defaults={"judge": judge}
            )
        return judge

    def start(self, model, **conditions):
        return start_run(actor=self.researcher, release=self.release, model=model, **conditions)

    def run(self, replies, name="model", judge=None, repeats=1, **values):
        if self.release is None:
            self.seal(len(replies))
        model = self.answering(replies, name, **values)
        return finished(self.start(model, judge=judge, repeats=repeats))

    def calls_to(self, name):
        return [body for body in self.provider.requests if body["model"] == name]

    def url(self, name, *arguments):
        return reverse(name, args=[self.benchmark.slug, *arguments])


def finished(run):
    work()
    return type(run).objects.get(pk=run.pk)


def attempts_of(run):
    return list(run.job.attempts.order_by("pk"))


def statuses(run):
    return [attempt.status for attempt in attempts_of(run)]


def content_of(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content)
