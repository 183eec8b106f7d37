from django.urls import path

from grading.tools import views

pages = [path("runs/grid/", views.page, name="grid")]
api = [
    path("leaderboard/grid/", views.figures, name="api-grid"),
    path("leaderboard/grid/questions/", views.questions, name="api-grid-questions"),
]
