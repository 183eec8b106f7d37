from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.access import RELEASE_READERS
from grading import access
from grading.actions.audits import end_audit, mark_audit_item, start_audit
from grading.audits import audit_figures, disagreements, next_item, with_counts
from grading.forms import AuditForm, AuditMarkForm
from grading.models import Audit
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.errors import InputError
from stumper.inference.outcomes import Source
from stumper.web import announcing, bind, errors_on, paginate


@benchmark_view(*RELEASE_READERS)
def audits(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    run = access.get_run_for(request.user, benchmark, pk)
    is_judged = run.job.attempts.filter(verdict__source=Source.JUDGE).exists()
    usual = {"source": "judge" if is_judged else "rule"}
    form = bind(AuditForm, request, initial=usual)
    if form.is_valid():
        with errors_on(form):
            started = start_audit(actor=request.user, run=run, **form.cleaned_data)
            return redirect("audit", benchmark.slug, started.pk)
    page = paginate(request, with_counts(run.audits.select_related("started_by")).order_by("-pk"))
    return render(request, "grading/audits.html", {"run": run, "form": form, "page": page})


@benchmark_view(*RELEASE_READERS)
def audit(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = access.get_audit_for(request.user, benchmark, pk)
    if request.method == "POST":
        form = bind(AuditMarkForm, request)
        with announcing(request):
            if not form.is_valid():
                raise InputError("Choose right, wrong or cannot tell.")
            mark_audit_item(actor=request.user, audit=found, **form.cleaned_data)
        return redirect("audit", benchmark.slug, pk)
    counted = with_counts(Audit.objects.all()).get(pk=pk)
    if item := next_item(found):
        context = {"audit": counted, "item": item, "revision": item.attempt.problem.revision}
        return render(request, "grading/audit_item.html", context)
    results = {
        "audit": counted,
        "run": found.run,
        "figures": audit_figures(counted),
        "page": paginate(request, disagreements(found)),
    }
    return render(request, "grading/audit.html", results)


@require_POST
@benchmark_view(*RELEASE_READERS)
def end(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    with announcing(request):
        end_audit(actor=request.user, audit=access.get_audit_for(request.user, benchmark, pk))
    return redirect("audit", benchmark.slug, pk)
