import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from grading.actions.predictions import import_predictions
from grading.actions.runs import resume_run
from grading.models import Run
from grading.prediction_files import Prediction
from grading.results import result_of
from stumper.errors import InputError
from stumper.inference.access import offered_models
from stumper.inference.models import Approval, Call, Endpoint
from tests.grading.lab import (
    CUT_OFF,
    NO_CREDIT,
    RIGHT,
    USAGE,
    VAGUE,
    WRONG,
    attempts_of,
    content_of,
    finished,
    picture,
    rules,
    statuses,
)


def predicting(lab, responses, **more):
    uids = lab.release.items.order_by("pk").values_list("revision__question__uid", flat=True)
    return {
        uid: {"model": "far-away", "response": response, "usage": USAGE, **more}
        for uid, response in zip(uids, responses, strict=False)
    }


def upload(client, url, lab, content, **values):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = SimpleUploadedFile("predictions.json", data)
    return client.post(lab.url(url), {"release": lab.release.pk, "file": file, **values})


@pytest.fixture
def imported(lab, api):
    def run_from(content, **values):
        response = upload(api, "api-run-import", lab, content, **values)
        assert response.status_code == 201, response.text
        return finished(Run.objects.get(pk=response.json()["id"]))

    return run_from


def test_imported_replies_are_judged_and_a_missing_one_is_never_wrong(lab, imported):
    lab.seal(6)
    entries = predicting(lab, [RIGHT, WRONG + "\0\ud800", VAGUE, "", None])

    run = imported(dict(reversed(entries.items())), judge=lab.judge("yes").pk)

    assert statuses(run) == ["right", "wrong", "right", "unscored", "unscored", "unscored"]
    assert (str(run.job.model), run.prompt) == ("far-away (imported)", "unknown")
    first = attempts_of(run)[0]
    assert (first.confidence, first.reply.completion_tokens, first.reply.cost) == (90, 100, None)
    assert [body["model"] for body in lab.provider.requests] == ["judge"]
    assert run.job.model not in offered_models()


@pytest.mark.parametrize("name", ["predictions", "judged"])
def test_an_exported_run_comes_back_with_the_same_figures(lab, page, imported, name):
    run = lab.run([RIGHT, WRONG, CUT_OFF], repeats=2)

    back = imported(content_of(page.get(lab.url("run-export", run.pk, name))))

    assert result_of(back).figures == result_of(run).figures
    assert (back.repeats, attempts_of(back)[-1].reason) == (2, "cut_off")


def test_the_same_file_is_stored_once_whatever_the_judge(lab, imported):
    lab.seal(1)
    entries = predicting(lab, [VAGUE])
    first = imported(entries)

    assert imported(entries) == first
    judged = imported(entries, judge=lab.judge("yes").pk)
    assert (statuses(first), statuses(judged)) == (["unscored"], ["right"])
    assert attempts_of(judged)[0].reply == attempts_of(first)[0].reply
    assert statuses(imported(predicting(lab, [WRONG]))) == ["wrong"]


def test_a_retry_asks_the_judge_and_never_the_model(lab, page, imported):
    lab.seal(2)
    judge = lab.model("judge", lambda body: NO_CREDIT)
    run = imported(predicting(lab, [VAGUE]), judge=judge.pk)
    lab.scripts["judge"] = lambda body: rules("yes")
    assert "Retry unscored" in page.get(lab.url("run", run.pk)).text

    resume_run(actor=lab.researcher, run=run)

    assert statuses(finished(run)) == ["right", "unscored"]
    assert "Retry unscored" not in page.get(lab.url("run", run.pk)).text
    assert Call.objects.filter(model=run.job.model).count() == 1
    Approval.objects.create(benchmark=lab.benchmark, model=run.job.model)
    with pytest.raises(InputError, match="cannot be asked"):
        lab.start(run.job.model)


def test_a_file_that_skips_every_image_is_a_text_only_run(lab, imported):
    lab.seal([{}, {"image": picture()}, {"image": picture()}])

    text, partial = (imported(predicting(lab, [RIGHT] * size)) for size in (1, 2))

    assert (text.is_text_only, statuses(text)) == (True, ["right"])
    assert (partial.is_text_only, statuses(partial)) == (False, ["right", "right", "unscored"])


def test_ids_that_the_release_lacks_are_reported(lab, page):
    lab.seal(1)
    entries = {**predicting(lab, [RIGHT]), "stray": {"model": "other", "response": RIGHT}}

    shown = page.get(upload(page, "run-import", lab, entries, name="Mine").url)

    assert "1 of the file&#x27;s predictions, starting with &#x27;stray&#x27;" in shown.text
    assert "Mine (imported)" in shown.text


@pytest.mark.parametrize(
    ("content", "values", "message"),
    [
        (lambda lab: b'{"a": ', {}, "not valid JSON"),
        (lambda lab: {"x": {"response": RIGHT}}, {}, "No id in the file belongs"),
        (lambda lab: predicting(lab, [RIGHT], model=None), {}, "names no model"),
        (lambda lab: predicting(lab, [RIGHT, 7]), {}, "must be text"),
        (lambda lab: predicting(lab, [RIGHT]), {"name": "x" * 200}, "at most 180"),
        (lambda lab: predicting(lab, [RIGHT]), {"judge_alone": "true"}, "needs a judge"),
        (
            lambda lab: predicting(lab, [RIGHT] * 2) | predicting(lab, [RIGHT], model="b"),
            {},
            "names several models",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_kept(
    lab, page, content, values, message
):
    lab.seal(2)

    assert message in upload(page, "run-import", lab, content(lab), **values).text
    assert not (Run.objects.exists() or lab.benchmark.jobs.exists() or Endpoint.objects.exists())


@pytest.mark.parametrize(
    ("completion", "reasoning", "total", "expected"),
    [
        (100, 70, 110, (10, 100, 70)),
        (100, 70, 180, (10, 170, 70)),
        ("100", 70.0, None, (10, 100, 70)),
        (100, 900, None, (10, 1000, 900)),
        ("many", -1, True, (10, None, None)),
    ],
)
def test_reasoning_counts_as_completion_however_it_was_reported(
    completion, reasoning, total, expected
):
    usage = {"prompt_tokens": 10, "completion_tokens": completion, "total_tokens": total}
    usage["completion_tokens_details"] = {"reasoning_tokens": reasoning}
    assert Prediction("m", RIGHT, usage).tokens == expected


def test_a_missing_prediction_is_not_called_a_network_error(lab, page):
    uid = lab.seal(2).items.first().revision.question.uid
    given = {uid: Prediction("model", RIGHT, {})}
    imported = import_predictions(actor=lab.researcher, release=lab.release, predictions=given)

    shown = page.get(lab.url("run", finished(imported.run).pk)).text

    assert "1 unscored: Missing prediction." in shown
    assert "Retry unscored" not in shown
