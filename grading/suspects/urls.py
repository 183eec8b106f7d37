from django.urls import path

from grading.suspects import views

pages = [path("errata/check/", views.check, name="errata-check")]
api = [path("reports/check/", views.api_check)]
