"""The API for runs, verdicts and leaderboards."""

from django.urls import path

from grading.actions.runs import COMMANDS
from grading.api import rankings, runs, verdicts
from grading.exports import FORMATS
from grading.exports.boards import BOARD_FORMATS
from grading.forms import BoardForm
from grading.views import downloads
from stumper.rest import File, get, route

ATTEMPT = "runs/<int:pk>/attempts/<int:attempt_pk>"

export_run = route(get("Export a run", File.of(FORMATS)))(downloads.run)
export_board = route(get("Export the leaderboard", File.of(BOARD_FORMATS), query=BoardForm))(
    downloads.leaderboard
)

urlpatterns = [
    path("models/", runs.models, name="api-models"),
    path("runs/", runs.runs, name="api-runs"),
    path("runs/estimate/", runs.estimate, name="api-run-estimate"),
    path("runs/import/", runs.import_run, name="api-run-import"),
    path("runs/compare/", rankings.compare, name="api-run-compare"),
    path("runs/<int:pk>/", runs.run, name="api-run"),
    *(path(f"runs/<int:pk>/{c}/", runs.steer, {"command": c}, f"api-run-{c}") for c in COMMANDS),
    path("runs/<int:pk>/calibration/", runs.calibration, name="api-run-calibration"),
    path("runs/<int:pk>/breakdown/", runs.breakdown, name="api-run-breakdown"),
    path("runs/<int:pk>/judge/", runs.judge, name="api-run-judge"),
    path("runs/<int:pk>/export/<slug:name>/", export_run, name="api-run-export"),
    path("runs/<int:pk>/attempts/", verdicts.attempts, name="api-run-attempts"),
    path(f"{ATTEMPT}/", verdicts.attempt, name="api-run-attempt"),
    path(f"{ATTEMPT}/verdict/", verdicts.verdict, name="api-run-verdict"),
    path("runs/<int:pk>/audits/", verdicts.audits, name="api-run-audits"),
    path("audits/<int:pk>/", verdicts.audit, name="api-audit"),
    path("audits/<int:pk>/end/", verdicts.end, name="api-audit-end"),
    path("leaderboard/", rankings.leaderboard, name="api-leaderboard"),
    path("leaderboard/export/<slug:name>/", export_board, name="api-leaderboard-export"),
]
