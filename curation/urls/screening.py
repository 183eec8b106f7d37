from django.urls import path

from curation.views import screening as views

urlpatterns = [
    path("models/", views.models, name="benchmark-models"),
    path("questions/<int:pk>/screening/", views.screening, name="question-screening"),
    path("questions/<int:pk>/dispute/<int:attempt_id>/", views.new_dispute, name="dispute-new"),
    path("screening/", views.funnel, name="screening"),
    path("screening/limits/", views.limits, name="screening-limits"),
    path("screening/disputes/", views.disputes, name="screening-disputes"),
    path("screening/disputes/<int:pk>/", views.dispute, name="screening-dispute"),
    path("screening/pools/", views.pools, name="screening-pools"),
    path("screening/pools/submit/", views.submit_passed, name="screening-pools-submit"),
    path("screening/pools/<int:pk>/", views.pool, name="screening-pool"),
    *(
        path(f"screening/pools/<int:pk>/{c}/", views.steer, {"command": c}, f"screening-pool-{c}")
        for c in ("pause", "resume")
    ),
]
