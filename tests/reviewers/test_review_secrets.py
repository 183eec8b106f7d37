"""Who learns what during review: names, notes, opinions and the key."""

import pytest
from django.urls import reverse

from curation.models import Coauthor, State
from reviewers.access.approvals import findings_on
from reviewers.access.reviews import dossier_beside, dossier_for
from reviewers.actions.assigning import assign_in_bulk
from reviewers.actions.decisions import decide
from reviewers.actions.discussion import comment_as_reviewer, comment_on_question
from reviewers.actions.reviews import set_review_policy, solve_first
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.images import clean_image
from stumper.notices.models import Notice
from tests.factories import make_member, make_question
from tests.pictures import png
from tests.reviewers.reviewing import next_for, notices_to, resubmit, score


@pytest.fixture
def question(benchmark, contributor):
    return make_question(benchmark, contributor, State.ROUND_1)


@pytest.fixture
def rules(benchmark, organiser):
    return lambda **values: set_review_policy(actor=organiser, benchmark=benchmark, **values)


@pytest.fixture
def visit(benchmark, client):
    def visit(person, route, *arguments, **posted):
        client.force_login(person)
        url = reverse(route, args=[benchmark.slug, *arguments])
        return client.post(url, posted) if posted else client.get(url)

    return visit


def say(assignment, text, **more):
    comment_as_reviewer(actor=assignment.reviewer, assignment=assignment, text=text, **more)


def read(dossier):
    return [each.feedback for each in dossier.reviews] + [each.text for each in dossier.comments]


def test_a_round_is_hidden_from_all_who_have_a_part_in_it(
    benchmark, question, rules, reviewer, organiser, senior_reviewer
):
    rules(round_1_reviews=3)
    busy, idle = (make_member(benchmark, Role.ORGANISER, Role.REVIEWER) for _ in range(2))
    first, second = next_for(reviewer), next_for(busy)
    score(first, 4, "early")
    say(first, "opinion", is_private=True)
    assert read(dossier_beside(second)) == []
    assert [read(dossier_for(each, question)) for each in (question.author, busy, idle)] == [[]] * 3
    assert read(dossier_for(organiser, question)) == ["early", "opinion"]

    score(second, 4, "own")
    for dossier in (dossier_for(busy, question), dossier_beside(second)):
        assert read(dossier) == ["own", "early", "opinion"]

    score(next_for(idle), 4, "last")
    question.refresh_from_db()
    assert read(dossier_for(question.author, question)) == ["last", "own", "early"]
    assert read(dossier_beside(next_for(senior_reviewer, 2))) == ["last", "own", "early", "opinion"]


def test_a_new_revision_is_reviewed_blind_again(benchmark, question, rules, reviewer):
    rules(round_1_reviews=2)
    other = make_member(benchmark, Role.REVIEWER)
    old = score(next_for(reviewer), 2, "mine").assignment
    score(next_for(other), 2, "theirs")
    resubmit(question)
    say(score(next_for(other), 5, "new").assignment, "new opinion")
    assert (
        read(dossier_beside(next_for(reviewer))) == read(dossier_beside(old)) == ["theirs", "mine"]
    )


def test_names_and_notes_reach_only_those_meant(
    benchmark, question, rules, reviewer, senior_reviewer, organiser, visit
):
    rules(round_1_reviews=2)
    peer, coauthor = make_member(benchmark, Role.REVIEWER), make_member(benchmark, Role.ORGANISER)
    Coauthor.objects.create(question=question, user=coauthor, share=5)
    first, second = next_for(reviewer), next_for(peer)
    say(first, "Which units?")
    assert (len(notices_to(question.author)), notices_to(peer)) == (1, [])
    comment_on_question(actor=question.author, question=question, text="Metres.")
    say(first, "Between us.", is_private=True)
    score(first, 4, note="A note.")
    score(second, 4)
    third = next_for(senior_reviewer, 2)

    secrets = {reviewer.name, question.author.name, "A note.", "Between us."}
    for person, route, pk, expected in (
        (question.author, "question", question.pk, {question.author.name}),
        (coauthor, "question", question.pk, {question.author.name}),
        (peer, "review", second.pk, {"Between us."}),
        (senior_reviewer, "review", third.pk, {"A note.", "Between us."}),
        (organiser, "question", question.pk, secrets),
    ):
        page = visit(person, route, pk).text
        assert all(text in page for text in ("Which units?", "Metres.", "Reviewer A"))
        seen = {each for each in secrets if each in page}
        assert seen - {question.author.name} == expected - {question.author.name}
        assert question.author.name in expected or question.author.name not in seen
    assert "A note." not in repr(dossier_for(coauthor, question).reviews)
    mailed = " ".join(Notice.objects.values_list("text", flat=True))
    assert not any(each in mailed for each in (*secrets, "units", question.current.text))


