from django.urls import path

from grading.publishing import views

pages = [
    path("runs/leaderboard/published/", views.publications, name="publications"),
    path("runs/leaderboard/publish/", views.publish, name="publish"),
    path("runs/leaderboard/published/<int:pk>/withdraw/", views.retract, name="unpublish"),
]
api = [
    path("publications/", views.api_publications, name="api-publications"),
    path("publications/<int:pk>/withdraw/", views.api_withdraw, name="api-unpublish"),
]
visitor_pages = [
    path("", views.visit, name="public-leaderboards"),
    path("<int:pk>/", views.visit, name="public-leaderboard"),
    path("<int:pk>/json/", views.visit_json, name="public-leaderboard-json"),
]
