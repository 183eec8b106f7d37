"""Errata on other pages. Each page has checked that the person may read what it passes."""

from typing import Any

from django import template
from django.core.paginator import Paginator
from django.urls import reverse

from curation.content import IMAGE_FIELDS
from curation.models import Question, Release, Revision, State
from curation.releases.errata import errata_in
from reviewers.errata import access
from reviewers.errata.actions import obstacle_to_reporting
from reviewers.errata.amending import is_decider, may_send_correction

register = template.Library()
ERRATA_ON_A_PAGE = 10


@register.inclusion_tag("errata/_revision.html", takes_context=True)
def revision_errata(context: template.RequestContext, revision: Revision) -> dict[str, Any]:
    if not revision.release_items.exists():
        return {}
    return {
        "request": context["request"],
        "revision": revision,
        "errata": access.errata_of(revision),
        "obstacle": obstacle_to_reporting(revision),
    }


@register.inclusion_tag("errata/_release.html", takes_context=True)
def release_errata(context: template.RequestContext, release: Release) -> dict[str, Any]:
    request = context["request"]
    page = Paginator(errata_in(release), ERRATA_ON_A_PAGE).get_page(request.GET.get("errata"))
    return {"request": request, "errata": page}


@register.inclusion_tag("errata/_question.html", takes_context=True)
def amendments_of(context: template.RequestContext, question: Question) -> dict[str, Any]:
    if question.state not in (State.ACCEPTED, State.RETIRED):
        return {}
    request = context["request"]
    reports = request.benchmark.error_reports.filter(revision__question=question)
    return {
        "request": request,
        "question": question,
        "reports": reports.select_related("revision__question__current").order_by("-pk"),
        "amendments": question.amendments.order_by("-pk"),
        "is_released": question.current.release_items.exists(),
        "may_correct": may_send_correction(request.user, question),
        "is_decider": is_decider(request.user, question),
    }


@register.inclusion_tag("errata/_correction.html", takes_context=True)
def correction_of(context: template.RequestContext, question: Question) -> dict[str, Any]:
    request = context["request"]
    if question.state not in (State.ACCEPTED, State.RETIRED):
        return {}
    if not (correction := getattr(question, "correction", None)):
        return {}
    draft = correction.draft
    for name in IMAGE_FIELDS:
        address = reverse(f"correction-{name}", args=[request.benchmark.slug, correction.pk])
        setattr(draft, f"{name}_url", address)
    return {
        "request": request,
        "correction": correction,
        "draft": draft,
        "is_decider": is_decider(request.user, question),
    }
