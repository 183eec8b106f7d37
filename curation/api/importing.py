from typing import Any

from django.urls import path
from rest_framework.response import Response

from curation.actions.staging import import_staged, staged
from curation.forms.importing import ApiImportForm
from curation.import_preview import describe_faults, preview_import
from curation.question_files import FaultyFileError
from stumper.accounts.access import benchmark_view
from stumper.accounts.api import ApiRequest
from stumper.accounts.models import Benchmark, Role
from stumper.rest import form_of, post, route
from stumper.web import on_disk


@route(
    post(
        "Import a file of questions, or check it",
        ApiImportForm,
        notes="A refusal also lists the file’s faults. `columns` holds FIELD=COLUMN on each line.",
    )
)
@benchmark_view(Role.ORGANISER)
def import_file(request: ApiRequest, benchmark: Benchmark) -> Response:
    form = form_of(request)
    columns = form.cleaned_data["columns"]
    with on_disk(form.cleaned_data["file"]) as source:
        if form.cleaned_data["dry_run"]:
            preview = preview_import(benchmark, source, columns, form.task, **form.options)
            if preview.faults:
                return _refusal(FaultyFileError(preview.faults), preview.describe())
            return Response(preview.describe())
        try:
            with staged(source, columns, form.task, benchmark) as file:
                report = import_staged(
                    actor=request.user, benchmark=benchmark, file=file, **form.options
                )
        except FaultyFileError as error:
            return _refusal(error, describe_faults(error.faults))
    return Response(report.counts())


def _refusal(error: FaultyFileError, details: dict[str, Any]) -> Response:
    return Response({"detail": str(error), **details}, status=400)


urlpatterns = [path("questions/import/", import_file, name="api-questions-import")]
