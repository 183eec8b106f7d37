from string import ascii_uppercase

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.access import WRITERS, get_question_for, may_write
from curation.actions import questions as actions
from curation.actions.screening import screen_question
from curation.actions.submitting import submit_question
from curation.forms.question import QuestionForm, without_letters
from curation.models import Question, State
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark
from stumper.web import announcing, bind, errors_on


@benchmark_view(*WRITERS)
def new_question(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(QuestionForm, request)
    if form.is_valid():
        question = actions.create_question(
            actor=request.user, benchmark=benchmark, content=form.content
        )
        return _after_saving(request, question)
    return render(request, "curation/editor.html", {"form": form})


@benchmark_view(*WRITERS)
def edit_question(request: SignedInRequest, benchmark: Benchmark, pk: int) -> HttpResponse:
    question = get_question_for(request.user, benchmark, pk)
    if not may_write(request.user, question):
        raise Http404
    form = bind(QuestionForm, request, revision=question.current)
    based_on = request.POST.get("based_on", "")
    if form.is_valid():
        with errors_on(form):
            if actions.revise_question(
                actor=request.user,
                question=question,
                content=form.content,
                based_on=int(based_on) if based_on.isdecimal() else 0,
            ) or question.state in (State.DRAFT, State.INCONCLUSIVE):
                return _after_saving(request, question)
            messages.info(request, "Nothing was changed.")
            return redirect("question", benchmark.slug, pk)
        based_on = ""  # They have been told, so saving again means to replace the other revision.
    context = {"form": form, "question": question, "based_on": based_on or question.current.number}
    return render(request, "curation/editor.html", context)


def _after_saving(request: SignedInRequest, question: Question) -> HttpResponse:
    if "screen" in request.POST:
        with announcing(request):
            screen_question(actor=request.user, question=question)
    else:
        messages.success(request, "Draft saved.")
    return redirect("question", request.benchmark.slug, question.pk)


@require_POST
@benchmark_view(*WRITERS)
def preview(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    values = {}
    for name in ("text", "choices", "answer", "rationale"):
        try:
            values[name] = QuestionForm.base_fields[name].clean(request.POST.get(name))
        except ValidationError:
            values[name] = ""
    choices = without_letters(tuple(values["choices"]))
    values["lettered_choices"] = list(zip(ascii_uppercase, choices, strict=False))
    return render(request, "curation/_revision.html", {"revision": values})


@require_POST
@benchmark_view(*WRITERS)
def advance(request: SignedInRequest, benchmark: Benchmark, pk: int, step: str) -> HttpResponse:
    action, success = {
        "screen": (screen_question, ""),
        "submit": (submit_question, "Submitted. Feedback will appear on this page."),
        "withdraw": (actions.withdraw_question, "Withdrawn."),
    }[step]
    with announcing(request, success):
        action(actor=request.user, question=get_question_for(request.user, benchmark, pk))
    return redirect("question", benchmark.slug, pk)
