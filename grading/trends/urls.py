from django.urls import path

from grading.trends import api as routes
from grading.trends import views

pages = [
    path("runs/saturation/", views.saturation, name="saturation"),
    path("runs/saturation/export/", views.difficulty, name="difficulty-export"),
    path("runs/drift/", views.drift, name="drift"),
    path("runs/plots/<slug:name>/", views.plot, name="trend-plot"),
]
api = [
    path("saturation/", routes.saturation, name="api-saturation"),
    path("difficulty/", routes.difficulty, name="api-difficulty"),
    path("drift/", routes.drift, name="api-drift"),
    path("plots/<slug:name>/", routes.plot, name="api-trend-plot"),
]
