from django import forms

from stumper.notices.models import Frequency


class MailForm(forms.Form):
    frequency = forms.ChoiceField(
        label="Send my notices by e-mail",
        choices=Frequency,
        widget=forms.RadioSelect,
        help_text="Urgent notices, such as a change to your payout details, are always sent.",
    )
