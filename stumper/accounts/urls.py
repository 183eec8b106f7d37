from django.urls import include, path

from stumper.accounts import views

urlpatterns = [
    path("", views.home, name="home"),
    path("setup/<slug:token>/", views.setup, name="setup"),
    path("invitations/<slug:token>/", views.invitation, name="invitation"),
    path("accounts/profile/", views.edit_profile, name="profile"),
    path("accounts/tokens/", views.api_tokens, name="api-tokens"),
    path("accounts/tokens/<int:pk>/revoke/", views.revoke_api_token, name="api-token-revoke"),
    path("accounts/", include("allauth.urls")),
    path("site/benchmarks/new/", views.new_benchmark, name="benchmark-new"),
    path("b/<slug:slug>/join/", views.join, name="benchmark-join"),
    path("b/<slug:slug>/settings/", views.benchmark_settings, name="benchmark-settings"),
    path("b/<slug:slug>/people/", views.people, name="people"),
    path("b/<slug:slug>/people/<int:pk>/", views.person, name="person"),
    path("b/<slug:slug>/people/<int:pk>/suspend/", views.suspend, name="person-suspend"),
    path("b/<slug:slug>/people/<int:pk>/reinstate/", views.reinstate, name="person-reinstate"),
    path(
        "b/<slug:slug>/invitations/<int:pk>/revoke/",
        views.revoke_invitation,
        name="invitation-revoke",
    ),
]
