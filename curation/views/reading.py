from django.core.files.storage import default_storage
from django.db.models import Count
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from curation import access, exports
from curation.models import Question, State
from curation.search import matching
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.images import media_type_of
from stumper.web import download, paginate, search_term

MOST_MATCHES = 1000
LISTED = (
    *("state", "changed_at", "imported_author", "author__name"),
    *("current__text", "current__subject", "current__category"),
)


@benchmark_view()
def questions(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    listed = access.questions_for(request.user, benchmark)
    counts = dict(listed.values_list("state").annotate(Count("pk")))
    total = sum(counts.values())
    if (state := request.GET.get("state")) in State.values:
        listed, total = listed.filter(state=state), counts.get(state, 0)
    listed = listed.order_by("-changed_at", "-pk")
    # Ids first: sorting or skipping whole rows takes many times as long.
    if term := search_term(request):
        found = list(matching(listed, term).values_list("pk", flat=True)[: MOST_MATCHES + 1])
        page = paginate(request, found[:MOST_MATCHES])
    else:
        found, page = [], paginate(request, listed.values_list("pk", flat=True), count=total)
    shown = Question.objects.select_related("current", "author").only(*LISTED).in_bulk(list(page))
    context = {
        "page": page,
        "questions": [shown[pk] for pk in page],
        "has_more": len(found) > MOST_MATCHES,
        "unfinished": access.autosaves_for(request.user, benchmark),
        "states": [(each, counts[each]) for each in State if each in counts],
    }
    return render(request, "curation/questions.html", context)


@benchmark_view()
def revision(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    visible = access.revisions_for(request.user, benchmark)
    found = get_object_or_404(visible, pk=pk)
    before = visible.filter(question=found.question_id, number__lt=found.number)
    context = {"revision": found, "earlier": before.order_by("number").last()}
    return render(request, "curation/revision.html", context)


@benchmark_view()
def image(request: SignedInRequest, benchmark: Benchmark, pk: int, field: str) -> HttpResponseBase:
    found = get_object_or_404(access.revisions_for(request.user, benchmark), pk=pk)
    return image_response(getattr(found, field))


def image_response(name: str) -> FileResponse:
    if not name:
        raise Http404
    return FileResponse(default_storage.open(name), content_type=media_type_of(name))


@benchmark_view()
def export_questions(request: SignedInRequest, benchmark: Benchmark) -> HttpResponseBase:
    lines = exports.question_lines(request.user, benchmark)
    return download(lines, f"{benchmark.slug}.jsonl", "application/jsonl")
