"""Files that wait for their organiser to confirm the preview."""

from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from curation.models.importing import UPLOAD_LIFE, Upload
from stumper.accounts.access import require_role
from stumper.accounts.models import Benchmark, Role, User


def keep_upload(*, actor: User, benchmark: Benchmark, file: UploadedFile) -> Upload:
    require_role(actor, benchmark, Role.ORGANISER)
    upload = Upload(benchmark=benchmark, organiser=actor, name=file.name or "")
    upload.file.save(f"{upload.pk}{Path(upload.name).suffix}", file)
    return upload


def uploads_for(user: User, benchmark: Benchmark) -> QuerySet[Upload]:
    """A waiting upload is its organiser's alone."""
    mine = Upload.objects.filter(organiser=user, benchmark=benchmark)
    return mine.filter(created_at__gt=timezone.now() - UPLOAD_LIFE).order_by("-created_at")


def discard_upload(upload: Upload) -> None:
    upload.file.delete(save=False)  # First, so that a crash leaves no file without a row.
    upload.delete()


def discard_old_uploads() -> None:
    for upload in Upload.objects.filter(created_at__lte=timezone.now() - UPLOAD_LIFE):
        discard_upload(upload)
