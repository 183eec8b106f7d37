import hashlib
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from scipy.stats import binomtest

from curation.access import revisions_for
from curation.models import Coauthor, Question, State
from curation.transitions import move
from reviewers.actions.auditors import chase_audits
from reviewers.actions.audits import (
    answer_objection,
    decline_audit,
    find_auditors,
    give_final_word,
    give_finding,
    start_audit,
)
from reviewers.actions.credentials import declare_conflict
from reviewers.actions.prizes import set_prize_tiers
from reviewers.actions.rewards import pay_for_reviews
from reviewers.disagreement import disagreement
from reviewers.models.quality import AuditCase, Stage
from stumper.accounts.models import Membership, Role, User
from stumper.errors import InputError
from stumper.notices.models import Notice
from tests.factories import make_member, make_question
from tests.racing import race, successes
from tests.reviewers.scoring import give_score


@pytest.fixture
def accept(benchmark, contributor):
    return partial(make_question, benchmark, contributor, State.ACCEPTED)


@pytest.fixture
def draw(benchmark, organiser):
    return partial(start_audit, actor=organiser, benchmark=benchmark, seed=7)


@pytest.fixture
def case(accept, draw, reviewer):
    accept(text="A quokka?")
    return draw().cases.get()


@pytest.fixture
def visit(client, benchmark):
    def visit(user, route, *arguments, **posted):
        client.force_login(user)
        url = reverse(route, args=[benchmark.slug, *arguments])
        return client.post(url, posted, follow=True) if posted else client.get(url)

    return visit


def auditors(audit):
    return [case.auditor_id for case in audit.cases.order_by("revision")]


def let_two_weeks_pass():
    AuditCase.objects.update(changed_at=timezone.now() - timedelta(days=15))


def test_the_seed_decides_which_accepted_questions_are_drawn(benchmark, contributor, accept, draw):
    uids = [accept().uid for _ in range(12)]
    make_question(benchmark, contributor, State.REJECTED)
    for seed in (1, 2):
        audit = draw(seed=seed, size=5)
        expected = sorted(uids, key=lambda u: hashlib.sha256(f"{seed}:{u}".encode()).hexdigest())
        assert {case.revision.question.uid for case in audit.cases.all()} == set(expected[:5])
    assert (audit.population, draw().cases.count()) == (12, 12)


def test_a_sample_that_cannot_be_drawn_says_why(accept, draw, reviewer):
    with pytest.raises(InputError, match="No question has been accepted"):
        draw()
    accept()
    with pytest.raises(InputError, match="from 1 to"):
        draw(size=0)
    with pytest.raises(PermissionDenied):
        draw(actor=reviewer)


def test_auditors_are_fresh_and_the_page_says_when_there_is_none(
    benchmark, accept, draw, organiser, contributor, reviewer, senior_reviewer, visit
):
    for user in (organiser, contributor):
        Membership.objects.create(benchmark=benchmark, user=user, role=Role.REVIEWER)
    question = accept()
    give_score(question, reviewer, 4)
    Coauthor.objects.create(question=question, user=senior_reviewer, share=10)
    audit = draw()
    assert auditors(audit) == [None]
    assert "1 question has no fresh reviewer" in visit(organiser, "audit-sample", audit.pk).text

    newcomer = make_member(benchmark, Role.REVIEWER)
    assert "no fresh reviewer" not in visit(organiser, "audit-assign", audit.pk, go=1).text
    assert auditors(audit) == [newcomer.pk]
    assert list(revisions_for(newcomer, benchmark)) == [question.current]


def test_experts_get_their_subject_and_the_rest_is_shared_evenly(benchmark, accept, draw):
    expert, *others = (make_member(benchmark, Role.REVIEWER) for _ in range(3))
    User.objects.filter(pk=expert.pk).update(subjects="Poetry, topology")
    for subject in ["Topology"] * 3 + ["Algebra"] * 4:
        accept(subject=subject)
    given = auditors(draw())
    assert given[:3] == [expert.pk] * 3
    assert Counter(given[3:]) == {user.pk: 2 for user in others}
    assert expert.notices.count() == 1