def test_names_are_shown_only_on_questions_begun_after_the_setting(
    benchmark, question, rules, reviewer
):
    rules(shows_names=True)
    later = make_question(benchmark, question.author, State.ROUND_1)
    for each, is_named in ((question, False), (later, True)):
        assignment = score(next_for(reviewer), 4).assignment
        each.refresh_from_db()
        assert (reviewer.name in dossier_for(each.author, each).reviews[0].who) == is_named
        assert bool(dossier_beside(assignment).author) == is_named


@pytest.mark.parametrize("is_handed_out", [False, True])
def test_nothing_gives_the_key_away_before_the_reviewer_has_answered(
    benchmark, contributor, organiser, reviewer, rules, visit, is_handed_out
):
    rules(solves_first=True)
    image = clean_image(png())
    secret = {"answer": "Zanzibar", "rationale": "Spice.", "image": image, "rationale_image": image}
    question = make_question(benchmark, contributor, State.ROUND_1, **secret)
    comment_on_question(actor=contributor, question=question, text="It is Zanzibar.")
    if is_handed_out:
        pairs = [(question.current_id, reviewer.pk)]
        assign_in_bulk(actor=organiser, benchmark=benchmark, round_number=1, pairs=pairs)
    assignment = next_for(reviewer)
    closed = ("revision", "revision-rationale_image")

    for page in (visit(reviewer, "review", assignment.pk), visit(reviewer, "review-queue")):
        assert question.current.text in page.text
        assert "Zanzibar" not in page.text and "Spice" not in page.text
    assert [visit(reviewer, each, question.current_id).status_code for each in closed] == [404, 404]
    assert visit(reviewer, "review-image", assignment.pk).getvalue().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="answer first"):
        score(assignment, 5)
    assert "Give an answer" in visit(reviewer, "review", assignment.pk, answer=" ").text

    visit(reviewer, "review", assignment.pk, answer="zanzibar")
    page = visit(reviewer, "review", assignment.pk).text
    assert "Spice" in page and "It matches." in page
    assert visit(reviewer, "revision", question.current_id).status_code == 200
    with pytest.raises(InputError, match="too late"):
        solve_first(actor=reviewer, assignment=assignment, answer="Again")


def test_an_answer_that_differs_is_flagged_to_round_2_and_organisers(
    benchmark, contributor, organiser, reviewer, senior_reviewer, rules, visit
):
    rules(solves_first=True)
    question = make_question(benchmark, contributor, State.ROUND_1, choices=("x", "y"), answer="B")
    first = next_for(reviewer)
    assert 'class="key"' not in visit(reviewer, "review", first.pk).text
    solve_first(actor=reviewer, assignment=first, answer="A")
    score(first, 3)
    second = next_for(senior_reviewer, 2)
    assert dossier_beside(second).solutions == []
    visit(senior_reviewer, "review", second.pk, give_up="")

    for person, route, pk in (
        (senior_reviewer, "review", second.pk),
        (organiser, "question", question.pk),
    ):
        assert "It differs from the key." in visit(person, route, pk).text
    assert dossier_for(contributor, question).solutions == []
    assert [each.mismatches for each in findings_on([question])] == [1]


def test_a_draft_is_kept_and_a_late_review_gives_its_text_back(
    question, reviewer, organiser, visit
):
    pk = next_for(reviewer).pk
    assert "Draft saved" in visit(reviewer, "review-draft", pk, feedback="Half a thought").text
    assert "not saved" in visit(reviewer, "review-draft", pk, feedback="\0").text
    assert "Half a thought" in visit(reviewer, "review", pk).text

    decide(actor=organiser, question=question, outcome="rejected", revision=1, message="No.")
    page = visit(reviewer, "review", pk, reviewing="", score=2, feedback="A whole thought").text
    assert "A whole thought" in page and question.current.text not in page
