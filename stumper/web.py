"""What the views of every app share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from stumper.batching import batches
from stumper.errors import InputError

Form = TypeVar("Form", bound=BaseForm)

# KaTeX positions glyphs with style attributes; no script or style element may be inline.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)
# Their one form is redirected to the sign-in service, and browsers hold redirects to form-action.
OUTSIDE_SIGN_IN = ("/accounts/oidc/", "/accounts/orcid/")


def protective_headers(
    respond: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        forms = "" if request.path.startswith(OUTSIDE_SIGN_IN) else "; form-action 'self'"
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY + forms)
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


def bind(form_class: type[Form], request: HttpRequest, **options: Any) -> Form:
    """The form, holding what was posted if anything was."""
    if request.method == "POST":
        options.update(data=request.POST, files=request.FILES)
    return form_class(label_suffix="", **options)


def bind_if(marker: str, form_class: type[Form], request: HttpRequest, **options: Any) -> Form:
    """On a page of several forms, bind only the one that posted a field named `marker`."""
    if marker in request.POST:
        return bind(form_class, request, **options)
    return form_class(label_suffix="", **options)


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show an action's refusal on its form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


@contextmanager
def announcing(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Tell the person on the next page how an action without a form went."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, success)  # An empty one is not shown.


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    """An upload as a file whose ending says what it is."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{Path(upload.name or '').suffix[:20]}")
        with path.open("wb") as file:
            file.writelines(upload.chunks())
        yield path


def paginate(request: HttpRequest, items: Any, size: int = 50, count: int | None = None) -> Page:
    """Give the `count` if it is known already."""
    paginator = Paginator(items, size)
    if count is not None:
        paginator.count = count
    page = paginator.get_page(request.GET.get("page"))
    if isinstance(items, QuerySet) and items.query.select_related and not items.query.group_by:
        # Choose the page by ids: sorting and skipping joined rows takes many times as long.
        page.object_list = items.filter(pk__in=page.object_list.values("pk"))  # type: ignore[attr-defined]
    return page


def search_term(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def reload_page() -> HttpResponse:
    """The answer to a polling fragment whose work has ended."""
    return HttpResponse(headers={"HX-Refresh": "true"})


def download(parts: Iterable[str], filename: str, media_type: str) -> StreamingHttpResponse:
    chunks = ("".join(batch).encode() for batch in batches(parts, 20))
    return download_bytes(chunks, filename, f"{media_type}; charset=utf-8")


def download_bytes(parts: Iterable[bytes], filename: str, media_type: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        parts,
        content_type=media_type,
        headers={"Content-Disposition": content_disposition_header(True, filename) or ""},
    )
