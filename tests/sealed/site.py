"""A site with a secret in every private field, and hostile text in every other.

Secrets go in through the product's own actions wherever one takes them, so that any copy which an
action makes, as in a notice or the audit log, holds the secret too.
"""

import random
import re
from datetime import date
from functools import cached_property
from string import ascii_lowercase

from django.db.models import QuerySet

from stumper.accounts.models import Benchmark
from stumper.inference.models import Call, Turn, Verdict
from tests.factories import make_content
from tests.releasing import load
from tests.sealed.secrets import (
    NOBODY,
    Secrets,
    hostile,
)
from tests.traces import make_trace

KEY_VARIABLE = "SEALED_PROVIDER_KEY"


def overwrite(rows, **values):
    """For what only a provider or a worker writes. It reaches permanent rows too."""
    assert QuerySet.update(rows.model.objects.filter(pk__in=[r.pk for r in rows]), **values)


def filler(seed):
    """Enough words of its own that the shared markup makes no near-duplicate of a text."""
    draw = random.Random(seed)
    return " ".join("".join(draw.choices(ascii_lowercase, k=5)) for _ in range(60))


class Site:
    """`people` are the walkers, and `ids` what the routes take."""

    def __init__(self, provider, folder, monkeypatch):
        self.provider, self.folder, self.secrets = provider, folder, Secrets()
        self.secret, self.people, self.tokens, self.rows = (
            self.secrets.text,
            {},
            {},
            {"slug": "exam"},
        )
        self.keys, self.replies = {}, {}
        self.benchmark = Benchmark.objects.create(
            name=hostile("Exam"),
            slug="exam",
            description=hostile("About"),
            guidelines=hostile("Write"),
        )
        provider.options.api_key = self.secrets.word("provider key", NOBODY)
        monkeypatch.setenv(KEY_VARIABLE, provider.options.api_key)

    @cached_property
    def ids(self):
        return {name: getattr(row, "pk", row) for name, row in self.rows.items()}

    def by(self, who):
        return {"actor": self.people[who], "benchmark": self.benchmark}

    def reply(self, model, text):
        """The strong model is right on about half of the imported questions."""
        if not (found := re.search(r"Topic (\w+) (\d*)", text)):
            return None
        topic, number = found[1], int(found[2] or 1)
        said, wrong = self.replies[topic, model == "panel"]
        answer = self.keys[topic] if model == "strong" and number % 2 == 0 else wrong
        return f"{said}\nAnswer: {answer}\nConfidence: {30 + number}%"

    def content(self, topic, seers, key_seers=None, number=""):
        """Each part is a secret of its own. Those of one topic share them."""
        key_seers = seers if key_seers is None else key_seers
        secret, image = self.secret, self.secrets.image
        self.keys[topic] = secret(f"{topic}: key", key_seers)
        return make_content(
            text=f"{secret(f'{topic}: text', seers)} Topic {topic} {number} "
            + filler(f"{topic}{number}"),
            answer=self.keys[topic],
            alternatives=(secret(f"{topic}: alternative", key_seers),),
            rationale=secret(f"{topic}: rationale", key_seers),
            subject=secret(f"{topic}: subject", seers),
            category=hostile("Math"),
            about_date=date(2024, 1 + int(number or 0) % 12, 1),
            **(
                {"tags": {"source": secret(f"{topic}: tag", seers)}}
                if number != ""
                else {
                    "image": image(f"{topic}: image", seers),
                    "image_description": secret(f"{topic}: description", seers),
                    "rationale_image": image(f"{topic}: rationale's image", key_seers),
                }
            ),
        )

    def expect_replies(self, topic, seers, is_screening):
        name = f"{topic}: {'screening' if is_screening else 'run'}"
        self.replies[topic, is_screening] = (
            self.secret(f"{name} reply", seers),
            self.secret(f"{name} answer", seers),
        )

    def deepen(self, attempt, name, seers):
        """What the simulated provider does not say: reasoning, errors and a Python trace."""
        text = self.secret(f"{name}: reasoning and trace", seers)
        trace = make_trace(attempt, [(text, text, "ok")])
        overwrite(trace.turns.all(), text=text, reasoning=text)
        overwrite(Call.objects.filter(attempt=attempt), reasoning=text, error=text)
        overwrite(Verdict.objects.filter(reply=attempt.reply_id), explanation=text)
        overwrite(attempt.job.attempts.filter(pk=attempt.pk), error=text)
        raw = self.secret(f"{name}: raw turn", NOBODY)
        overwrite(Turn.objects.filter(trace=trace), echo=raw, requests=[["1", raw, ""]])
        make_trace(attempt, (), abandoned=text)

    def import_some(self, topic, seers, numbers):
        uid = self.secrets.word(f"{topic}: id", seers)
        contents = {f"{uid}-{n}": self.content(topic, seers, number=n) for n in numbers}
        load(self.people["organiser"], self.benchmark, **contents)
        questions = self.benchmark.questions.filter(uid__in=contents).order_by("pk")
        overwrite(questions, imported_author=self.secret(f"{topic}: author", seers))
        return list(questions)
