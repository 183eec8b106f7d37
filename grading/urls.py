from django.urls import path

from grading.actions.runs import COMMANDS
from grading.views import attempts, audits, downloads, rankings, runs

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/new/", runs.new_run, name="run-new"),
    path("runs/estimate/", runs.estimate, name="run-estimate"),
    path("runs/import/", runs.import_run, name="run-import"),
    path("runs/leaderboard/", rankings.leaderboard, name="leaderboard"),
    path("runs/leaderboard/export/<slug:name>/", downloads.leaderboard, name="leaderboard-export"),
    path("runs/compare/", rankings.compare, name="run-compare"),
    path("runs/audits/<int:pk>/", audits.audit, name="audit"),
    path("runs/audits/<int:pk>/end/", audits.end, name="audit-end"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/progress/", runs.progress, name="run-progress"),
    *(path(f"runs/<int:pk>/{c}/", runs.steer, {"command": c}, f"run-{c}") for c in COMMANDS),
    path("runs/<int:pk>/judge/", runs.judge, name="run-judge"),
    path("runs/<int:pk>/audits/", audits.audits, name="run-audits"),
    path("runs/<int:pk>/attempts/", attempts.attempts, name="run-attempts"),
    path("runs/<int:pk>/attempts/<int:attempt_pk>/", attempts.attempt, name="run-attempt"),
    path("runs/<int:pk>/export/<slug:name>/", downloads.run, name="run-export"),
]
