from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.actions.importing import import_questions
from curation.forms.importing import ImportForm
from curation.question_files import read_questions
from stumper.accounts.access import SignedInRequest, benchmark_view
from stumper.accounts.models import Benchmark, Role
from stumper.web import bind, errors_on, on_disk


@benchmark_view(Role.ORGANISER)
def import_file(request: SignedInRequest, benchmark: Benchmark) -> HttpResponse:
    form = bind(ImportForm, request)
    if form.is_valid():
        with errors_on(form), on_disk(form.cleaned_data.pop("file")) as path:
            report = import_questions(
                actor=request.user,
                benchmark=benchmark,
                questions=read_questions(path),
                **form.cleaned_data,
            )
            messages.success(request, f"Imported: {report}.")
            return redirect("questions", benchmark.slug)
    context = {
        "form": form,
        "title": "Import questions",
        "lead": "The file needs a question and an answer column. If a row is bad, none is saved.",
        "button": "Import",
    }
    return render(request, "form_page.html", context)
