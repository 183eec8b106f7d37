from django.urls import path

from curation.content import IMAGE_FIELDS
from curation.views import call, coauthors, editor, reading, writing

urlpatterns = [
    path("settings/call/", call.call_settings, name="call-settings"),
    path("settings/call/extend/", call.extend, name="call-extend"),
    path("guidelines/accept/", call.accept_terms, name="terms-accept"),
    path("questions/", reading.questions, name="questions"),
    path("questions/new/", editor.editor, name="question-new"),
    path("questions/new/autosave/", editor.autosave, name="question-new-autosave"),
    path("questions/images/<str:signed>/", editor.kept_image, name="kept-image"),
    path("questions/unfinished/<uuid:pk>/discard/", editor.discard, name="autosave-discard"),
    path("questions/export/", reading.export_questions, name="questions-export"),
    path("questions/<int:pk>/edit/", editor.editor, name="question-edit"),
    path("questions/<int:pk>/edit/autosave/", editor.autosave, name="question-edit-autosave"),
    path("questions/<int:pk>/coauthors/", coauthors.invite, name="coauthor-add"),
    path(
        "questions/<int:pk>/coauthors/<int:user_id>/",
        coauthors.remove,
        name="coauthor-remove",
    ),
    path(
        "questions/<int:pk>/invited/<int:invitation_id>/",
        coauthors.uninvite,
        name="coauthor-uninvite",
    ),
    path("questions/invitations/<int:pk>/", coauthors.invitation, name="coauthor-invitation"),
    *(
        path(f"questions/<int:pk>/{step}/", writing.advance, {"step": step}, f"question-{step}")
        for step in ("screen", "submit", "withdraw")
    ),
    path("revisions/<int:pk>/", reading.revision, name="revision"),
    *(
        path(f"revisions/<int:pk>/{field}/", reading.image, {"field": field}, f"revision-{field}")
        for field in IMAGE_FIELDS
    ),
]
