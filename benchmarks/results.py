"""How long the pages, API routes and exports of large runs take.

python benchmarks/results.py [--questions N] [--runs N]

One run is imported and marked for real. The others are copies of it with other verdicts.
"""

import argparse
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

WORKING = "Each face has four edges, and every edge lies on two faces. " * 25


@contextmanager
def timed(name: str) -> Iterator[None]:
    started, worked = time.perf_counter(), time.process_time()
    yield
    seconds, processor = time.perf_counter() - started, time.process_time() - worked
    print(f"| {name} | {seconds:.2f} | {processor:.2f} |", flush=True)


def first_run(size: int) -> Any:
    from curation.actions.importing import import_questions
    from curation.actions.releases import release_of
    from curation.content import CATEGORIES, Content
    from curation.question_files import ImportedQuestion
    from grading.actions.predictions import import_predictions
    from grading.prediction_files import Prediction
    from stumper.cli.acting import act_on
    from stumper.worker import SiteWorker

    actor, benchmark = act_on("large", create=True)
    questions, predictions, draw = [], {}, random.Random(0)
    for n in range(size):
        labels = {"category": draw.choice(CATEGORIES), "subject": f"Subject {draw.randrange(150)}"}
        content = Content(text=f"{n}. {WORKING[: draw.randrange(1500)]}", answer="7", **labels)  # type: ignore[arg-type]
        questions.append(ImportedQuestion(row=n, uid=str(n), author_name="", content=content))
        reply = f"{WORKING}\nAnswer: {draw.choice('789')}\nConfidence: {draw.randrange(101)}%"
        usage = {"prompt_tokens": 200, "completion_tokens": draw.randrange(9000)}
        predictions[str(n)] = Prediction("model", reply, usage)
    ids = import_questions(actor=actor, benchmark=benchmark, questions=questions).revision_ids
    release = release_of(actor=actor, benchmark=benchmark, revision_ids=ids)
    with timed("import predictions"):
        run = import_predictions(actor=actor, release=release, predictions=predictions).run
    with timed("mark them by rule"):
        SiteWorker().run(until_idle=True)
    run.refresh_from_db()
    return run


def copy_run(run: Any, number: int) -> None:
    from django.db import transaction

    from grading.actions.runs import save_run
    from grading.models import Run
    from stumper import bulk
    from stumper.inference.models import Attempt, Call, Job
    from stumper.inference.outcomes import Stage

    draw = random.Random(number)
    rows = list(run.job.attempts.order_by("pk").values_list("problem", "confidence", "verdict"))
    with transaction.atomic():
        model = run.job.model.endpoint.model_configs.create(model_id=f"model-{number}")
        job = Job.objects.create(benchmark=run.benchmark, purpose=2, model=model, state="finished")
        ids = bulk.insert(
            Attempt, ["problem"], [row[:1] for row in rows], job=job.pk, stage=Stage.DONE
        )
        replies = [(pk, model.pk, WORKING, draw.randrange(500 * number)) for pk in ids]
        names = ["attempt", "model", "text", "completion_tokens"]
        calls = bulk.insert(Call, names, replies, settings={})
        marks = [
            (call, confidence, verdict, draw.random() < 0.2 + number / 200, pk)
            for pk, call, (_, confidence, verdict) in zip(ids, calls, rows, strict=True)
        ]
        bulk.update(Attempt, ["reply", "confidence", "verdict", "correct"], marks)
        save_run(run.started_by, Run(release=run.release, is_imported=True), job, "run.imported")


def visit(run: Any) -> None:
    from django.test import Client

    from grading.actions.marking import mark_attempt
    from grading.actions.runs import judge_again
    from grading.exports import FORMATS
    from stumper.accounts.models import ApiToken, hash_token

    actor, attempt = run.started_by, run.job.attempts.last()
    actor.is_active = True  # Nobody has claimed this site's administrator.
    actor.save()
    ApiToken.objects.create(user=actor, name="Timing", token_hash=hash_token("timing"))
    client = Client(headers={"Host": "localhost", "Authorization": "Bearer timing"})
    client.force_login(actor)
    client.get("/b/large/runs/import/")  # Loads the code.
    pages = [
        *("", "1/", "1/?by=subject", "1/?by=length", "1/attempts/?page=400"),
        *("1/attempts/?confidence=stated&category=Math", "1/attempts/?q=24999"),
        *(f"1/attempts/{attempt.pk}/", "compare/?a=1&b=2"),
        *("leaderboard/", "leaderboard/?again"),
        *("grid/", "grid/?page=2", "grid/?subject=Subject+7"),
        *(f"1/export/{name}/" for name in FORMATS),
    ]
    routes = ["runs/1/", "runs/1/breakdown/", "runs/1/attempts/", "runs/compare/?a=1&b=2"]
    for url in (
        *(f"/b/large/runs/{page}" for page in pages),
        *(f"/api/benchmarks/large/{route}" for route in (*routes, "leaderboard/")),
    ):
        with timed(url):
            response: Any = client.get(url)
            assert response.status_code == 200, response
            sum(map(len, response))
    with timed("overrule a verdict"):
        mark_attempt(actor=actor, run=run, attempt=attempt, correct=True, reason="Timing.")
    judge = run.job.model.endpoint.model_configs.create(model_id="judge")
    judge.approvals.create(benchmark=run.benchmark)
    with timed("start judging again"):
        judge_again(actor=actor, run=run, judge=judge)


@contextmanager
def site_of_runs(description: str | None, questions: int) -> Iterator[Any]:
    """A scratch site of the size that the command line asks for. Yields its first run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--questions", type=int, default=questions)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["STUMPER_DATA_DIR"] = folder
        os.environ.pop("DATABASE_URL", None)
        from stumper.cli.site import open_site

        open_site()
        print("| what | seconds | of the processor |\n|---|---|---|")
        run = first_run(options.questions)
        for number in range(1, options.runs):
            copy_run(run, number)
        yield run


def main() -> None:
    with site_of_runs(__doc__, 25_000) as run:
        visit(run)


if __name__ == "__main__":
    main()
