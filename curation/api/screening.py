from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from curation.access import get_question_for
from curation.actions.disputes import decide_dispute, dispute_verdict
from curation.actions.pools import screen_pool, steer_pool, submit_imported
from curation.actions.screening import choose_models, set_limits
from curation.forms import screening as forms
from curation.models import ModelPolicy, Revision, Screening
from curation.models.screening import Dispute, PoolScreening
from curation.screening.access import disputes_for, get_attempt_at
from curation.screening.funnel import funnel_of
from curation.screening.pools import (
    OUTCOMES,
    imported_that_passed,
    preview_pool,
    screenings_in,
    summary_of,
)
from curation.screening.results import screening_of
from curation.screening.spending import Spending
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.inference.access import offered_models
from stumper.rest import Page, form_of, get, page_of, post, put, route

SPENDING = ("spent", "promised", "left", "calls_of_unknown_cost")


def describe_screening(revision: Revision) -> dict[str, Any] | None:
    found = screening_of(revision)
    if not (screening := found["screening"]):
        return None
    details = found["screened"]
    return {
        "outcome": screening.outcome or None,
        "summary": screening.summary,
        "policy": screening.policy,
        "flags": screening.flags,
        "attempts": [_describe_attempt(row) for row in details["rows"]],
        "earlier_tries": [
            {
                "question": t.revision.question_id,
                "revision": t.revision.number,
                "outcome": t.outcome,
            }
            for t in details["own_tries"]
        ],
        "solved_by": details["solved_by"],
    }


def _describe_attempt(row: dict[str, Any]) -> dict[str, Any]:
    attempt = row["attempt"]
    return {
        "id": attempt.pk,
        "model": str(attempt.job.model),
        "purpose": row["purpose"],
        "status": "stopped" if row["is_stopped"] else attempt.status,
        **{name: getattr(attempt, name) for name in ("answer", "confidence", "reason")},
        "reply": attempt.reply and attempt.reply.text,
        "verdict": attempt.verdict and attempt.verdict.explanation,
        "dispute": row["dispute"] and row["dispute"].status,
    }


def describe_dispute(dispute: Dispute) -> dict[str, Any]:
    return {
        "id": dispute.pk,
        "question": dispute.screening.revision.question_id,
        "attempt": dispute.attempt_id,
        "answer": dispute.attempt.answer,
        "key": dispute.screening.revision.answer,
        **{name: getattr(dispute, name) for name in ("reason", "status", "response")},
    }


@route(
    get("Read the panel, the judge and the approved models", forms.ModelChoiceForm),
    put(
        "Choose the panel and the judge, and approve models",
        forms.ModelChoiceForm,
        forms.ModelChoiceForm,
        ignored=["offered"],
    ),
)
@benchmark_view(Role.ORGANISER)
def policy(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        form = form_of(request)
        choose_models(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    offered = [{"id": model.pk, "name": str(model)} for model in offered_models()]
    return Response({**forms.chosen_models(benchmark), "offered": offered})


@route(
    get("Read the limits on screening, and what it has cost", forms.LimitsForm),
    put("Set the limits on screening", forms.LimitsForm, forms.LimitsForm, ignored=SPENDING),
)
@benchmark_view(Role.ORGANISER)
def limits(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        form = form_of(request)
        set_limits(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    spending = Spending(ModelPolicy.of(benchmark))
    return Response(forms.limits_of(benchmark) | {n: getattr(spending, n) for n in SPENDING})


@route(get("Count the questions at each step of screening"))
@benchmark_view(Role.ORGANISER)
def funnel(request: ApiRequest, benchmark: Benchmark) -> Response:
    return Response(asdict(funnel_of(benchmark)))


@route(post("Dispute a verdict", forms.DisputeForm, status=201, notes="For the question’s author."))
@benchmark_view()
def new_dispute(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_id: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    attempt, form = get_attempt_at(question, attempt_id), form_of(request)
    made = dispute_verdict(
        actor=request.user, question=question, attempt=attempt, **form.cleaned_data
    )
    return Response(describe_dispute(made))


@route(get("List disputes", Page[dict]))
@benchmark_view()
def disputes(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, disputes_for(request.user, benchmark), describe_dispute)


@route(post("Decide a dispute", forms.RulingForm))
@benchmark_view(Role.ORGANISER)
def decide(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(disputes_for(request.user, benchmark), pk=pk)
    form = form_of(request)
    decide_dispute(actor=request.user, dispute=found, **form.ruling)
    return Response(describe_dispute(found))


@route(
    get("List the screenings of pools", Page[dict]),
    post("Screen a pool of questions", forms.PoolForm, status=201),
)
@benchmark_view(Role.ORGANISER)
def pools(request: ApiRequest, benchmark: Benchmark) -> Response:
    def brief(pool: PoolScreening) -> dict[str, Any]:
        return {"id": pool.pk, "pool": pool.pool, "status": pool.status, "questions": pool.total}

    if request.method != "POST":
        return page_of(request, benchmark.pool_screenings.all(), brief)
    form = form_of(request, benchmark=benchmark)
    started = screen_pool(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    return Response(summary_of(started))


@route(post("Estimate the cost of screening a pool", forms.PoolForm))
@benchmark_view(Role.ORGANISER)
def estimate(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = form_of(request, benchmark=benchmark)
    return Response(preview_pool(benchmark, **form.cleaned_data).figures)


@route(get("Get a pool’s progress"))
@benchmark_view(Role.ORGANISER)
def pool(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(summary_of(get_object_or_404(benchmark.pool_screenings, pk=pk)))


@route(get("List a pool’s questions: {}", Page[dict]))
@benchmark_view(Role.ORGANISER)
def pool_questions(request: ApiRequest, benchmark: Benchmark, pk: int, shown: str) -> Response:
    def describe(screening: Screening) -> dict[str, Any]:
        question = screening.revision.question
        return {"id": question.pk, "uid": question.uid, "flags": screening.flags}

    found = get_object_or_404(benchmark.pool_screenings, pk=pk)
    return page_of(request, screenings_in(found, shown), describe)


@route(post("{} a pool’s screening"))
@benchmark_view(Role.ORGANISER)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_object_or_404(benchmark.pool_screenings, pk=pk)
    steer_pool(actor=request.user, pool=found, command=command)
    return Response(summary_of(found))


@route(post("Submit the imported questions that passed"))
@benchmark_view(Role.ORGANISER)
def submit_passed(request: ApiRequest, benchmark: Benchmark) -> Response:
    submitted = submit_imported(actor=request.user, benchmark=benchmark)
    return Response({"submitted": submitted, "left": imported_that_passed(benchmark).count()})


urlpatterns = [
    path("questions/<int:pk>/dispute/<int:attempt_id>/", new_dispute),
    path("screening/policy/", policy),
    path("screening/limits/", limits),
    path("screening/funnel/", funnel),
    path("screening/disputes/", disputes),
    path("screening/disputes/<int:pk>/decide/", decide),
    path("screening/pools/", pools),
    path("screening/pools/estimate/", estimate),
    path("screening/pools/submit/", submit_passed),
    path("screening/pools/<int:pk>/", pool),
    *(path(f"screening/pools/<int:pk>/{s}/", pool_questions, {"shown": s}) for s in OUTCOMES),
    *(path(f"screening/pools/<int:pk>/{c}/", steer, {"command": c}) for c in ("pause", "resume")),
]
