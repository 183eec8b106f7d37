from datetime import date
from xml.etree.ElementTree import fromstring

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sklearn.metrics import f1_score

from curation.actions.importing import import_questions
from curation.actions.releases import release_of
from curation.question_files import ImportedQuestion
from grading.actions.marking import mark_attempt
from tests.factories import make_content
from tests.grading.lab import CUT_OFF, NO_CREDIT, RIGHT, WRONG, attempts_of, content_of

CLASSES = ("hateful", "neutral", "rude")
KEYS = "ABCABC" + "AB"
# The ways in which models name a class.
SPELLED = {"A": "Answer: A", "B": "Answer: Neutral.", "C": "Answer: (C) rude"}
PREDICTIONS = {"<old>": "ABCABC" + "CA", "steady": "ABBAAC" + "AB", "lazy": "A" * 8}


@pytest.fixture
def labelled(lab):
    """Six texts of 2020, and variants of the first two in 2024."""
    rows = []
    for n, key in enumerate(KEYS):
        day, original = (date(2020, 5, 4), "") if n < 6 else (date(2024, 2, 3), str(n - 6))
        content = make_content(
            text=f"Question {n}", choices=CLASSES, answer=key, about_date=day, variant_of=original
        )
        rows.append(ImportedQuestion(n, str(n), "", content))
    here = {"actor": lab.organiser, "benchmark": lab.benchmark}
    imported = import_questions(**here, questions=rows, accepted=True)
    lab.release = release_of(**here, revision_ids=imported.revision_ids)
    return {
        name: lab.run(
            [SPELLED[letter] for letter in letters],
            name,
            training_cutoff=date(2022, 1, 1),
            released_on=date(2022 + n, 6, 1),
        )
        for n, (name, letters) in enumerate(PREDICTIONS.items())
    }


def drift(api, lab, **query):
    report = api.get(lab.url("api-drift"), query).json()
    return report, {model["model"]: model for model in report.get("models", ())}


def test_a_label_task_s_drift_comes_from_its_stored_replies(lab, labelled, api):
    report, models = drift(api, lab)
    assert (report["metric"], report["periods"]) == ("macro_f1", ["2020", "2024"])
    for name, letters in PREDICTIONS.items():
        old, new, whole = (
            100 * f1_score([*KEYS[part]], [*letters[part]], average="macro")
            for part in (slice(6), slice(6, 8), slice(8))
        )
        model = models[name]
        assert [p["score"] for p in model["periods"].values()] == pytest.approx([old, new])
        assert model["static"]["score"] == pytest.approx(whole)
        assert model["time_aware"] == pytest.approx((old + new) / 2)
        assert model["cutoff"]["difference"] == pytest.approx(new - old)
    assert [models[name]["flips"]["flip_rate"] for name in PREDICTIONS] == [100, 0, 0]
    assert report["agreement"]["ranks"] == {"<old>": [1, 2], "steady": [2, 1], "lazy": [3, 3]}
    assert report["agreement"]["rho"] == pytest.approx(0.5)
    assert report["flip_agreement"]["left_out"] == ["lazy"]

    report, models = drift(api, lab, period="quarter", metric="accuracy")
    assert models["lazy"]["periods"]["2024 Q1"]["score"] == 50
    assert "year or quarter or month" in drift(api, lab, period="week")[0]["detail"]

    run = labelled["<old>"]
    attempt = attempts_of(run)[6]
    mark_attempt(actor=lab.organiser, run=run, attempt=attempt, correct=True, reason="Misread.")
    assert drift(api, lab)[1]["<old>"]["flips"]["flip_rate"] == 50


@pytest.mark.parametrize(
    ("keys", "metric"),
    [("yes no", "macro_f1"), ("0 1", "macro_f1"), ("7 12", "accuracy"), ("A (b)", "accuracy")],
)
def test_a_few_repeated_words_as_keys_make_a_label_task(lab, api, keys, metric):
    lab.seal([{"answer": key} for key in keys.split() * 4])
    assert drift(api, lab)[0]["metric"] == metric


