from django.urls import path

from stumper.inference import views

urlpatterns = [
    path("", views.endpoints, name="endpoints"),
    path("endpoints/new/", views.edit_endpoint, name="endpoint-new"),
    path("endpoints/<int:pk>/", views.edit_endpoint, name="endpoint-edit"),
    path("endpoints/<int:pk>/new/", views.new_model, name="model-new"),
    path("<int:pk>/", views.edit_model, name="model-edit"),
    path("<int:pk>/copy/", views.copy_model, name="model-copy"),
    path("<int:pk>/try/", views.try_model, name="model-try"),
    path("trials/<int:pk>/", views.trial, name="model-trial"),
]
