from django.urls import path

from grading.private import api as private_api
from grading.private import views

pages = [
    path("runs/private/", views.private_sets, name="private-sets"),
    path("runs/private/quota/", views.quota, name="private-quota"),
    path("runs/leaderboard/training-data/", views.training_data, name="training-data"),
    path("runs/leaderboard/training-data/retract/", views.retract, name="training-data-retract"),
]
api = [
    path("private/runs/", private_api.runs, name="api-private-runs"),
    path("private/quota/", private_api.quota, name="api-private-quota"),
    path("training-data/", private_api.training_data, name="api-training-data"),
]
