"""Models, releases, runs and retrieval sets, open and private."""

import json
from datetime import date

from curation.actions.amendments import content_of, correct_question
from curation.actions.releases import seal_release, show_sample
from curation.actions.screening import choose_models
from grading.actions import audits as judge_audits
from grading.actions.runs import start_run
from grading.exports.typesetting import Table
from grading.private.training import declare_training_data
from grading.publishing.actions import withdraw
from grading.publishing.boards import publish_leaderboard
from grading.rescoring.following import follow_corrections
from grading.retrieval import exports as retrieval_exports
from grading.retrieval.actions.datasets import import_dataset
from grading.retrieval.actions.rankers import approve_rankers
from grading.retrieval.methods.beir import read_beir
from grading.retrieval.models import Kind
from reviewers.actions import audits
from stumper.inference.actions.endpoints import try_model
from stumper.inference.models import Endpoint
from tests.factories import make_model, work
from tests.grading.retrieval import lab as retrieval
from tests.sealed.secrets import (
    ADMINISTRATOR,
    ORGANISER,
    READERS,
    hostile,
)
from tests.sealed.site import KEY_VARIABLE, overwrite


def add_models(site):
    endpoint = Endpoint.objects.create(
        name=hostile("Provider"), base_url=site.provider.url, key_variable=KEY_VARIABLE
    )
    usual = {"endpoint": endpoint, "sees_images": True, "input_price": 1, "output_price": 2}
    site.panel, site.judge, *site.runners = (
        make_model(
            site.provider,
            model_id=name,
            name=hostile(name),
            released_on=date(2025, month, 1),
            **usual,
        )
        for month, name in enumerate(("panel", "judge", "strong", "weak"), 1)
    )
    choose_models(
        **site.by("organiser"), panel=[site.panel], judge=site.judge, for_runs=site.runners
    )
    site.provider.options.answer = site.reply
    trial = try_model(actor=site.people["administrator"], model=site.panel)
    site.rows |= {"endpoint": endpoint, "model": site.runners[0], "trial": trial}


def release_and_run(site):
    organiser, researcher = site.people["organiser"], site.people["researcher"]
    # The audit comes first, so that its auditor is given no imported private question.
    audit = audits.start_audit(**site.by("organiser"), seed=1)
    held = site.import_some("held", ORGANISER, range(12))
    (sample,) = site.import_some("sample", READERS, [1])
    sealing = site.by("organiser") | {"private_percent": 100, "description": hostile("Set")}
    first = seal_release(**sealing, name=hostile("v2"))
    show_sample(actor=organiser, release=first.private_part, uid=sample.uid)
    for topic in ("public", "open", "sample"):
        site.expect_replies(topic, READERS, False)
    for topic in ("private", "held"):
        site.expect_replies(topic, ORGANISER, False)
    for release in (first, first.private_part):
        for model in site.runners:
            start_run(actor=researcher, release=release, model=model, judge=site.judge)
    work()

    correct_question(
        actor=organiser,
        question=held[0],
        content=content_of(held[0].current, answer=site.secret("held: new key", ORGANISER)),
        based_on=1,
        reason=site.secret("held: reason for a correction", ORGANISER),
    )
    gone = {held[1].uid: site.secret("held: reason for a removal", ORGANISER)}
    release = seal_release(**sealing, name=hostile("v3"), remove=gone)
    follow_corrections()
    work()
    run, other_run = release.runs.order_by("pk")
    private_run, other_private_run = release.private_part.runs.order_by("pk")
    attempt, private_attempt = (each.job.attempts.order_by("pk")[0] for each in (run, private_run))
    site.deepen(attempt.reply.attempt, "public run", READERS)
    site.deepen(private_attempt.reply.attempt, "private run", ORGANISER)
    complaint = site.secret("provider's complaint about a private run", ORGANISER)
    overwrite(type(run.job).objects.filter(run=private_run), notice=complaint)
    declare_training_data(**site.by("researcher"), model_name="strong", data_sets=[hostile("Web")])
    title = site.secret("withdrawn table", ORGANISER)
    withdrawn = retrieval_exports.publish(
        organiser, site.benchmark, title, Table([title], [[title]], 1)
    )
    withdraw(actor=organiser, publication=withdrawn)
    publish_leaderboard(actor=organiser, release=release.private_part)
    site.rows |= {
        "audit": audit,
        "held": held[2],
        "held_revision": held[2].current,
        "sample_revision": sample.current,
        "release": release,
        "private_release": release.private_part,
        "old_private_release": first.private_part,
        "run": run,
        "other_run": other_run,
        "private_run": private_run,
        "other_private_run": other_private_run,
        "attempt": attempt,
        "private_attempt": private_attempt,
        "private_job": private_run.job,
        "judge_audit": judge_audits.start_audit(actor=researcher, run=run, size=2),
        "private_judge_audit": judge_audits.start_audit(actor=organiser, run=private_run, size=2),
        "publication": publish_leaderboard(actor=organiser, release=release),
        "withdrawn": withdrawn,
    }


def add_retrieval(site):
    administrator = site.people["administrator"]
    site.provider.options.api_key = None
    ranker = retrieval.make_ranker(
        administrator, site.provider, Kind.RERANK, name=hostile("Reranker")
    )
    approve_rankers(**site.by("organiser"), rankers=[ranker])
    for name, seers in (("dataset", READERS), ("private_dataset", ORGANISER)):
        dataset = import_dataset(
            **site.by("organiser"),
            contents=corpus(site, name, seers),
            name=hostile(name),
            is_private=seers == ORGANISER,
            description=hostile("Papers"),
            groups=[hostile("Law")],
        )
        run = retrieval.finish(site.people["researcher"], dataset, ranker)
        said = site.secret(f"{name}: messages", seers)
        overwrite(dataset.runs.all(), notes=[said])
        overwrite(type(dataset).objects.filter(pk=dataset.pk), warnings=[said])
        failed = dataset.runs.create(
            ranker=ranker, started_by=site.people["researcher"], state="failed", error=said
        )
        site.rows |= {name: dataset, f"{name}_run": run, f"{name}_failure": failed}
    site.rows["ranker"] = ranker


def corpus(site, name, seers):
    folder = site.folder / name
    (folder / "qrels").mkdir(parents=True)
    ids = {}
    for part in ("corpus", "queries"):
        ids[part] = site.secrets.word(f"{name}: id in {part}", seers)
        text = site.secret(f"{name}: text in {part}", seers)
        rows = ({"_id": f"{ids[part]}{n}", "text": f"{text} topic{n}"} for n in range(3))
        (folder / f"{part}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    pairs = "".join(f"{ids['queries']}{n}\t{ids['corpus']}{n}\t1\n" for n in range(3))
    (folder / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{pairs}")
    return read_beir(folder)


def raise_an_alert(site):
    """Last, since the next call that succeeds would clear it."""
    overwrite(Endpoint.objects.all(), alert=site.secret("alert", ORGANISER | ADMINISTRATOR))
