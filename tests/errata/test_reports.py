from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from curation.actions.amendments import content_of, correct_question, retire_question
from curation.models import Claim, ErrorReport
from reviewers.actions.credentials import declare_conflict
from reviewers.actions.prizes import set_prize_tiers
from reviewers.errata import actions
from reviewers.errata.referring import UNHELD, chase_reports
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_release
from tests.racing import race, successes
from tests.releasing import make_split
from tests.reviewers.reviewing import notices_to

Status = ErrorReport.Status
uphold = partial(actions.rule_on_report, upholds=True, text="So it is.", right_key="8")


def after(days):
    ErrorReport.objects.update(changed_at=timezone.now() - timedelta(days=days))
    chase_reports()
    return ErrorReport.objects.first()


def test_a_report_goes_from_reader_to_bounty_with_a_notice_at_each_step(desk):
    plan = {"currency": "USD", "tiers": [(1, 100)], "pool": 900, "report_reward": 250}
    set_prize_tiers(actor=desk.organiser, benchmark=desk.benchmark, **plan)
    report = desk.report()
    assert (report.status, report.reviewer) == (Status.WITH_AUTHOR, None)
    assert "Please answer" in notices_to(desk.author)[-1]
    with pytest.raises(InputError, match="upheld report"):
        actions.award_bounty(actor=desk.organiser, report=report)
    with pytest.raises(InputError, match="author has until"):
        uphold(actor=desk.organiser, report=report)

    desk.answered(report)
    assert "awaits your ruling" in notices_to(desk.reviewer)[-1]
    assert "has answered" in notices_to(desk.researcher)[-1]
    uphold(actor=desk.reviewer, report=report)
    assert all(
        "upheld" in notices_to(p)[-1] for p in (desk.author, desk.researcher, desk.organiser)
    )

    award = actions.award_bounty(actor=desk.organiser, report=report)
    assert (award.person, award.amount) == (desk.researcher, 250)
    with pytest.raises(InputError, match="already been rewarded"):
        actions.award_bounty(actor=desk.organiser, report=report)


def test_repeats_merge_and_the_first_to_show_the_error_is_its_finder(desk):
    second = desk.reader()
    report = desk.report()
    assert desk.report(second, proposed_key="9") == report
    assert desk.report(second, kind="ambiguous") != report
    with pytest.raises(InputError, match="reported that error already"):
        desk.report()
    assert desk.ruled(report).finder == desk.researcher
    with pytest.raises(InputError, match="is known"):
        desk.report(desk.reader())


def test_an_empty_first_claim_does_not_take_the_bounty(desk):
    report, second = desk.report(evidence="Feels wrong."), desk.reader()
    desk.report(second)
    assert desk.ruled(report, first_claim=second.claims.get().pk).finder == second


def test_nobody_earns_who_wrote_the_question_or_could_read_another_claim(desk):
    desk.answered()
    for person in (desk.organiser, desk.reviewer, desk.author):
        desk.report(person, kind="ambiguous")
    assert list(Claim.objects.filter(may_earn=True).values_list("reporter")) == [
        (desk.researcher.pk,)
    ]


@pytest.mark.django_db(transaction=True)
def test_simultaneous_reports_merge_and_only_one_ruling_stands(desk):
    race(*(partial(desk.report, desk.reader()) for _ in range(3)))
    assert (ErrorReport.objects.count(), Claim.objects.count()) == (1, 3)
    desk.answered(ErrorReport.objects.get())
    people = (desk.reviewer, desk.organiser)
    rulings = (partial(uphold, actor=each, report=ErrorReport.objects.get()) for each in people)
    assert len(successes(race(*rulings))) == 1


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("(b)", "B"), ("blue", "B"), ("a", "key already"), ("D", "A to C"), (" ", "Say what")],
)
def test_a_proposed_choice_is_another_of_the_choices(desk, typed, stored):
    question = desk.released(choices=("red", "blue", "green"), answer="A")
    if len(stored) == 1:
        assert desk.report(None, question, proposed_key=typed).claims.get().proposed_key == stored
    else:
        with pytest.raises(InputError, match=stored):
            desk.report(None, question, proposed_key=typed)


def test_a_silent_author_delays_a_report_but_may_still_answer(desk):
    desk.report()
    assert after(13).status == Status.WITH_AUTHOR
    report = after(15)
    assert (report.status, report.reviewer) == (Status.WITH_REVIEWER, desk.reviewer)
    assert desk.answered(report).reviewer == desk.reviewer


