import pytest

from grading.actions.runs import resume_run, start_run
from stumper.inference.engine import limiter, retries
from stumper.inference.models import Endpoint
from stumper.simulated import Wire
from tests import factories
from tests.inference.wire.scripts import in_turn


@pytest.fixture(autouse=True)
def _no_back_off(monkeypatch):
    for module in (limiter, retries):
        monkeypatch.setattr(module, "backoff", lambda *arguments: 0.0)


class Exam:
    """One run through the engine, a call at a time, so that a script is met in order."""

    def __init__(self, provider, benchmark, organiser):
        self.provider, self.benchmark, self.organiser = provider, benchmark, organiser
        self.endpoint = Endpoint.objects.create(name="Sim", base_url=provider.url, max_in_flight=1)

    def sit(self, *script, questions=1, image=None, judge=None, **settings):
        """`script` is wires or one function, and `judge` its settings. Gives the first attempt."""
        if script:
            is_wires = isinstance(script[0], Wire)
            self.provider.options.script = in_turn(*script) if is_wires else script[0]
        contents = [
            factories.make_content(text=f"What is {3 - n} + {4 + n}?", answer="7", image=image)
            for n in range(questions)
        ]
        self.model = self._model("sim", {"sees_images": bool(image), **settings})
        self.run = start_run(
            actor=self.organiser,
            release=factories.make_release(self.benchmark, self.organiser, contents),
            model=self.model,
            judge=None if judge is None else self._model("judge", judge),
        )
        return self._work()

    def resume(self, *wires):
        self.provider.options.script = in_turn(*wires)
        resume_run(actor=self.organiser, run=self.run)
        return self._work()

    @property
    def sent(self):
        return self.provider.requests

    @property
    def outcomes(self):
        return [attempt.reason or attempt.status for attempt in self.attempts]

    def _model(self, name, settings):
        return factories.make_model(self.provider, self.benchmark, name, self.endpoint, **settings)

    def _work(self):
        factories.work()
        self.job = self.run.job
        for row in (self.job, self.model, self.endpoint):
            row.refresh_from_db()
        self.attempts = list(self.job.attempts.order_by("pk"))
        self.calls = list(self.attempts[0].calls.order_by("pk"))
        return self.attempts[0]


@pytest.fixture
def exam(provider, benchmark, organiser):
    return Exam(provider, benchmark, organiser)
