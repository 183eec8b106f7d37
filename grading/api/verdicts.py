from rest_framework.response import Response

from curation.access import RELEASE_READERS
from grading.access import get_attempt_of, get_audit_for, get_run_for
from grading.actions.audits import end_audit, mark_audit_item, start_audit
from grading.actions.marking import mark_attempt
from grading.api import shapes
from grading.attempts import AttemptFilter, describe_attempt, report_attempt
from grading.audits import describe_audit, report_audit, with_counts
from grading.forms import AuditForm, AuditMarkForm, VerdictForm
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark
from stumper.rest import Page, form_of, get, page_of, post, query_of, route


@route(get("List a run’s attempts", Page[shapes.Attempt], query=AttemptFilter))
@benchmark_view(*RELEASE_READERS)
def attempts(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    run, wanted = get_run_for(request.user, benchmark, pk), query_of(request)
    return page_of(request, wanted.attempts_of(run), describe_attempt)


@route(get("Read an attempt, with its reply and verdicts", shapes.AttemptInFull))
@benchmark_view(*RELEASE_READERS)
def attempt(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    return Response(report_attempt(get_attempt_of(run, attempt_pk)))


@route(post("Mark an attempt by hand", VerdictForm, shapes.AttemptInFull, status=201))
@benchmark_view(*RELEASE_READERS)
def verdict(request: ApiRequest, benchmark: Benchmark, pk: int, attempt_pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    found, form = get_attempt_of(run, attempt_pk), form_of(request)
    mark_attempt(actor=request.user, run=run, attempt=found, **form.cleaned_data)
    return Response(report_attempt(found))


@route(
    get("List a run’s audits of verdicts", Page[dict]),
    post("Draw verdicts to audit", AuditForm, status=201),
)
@benchmark_view(*RELEASE_READERS)
def audits(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    run = get_run_for(request.user, benchmark, pk)
    if request.method == "GET":
        return page_of(request, with_counts(run.audits.all()), describe_audit)
    values = form_of(request).cleaned_data
    return Response(report_audit(start_audit(actor=request.user, run=run, **values)))


@route(
    get("Read an audit of verdicts"), post("Mark an item in an audit of verdicts", AuditMarkForm)
)
@benchmark_view(*RELEASE_READERS)
def audit(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_audit_for(request.user, benchmark, pk)
    if request.method == "POST":
        values = form_of(request).cleaned_data
        mark_audit_item(actor=request.user, audit=found, **values)
    return Response(report_audit(found))


@route(post("End an audit of verdicts"))
@benchmark_view(*RELEASE_READERS)
def end(request: ApiRequest, benchmark: Benchmark, pk: int) -> Response:
    found = get_audit_for(request.user, benchmark, pk)
    end_audit(actor=request.user, audit=found)
    return Response(report_audit(found))
