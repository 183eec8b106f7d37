from types import SimpleNamespace

import pytest

from curation.actions.releases import release_of
from curation.models import State
from reviewers.errata.actions import answer_report, report_error, rule_on_report
from stumper.accounts.models import Role
from tests.factories import make_member, make_question


class Desk(SimpleNamespace):
    """A benchmark with one released question, whose key is 7, and a person in each role."""

    def released(self, **content):
        content = {"answer": "7", **content}
        question = make_question(self.benchmark, self.author, State.ACCEPTED, **content)
        ids = [question.current_id]
        self.release = release_of(actor=self.organiser, benchmark=self.benchmark, revision_ids=ids)
        return question

    def reader(self):
        return make_member(self.benchmark, Role.RESEARCHER)

    def report(self, actor=None, question=None, **values):
        values = {"kind": "wrong_key", "evidence": "I added.", "proposed_key": "8", **values}
        revision = (question or self.question).current
        return report_error(actor=actor or self.researcher, revision=revision, **values)

    def answered(self, report=None):
        report = report or self.report()
        answer_report(actor=self.author, report=report, agrees=False, text="It stands.")
        return report

    def ruled(self, report=None, upholds=True, **values):
        report = self.answered(report)
        values = {"text": "The sum is 8.", "right_key": "8", **values}
        rule_on_report(actor=report.reviewer, report=report, upholds=upholds, **values)
        return report


@pytest.fixture
def desk(benchmark, organiser, contributor, reviewer, researcher):
    desk = Desk(benchmark=benchmark, organiser=organiser, author=contributor)
    desk.reviewer, desk.researcher = reviewer, researcher
    desk.question = desk.released(text="The quokka sum?")
    return desk
