"""The demo's two releases, the correction between them, and their runs."""

from curation.actions.amendments import content_of, correct_question
from curation.actions.importing import import_questions
from curation.actions.releases import seal_release
from curation.models import ErrorReport, Release
from curation.releases.entries import revisions_in
from grading.actions.runs import start_run
from grading.private.running import run_privately
from grading.private.training import declare_training_data
from grading.publishing.boards import publish_leaderboard
from grading.rescoring.following import follow_corrections
from reviewers.errata import actions as errata
from stumper.demo import dated
from stumper.demo.people import Cast
from stumper.demo.script import JUDGE
from stumper.errors import InputError
from stumper.inference.actions.approvals import approve_python
from stumper.inference.protocols import ToolSettings
from stumper.worker import SiteWorker


def release_and_run(cast: Cast) -> None:
    actor, benchmark = cast.organiser, cast.benchmark
    rows = dated.rows()
    import_questions(actor=actor, benchmark=benchmark, questions=rows, accepted=True)
    public = [row.uid for row in rows]
    first = seal_release(
        actor=actor, benchmark=benchmark, name="v1", private_percent=50, publish=public
    )
    _run_models(cast, first)
    _correct_a_key(cast)
    second = seal_release(actor=actor, benchmark=benchmark, name="v2")
    follow_corrections(benchmark)
    SiteWorker().run(until_idle=True)
    publish_leaderboard(actor=actor, release=second)
    _dispute_a_question(cast, second)
    _run_with_python(cast, second)


def _run_models(cast: Cast, release: Release) -> None:
    researcher, benchmark = cast.people["Researcher"], cast.benchmark
    private = benchmark.releases.get(public_part=release)
    for name, model in cast.models.items():
        if name != JUDGE:
            start_run(actor=researcher, release=release, model=model, judge=cast.models[JUDGE])
            run_privately(actor=cast.organiser, release=private, model=model)
    for name, data_sets in (("sim-next", []), ("sim-rival", [release.name])):
        declare_training_data(
            actor=researcher, benchmark=benchmark, model_name=name, data_sets=data_sets
        )
    SiteWorker().run(until_idle=True)


def _correct_a_key(cast: Cast) -> None:
    question = cast.benchmark.questions.get(uid=dated.MISKEYED.uid)
    key, why = str(dated.MISKEYED.answer), "The key leaves out the leap day of the year 2000."
    report = errata.report_error(
        actor=cast.people["Researcher"],
        revision=question.current,
        kind=ErrorReport.Kind.WRONG_KEY,
        evidence="The year 2000 is divisible by 400, so it had a 29 February.",
        proposed_key=key,
    )
    assert report.reviewer
    errata.rule_on_report(
        actor=report.reviewer, report=report, upholds=True, text=why, right_key=key
    )
    errata.award_bounty(actor=cast.organiser, report=report)
    content = content_of(question.current, answer=key)
    correct_question(
        actor=cast.organiser, question=question, content=content, based_on=1, reason=why
    )


def _run_with_python(cast: Cast, release: Release) -> None:
    """The site's worker takes it up, so that the demo does not wait for the sandbox."""
    model, judge = cast.models["sim-next"], cast.models[JUDGE]
    try:
        approve_python(actor=cast.organiser, benchmark=cast.benchmark, models=[model])
    except InputError as why:
        print(f"The demo has no run with the Python tool. {why}")
        return
    researcher, tools = cast.people["Researcher"], ToolSettings()
    start_run(actor=researcher, release=release, model=model, judge=judge, tools=tools)


def _dispute_a_question(cast: Cast, release: Release) -> None:
    """The report stays open, for a reviewer to rule on."""
    revision = revisions_in(release).exclude(question__author=None).earliest("pk")
    report = errata.report_error(
        actor=cast.people["Researcher"],
        revision=revision,
        kind=ErrorReport.Kind.AMBIGUOUS,
        evidence="It does not say which convention it uses, and another gives a different answer.",
    )
    assert revision.question.author
    answer = "The convention is the usual one in this field."
    errata.answer_report(actor=revision.question.author, report=report, agrees=False, text=answer)
