import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from scipy.stats import binomtest

from curation.actions.releases import release_of
from curation.actions.screening import choose_models, screen_question
from grading.actions.marking import mark_attempt
from grading.actions.runs import judge_again, resume_run, steer_run
from tests.factories import make_question, work
from tests.grading.lab import (
    CUT_OFF,
    NO_CREDIT,
    RIGHT,
    VAGUE,
    WRONG,
    attempts_of,
    content_of,
    finished,
    picture,
    says,
    statuses,
)


@pytest.fixture
def board(lab, api):
    return lambda **query: api.get(lab.url("api-leaderboard"), query).json()


def column(board, *names):
    return [tuple(entry[name] for name in names) for entry in board["entries"]]


def scoring(right, size=20, rest=WRONG):
    return [RIGHT] * right + [rest] * (size - right)


def test_ranks_follow_accuracy_over_all_attempts_and_close_runs_share_one(lab, board):
    lab.run(scoring(6, rest=CUT_OFF), "cut-off")
    lab.run(scoring(18), "close")
    lab.run(scoring(19), "best")
    lab.run(scoring(19, rest=VAGUE), "undecided")

    assert column(board(), "rank", "model", "accuracy_all", "unscored", "why_unranked") == [
        (1, "best", 95, 0, None),
        (1, "close", 90, 0, None),
        (3, "cut-off", 30, 14, None),
        (None, "undecided", 95, 1, "incomplete"),
    ]
    assert board()["warnings"] == []


def test_the_board_follows_a_retry_and_a_persons_verdict(lab, board):
    replies = [NO_CREDIT]
    run = lab.run(replies)
    assert column(board(), "rank", "right") == [(None, 0)]

    replies[0] = WRONG
    resume_run(actor=lab.researcher, run=run)
    run = finished(run)
    assert column(board(), "rank", "right", "marked_by_hand") == [(1, 0, 0)]

    second = finished(judge_again(actor=lab.researcher, run=run, judge=lab.judge(usual=True)))
    assert column(board(), "run", "right") == [(second.pk, 0)]
    attempt = attempts_of(run)[0]
    mark_attempt(actor=lab.researcher, run=run, attempt=attempt, correct=True, reason="Fine.")
    assert column(board(), "run", "right", "marked_by_hand") == [(second.pk, 1, 1)]


def test_a_persons_verdict_that_a_later_run_takes_over_is_disclosed(lab, board, api):
    run = lab.run([WRONG, RIGHT])
    attempt = attempts_of(run)[0]
    mark_attempt(actor=lab.researcher, run=run, attempt=attempt, correct=True, reason="Fine.")
    later = finished(judge_again(actor=lab.researcher, run=run, judge=lab.judge(usual=True)))

    assert column(board(), "run", "right", "marked_by_hand") == [(later.pk, 2, 1)]
    for url in (
        lab.url("api-leaderboard-export", "markdown"),
        lab.url("api-run-export", later.pk, "markdown"),
    ):
        table = content_of(api.get(url)).decode()
        assert "Attempts marked by hand: 1" in table
        assert "Marking: Rules, then judge" in table


def test_judging_again_after_a_retry_takes_the_new_replies(lab):
    replies = [RIGHT, NO_CREDIT]
    run, judge = lab.run(replies), lab.judge()
    finished(judge_again(actor=lab.researcher, run=run, judge=judge))
    replies[1] = WRONG
    resume_run(actor=lab.researcher, run=run)
    run, asked = finished(run), len(lab.calls_to("model"))

    again = finished(judge_again(actor=lab.researcher, run=run, judge=judge))

    assert statuses(again) == ["right", "wrong"]
    assert len(lab.calls_to("model")) == asked


def test_a_finished_runs_attempts_are_read_once(lab, board):
    lab.run([RIGHT, WRONG])
    first = board()
    with CaptureQueriesContext(connection) as queries:
        assert board() == first
    assert not [query for query in queries if "inference_call" in query["sql"]]


def test_a_text_only_model_is_ranked_only_on_the_text_only_questions(lab, board):
    lab.seal([{}] * 2 + [{"image": picture()}] * 2)
    lab.run([RIGHT, WRONG, RIGHT, RIGHT], "sighted")
    lab.run([RIGHT, RIGHT], "blind", sees_images=False)
    names = ("model", "questions", "accuracy_all", "why_unranked")

    assert column(board(), *names) == [("sighted", 4, 75, None), ("blind", 2, 100, "text only")]
    assert column(board(text_only="true"), *names) == [
        ("blind", 2, 100, None),
        ("sighted", 2, 50, None),
    ]
    assert board(text_only="0")["text_only"] is False


def test_different_prompts_and_judges_are_never_mixed_silently(lab, board, page):
    lab.run([RIGHT], "usual")
    custom = lab.run([RIGHT], "coached", instructions="Think hard.")
    warning = f"These runs had different prompts: {custom.prompt}, standard-1."

    assert board()["warnings"] == [warning]
    assert warning in page.get(lab.url("leaderboard")).text
    alone = board(prompt="standard-1")
    assert (column(alone, "model"), alone["warnings"]) == ([("usual",)], [])

    lab.run([RIGHT], "judged", judge=lab.judge())
    assert "marked in the same way" in board(prompt="standard-1")["warnings"][0]


