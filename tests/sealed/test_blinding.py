"""What an organiser, who reads every log, must not learn from one about their own question."""

from curation.actions.releases import seal_release
from curation.models import Assignment, State
from reviewers.actions.audits import give_finding, start_audit
from reviewers.errata.actions import report_error
from stumper.accounts.models import Role
from tests.api.conftest import Api
from tests.factories import make_member, make_question


def test_no_log_names_its_reviewers_auditors_or_reporters(
    benchmark, organiser, senior_reviewer, researcher
):
    author = make_member(benchmark, Role.ORGANISER)
    question = make_question(benchmark, author, State.ACCEPTED)
    Assignment.objects.create(revision=question.current, reviewer=senior_reviewer, round=2)
    seal_release(actor=organiser, benchmark=benchmark, name="v1")
    auditor = make_member(benchmark, Role.REVIEWER)
    case = start_audit(actor=organiser, benchmark=benchmark, seed=1).cases.get()
    give_finding(actor=auditor, case=case, agrees=False, text="No.")
    report_error(actor=researcher, revision=question.current, kind="other", evidence="Odd.")

    for path, people in (
        ("events/", {auditor, researcher}),
        ("exposure/", {auditor, senior_reviewer}),
        ("exposure/export/", {auditor, senior_reviewer}),
    ):
        for reader, named in ((organiser, people), (author, set())):
            said = Api(reader)("GET", path).getvalue().decode()
            assert {person for person in people if person.name in said} == named, path
    assert "question_audit.started" in Api(author)("GET", "events/").text
