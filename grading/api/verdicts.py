from rest_framework.decorators import api_view
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.access import get_attempt_of, get_audit_for, get_run_for
from grading.actions.audits import end_audit, mark_audit_item, start_audit
from grading.actions.marking import mark_attempt
from grading.attempts import AttemptFilter, describe_attempt, report_attempt
from grading.audits import describe_audit, report_audit, with_counts
from grading.forms import AuditForm, AuditMarkForm, VerdictForm
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import page_of, valid_form


@api_view()
@benchmark_view(*RELEASE_READERS)
def attempts(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    run, wanted = get_run_for(request.user, benchmark, pk), AttemptFilter(request.GET)
    if not wanted.is_valid():
        raise ValidationError({name: [*map(str, why)] for name, why in wanted.errors.items()})
    return page_of(request, wanted.attempts_of(run), describe_attempt)


@api_view()
@benchmark_view(*RELEASE_READERS)
def attempt(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    return Response(report_attempt(get_attempt_of(run, attempt_pk)))


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def verdict(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    found, form = get_attempt_of(run, attempt_pk), valid_form(VerdictForm, request)
    mark_attempt(actor=request.user, run=run, attempt=found, **form.cleaned_data)
    return Response(report_attempt(found), status=201)


@api_view(["GET", "POST"])
@benchmark_view(*RELEASE_READERS)
def audits(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    if request.method == "GET":
        return page_of(request, with_counts(run.audits.all()), describe_audit)
    values = valid_form(AuditForm, request).cleaned_data
    return Response(report_audit(start_audit(actor=request.user, run=run, **values)), status=201)


@api_view(["GET", "POST"])
@benchmark_view(*RELEASE_READERS)
def audit(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_audit_for(request.user, benchmark, pk)
    if request.method == "POST":
        values = valid_form(AuditMarkForm, request).cleaned_data
        mark_audit_item(actor=request.user, audit=found, **values)
    return Response(report_audit(found))


@api_view(["POST"])
@benchmark_view(*RELEASE_READERS)
def end(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_audit_for(request.user, benchmark, pk)
    end_audit(actor=request.user, audit=found)
    return Response(report_audit(found))
