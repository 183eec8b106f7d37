from django import forms


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, TSV, Excel, JSON, JSON Lines or Parquet; or a zip of one with its images."
    )
    accepted = forms.BooleanField(
        required=False,
        label="Enter them as accepted",
        help_text="They skip screening and review, and are marked as imported. Otherwise: drafts.",
    )
    update = forms.BooleanField(
        required=False,
        label="Update questions that have changed",
        help_text="A row whose id is here already becomes that question's new revision.",
    )
