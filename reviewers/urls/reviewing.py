from django.urls import path

from reviewers.views import question, reviewing

urlpatterns = [
    path("questions/<int:pk>/", question.question, name="question"),
    path("reviews/", reviewing.queue, name="review-queue"),
    path("reviews/next/<int:round_number>/", reviewing.take_next, name="review-next"),
    path("reviews/<int:pk>/", reviewing.review, name="review"),
    path("reviews/<int:pk>/decline/", reviewing.decline, name="review-decline"),
    path("settings/review/", reviewing.policy, name="review-policy"),
]
