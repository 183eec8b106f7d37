import math

import pytest
from django.core.exceptions import PermissionDenied

from grading.private.quota import quota_of, set_quota
from grading.retrieval import leases
from grading.retrieval.actions.datasets import choose_first_stage, retire_dataset
from grading.retrieval.actions.rankers import approve_rankers, built_in_bm25
from grading.retrieval.actions.runs import cancel_run, resume_run, start_runs, upload_run
from grading.retrieval.exports import trec_lines
from grading.retrieval.exposure import describe_exposure, exposures_of
from grading.retrieval.leases import Lease, Watch, waiting_runs
from grading.retrieval.models import Kind, Run
from grading.retrieval.reports import HIDDEN_ERROR
from grading.retrieval.reranking import rerankers_of
from grading.retrieval.working import carry_out
from stumper.errors import InputError
from stumper.inference.models import Endpoint
from stumper.simulated.wire import Wire
from tests.grading.retrieval.lab import SECRET, finish, make_dataset, make_ranker, start, work

BM25_SCORE = (3 + 1 / math.log2(3)) / 4


def taken(run):
    lease = Lease(run)
    assert lease.take(Run.State.QUEUED, for_commands=False)
    return lease


def test_a_run_keeps_its_figures_and_each_query(api, researcher, public):
    run = finish(researcher, public)
    assert run.ndcg_at_10 == pytest.approx(BM25_SCORE)
    assert start(researcher, public) == run
    last = api(researcher)("GET", f"retrieval/runs/{run.pk}/queries/").json()["results"][-1]
    assert [(each["rank"], each["relevance"]) for each in last["documents"][:2]] == [
        (1, None),
        (2, 1),
    ]


def test_an_exported_ranking_scores_the_same_when_uploaded(researcher, public, tmp_path):
    (path := tmp_path / "run.trec").write_text(
        "".join(trec_lines(researcher, finish(researcher, public)))
    )
    uploaded = upload_run(actor=researcher, dataset=public, name="BM25", path=path)
    assert uploaded.ndcg_at_10 == pytest.approx(BM25_SCORE)
    assert (str(uploaded.ranker), uploaded.figures["total_seconds"]) == ("BM25 (uploaded)", None)


def test_uploads_cannot_probe_a_private_set_or_replace_anothers(
    organiser, researcher, public, private, tmp_path
):
    (path := tmp_path / "run.trec").write_text(f"q 0\tQ0\tdoc {SECRET} 0\t1\t1\tmine\n")
    with pytest.raises(InputError, match="only an organiser"):
        upload_run(actor=researcher, dataset=private, name="Probe", path=path)
    assert upload_run(actor=organiser, dataset=public, name="Ours", path=path).ndcg_at_10 == 0.25
    with pytest.raises(InputError, match="Choose another name"):
        upload_run(actor=researcher, dataset=public, name="ours", path=path)


def test_a_private_set_goes_only_to_an_approved_model_at_its_address(
    administrator, benchmark, organiser, researcher, private, provider
):
    ranker = make_ranker(administrator, provider, query_prefix="ask: ", batch_size=3)
    with pytest.raises(InputError, match="no organiser has approved"):
        start(researcher, private, ranker)
    approve_rankers(actor=organiser, benchmark=benchmark, rankers=[ranker])
    run = start(researcher, private, ranker)
    approve_rankers(actor=organiser, benchmark=benchmark, rankers=[])
    work()
    with pytest.raises(InputError, match="no organiser has approved"):
        resume_run(actor=researcher, run=run)

    approve_rankers(actor=organiser, benchmark=benchmark, rankers=[ranker])
    resume_run(actor=researcher, run=run)
    Endpoint.objects.update(base_url=f"{provider.url}/elsewhere")
    work()
    assert "new address" in Run.objects.get().error
    assert not provider.requests and not exposures_of(private).filter(kind="dataset.sent")

    Endpoint.objects.update(base_url=provider.url)
    assert finish(researcher, private, ranker).is_finished
    sent = [request["input"] for request in provider.requests]
    assert sorted(map(len, sent)) == [1, 1, 3, 3]
    assert sum(text.startswith("ask: ") for texts in sent for text in texts) == 4
    assert [describe_exposure(each)["what"] for each in exposures_of(private)] == [
        f"Sent it to sim, at {provider.url}",
        "Imported it as private",
    ]


