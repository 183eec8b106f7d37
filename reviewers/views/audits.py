from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewers.access import audits as access
from reviewers.actions import audits as actions
from reviewers.disagreement import disagreement
from reviewers.forms.audits import PositionForm, SampleForm
from reviewers.models.quality import Stage
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import announcing, bind, errors_on, paginate

FINDING = {
    "prompt": "Is the question sound, and its key right?",
    "yes": "Yes, I agree with it",
    "no": "No, I object",
}
REBUTTAL = {
    "prompt": "Is the auditor right?",
    "yes": "Yes, I concede",
    "no": "No, the question and its key stand",
}
FINAL_WORD = {
    "prompt": "Your final word",
    "yes": "I withdraw my objection",
    "no": "My objection stands",
}


@benchmark_view()
def audits(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    waiting = access.cases_waiting_for(request.user, benchmark)
    others = access.own_cases(request.user, benchmark).exclude(pk__in=waiting).reverse()
    context: dict[str, object] = {"waiting": waiting, "page": paginate(request, others)}
    if Role.ORGANISER in request.roles:
        form = bind(SampleForm, request)
        if form.is_valid():
            with errors_on(form):
                audit = actions.start_audit(
                    actor=request.user, benchmark=benchmark, **form.cleaned_data
                )
                return redirect("audit-sample", benchmark.slug, audit.pk)
        context |= {"form": form, "samples": access.audits_of(benchmark)}
    return render(request, "reviewers/audits.html", context)


@benchmark_view(Role.ORGANISER)
def sample(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    audit = get_object_or_404(access.audits_of(benchmark), pk=pk)
    cases = list(access.cases_for(request.user, benchmark).filter(audit=audit))
    unread = [case for case in cases if case.stage == Stage.FIRST_LOOK]
    overall, by_category = disagreement(audit)
    stage = request.GET.get("stage", "")
    context = {
        "audit": audit,
        "overall": overall,
        "by_category": by_category.items(),
        "unassigned": sum(not case.auditor_id for case in unread),
        "overdue": sum(case.is_overdue for case in unread if case.auditor_id),
        "stages": Stage.choices,
        "stage": stage,
        "page": paginate(request, [case for case in cases if stage in ("", case.stage)]),
    }
    return render(request, "reviewers/audit_sample.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def find_auditors(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    audit = get_object_or_404(access.audits_of(benchmark), pk=pk)
    found = actions.find_auditors(actor=request.user, audit=audit)
    messages.info(request, f"Questions that got a new auditor: {found}.")
    return redirect("audit-sample", benchmark.slug, pk)


@benchmark_view()
def case(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    user = request.user
    case = access.get_case_for(user, benchmark, pk)
    as_auditor = FINDING if case.stage == Stage.FIRST_LOOK else FINAL_WORD
    wording = as_auditor if case.auditor_id == user.pk else REBUTTAL
    is_my_turn = access.cases_waiting_for(user, benchmark).filter(pk=pk).exists()
    form = bind(PositionForm, request, initial={"stage": case.stage}, **wording)
    if form.is_valid():
        with errors_on(form):
            actions.take_turn(actor=user, case=case, **form.cleaned_data)
            messages.success(request, "Thank you. That is recorded.")
            return redirect("audits", benchmark.slug)
    context = {
        "case": case,
        "form": form,
        "is_my_turn": is_my_turn,
        "auditor": access.auditor_shown_to(user, case),
    }
    return render(request, "reviewers/audit_case.html", context)


@require_POST
@benchmark_view()
def decline(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    case = get_object_or_404(access.cases_audited_by(request.user, benchmark), pk=pk)
    with announcing(request, "You have declined that question."):
        actions.decline_audit(actor=request.user, case=case)
    return redirect("audits", benchmark.slug)
