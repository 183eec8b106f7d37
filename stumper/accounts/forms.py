from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from stumper.accounts.models import Benchmark, Role, User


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


class BenchmarkForm(forms.ModelForm):
    class Meta:
        model = Benchmark
        fields = ["name", "description", "guidelines", "is_open"]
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
