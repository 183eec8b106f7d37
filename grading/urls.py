from django.urls import path

from grading.actions.runs import COMMANDS
from grading.views import runs

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/new/", runs.new_run, name="run-new"),
    path("runs/estimate/", runs.estimate, name="run-estimate"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/progress/", runs.progress, name="run-progress"),
    *(path(f"runs/<int:pk>/{c}/", runs.steer, {"command": c}, f"run-{c}") for c in COMMANDS),
    path("runs/<int:pk>/attempts/", runs.attempts, name="run-attempts"),
    path("runs/<int:pk>/attempts/<int:attempt_pk>/", runs.attempt, name="run-attempt"),
    path("runs/<int:pk>/export/<slug:name>/", runs.export, name="run-export"),
]
