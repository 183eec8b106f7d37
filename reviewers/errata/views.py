from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.access import get_question_for
from curation.actions import amendments
from curation.actions.reporting import answerers_of
from curation.models import ErrorReport
from curation.models.errata import RunCheck
from curation.views.reading import image_response
from reviewers.errata import access, actions
from reviewers.errata.amending import is_decider, may_send_correction, send_correction
from reviewers.errata.forms import AnswerForm, CorrectionForm, ReasonForm, ReportForm, RulingForm
from reviewers.models import PrizePlan
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing, bind, bind_if, errors_on, paginate

Status = ErrorReport.Status


@benchmark_view()
def errata(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    user, status = request.user, request.GET.get("status", "")
    # Who may see which report is dear to work out, so it is asked once.
    visible = list(access.reports_for(user, benchmark).values_list("pk", flat=True))
    reports = ErrorReport.objects.filter(pk__in=visible).order_by("pk")
    reports = reports.select_related("revision__question__current")
    counts = dict(reports.order_by().values_list("status").annotate(Count("pk")))
    counts["unremedied"] = access.unremedied(reports).count()
    listed = access.in_status(reports, status if status in access.FILTERS else "")
    context: dict[str, Any] = {
        "waiting": access.with_claim_counts(access.waiting_for(user, benchmark))[:25],
        "corrections": access.corrections_for(user, benchmark)[:50],
        "filters": [(k, label, counts[k]) for k, label in access.FILTERS.items() if counts.get(k)],
        "status": status,
        "page": paginate(request, access.with_claim_counts(listed).reverse(), 25),
    }
    if Role.ORGANISER in request.roles:
        context["check"] = RunCheck.objects.filter(benchmark=benchmark).first()
    return render(request, "errata/list.html", context)


@benchmark_view()
def new_report(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    revision = get_object_or_404(access.reportable_for(request.user, benchmark), pk=pk)
    form = bind(ReportForm, request)
    if form.is_valid():
        with errors_on(form):
            made = actions.report_error(actor=request.user, revision=revision, **form.cleaned_data)
            messages.success(request, "Thank you. You will get a notice of the ruling.")
            return redirect("error-report", benchmark.slug, made.pk)
    context = {
        "revision": revision,
        "form": form,
        "errata": access.errata_of(revision),
        "obstacle": actions.obstacle_to_reporting(revision),
        "plan": PrizePlan.of(benchmark),
    }
    return render(request, "errata/new.html", context)


@benchmark_view()
def report(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = request.user
    found = access.get_report_for(user, benchmark, pk)
    question, dossier = found.revision.question, access.dossier_for(user, found)
    answer = bind_if("position", AnswerForm, request)
    proposed = next((claim.proposed_key for claim in dossier.claims if claim.proposed_key), "")
    usual = {"kind": found.kind, "right_key": proposed}
    ruling = bind_if("ruling", RulingForm, request, claims=dossier.claims, initial=usual)
    for form, act in ((answer, actions.answer_report), (ruling, actions.rule_on_report)):
        if form.is_valid():
            with errors_on(form):
                act(actor=user, report=found, **form.values)
                messages.success(request, "Thank you. That is recorded.")
                return redirect(request.path)
            found.refresh_from_db()
    may_answer = found.is_open and found.author_agrees is None and user.pk in answerers_of(question)
    may_rule = found.status == Status.WITH_REVIEWER and access.may_rule(user, found)
    context = {
        "report": found,
        "question": question,
        "dossier": dossier,
        "answer": (may_answer or answer.is_bound) and answer,
        "ruling": (may_rule or ruling.is_bound) and ruling,
        "may_correct": may_send_correction(user, question),
        "plan": PrizePlan.of(benchmark),
        "award": benchmark.awards.filter(reported=question, person=found.finder_id or 0).first(),
    }
    return render(request, "errata/report.html", context)


@require_POST
@benchmark_view()
def decline(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_report_for(request.user, benchmark, pk)
    with announcing(request, "You have declined that report."):
        actions.decline_report(actor=request.user, report=found)
    return redirect("errata", benchmark.slug)


@require_POST
@benchmark_view(Role.ORGANISER)
def bounty(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_report_for(request.user, benchmark, pk)
    with announcing(request, "The bounty is entered in the ledger as owed."):
        actions.award_bounty(actor=request.user, report=found)
    return redirect("error-report", benchmark.slug, pk)


@benchmark_view()
def correct(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if not may_send_correction(request.user, question):
        raise Http404
    form = bind(CorrectionForm, request, revision=question.current)
    if form.is_valid():
        with errors_on(form):
            send_correction(request.user, question, form)
            return redirect("question", benchmark.slug, pk)
    if errata := access.errata_of(question.current):
        form.initial["reason"] = errata[-1].ruling
        form.initial["answer"] = errata[-1].right_key or question.current.answer
    context = {
        "question": question,
        "form": form,
        "errata": errata,
        "is_decider": is_decider(request.user, question),
    }
    return render(request, "errata/correct.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def settle(request: SignedInRequest, benchmark: Benchmark, pk: int, step: str) -> HttpResponse:
    correction = access.corrections_for(request.user, benchmark).filter(pk=pk).first()
    if correction is None:
        messages.error(request, amendments.REPLACED)
        return redirect("errata", benchmark.slug)
    with announcing(request, f"The correction is {step}d."):
        amendments.SETTLEMENTS[step](actor=request.user, correction=correction)
    return redirect("question", benchmark.slug, correction.question_id)


@benchmark_view()
def proposed_image(
    request: SignedInRequest, benchmark: Benchmark, pk: int, field: str
) -> HttpResponseBase:
    correction = get_object_or_404(access.corrections_for(request.user, benchmark), pk=pk)
    return image_response(correction.values[field])


@benchmark_view(Role.ORGANISER)
def amend(request: SignedInRequest, benchmark: Benchmark, pk: int, step: str) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    form = bind(ReasonForm, request)
    if form.is_valid():
        with errors_on(form):
            amendments.STEPS[step](actor=request.user, question=question, **form.cleaned_data)
            return redirect("question", benchmark.slug, pk)
    context = {
        "form": form,
        "title": f"{step.title()} question {pk}",
        "lead": "This takes effect in the next release. Sealed releases stay as they are.",
        "button": step.title(),
    }
    return render(request, "form_page.html", context)
