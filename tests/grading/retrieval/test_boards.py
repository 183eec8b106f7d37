import csv

import pytest

from grading.private.training import declare_training_data
from grading.retrieval.actions.datasets import retire_dataset
from grading.retrieval.boards import board_of, describe_board
from grading.retrieval.exports import BOARD_FORMATS
from grading.retrieval.models import Dataset, Kind, Ranker, Run
from grading.retrieval.reranking import rerankers_of
from tests.grading.retrieval.lab import finish, make_ranker
from tests.shared import shared


def store(benchmark, user, rows, error=0.01):
    """From rows of model, data set, access, group and score."""
    datasets = {
        name: Dataset(
            benchmark=benchmark,
            name=name,
            content_hash=name,
            is_private=access == "private",
            groups=[group],
            statistics={},
        )
        for _, name, access, group, _ in rows
    }
    rankers = {row[0]: Ranker(kind=Kind.LOCAL, model_id=row[0], added_by=user) for row in rows}
    Dataset.objects.bulk_create(datasets.values())
    Ranker.objects.bulk_create(rankers.values())
    shared_values = {"started_by": user, "state": "finished", "standard_error": error}
    Run.objects.bulk_create(
        Run(ranker=rankers[model], dataset=datasets[name], ndcg_at_10=float(score), **shared_values)
        for model, name, _, _, score in rows
    )


def entries(benchmark, **scope):
    return {e["model"]: e for e in describe_board(board_of(benchmark, **scope))["entries"]}


def test_the_board_reproduces_rtebs_published_means(benchmark, organiser):
    with shared("data/mteb_results/rteb_ndcg_at_10.csv").open() as file:
        columns = ("model", "dataset", "access", "domain", "ndcg_at_10")
        store(benchmark, organiser, [[row[c] for c in columns] for row in csv.DictReader(file)])
    found = entries(benchmark)
    for model, published in {
        "nvidia/Nemotron-3-Embed-8B-BF16": (0.7846, 0.8613, 0.8190, 1),
        "Octen/Octen-Embedding-8B": (0.7953, 0.8157, 0.8045, 3),
        "voyageai/voyage-3-large": (0.7434, 0.8277, 0.7812, 6),
        "openai/text-embedding-3-large": (0.6110, 0.7130, 0.6567, 21),
        "mteb/baseline-bm25s": (0.3650, 0.5777, 0.4603, 43),
        "sentence-transformers/all-MiniLM-L6-v2": (0.3700, 0.4137, 0.3896, 49),
        "mteb/baseline-random-encoder": (0.0151, 0.0072, 0.0115, 70),
    }.items():
        ours = tuple(round(found[model][name], 4) for name in ("open", "private", "mean", "rank"))
        assert ours == published, model
    for scope, mean in (
        ({"group": "code"}, 0.8432),
        ({"group": "Legal"}, 0.7087),
        ({"access": "private"}, 0.8277),
    ):
        assert round(entries(benchmark, **scope)["voyageai/voyage-3-large"]["mean"], 4) == mean


def test_a_model_that_lacks_a_data_set_has_no_rank(benchmark, organiser):
    rows = [("whole", "a", "open", "x", 0.2), ("whole", "b", "open", "y", 0.4)]
    store(benchmark, organiser, [*rows, ("part", "a", "open", "x", 0.9)])
    found = entries(benchmark)
    assert [(e["rank"], e["mean"]) for e in found.values()] == [
        (1, pytest.approx(0.3)),
        (None, None),
    ]
    assert found["whole"]["mean_ci"] == pytest.approx((0.28614, 0.31386), abs=1e-5)
    assert entries(benchmark, group="x")["part"]["rank"] == 1
    retire_dataset(actor=organiser, dataset=benchmark.datasets.get(name="b"))
    assert entries(benchmark)["part"]["rank"] == 1


def test_the_flag_and_the_zero_shot_share_reach_the_exports(benchmark, organiser):
    scores = {f"honest{n}": (0.3 + n / 20, 0.4 + n / 20) for n in range(5)} | {"=a_b": (0.9, 0.45)}
    rows = [
        (model, access, access, "x", score)
        for model, both in scores.items()
        for access, score in zip(("open", "private"), both, strict=True)
    ]
    store(benchmark, organiser, rows)
    declare_training_data(
        actor=organiser, benchmark=benchmark, model_name="=A_B", data_sets=["Open"]
    )
    found = entries(benchmark)
    assert [model for model, e in found.items() if e["overfitting"]["stands_out"]] == ["=a_b"]
    assert (found["=a_b"]["zero_shot"], found["honest0"]["zero_shot"]) == (50, None)
    files = {name: "".join(f.write(board_of(benchmark))) for name, f in BOARD_FORMATS.items()}
    first = next(csv.DictReader(files["csv"].splitlines()))
    assert (first["model"], first["overfitting"], first["ndcg_at_10: open"]) == (
        "'=a_b",
        "True",
        "0.9",
    )
    assert r"| 1 | =a\_b † | 0.6750 |" in files["markdown"]
    assert r"1 & =a\_b † & 0.6750 &" in files["latex"]


def test_rerankers_sort_best_first_and_stay_off_the_board(
    administrator, benchmark, researcher, public, provider
):
    for name, quality, seconds in (("a", 0.5, 2), ("b", 0.9, 3), ("c", 0.7, 1)):
        run = finish(researcher, public, make_ranker(administrator, provider, Kind.RERANK, name))
        run.figures |= {"f1_at_3": quality, "total_seconds": seconds}
        run.save()
    for sort, order in (("", "abc"), ("f1_at_3", "bca"), ("total_seconds", "cab")):
        assert "".join(name for name, _ in rerankers_of(public, sort).rows) == order
    assert list(entries(benchmark)) == ["BM25"]
