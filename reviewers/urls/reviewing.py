from django.urls import path

from reviewers.views import credentials, organising, question, reviewing

urlpatterns = [
    path("questions/<int:pk>/", question.question, name="question"),
    path("reviews/", reviewing.queue, name="review-queue"),
    path("reviews/next/<int:round_number>/", reviewing.take_next, name="review-next"),
    path("reviews/<int:pk>/", reviewing.review, name="review"),
    path("reviews/<int:pk>/image/", reviewing.image, name="review-image"),
    path("reviews/<int:pk>/draft/", reviewing.draft, name="review-draft"),
    path("reviews/<int:pk>/decline/", reviewing.decline, name="review-decline"),
    path("reviews/credentials/", credentials.mine, name="review-credentials"),
    path("reviews/reviewers/", credentials.reviewers, name="reviewers"),
    path("reviews/reviewers/<int:pk>/confirm/", credentials.confirm, name="reviewer-confirm"),
    path("reviews/conflicts/<int:pk>/remove/", credentials.remove, name="conflict-remove"),
    path("reviews/assign/", organising.assign, name="review-assign"),
    path("reviews/decide/", organising.decide, name="review-decide"),
    path("settings/review/", organising.policy, name="review-policy"),
]
