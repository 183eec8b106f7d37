from django.urls import path

from grading.exposure import views as exposure
from grading.private import api as private_api
from grading.private import views
from grading.publishing import views as publishing
from grading.rescoring import views as rescoring

pages = [
    path("runs/private/", views.private_sets, name="private-sets"),
    path("runs/private/quota/", views.quota, name="private-quota"),
    path("runs/private/exposure/", exposure.exposure, name="exposure"),
    path("runs/private/exposure/export/", exposure.export, name="exposure-export"),
    path("runs/leaderboard/training-data/", views.training_data, name="training-data"),
    path("runs/leaderboard/training-data/retract/", views.retract, name="training-data-retract"),
    path("runs/leaderboard/published/", publishing.publications, name="publications"),
    path("runs/leaderboard/publish/", publishing.publish, name="publish"),
    path("runs/leaderboard/published/<int:pk>/withdraw/", publishing.retract, name="unpublish"),
    path("runs/corrections/", rescoring.corrections, name="corrections"),
    path("runs/corrections/ask/", rescoring.ask, name="corrections-ask"),
]
api = [
    path("private/runs/", private_api.runs, name="api-private-runs"),
    path("private/quota/", private_api.quota, name="api-private-quota"),
    path("exposure/", exposure.api_exposure, name="api-exposure"),
    path("exposure/export/", exposure.api_export, name="api-exposure-export"),
    path("training-data/", private_api.training_data, name="api-training-data"),
    path("publications/", publishing.api_publications, name="api-publications"),
    path("publications/<int:pk>/withdraw/", publishing.api_withdraw, name="api-unpublish"),
    path("corrections/", rescoring.api_corrections, name="api-corrections"),
    path("corrections/ask/", rescoring.api_ask, name="api-corrections-ask"),
]
visitor_pages = [
    path("", publishing.visit, name="public-leaderboards"),
    path("<int:pk>/", publishing.visit, name="public-leaderboard"),
    path("<int:pk>/json/", publishing.visit_json, name="public-leaderboard-json"),
]
