"""The editor. Its script sends every pause in typing here, to be kept and previewed."""

from contextlib import suppress
from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from curation.access import WRITERS, autosaves_for, get_question_for, may_write
from curation.actions.autosaves import discard_text, keep_text
from curation.actions.call import accept_terms
from curation.actions.questions import create_question, revise_question
from curation.actions.screening import screen_question
from curation.advice import advice_on
from curation.call import standing_of
from curation.content import IMAGE_FIELDS
from curation.duplicates import near_duplicates_for
from curation.forms.question import QuestionForm, TabForm
from curation.models import Question, State
from curation.transitions import TRANSITIONS
from curation.views.reading import image_response
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, User
from stumper.errors import InputError
from stumper.inference.models import Problem
from stumper.web import announcing, errors_on


def _own_question(request: SignedInRequest, pk: int | None) -> Question | None:
    question = None if pk is None else get_question_for(request.user, request.benchmark, pk)
    if question and not may_write(request.user, question):
        raise Http404
    return question


def _form(question: Question | None, *posted: Any) -> QuestionForm:
    return QuestionForm(*posted, revision=question.current if question else None, label_suffix="")


@benchmark_view(*WRITERS)
def editor(request: SignedInRequest, benchmark: Benchmark, pk: int | None = None) -> HttpResponse:
    question = _own_question(request, pk)
    autosaves = autosaves_for(request.user, benchmark).filter(question=question)
    if request.method == "POST":
        form, tab = _form(question, request.POST, request.FILES), TabForm(request.POST).values
        based_on = request.POST.get("based_on", "")
        if form.is_valid():
            with errors_on(form):
                saved = _save(request, question, form, int(based_on) if based_on.isdecimal() else 0)
                discard_text(actor=request.user, **tab)
                return _after_saving(request, saved)
            based_on = ""  # They have been told, so saving again means to replace that revision.
    else:
        tab = TabForm({"autosave": request.GET.get("autosave")}).values
        kept = autosaves.filter(pk=tab["autosave"]).first()
        tab["seen"] = kept.version if kept else ""
        form = _form(question, kept.values if kept else _form(question).initial)
        form.errors.clear()  # Nothing has been sent yet.
        based_on = form.data.get("based_on", "")
    context = {
        "form": form,
        "question": question,
        "is_frozen": question and State.DRAFT not in TRANSITIONS[question.state],
        "tab": tab,
        "based_on": based_on or (question.current.number if question else ""),
        "unfinished": autosaves.exclude(pk=tab["autosave"])[:5],
        "standing": standing_of(request.user, benchmark),
        **_preview(request, question, form),
    }
    return render(request, "curation/editor.html", context)


def _save(
    request: SignedInRequest, question: Question | None, form: QuestionForm, based_on: int
) -> Question:
    actor, content = request.user, form.content
    if question is None:
        return create_question(actor=actor, benchmark=request.benchmark, content=content)
    if not revise_question(actor=actor, question=question, content=content, based_on=based_on):
        messages.info(request, "Nothing was changed.")
    return question


def _after_saving(request: SignedInRequest, question: Question) -> HttpResponse:
    with announcing(request):
        if shown := request.POST.get("terms"):
            accept_terms(actor=request.user, benchmark=request.benchmark, shown=shown)
        if "screen" in request.POST and question.state in (State.DRAFT, State.INCONCLUSIVE):
            screen_question(actor=request.user, question=question)
    return redirect("question", request.benchmark.slug, question.pk)


@benchmark_view(*WRITERS)
def autosave(request: SignedInRequest, benchmark: Benchmark, pk: int | None = None) -> HttpResponse:
    """A GET gives the CSRF token, which changes when someone signs in again in another tab."""
    question = _own_question(request, pk)
    if request.method != "POST":
        return JsonResponse({"token": get_token(request)})
    form, tab = _form(question, request.POST, request.FILES), TabForm(request.POST).values
    preview = _preview(request, question, form)
    try:
        kept = keep_text(
            actor=request.user, benchmark=benchmark, question=question, values=form.typed, **tab
        )
    except InputError as error:
        return JsonResponse({"detail": str(error)}, status=400)
    images = {
        name: {
            "kept": form.kept.get(name, ""),
            "error": " ".join(map(str, form.errors.get(name, ()))),
        }
        for name in IMAGE_FIELDS
    }
    html = render_to_string("curation/_preview.html", preview, request)
    return JsonResponse(
        {"autosave": kept.pk, "seen": kept.version, "images": images, "preview": html}
    )


def _preview(
    request: SignedInRequest, question: Question | None, form: QuestionForm
) -> dict[str, Any]:
    values, user, benchmark = form.readable, request.user, request.benchmark
    text, choices = values["text"], values["choices"]
    shown = {
        **values,
        "lettered_choices": Problem(choices=choices).lettered_choices,
        **{
            f"{field}_url": reverse("kept-image", args=[benchmark.slug, _signer(user).sign(name)])
            for field, name in form.images.items()
            if name
        },
    }
    return {
        "revision": shown,
        "advice": advice_on(values),
        "matches": text and near_duplicates_for(user, benchmark, text, choices, excluding=question),
    }


def _signer(user: User) -> Signer:
    """The address of a previewed image is of no use to anyone else."""
    return Signer(salt=f"stumper.previewed-image.{user.pk}")


@benchmark_view(*WRITERS)
def kept_image(request: SignedInRequest, benchmark: Benchmark, signed: str) -> HttpResponseBase:
    """The signature is given only to someone who sent the image, or may edit its question."""
    with suppress(BadSignature):
        return image_response(_signer(request.user).unsign(signed))
    raise Http404


@require_POST
@benchmark_view(*WRITERS)
def discard(request: SignedInRequest, benchmark: Benchmark, pk: UUID) -> HttpResponse:
    for kept in autosaves_for(request.user, benchmark).filter(pk=pk):
        discard_text(actor=request.user, autosave=pk, tab=uuid4(), seen=kept.version)
    return redirect("questions", benchmark.slug)