def test_a_case_passes_on_when_its_auditor_declines_leaves_or_is_late(
    benchmark, case, organiser, reviewer
):
    leaver, late, last = (make_member(benchmark, Role.REVIEWER) for _ in range(3))
    assert find_auditors(actor=organiser, audit=case.audit) == 0
    decline_audit(actor=reviewer, case=case)
    assert auditors(case.audit) == [leaver.pk]
    leaver.memberships.all().delete()
    find_auditors(actor=organiser, audit=case.audit)
    assert auditors(case.audit) == [late.pk]
    for _ in range(2):
        let_two_weeks_pass()
        find_auditors(actor=organiser, audit=case.audit)
        assert auditors(case.audit) == [last.pk]
    for former in (reviewer, late):
        assert not revisions_for(former, benchmark)
        with pytest.raises(PermissionDenied):
            give_finding(actor=former, case=case, agrees=True)


def test_author_and_auditor_argue_it_out_without_learning_names(
    case, visit, contributor, reviewer, organiser
):
    assert visit(contributor, "audit-case", case.pk).status_code == 404
    turns = [(reviewer, "first_look"), (contributor, "rebuttal"), (reviewer, "final_word")]
    for user, stage in turns:
        assert list(visit(user, "audits").context["waiting"]) == [case]
        assert "/audits/" in user.notices.latest("pk").path
        page = visit(user, "audit-case", case.pk, stage=stage, agrees="no", text=f"<script>{stage}")
        assert not page.context["waiting"]

    for user, other in ((contributor, reviewer), (reviewer, contributor)):
        page = visit(user, "audit-case", case.pk).text
        assert all(f"&lt;script&gt;{stage}" in page for _, stage in turns)
        assert "Auditor disagrees" in page
        assert other.name not in page
    assert reviewer.name not in visit(contributor, "question", case.revision.question_id).text
    assert reviewer.name in visit(organiser, "audit-case", case.pk).text
    assert "stands" in organiser.notices.get().text
    assert not Notice.objects.filter(text__contains="quokka")
    assert Question.objects.get().state == State.ACCEPTED


def test_an_organiser_does_not_learn_who_audits_their_own_question(
    benchmark, case, visit, contributor, reviewer
):
    Membership.objects.create(benchmark=benchmark, user=contributor, role=Role.ORGANISER)
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    pages = {"audit-case": case.pk, "audit-sample": case.audit_id}
    for route, pk in (pages | {"question": case.revision.question_id}).items():
        page = visit(contributor, route, pk).text
        assert "quokka" in page
        assert reviewer.name not in page


def test_nobody_speaks_out_of_turn(benchmark, case, contributor, reviewer, organiser, visit):
    with pytest.raises(InputError, match="moved on"):
        give_final_word(actor=reviewer, case=case, agrees=True)
    with pytest.raises(InputError, match="Say what is wrong"):
        give_finding(actor=reviewer, case=case, agrees=False, text=" ")
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    for act in (give_finding, give_final_word):
        with pytest.raises(InputError, match="moved on"):
            act(actor=reviewer, case=case, agrees=True)
    stranger = make_member(benchmark, Role.CONTRIBUTOR)
    assert visit(stranger, "audit-case", case.pk).status_code == 404
    for user in (reviewer, organiser, stranger):
        with pytest.raises(PermissionDenied):
            answer_objection(actor=user, case=case, agrees=True)

    answer_objection(actor=contributor, case=case, agrees=False, text="Right.")
    stale = visit(reviewer, "audit-case", case.pk, stage="first_look", agrees="yes", text="My text")
    assert "moved on" in stale.text
    assert "My text" in stale.text
    assert AuditCase.objects.get().stage == Stage.FINAL_WORD


def test_a_silent_author_does_not_hold_up_the_final_word(case, reviewer):
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    let_two_weeks_pass()
    give_final_word(actor=reviewer, case=case, agrees=False)
    assert AuditCase.objects.get().stage == Stage.DISAGREED


def test_organisers_answer_for_imported_questions(case, reviewer, organiser):
    Question.objects.update(author=None)
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    assert organiser.notices.count() == 1
    answer_objection(actor=organiser, case=case, agrees=True)
    assert AuditCase.objects.get().stage == Stage.DISAGREED


