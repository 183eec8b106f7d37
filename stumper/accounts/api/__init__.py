"""The API's routes for people and benchmarks, and what every app's routes take."""

from django import forms
from rest_framework.request import Request

from stumper.accounts.models import User


class ApiRequest(Request):
    user: User
    roles: set[str]  # Once `benchmark_view` has let it in.


class Search(forms.Form):
    q = forms.CharField(required=False, max_length=200, label="Text to look for")
