from django.urls import path

from curation.actions.amendments import SETTLEMENTS, STEPS
from curation.content import IMAGE_FIELDS
from reviewers.errata import api as calls
from reviewers.errata import views

pages = [
    path("errata/", views.errata, name="errata"),
    path("errata/new/<int:pk>/", views.new_report, name="error-report-new"),
    path("errata/<int:pk>/", views.report, name="error-report"),
    path("errata/<int:pk>/decline/", views.decline, name="error-report-decline"),
    path("errata/<int:pk>/bounty/", views.bounty, name="error-report-bounty"),
    path("questions/<int:pk>/correct/", views.correct, name="question-correct"),
    *(path(f"questions/<int:pk>/{s}/", views.amend, {"step": s}, f"question-{s}") for s in STEPS),
    *(
        path(f"proposals/<int:pk>/{s}/", views.settle, {"step": s}, f"correction-{s}")
        for s in SETTLEMENTS
    ),
    *(
        path(f"proposals/<int:pk>/{f}/", views.proposed_image, {"field": f}, f"correction-{f}")
        for f in IMAGE_FIELDS
    ),
]
api = [
    path("reports/", calls.reports),
    path("reports/<int:pk>/", calls.report),
    path("reports/<int:pk>/answer/", calls.answer),
    path("reports/<int:pk>/rule/", calls.rule),
    path("reports/<int:pk>/decline/", calls.decline),
    path("reports/<int:pk>/bounty/", calls.bounty),
    path("releases/<int:pk>/errata/", calls.release_errata),
    path("questions/<int:pk>/correct/", calls.correct),
    *(path(f"questions/<int:pk>/{step}/", calls.amend, {"step": step}) for step in STEPS),
    path("proposals/", calls.corrections),
    *(path(f"proposals/<int:pk>/{step}/", calls.settle, {"step": step}) for step in SETTLEMENTS),
]
