from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.actions import staging, uploads
from curation.content import IMAGE_FIELDS
from curation.forms.importing import USES, PreviewForm, UploadForm
from curation.import_preview import SHOWN_FAULTS, preview_import
from curation.models.importing import Upload
from curation.question_files import ImportedQuestion
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.errors import InputError
from stumper.images import data_uri
from stumper.inference.models import Problem
from stumper.web import bind, on_disk


@benchmark_view(Role.ORGANISER)
def import_file(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(UploadForm, request)
    if form.is_valid():
        upload = uploads.keep_upload(actor=request.user, benchmark=benchmark, **form.cleaned_data)
        return redirect("import-preview", benchmark.slug, upload.pk)
    context = {"form": form, "waiting": uploads.uploads_for(request.user, benchmark)}
    return render(request, "curation/import.html", context)


@benchmark_view(Role.ORGANISER)
def preview(request: SignedInRequest, benchmark: Benchmark, pk: UUID) -> HttpResponse:
    upload = get_object_or_404(uploads.uploads_for(request.user, benchmark), pk=pk)
    if "discard" in request.POST:
        uploads.discard_upload(upload)
        return redirect("questions-import", benchmark.slug)
    form = bind(PreviewForm, request)
    with _on_disk(upload) as path:
        if "confirm" in request.POST and _confirm(request, upload, path, form):
            return redirect("questions", benchmark.slug)
        found = preview_import(benchmark, path, form.columns, form.task, **form.options)
    context = {
        "upload": upload,
        "form": form,
        "preview": found,
        "faults": found.faults[:SHOWN_FAULTS],
        "selects": form.selects(found.columns),
        "uses": USES,
        "samples": [_sample(question) for question in found.first],
    }
    return render(request, "curation/import_preview.html", context)


def _confirm(request: SignedInRequest, upload: Upload, path: Path, form: PreviewForm) -> bool:
    if request.POST["confirm"] != form.fingerprint:
        messages.warning(request, "You changed a setting. Check this preview, then import.")
        return False
    try:
        with staging.staged(path, form.columns, form.task, upload.benchmark) as file:
            report = staging.import_staged(
                actor=request.user, benchmark=upload.benchmark, file=file, **form.options
            )
    except InputError:  # The preview that follows has the reasons.
        messages.error(request, "Nothing was imported.")
        return False
    uploads.discard_upload(upload)
    has_drafts = report.added and not form.options["accepted"]
    next_step = " Screen the drafts together under Screening, Pools." if has_drafts else ""
    messages.success(request, f"Imported: {report}.{next_step}")
    return True


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    with upload.file.open() as file, on_disk(UploadedFile(file, upload.name)) as path:
        yield path


def _sample(question: ImportedQuestion) -> dict[str, Any]:
    """A row in the shape that the template of a revision takes."""
    content = question.content
    shown = {field.name: getattr(content, field.name) for field in fields(content)}
    urls = {
        f"{name}_url": data_uri(image.name, image.data)
        for name in IMAGE_FIELDS
        if (image := shown[name])
    }
    lettered = Problem(choices=content.choices).lettered_choices
    return {**shown, **urls, "row": question.row, "lettered_choices": lettered}
