from django.urls import path

from curation.views import organising, reading, releases, writing

urlpatterns = [
    path("models/", organising.models, name="benchmark-models"),
    path("questions/", reading.questions, name="questions"),
    path("questions/new/", writing.new_question, name="question-new"),
    path("questions/preview/", writing.preview, name="question-preview"),
    path("questions/import/", organising.import_file, name="questions-import"),
    path("questions/export/", reading.export_questions, name="questions-export"),
    path("questions/<int:pk>/edit/", writing.edit_question, name="question-edit"),
    path("questions/<int:pk>/screening/", writing.screening, name="question-screening"),
    *(
        path(f"questions/<int:pk>/{step}/", writing.advance, {"step": step}, f"question-{step}")
        for step in ("screen", "submit", "withdraw")
    ),
    path("revisions/<int:pk>/", reading.revision, name="revision"),
    *(
        path(f"revisions/<int:pk>/{field}/", reading.image, {"field": field}, f"revision-{field}")
        for field in ("image", "rationale_image")
    ),
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", releases.new_release, name="release-new"),
    path("releases/<int:pk>/", releases.release, name="release"),
    path("releases/<int:pk>/export/", releases.export_release, name="release-export"),
]
