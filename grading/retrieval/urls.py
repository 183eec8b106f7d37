from django.urls import path

from grading.retrieval import api as calls
from grading.retrieval.actions.datasets import CHANGES
from grading.retrieval.actions.runs import STEERING
from grading.retrieval.views import boards, datasets, rankers, runs

SET, RUN = "retrieval/datasets/<int:pk>", "retrieval/runs/<int:pk>"
TABLE = "retrieval/rerankers/<int:pk>"

pages = [
    path("retrieval/", boards.board, name="retrieval"),
    path("retrieval/export/<slug:name>/", boards.export, name="retrieval-export"),
    path("retrieval/publish/", boards.publish, name="retrieval-publish"),
    path("retrieval/rerankers/", boards.rerankers, name="retrieval-rerankers"),
    path(f"{TABLE}/", boards.rerankers, name="retrieval-rerankers"),
    path(f"{TABLE}/export/<slug:name>/", boards.export, name="retrieval-export"),
    path(f"{TABLE}/publish/", boards.publish, name="retrieval-publish"),
    path("retrieval/approvals/", datasets.approvals, name="retrieval-approvals"),
    path("retrieval/datasets/", datasets.datasets, name="retrieval-datasets"),
    path("retrieval/datasets/import/", datasets.import_dataset, name="retrieval-import"),
    path(f"{SET}/", datasets.dataset, name="retrieval-dataset"),
    path(f"{SET}/edit/", datasets.edit, name="retrieval-edit"),
    *(path(f"{SET}/{c}/", datasets.change, {"command": c}, f"dataset-{c}") for c in CHANGES),
    path(f"{SET}/first-stage/", datasets.first_stage, name="retrieval-first-stage"),
    path(f"{SET}/exposures/", datasets.exposures, name="retrieval-exposures"),
    path(f"{SET}/upload/", runs.upload, name="retrieval-upload"),
    path("retrieval/runs/", runs.runs, name="retrieval-runs"),
    path("retrieval/runs/new/", runs.start, name="retrieval-start"),
    path(f"{RUN}/", runs.run, name="retrieval-run"),
    *(path(f"{RUN}/{c}/", runs.steer, {"command": c}, f"retrieval-{c}") for c in STEERING),
    path(f"{RUN}/queries/", runs.queries, name="retrieval-queries"),
    path(f"{RUN}/trec/", runs.export, name="retrieval-trec"),
]
site_pages = [
    path("", rankers.rankers, name="retrieval-models"),
    path("<int:pk>/retire/", rankers.retire, name="retrieval-retire"),
]
site_api = [path("", calls.rankers), path("<int:pk>/retire/", calls.retire)]
api = [
    path("retrieval/", calls.board),
    path("retrieval/export/<slug:name>/", calls.export_board),
    path("retrieval/publish/", calls.publish),
    path(f"{TABLE}/", calls.rerankers),
    path(f"{TABLE}/export/<slug:name>/", calls.export_rerankers),
    path(f"{TABLE}/publish/", calls.publish),
    path("retrieval/models/", calls.models),
    path("retrieval/datasets/", calls.datasets),
    path(f"{SET}/", calls.dataset),
    *(path(f"{SET}/{c}/", calls.change, {"command": c}) for c in CHANGES),
    path(f"{SET}/first-stage/", calls.first_stage),
    path(f"{SET}/exposures/", calls.exposures),
    path(f"{SET}/upload/", calls.upload),
    path("retrieval/runs/", calls.runs),
    path(f"{RUN}/", calls.run),
    *(path(f"{RUN}/{c}/", calls.steer, {"command": c}) for c in STEERING),
    path(f"{RUN}/queries/", calls.queries),
    path(f"{RUN}/trec/", calls.export_run),
]
