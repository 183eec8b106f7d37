from django.urls import path

from grading.exposure import views

pages = [
    path("runs/private/exposure/", views.exposure, name="exposure"),
    path("runs/private/exposure/export/", views.export, name="exposure-export"),
]
api = [
    path("exposure/", views.api_exposure, name="api-exposure"),
    path("exposure/export/", views.api_export, name="api-exposure-export"),
]