def test_only_the_administrator_names_a_model(organiser, provider):
    with pytest.raises(PermissionDenied):
        make_ranker(organiser, provider)


def test_private_sets_started_together_use_the_quota_once(
    benchmark, organiser, researcher, public, private, tmp_path
):
    set_quota(actor=organiser, benchmark=benchmark, runs=1, days=7)
    second, third = (make_dataset(benchmark, organiser, tmp_path, is_private=True) for _ in "ab")
    start(researcher, public)
    assert quota_of(researcher, benchmark).left == 1
    start_runs(actor=researcher, datasets=[private, second], ranker=built_in_bm25(researcher))
    start(researcher, private)
    with pytest.raises(InputError, match="quota"):
        start(researcher, third)
    assert not third.runs.exists()


def test_a_failure_gives_no_score_quotes_no_secret_and_can_be_resumed(
    api, administrator, benchmark, organiser, researcher, private, provider
):
    ranker = make_ranker(administrator, provider)
    approve_rankers(actor=organiser, benchmark=benchmark, rankers=[ranker])
    provider.options.script = lambda body: Wire(400, {"error": {"message": f"Bad: {body}"}})
    path = f"retrieval/runs/{finish(researcher, private, ranker).pk}/"
    seen = api(researcher)("GET", path).json()
    assert (seen["state"], seen["ndcg_at_10"], seen["error"]) == ("failed", None, HIDDEN_ERROR)
    assert "Bad" in api(organiser)("GET", path).json()["error"]
    provider.options.script = None
    api(researcher)("POST", f"{path}resume/")
    work()
    assert api(researcher)("GET", path).json()["ndcg_at_10"] > 0.5


def test_rerankers_of_both_formats_share_one_first_stage(
    administrator, organiser, researcher, public, provider
):
    rankers = [make_ranker(administrator, provider, k, k) for k in (Kind.RERANK, Kind.RERANK_TEI)]
    runs = [start(researcher, public, ranker) for ranker in rankers]
    assert list(waiting_runs()) == [public.first_stage]
    work()
    assert [run for _, run in rerankers_of(public).rows] == runs
    assert {"documents" in request for request in provider.requests} == {True, False}

    public.first_stage.refresh_from_db()
    choose_first_stage(actor=organiser, dataset=public, run=public.first_stage, depth=1)
    assert not rerankers_of(public).rows
    again = finish(researcher, public, rankers[0])
    assert [run for _, run in rerankers_of(public).rows] == [again]
    assert again.figures["accuracy_at_1"] == 0.75


def test_a_cancelled_run_stays_without_a_score(researcher, public):
    lease = taken(run := start(researcher, public))
    cancel_run(actor=researcher, run=run)
    carry_out(lease)
    assert (run.state, run.ndcg_at_10, run.query_results.count()) == ("cancelled", None, 0)


def test_a_run_whose_process_died_is_put_back_but_not_for_ever(researcher, public):
    run, watch, states = start(researcher, public), Watch(), []
    lease = taken(run)
    for beat in range(2 * leases.MISSED_LOOKS):
        watch.look()
        assert lease.update(beat=beat + 1)
    for _ in range(leases.MOST_DEATHS):
        for _ in range(leases.MISSED_LOOKS + 1):
            watch.look()
        assert not lease.update(beat=0)
        states.append(Run.objects.get().state)
        Lease(run).take(Run.State.QUEUED, for_commands=False)
    assert states == ["queued", "queued", "failed"]


def test_a_retired_set_takes_no_uploaded_run(organiser, public, tmp_path):
    (path := tmp_path / "run.trec").write_text(
        "".join(trec_lines(organiser, finish(organiser, public)))
    )
    retire_dataset(actor=organiser, dataset=public)
    with pytest.raises(InputError, match="is retired"):
        upload_run(actor=organiser, dataset=public, name="Late", path=path)
