"""Reports as JSON, for the API and the command line."""

from typing import Any

from curation.models import ErrorReport, Revision
from reviewers.errata.access import dossier_for
from stumper.accounts.models import User


def describe_erratum(revision: Revision, report: ErrorReport) -> dict[str, Any]:
    """All that any reader of the question may know."""
    return {
        "uid": report.revision.question.uid,
        "revision_id": revision.pk,
        "kind": report.kind,
        "ruling": report.ruling,
        "right_key": report.right_key,
        "remedy": report.remedy.lower(),
    }


def describe_report(report: ErrorReport) -> dict[str, Any]:
    return {
        "id": report.pk,
        "question": report.revision.question_id,
        "status": report.status,
        "opened_at": report.opened_at.isoformat(),
        **describe_erratum(report.revision, report),
    }


def describe_in_full(user: User, report: ErrorReport) -> dict[str, Any]:
    dossier = dossier_for(user, report)
    claims = [
        {
            "id": claim.pk,
            "source": "reader" if claim.reporter else "runs",
            "reporter": claim.reporter.name if claim.reporter and dossier.shows_names else None,
            "evidence": claim.evidence,
            "proposed_key": claim.proposed_key,
            "at": claim.at.isoformat(),
        }
        for claim in dossier.claims
    ]
    return describe_report(report) | {
        "revision_id": dossier.revision.pk,
        "text": dossier.revision.prompt,
        "key": dossier.revision.answer,
        "claims": claims,
        "author_agrees": report.author_agrees,
        "answer": report.answer,
    }
