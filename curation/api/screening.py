from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from curation.access import get_question_for
from curation.actions.disputes import decide_dispute, dispute_verdict
from curation.actions.pools import screen_pool, steer_pool, submit_imported
from curation.actions.screening import choose_models, set_limits
from curation.forms import screening as forms
from curation.models import ModelPolicy, Question, Screening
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
from stumper.rest import page_of, valid_form

SPENDING = ("spent", "promised", "left", "calls_of_unknown_cost")


def describe_screening(question: Question) -> dict[str, Any] | None:
    found = screening_of(question.current)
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


@api_view(["GET", "PUT"])
@benchmark_view(Role.ORGANISER)
def policy(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        form = valid_form(forms.ModelChoiceForm, request, ignored=["offered"])
        choose_models(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    offered = [{"id": model.pk, "name": str(model)} for model in offered_models()]
    return Response({**forms.chosen_models(benchmark), "offered": offered})


@api_view(["GET", "PUT"])
@benchmark_view(Role.ORGANISER)
def limits(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "PUT":
        form = valid_form(forms.LimitsForm, request, ignored=SPENDING)
        set_limits(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    spending = Spending(ModelPolicy.of(benchmark))
    return Response(forms.limits_of(benchmark) | {n: getattr(spending, n) for n in SPENDING})


@api_view()
@benchmark_view(Role.ORGANISER)
def funnel(request: ApiRequest, benchmark: Benchmark) -> Response:
    return Response(asdict(funnel_of(benchmark)))


@api_view(["POST"])
@benchmark_view()
def new_dispute(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_id: int) -> Response:
    question = get_question_for(request.user, benchmark, pk)
    attempt, form = get_attempt_at(question, attempt_id), valid_form(forms.DisputeForm, request)
    made = dispute_verdict(
        actor=request.user, question=question, attempt=attempt, **form.cleaned_data
    )
    return Response(describe_dispute(made), status=201)


@api_view()
@benchmark_view()
def disputes(request: ApiRequest, benchmark: Benchmark) -> Response:
    return page_of(request, disputes_for(request.user, benchmark), describe_dispute)


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def decide(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_object_or_404(disputes_for(request.user, benchmark), pk=pk)
    form = valid_form(forms.RulingForm, request)
    decide_dispute(actor=request.user, dispute=found, **form.ruling)
    return Response(describe_dispute(found))


@api_view(["GET", "POST"])
@benchmark_view(Role.ORGANISER)
def pools(request: ApiRequest, benchmark: Benchmark) -> Response:
    def brief(pool: PoolScreening) -> dict[str, Any]:
        return {"id": pool.pk, "pool": pool.pool, "status": pool.status, "questions": pool.total}

    if request.method != "POST":
        return page_of(request, benchmark.pool_screenings.all(), brief)
    form = valid_form(forms.PoolForm, request, benchmark=benchmark)
    started = screen_pool(actor=request.user, benchmark=benchmark, **form.cleaned_data)
    return Response(summary_of(started), status=201)


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def estimate(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = valid_form(forms.PoolForm, request, benchmark=benchmark)
    return Response(preview_pool(benchmark, **form.cleaned_data).figures)


@api_view()
@benchmark_view(Role.ORGANISER)
def pool(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    return Response(summary_of(get_object_or_404(benchmark.pool_screenings, pk=pk)))


@api_view()
@benchmark_view(Role.ORGANISER)
def pool_questions(request: ApiRequest, benchmark: Benchmark, pk: int, shown: str) -> Response:
    def describe(screening: Screening) -> dict[str, Any]:
        question = screening.revision.question
        return {"id": question.pk, "uid": question.uid, "flags": screening.flags}

    found = get_object_or_404(benchmark.pool_screenings, pk=pk)
    return page_of(request, screenings_in(found, shown), describe)


@api_view(["POST"])
@benchmark_view(Role.ORGANISER)
def steer(request: ApiRequest, benchmark: Benchmark, pk: int, command: str) -> Response:
    found = get_object_or_404(benchmark.pool_screenings, pk=pk)
    steer_pool(actor=request.user, pool=found, command=command)
    return Response(summary_of(found))


@api_view(["POST"])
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
