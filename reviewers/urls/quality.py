from django.urls import path

from reviewers.views import audits, quality

urlpatterns = [
    path("quality/", quality.statistics, name="review-quality"),
    path("quality/promote/<int:pk>/", quality.promote, name="reviewer-promote"),
    path("quality/audits/", audits.audits, name="audits"),
    path("quality/audits/<int:pk>/", audits.sample, name="audit-sample"),
    path("quality/audits/<int:pk>/assign/", audits.find_auditors, name="audit-assign"),
    path("quality/audits/cases/<int:pk>/", audits.case, name="audit-case"),
    path("quality/audits/cases/<int:pk>/decline/", audits.decline, name="audit-decline"),
]
