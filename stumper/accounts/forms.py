from typing import Any, cast

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from stumper.accounts.access import benchmarks_for
from stumper.accounts.models import ApiToken, Benchmark, Role, User


class SetupForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=200)
    email = forms.EmailField(label="E-mail address", max_length=254)
    password = forms.CharField(
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        strip=False,
        validators=[validate_password],
        help_text="At least 10 characters.",
    )
    benchmark_name = forms.CharField(label="Name of your first benchmark", max_length=200)


class SignupDetailsForm(forms.Form):
    """What allauth's sign-up form asks beside the address and password."""

    name = forms.CharField(label="Your name", max_length=200)
    affiliation = forms.CharField(max_length=200, required=False)
    field_order = ["name", "affiliation", "email", "password1"]

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.affiliation = self.cleaned_data["affiliation"]
        user.save()


class ProfileForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["name", "affiliation", "subjects"]


class NameForm(forms.Form):
    name = forms.CharField(max_length=100)


class TokenForm(NameForm):
    scope = forms.ChoiceField(label="It may", choices=ApiToken.Scope.choices)
    benchmark: forms.Field = forms.ModelChoiceField(
        None, required=False, empty_label="All of yours"
    )
    days = forms.IntegerField(
        label="Days until it expires",
        required=False,
        initial=90,
        min_value=1,
        max_value=3650,
        help_text="Empty for never.",
    )

    def __init__(self, *, user: User, **options: Any) -> None:
        super().__init__(**options)
        cast(forms.ModelChoiceField, self.fields["benchmark"]).queryset = benchmarks_for(user)
        if not user.is_administrator:
            scopes = [each for each in ApiToken.Scope.choices if each[0] != ApiToken.Scope.METRICS]
            cast(forms.ChoiceField, self.fields["scope"]).choices = scopes


class BenchmarkForm(forms.ModelForm):
    class Meta:
        model = Benchmark
        fields = ["name", "description", "guidelines", "is_open", "requires_second_factor"]
        widgets = {"description": forms.Textarea({"rows": 2})}


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(
        choices=Role.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With no role, the person leaves the benchmark. Their work stays.",
    )


class SuspensionForm(forms.Form):
    reason = forms.CharField(
        max_length=1000, widget=forms.Textarea({"rows": 3}), help_text="The person will read this."
    )


class InvitationForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    uses = forms.IntegerField(
        label="People who can use it", min_value=1, max_value=10_000, initial=1
    )
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=365, initial=14)
