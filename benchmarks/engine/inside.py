"""What `Site.call` can do: the actions behind the site's pages, and counting what was stored."""

import time
from pathlib import Path
from typing import Any

from curation.actions.importing import import_questions
from curation.actions.questions import create_question
from curation.actions.releases import release_of
from curation.actions.screening import choose_models, screen_question
from curation.content import Content
from curation.models import Screening
from curation.question_files import read_questions
from grading.actions.runs import start_run
from stumper.cli.acting import act_on
from stumper.inference.models import Attempt, Call, Endpoint, Job, ModelConfig, Verdict, Worker

SLUG = "sums"


def add_model(url: str, **caps: Any) -> int:
    """It becomes the screening panel too."""
    actor, benchmark = act_on(SLUG, create=True)
    endpoint = Endpoint.objects.create(name="Simulated", base_url=url, **caps)
    model = ModelConfig.objects.create(endpoint=endpoint, model_id="sim")
    choose_models(actor=actor, benchmark=benchmark, panel=[model], judge=None)
    return model.pk


def point_endpoints_at(url: str) -> None:
    Endpoint.objects.exclude(base_url="").update(base_url=url)


def run(model_id: int, file: Path) -> None:
    actor, benchmark = act_on(SLUG)
    imported = import_questions(
        actor=actor, benchmark=benchmark, questions=read_questions(file), accepted=True
    )
    release = release_of(actor=actor, benchmark=benchmark, revision_ids=imported.revision_ids)
    start_run(actor=actor, release=release, model=ModelConfig.objects.get(pk=model_id))


def screen(text: str) -> float:
    """Returns the time at which the screening was asked for."""
    actor, benchmark = act_on(SLUG)
    content = Content(text=text, answer="0", rationale="Add.", subject="Arithmetic")
    question = create_question(actor=actor, benchmark=benchmark, content=content)
    asked_at = time.time()
    screen_question(actor=actor, question=question)
    return asked_at


def screening_outcomes() -> list[str]:
    return list(Screening.objects.exclude(outcome="").values_list("outcome", flat=True))


def is_idle() -> bool:
    return not Job.objects.filter(state=Job.State.RUNNING).exists()


def engines() -> int:
    return Worker.objects.count()


def stored() -> dict[str, int]:
    return {
        "replies": Call.objects.filter(failure="").count(),
        "verdicts": Verdict.objects.count(),
        "scored": Attempt.objects.filter(correct__isnull=False).count(),
    }