def test_retiring_a_question_does_not_take_it_out_of_the_rate(case, organiser, reviewer):
    move(case.revision.question, State.RETIRED, organiser)
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    assert disagreement(case.audit)[0].percent == 100


def test_the_rate_counts_objections_until_they_are_withdrawn(accept, draw, contributor, reviewer):
    stories = {
        "Math": [[], [True], [True], [False, False, True], [False, False, False]],
        "Physics": [[False], [False, False], [False, True], [True]],
        "Other": [[]],
    }
    told = {accept(category=c).current_id: s for c, some in stories.items() for s in some}
    audit = draw()
    turns = [(give_finding, reviewer), (answer_objection, contributor), (give_final_word, reviewer)]
    for case in audit.cases.all():
        for (act, actor), agrees in zip(turns, told[case.revision_id], strict=False):
            act(actor=actor, case=case, agrees=agrees, text="Because.")

    overall, by_category = disagreement(audit)
    assert (overall.sampled, overall.audited, overall.objected, overall.disputed) == (10, 8, 5, 2)
    assert (overall.percent, overall.is_final) == (50, False)
    percents = {category: rate.percent for category, rate in by_category.items()}
    assert percents == {"Math": 25, "Physics": 75, "Other": None}
    interval = binomtest(1, 4).proportion_ci(0.95, "wilson")
    assert by_category["Math"].interval == pytest.approx([100 * end for end in interval])


@pytest.mark.django_db(transaction=True)
def test_double_clicks_count_once(accept, draw, reviewer, contributor):
    accept()
    assert len(successes(race(draw, draw))) == 1
    clicks = [
        partial(give_finding, actor=reviewer, case=AuditCase.objects.get(), agrees=False, text="No")
        for _ in range(2)
    ]
    assert len(successes(race(*clicks))) == 1
    assert contributor.notices.count() == 1


def test_declaring_a_conflict_passes_on_every_unread_audit(benchmark, accept, draw, reviewer):
    accept(), accept(), accept()
    judged, *unread = draw().cases.order_by("pk")
    give_finding(actor=reviewer, case=judged, agrees=True)
    other = make_member(benchmark, Role.REVIEWER)
    party = unread[0].revision.question.author.email
    assert declare_conflict(actor=reviewer, benchmark=benchmark, party=party) == 2
    auditors = [case.auditor_id for case in AuditCase.objects.order_by("pk")]
    assert auditors == [reviewer.pk, other.pk, other.pk]


def test_an_audit_earns_review_pay_once_it_has_a_finding(benchmark, case, organiser, reviewer):
    acting = {"actor": organiser, "benchmark": benchmark}
    set_prize_tiers(**acting, currency="USD", tiers=[], pool=100, review_pay=30)
    with pytest.raises(InputError, match="No review is left"):
        pay_for_reviews(**acting)
    give_finding(actor=reviewer, case=case, agrees=False, text="Wrong.")
    assert pay_for_reviews(**acting) == 1
    answer_objection(actor=case.revision.question.author, case=case, agrees=False, text="Right.")
    give_final_word(actor=reviewer, case=case, agrees=True)
    with pytest.raises(InputError, match="No review is left"):
        pay_for_reviews(**acting)
    assert list(benchmark.awards.values_list("person", "amount")) == [(reviewer.pk, 30)]


def test_a_larger_sample_takes_no_more_queries(benchmark, accept, draw):
    for _ in range(6):
        accept(), make_member(benchmark, Role.REVIEWER)
    counts = []
    for size in (1, 2, 6):
        with CaptureQueriesContext(connection) as queries:
            audit = draw(seed=size, size=size)
        counts.append(len(queries))
        assert all(case.auditor_id for case in audit.cases.all())
    assert counts[1] == counts[2]


def test_an_overdue_audit_moves_on_by_itself(case, benchmark, reviewer):
    second = make_member(benchmark, Role.REVIEWER)
    for days, auditor in ((13, reviewer), (15, second)):
        AuditCase.objects.update(changed_at=timezone.now() - timedelta(days=days))
        chase_audits()
        assert AuditCase.objects.get().auditor_id == auditor.pk
