from django.urls import path

from grading.rescoring import views

pages = [
    path("runs/corrections/", views.corrections, name="corrections"),
    path("runs/corrections/ask/", views.ask, name="corrections-ask"),
]
api = [
    path("corrections/", views.api_corrections, name="api-corrections"),
    path("corrections/ask/", views.api_ask, name="api-corrections-ask"),
]