def test_an_absent_or_imported_author_delays_nothing(desk):
    imported = make_release(desk.benchmark, desk.organiser, 1).items.get().revision.question
    desk.author.memberships.all().delete()
    assert {desk.report(None, each).reviewer for each in (imported, desk.question)} == {
        desk.reviewer
    }


@pytest.mark.parametrize("party", ["author", "researcher"])
def test_no_party_and_nobody_tied_to_one_rules(desk, party):
    person = getattr(desk, party)
    for role in (Role.REVIEWER, Role.ORGANISER):
        person.memberships.create(benchmark=desk.benchmark, role=role)
    declare_conflict(actor=desk.reviewer, benchmark=desk.benchmark, party=person.email)
    report = desk.answered()
    for partial_person in (person, desk.reviewer):
        with pytest.raises(PermissionDenied):
            uphold(actor=partial_person, report=report)
    desk.organiser.notices.update(is_read=True)
    assert (after(15).reviewer, notices_to(desk.organiser).count(UNHELD)) == (None, 1)
    newcomer = make_member(desk.benchmark, Role.SENIOR_REVIEWER)
    assert after(0).reviewer == newcomer


def test_a_report_passes_on_when_declined_or_overdue_and_never_comes_back(desk):
    report = desk.answered()
    assert after(15).reviewer == desk.reviewer  # There is nobody else.
    second, third = (make_member(desk.benchmark, Role.REVIEWER) for _ in range(2))
    assert (after(13).reviewer, after(15).reviewer) == (desk.reviewer, second)
    with pytest.raises(PermissionDenied):
        uphold(actor=desk.reviewer, report=report)
    for person, heir in ((second, third), (third, None)):
        actions.decline_report(actor=person, report=report)
        assert report.reviewer == heir


def test_open_and_rejected_reports_use_up_an_allowance(desk, monkeypatch):
    monkeypatch.setattr(actions, "MOST_UNPROVEN", 2)
    desk.ruled()
    desk.ruled(desk.report(kind="ambiguous"), upholds=False)
    desk.report(kind="searchable")
    with pytest.raises(InputError, match="2 reports"):
        desk.report(kind="other")
    after(31)
    assert desk.report(kind="other").is_open


def test_a_rejected_error_can_be_reported_by_another_reader_only(desk):
    rejected = desk.ruled(upholds=False)
    with pytest.raises(InputError, match="already"):
        desk.report()
    assert desk.report(desk.reader()) != rejected


def test_mending_a_question_ends_new_reports_but_not_those_that_are_open(desk):
    question, old, mend = desk.question, desk.question.current, {"actor": desk.organiser}
    pending = desk.report(kind="ambiguous")
    desk.ruled()
    content = content_of(old, answer="8")
    correct_question(**mend, question=question, content=content, based_on=1, reason="Key.")
    late = partial(actions.report_error, actor=desk.reader(), kind="other", evidence="Hm.")
    with pytest.raises(InputError, match="corrected since"):
        late(revision=old)
    with pytest.raises(PermissionDenied):
        late(revision=question.current)
    retire_question(**mend, question=question, reason="Leaked.")
    with pytest.raises(InputError, match="retired"):
        late(revision=old)
    assert desk.ruled(pending).finder == desk.researcher


def test_the_command_line_alone_can_report_and_uphold_but_earns_nothing(
    stumper, benchmark, organiser
):
    make_split(benchmark, organiser, 4)
    report = stumper(
        f"errata report q1 --benchmark {benchmark.slug} --kind other --evidence E --json"
    )
    assert stumper(f"errata uphold {report['id']} --reason R --json")["status"] == "upheld"
    assert "Only an upheld report from a reader" in stumper(
        f"errata bounty {report['id']}", status=2
    )


def test_a_releases_errata_come_in_pages(desk, client, monkeypatch):
    monkeypatch.setattr("reviewers.templatetags.errata.ERRATA_ON_A_PAGE", 1)
    desk.ruled(text="Earlier ruling.")
    desk.ruled(desk.report(desk.reader(), kind="ambiguous", proposed_key=""), text="Later ruling.")
    client.force_login(desk.researcher)
    url = f"/b/{desk.benchmark.slug}/releases/{desk.release.pk}/"
    first, second = client.get(url).text, client.get(url, {"errata": 2}).text
    assert "2 known errors" in first and "?errata=2" in first
    assert ["Later ruling." in each for each in (first, second)] == [False, True]
