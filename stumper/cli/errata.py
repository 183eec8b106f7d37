"""stumper errata"""

import json
from argparse import Namespace
from itertools import chain
from typing import Any

from curation.actions.amendments import STEPS
from curation.models import Amendment, ErrorReport, Question
from grading.suspects.actions import check_runs, summary_of
from reviewers.errata import access, actions
from reviewers.errata.amending import send_correction
from reviewers.errata.descriptions import describe_in_full, describe_report
from reviewers.errata.forms import CorrectionForm, ReportForm, RulingForm
from stumper.accounts.models import User
from stumper.cli.acting import act_on
from stumper.errors import InputError
from stumper.plain_text import indented, one_line, printable
from stumper.web import Form


def list_reports(arguments: Namespace) -> None:
    reports = access.in_status(access.reports_for(*act_on(arguments.benchmark)), arguments.status)
    rows = [describe_report(each) for each in reports]
    lines = ["{id:>6}  {status:<15}{kind:<12}{remedy:<11}{uid}".format(**row) for row in rows]
    _print(arguments, {"reports": rows}, "\n".join(map(printable, lines)) or "No reports.")


def check(arguments: Namespace) -> None:
    actor, benchmark = act_on(arguments.benchmark)
    done = check_runs(actor=actor, benchmark=benchmark)
    _print(arguments, done.counts, summary_of(done))


def report(arguments: Namespace) -> None:
    actor, question = _find_question(arguments)
    released = access.reportable_for(actor, question.benchmark).filter(question=question)
    if not (revision := released.order_by("number").last()):
        raise InputError(f"Question {question.uid} is in no release.")
    form = _valid(ReportForm(vars(arguments) | {"proposed_key": arguments.key}))
    _show(
        arguments, actor, actions.report_error(actor=actor, revision=revision, **form.cleaned_data)
    )


def show(arguments: Namespace) -> None:
    _show(arguments, *_find_report(arguments))


def rule(arguments: Namespace) -> None:
    actor, found = _find_report(arguments)
    if not access.may_rule(actor, found):
        raise InputError("The administrator has a tie to this report, so another must rule on it.")
    given = {
        "ruling": arguments.command,
        "text": arguments.reason,
        "kind": arguments.kind,
        "right_key": arguments.key,
        "first_claim": arguments.claim,
    }
    form = _valid(RulingForm(data=given, claims=access.dossier_for(actor, found).claims))
    actions.rule_on_report(actor=actor, report=found, **form.values)
    _show(arguments, actor, found)


def bounty(arguments: Namespace) -> None:
    actor, found = _find_report(arguments)
    award = actions.award_bounty(actor=actor, report=found)
    values = {"award": award.pk, "amount": award.amount, "currency": award.currency}
    _print(arguments, values, f"Awarded {award.money} to {award.person}.")


def correct(arguments: Namespace) -> None:
    actor, question = _find_question(arguments)
    changes = {"answer": arguments.key, "text": arguments.text, "rationale": arguments.rationale}
    given = {name: value for name, value in changes.items() if value is not None}
    given |= {"reason": arguments.reason, "revision": question.current.number}
    form = _valid(CorrectionForm(given, revision=question.current))
    if isinstance(sent := send_correction(actor, question, form), Amendment):
        _tell_of(arguments, sent)
    else:
        _print(arguments, {"correction": sent.pk}, "It awaits another organiser's approval.")


def amend(arguments: Namespace) -> None:
    actor, question = _find_question(arguments)
    step = STEPS[arguments.command]
    _tell_of(arguments, step(actor=actor, question=question, reason=arguments.reason))


def _find_question(arguments: Namespace) -> tuple[User, Question]:
    actor, benchmark = act_on(arguments.benchmark)
    if not (question := benchmark.questions.filter(uid=arguments.question).first()):
        raise InputError(f"{benchmark.slug} has no question with the id {arguments.question!r}.")
    return actor, question


def _find_report(arguments: Namespace) -> tuple[User, ErrorReport]:
    if not (found := ErrorReport.objects.filter(pk=arguments.report).first()):
        raise InputError(f"There is no report {arguments.report}. See `stumper errata list`.")
    return act_on(found.benchmark.slug)[0], found


def _valid(form: Form) -> Form:
    if not form.is_valid():
        faults = (f"{name}: {error}" for name, errors in form.errors.items() for error in errors)
        raise InputError(" ".join(faults))
    return form


def _tell_of(arguments: Namespace, amendment: Amendment) -> None:
    question = amendment.question
    values = {"uid": question.uid, "state": question.state, "revision": question.current.number}
    _print(arguments, values, f"Question {question.uid} is {amendment.kind}, for the next release.")


def _show(arguments: Namespace, actor: User, found: ErrorReport) -> None:
    values = describe_in_full(actor, found)
    parts = {
        f"Report {found.pk}": f"{found.get_kind_display()}. {found.get_status_display()}.",
        f"Question {values['uid']}": values["text"],
        "Key": values["key"],
    }
    for claim in values["claims"]:
        proposal = claim["proposed_key"] and f"\nProposed key: {claim['proposed_key']}"
        title = f"Claim {claim['id']}, from {claim['reporter'] or claim['source']}"
        parts[title] = claim["evidence"] + proposal
    if found.author_agrees is not None:
        parts[f"The author {'agrees' if found.author_agrees else 'disagrees'}"] = (
            found.answer or "-"
        )
    parts |= {"Ruling": found.ruling, "Right key": found.right_key}
    sections = ([one_line(title), *indented(body)] for title, body in parts.items() if body)
    _print(arguments, values, "\n".join(chain(*sections)))


def _print(arguments: Namespace, values: dict[str, Any], text: str) -> None:
    print(json.dumps(values) if arguments.json else text)
