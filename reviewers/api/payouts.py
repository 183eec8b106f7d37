"""Batches, their files and their results. For organisers only: these hold payout details."""

from collections import Counter
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.response import Response

from reviewers.access import money as access
from reviewers.actions import payouts as actions
from reviewers.api.prizes import Money
from reviewers.forms.prizes import CancelForm, ResultsForm
from reviewers.ledger import Kind
from reviewers.models.payouts import Method, ResultsFile
from reviewers.payout_results import read_results
from reviewers.reconciling import Outcome, findings_in
from reviewers.views.payouts import export_batch
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role, User
from stumper.rest import Count, File, Page, form_of, get, page_of, post, route, shaped
from stumper.web import on_disk


class Batch(TypedDict):
    id: int
    method: Method
    currency: str
    size: int
    total: Money
    at: datetime


class Payment(TypedDict):
    reference: str
    award_id: int
    person: str
    amount: Money
    state: Kind
    recipient: str
    recipient_now: Annotated[str | None, "It differs if they have changed their details since."]


class Results(TypedDict):
    id: int
    name: str
    uploaded_at: datetime
    applied_at: datetime | None


class ResultsInFull(Results):
    outcomes: Annotated[dict[str, int], "The number of rows with each."]


class Finding(TypedDict):
    row: int
    reference: str
    award_id: int | None
    outcome: Outcome
    detail: str
    is_flagged: bool


class BatchForm(forms.Form):
    method = forms.ChoiceField(choices=Method.choices)


def describe_payment(payment: Any) -> dict[str, Any]:
    return shaped(Payment, payment, person=payment.award.person.name, amount=payment.award.amount)


def describe_results(user: User, file: ResultsFile) -> dict[str, Any]:
    outcomes = Counter(finding.outcome for finding in findings_in(user, file))
    return shaped(ResultsInFull, file, outcomes=outcomes)


@route(
    get("List the batches", Page[Batch]),
    post("Gather approved awards into a batch", BatchForm, Batch, status=201),
)
@benchmark_view(Role.ORGANISER)
def batches(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        return page_of(request, access.batches_of(benchmark), lambda each: shaped(Batch, each))
    made = actions.create_batch(
        actor=request.user, benchmark=benchmark, **form_of(request).cleaned_data
    )
    return Response(shaped(Batch, access.batches_of(benchmark).get(pk=made.pk)))


@route(get("List a batch’s payments", Page[Payment]))
@benchmark_view(Role.ORGANISER)
def payments(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    batch = get_object_or_404(benchmark.batches, pk=pk)
    return page_of(request, access.payments_in(batch), describe_payment)


@route(post("Cancel a batch’s open payments", CancelForm, Count))
@benchmark_view(Role.ORGANISER)
def cancel(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    batch, values = get_object_or_404(benchmark.batches, pk=pk), form_of(request).cleaned_data
    return Response({"count": actions.cancel_batch(actor=request.user, batch=batch, **values)})


@route(
    get("List the results files", Page[Results]),
    post("Upload a payment service’s results", ResultsForm, ResultsInFull, status=201),
)
@benchmark_view(Role.ORGANISER)
def results(request: ApiRequest, benchmark: Benchmark) -> Response:
    if request.method == "GET":
        files = benchmark.results_files.defer("rows", "findings")
        return page_of(request, files, lambda each: shaped(Results, each))
    upload = form_of(request).cleaned_data["file"]
    with on_disk(upload) as source:
        rows = read_results(source)
    file = actions.upload_results(
        actor=request.user, benchmark=benchmark, name=upload.name, results=rows
    )
    return Response(describe_results(request.user, file))


@route(get("List what each row of a results file means for the ledger", Page[Finding]))
@benchmark_view(Role.ORGANISER)
def findings(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = findings_in(request.user, get_object_or_404(benchmark.results_files, pk=pk))
    return page_of(request, sorted(found), lambda each: shaped(Finding, each))


@route(post("Record a results file in the ledger", gives=ResultsInFull))
@benchmark_view(Role.ORGANISER)
def apply(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    file = get_object_or_404(benchmark.results_files, pk=pk)
    actions.apply_results(actor=request.user, file=file)
    return Response(describe_results(request.user, file))


LAYOUT = {
    "layout": "`plain`, the default, or `paypal`.",
    "comma": "If present, PayPal’s file has decimal commas.",
}
export = route(get("Export the file that pays a batch", File("text/csv"), query=LAYOUT))(
    export_batch
)

urlpatterns = [
    path("payouts/batches/", batches),
    path("payouts/batches/<int:pk>/payments/", payments),
    path("payouts/batches/<int:pk>/export/", export),
    path("payouts/batches/<int:pk>/cancel/", cancel),
    path("payouts/results/", results),
    path("payouts/results/<int:pk>/findings/", findings),
    path("payouts/results/<int:pk>/apply/", apply),
]
