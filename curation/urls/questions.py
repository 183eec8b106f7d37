from django.urls import path

from curation.views import reading, writing

urlpatterns = [
    path("questions/", reading.questions, name="questions"),
    path("questions/new/", writing.new_question, name="question-new"),
    path("questions/preview/", writing.preview, name="question-preview"),
    path("questions/export/", reading.export_questions, name="questions-export"),
    path("questions/<int:pk>/edit/", writing.edit_question, name="question-edit"),
    *(
        path(f"questions/<int:pk>/{step}/", writing.advance, {"step": step}, f"question-{step}")
        for step in ("screen", "submit", "withdraw")
    ),
    path("revisions/<int:pk>/", reading.revision, name="revision"),
    *(
        path(f"revisions/<int:pk>/{field}/", reading.image, {"field": field}, f"revision-{field}")
        for field in ("image", "rationale_image")
    ),
]