def test_an_outage_ranks_no_model_and_is_no_wrong_answer(lab, api, page):
    lab.seal([{"about_date": date(year, 1, 1)} for year in (2020, 2020, 2021)])
    lab.run([RIGHT, CUT_OFF, WRONG], "cut")
    lab.run([NO_CREDIT] * 3, "down")
    report, models = drift(api, lab)
    period = models["cut"]["periods"]["2020"]
    assert (period["score"], period["unscored"], period["score_all"]) == (100, 1, 50)
    assert (models["down"]["time_aware"], list(report["agreement"]["ranks"])) == (None, ["cut"])
    assert "no finer than the dates" in page.get(lab.url("drift"), {"period": "month"}).text


def test_saturation_follows_release_dates_and_leaves_the_unscored_out(lab, api, page):
    lab.run([RIGHT, WRONG, WRONG, WRONG, CUT_OFF], "late", released_on=date(2025, 1, 9))
    lab.run([WRONG, RIGHT, RIGHT, CUT_OFF, CUT_OFF], "early", released_on=date(2024, 1, 9))
    lab.run([WRONG, WRONG, RIGHT, WRONG, CUT_OFF], "undated")
    found = api.get(lab.url("api-saturation")).json()
    assert [(m["model"], m["best_so_far"], m["unsolved_so_far"]) for m in found["models"]] == [
        ("early", 40, pytest.approx(100 / 3)),
        ("late", 40, 25),
        ("undated", None, None),
    ]
    counts = ("unsolved", "unsolved_share", "never_scored", "unsolved_with_unscored")
    assert [found[name] for name in counts] == [1, 25, 1, 1]
    rows = api.get(lab.url("api-difficulty")).json()["results"]
    expected = [200 / 3, 200 / 3, 100 / 3, 100, None]
    assert [row["difficulty"] for row in rows] == pytest.approx(expected)
    lines = content_of(page.get(lab.url("difficulty-export"))).decode().splitlines()
    assert lines[1].startswith(rows[3]["id"]) and lines[-1].startswith(rows[4]["id"])
    assert ">1 of 4<" in page.get(lab.url("saturation")).text


@pytest.mark.parametrize("route", ["drift", "saturation", "api-difficulty"])
def test_more_questions_and_runs_take_no_more_queries(lab, api, researcher, route):
    api.force_login(researcher)
    counts = []
    for size in (1, 3):
        lab.seal([{"text": f"Question {n} of {size}", "about_date": date.max} for n in range(size)])
        for n in range(size):
            lab.run([RIGHT] * size, f"model {size} {n}")
        api.get(lab.url(route))
        with CaptureQueriesContext(connection) as queries:
            assert api.get(lab.url(route)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_commands_set_dates_and_write_the_reports_and_their_plots(
    lab, labelled, stumper, tmp_path
):
    stumper("model-dates steady --released 2021-03 --cutoff 2024-02")
    stumper("model-dates lazy --cutoff none")
    listed = stumper("model-dates --json")["models"]
    assert [(m["released_on"], m["training_cutoff"]) for m in listed[1:]] == [
        ("2021-03-01", "2024-02-29"),
        ("2024-06-01", None),
    ]
    assert "no model 'nobody'" in stumper("model-dates nobody --cutoff 2024-02", status=2)

    here = f"--benchmark {lab.benchmark.slug} --plots plots"
    assert "Spearman’s rho is 0.500 over 3 models" in stumper(f"drift {here}")
    models = {m["model"]: m for m in stumper(f"drift {here} --json")["models"]}
    assert (models["steady"]["cutoff"]["before"]["scored"], models["lazy"]["cutoff"]) == (8, None)
    assert "Solved by no model: 0 of 8" in stumper(f"saturation {here} --questions hard.csv")
    assert len((tmp_path / "hard.csv").read_text().splitlines()) == 9
    plots = {path.stem: fromstring(path.read_text()) for path in (tmp_path / "plots").iterdir()}
    assert plots.keys() == {"periods", "cutoff", "flips", "ranks", "saturation", "difficulty"}
    assert "<old>: 2020, 100.0" in "".join(plots["periods"].itertext())
