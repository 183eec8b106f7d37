"""Batches, their files and their results. For organisers only: these hold payout details."""

from collections import Counter

from django.contrib import messages
from django.db.models import Count, F, OuterRef, Q, Subquery, Sum
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewers.access import money as access
from reviewers.actions import payouts as actions
from reviewers.forms.prizes import CancelForm, ResultsForm
from reviewers.ledger import Kind
from reviewers.models import PrizePlan
from reviewers.models.payouts import Method
from reviewers.payout_files import MAX_ROWS, paypal_file, plain_file
from reviewers.payout_results import read_results
from reviewers.reconciling import FLAGGED, Outcome, findings_in
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.audit import events_of
from stumper.accounts.models import Benchmark, Role, User
from stumper.web import announcing, bind, download, errors_on, on_disk, paginate


@benchmark_view(Role.ORGANISER)
def payouts(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ResultsForm, request)
    if form.is_valid():
        upload = form.cleaned_data["file"]
        with errors_on(form), on_disk(upload) as path:
            file = actions.upload_results(
                actor=request.user,
                benchmark=benchmark,
                name=upload.name,
                results=read_results(path),
            )
            return redirect("payout-results", benchmark.slug, file.pk)
    accounts = access.accounts_for(request.user, benchmark)
    approved = access.with_state(benchmark.awards.all()).filter(state=Kind.APPROVED)
    method = Subquery(accounts.filter(person=OuterRef("person")).values("method"))
    others = approved.exclude(person=request.user).annotate(method=method)
    ready = others.values_list("method").annotate(Count("pk"), Sum("amount")).order_by("-method")
    still_open = dict(access.open_payments(benchmark).values_list("batch").annotate(Count("pk")))
    batches = access.batches_of(benchmark)
    context = {
        "plan": PrizePlan.of(benchmark),
        "form": form,
        "max_rows": MAX_ROWS,
        "ready": [(Method(way), count, amount) for way, count, amount in ready if way],
        "without_details": User.objects.filter(
            pk__in=approved.exclude(person__in=accounts.values("person")).values("person")
        ).order_by("name"),
        "has_own": approved.filter(person=request.user).exists(),
        "batches": [(each, still_open.get(each.pk, 0)) for each in batches.order_by("-pk")],
        "page": paginate(
            request, benchmark.results_files.defer("rows", "findings").order_by("-pk")
        ),
    }
    return render(request, "reviewers/payouts.html", context)


@require_POST
@benchmark_view(Role.ORGANISER)
def new_batch(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    with announcing(request):
        method = request.POST.get("method", "")
        made = actions.create_batch(actor=request.user, benchmark=benchmark, method=method)
        return redirect("batch", benchmark.slug, made.pk)
    return redirect("payouts", benchmark.slug)


@benchmark_view(Role.ORGANISER)
def batch(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    found = get_object_or_404(benchmark.batches.select_related("created_by"), pk=pk)
    form = bind(CancelForm, request)
    if form.is_valid():
        with errors_on(form):
            actions.cancel_batch(actor=request.user, batch=found, **form.cleaned_data)
            messages.success(request, "Cancelled. The awards need approving again.")
            return redirect("batch", benchmark.slug, pk)
    payments = access.payments_in(found)
    is_open = Q(state=Kind.BATCHED)
    context = {
        "batch": found,
        "form": form,
        "open": payments.filter(is_open).aggregate(count=Count("pk"), amount=Sum("award__amount")),
        "changed": payments.filter(is_open).exclude(recipient=F("recipient_now")).order_by("pk"),
        "download": events_of(found).filter(kind="batch.downloaded").select_related("actor").last(),
        "page": paginate(request, payments.order_by("pk")),
    }
    return render(request, "reviewers/batch.html", context)


@benchmark_view(Role.ORGANISER)
def export_batch(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponseBase:
    found = get_object_or_404(benchmark.batches, pk=pk)
    layout = request.GET.get("layout", "plain")
    if layout == "plain":
        lines = plain_file(found)
    elif layout == "paypal" and found.method == Method.PAYPAL:
        lines = paypal_file(found, decimal_comma="comma" in request.GET)
    else:
        raise Http404
    actions.note_download(actor=request.user, batch=found)
    return download(lines, f"{benchmark.slug}-batch-{pk}-{layout}.csv", "text/csv")


@benchmark_view(Role.ORGANISER)
def results(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    file = get_object_or_404(benchmark.results_files, pk=pk)
    if request.method == "POST":
        with announcing(request, "The results are recorded."):
            actions.apply_results(actor=request.user, file=file)
        return redirect("payout-results", benchmark.slug, pk)
    findings = findings_in(request.user, file)
    counts = Counter(finding.outcome for finding in findings)
    page = paginate(request, sorted(findings, key=lambda each: (not each.is_flagged, each.row)))
    awards = benchmark.awards.select_related("person").in_bulk([f.award_id or 0 for f in page])
    context = {
        "file": file,
        "counts": [(each.label, counts[each]) for each in Outcome if each in counts],
        "flagged": sum(counts[each] for each in FLAGGED),
        "page": page,
        "rows": [(finding, awards.get(finding.award_id)) for finding in page],
    }
    return render(request, "reviewers/payout_results.html", context)