@pytest.mark.parametrize("usual", [True, False])
def test_trying_a_kinder_judge_does_not_move_a_models_entry(lab, board, usual):
    run = lab.run([VAGUE], judge=lab.judge("no", usual=usual))
    finished(judge_again(actor=lab.researcher, run=run, judge=lab.judge("yes", "kind")))
    steer_run(actor=lab.researcher, run=lab.start(lab.model("dropped", None)), command="cancel")

    assert column(board(), "run", "right") == [(run.pk, 0)]


def test_only_a_model_that_screened_the_releases_questions_is_marked(lab, board, contributor, page):
    screener, newcomer = (lab.model(name, lambda body: says(WRONG)) for name in ("old", "new"))
    setting = {"actor": lab.organiser, "benchmark": lab.benchmark, "judge": None}
    choose_models(panel=[screener], for_runs=[newcomer], **setting)
    question = make_question(lab.benchmark, contributor, answer="7")
    screen_question(actor=contributor, question=question)
    work()
    choose_models(panel=[newcomer], for_runs=[screener], **setting)
    lab.release = release_of(
        actor=lab.organiser, benchmark=lab.benchmark, revision_ids=[question.current_id]
    )
    hotter = lab.model("old", lambda body: says(WRONG), temperature=1.5)
    for model in (hotter, newcomer):
        run = finished(lab.start(model))
        table = content_of(page.get(lab.url("run-export", run.pk, "latex"))).decode()
        for shown in (table, page.get(lab.url("run", run.pk)).text):
            assert ("on the screening panel" in shown) is (model == hotter)

    assert column(board(), "model", "on_panel", "settings") == [
        ("old", True, "temperature 1.5"),
        ("new", False, ""),
    ]


def test_each_release_has_its_own_board_with_tokens_and_cost(lab, board):
    old = lab.run([RIGHT, WRONG]).release
    lab.seal(1)

    assert board()["entries"] == []
    [(usage,)] = column(board(release=old.pk), "usage")
    assert (usage["reasoning_tokens"], usage["output_tokens"]) == (70, 30)
    assert (usage["cost"], usage["cost_per_reply"]) == pytest.approx((0.42, 0.21))


def test_two_runs_are_compared_on_the_questions_that_both_completed(lab, api, page):
    a = lab.run([RIGHT] * 8 + [WRONG, RIGHT, RIGHT], "a")
    b = lab.run([WRONG] * 7 + [CUT_OFF, RIGHT, RIGHT, VAGUE], "b", instructions="Guess.")
    query = {"a": a.pk, "b": b.pk}

    pair = api.get(lab.url("api-run-compare"), query).json()

    found = pair["comparison"]
    assert (found["questions"], pair["left_out"], pair["unscored"]) == (10, 1, [0, 1])
    assert (found["accuracy_a"], found["accuracy_b"]) == pytest.approx((90, 20))
    assert found["p_value"] == pytest.approx(binomtest(8, 9).pvalue)
    assert found["b_better"] == [attempts_of(a)[8].problem.revision.question.uid]
    assert pair["warnings"] == [f"Prompt differs: standard-1 against {b.prompt}."]
    shown = page.get(lab.url("run-compare"), {**query, "better": "b"})
    assert shown.context["differences"] == [([attempts_of(a)[8]], [attempts_of(b)[8]])]
    assert "The first run is ahead" in shown.text
    chosen = re.findall(r'<option value="(\d+)" selected>', shown.text)
    assert chosen == [str(shown.context["pair"].a.pk), str(shown.context["pair"].b.pk)]


def test_a_run_with_the_tool_is_compared_with_one_without(lab, page):
    plain, with_tool = lab.run([RIGHT], "a"), lab.run([RIGHT], "b")
    with_tool.job.tools = {"turns": 3}
    with_tool.job.save()

    for a, b in ((plain, with_tool), (with_tool, plain)):
        pair = page.get(lab.url("run-compare"), {"a": a.pk, "b": b.pk}).context["pair"]
        turns = {name: {*sides} for name, *sides in pair.conditions}["Turns"]
        assert turns == {"3 with Python, then one without", "–"}


def test_runs_with_no_question_in_common_have_no_comparison(lab, page):
    lab.run([RIGHT])
    lab.seal(1)
    lab.run([RIGHT], "other")

    assert "no question in common" in page.get(lab.url("run-compare")).text


def test_a_run_on_descriptions_is_set_apart_from_one_on_images(lab, board, page):
    lab.seal([{"image": picture(), "image_description": "A red square."}])
    run = lab.run([RIGHT])
    described = finished(lab.start(run.job.model, describe_images=True))

    assert column(board(), "prompt") == [("standard-1",), ("standard-1-described",)]
    for a, b in ((run, described), (described, run)):
        shown = page.get(lab.url("run-compare"), {"a": a.pk, "b": b.pk})
        assert "with descriptions in place of images" in shown.text
