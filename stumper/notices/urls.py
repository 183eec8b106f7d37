from django.urls import path

from stumper.notices import views

urlpatterns = [
    path("", views.inbox, name="notices"),
    path("<int:pk>/", views.open_notice, name="notice"),
    path("read/<int:pk>/", views.read_up_to, name="notices-read"),
]
