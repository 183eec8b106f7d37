from typing import Any

from django import forms

from curation.forms.question import TextArea
from reviewers.actions.decisions import DECISIONS
from reviewers.scales import SCALES


class ReviewForm(forms.Form):
    score = forms.ChoiceField(widget=forms.RadioSelect)
    feedback = TextArea(
        rows=4,
        required=False,
        label="Feedback to the author",
        help_text="Needed for a score below 3. Your name is not shown.",
    )
    note = TextArea(
        rows=2,
        required=False,
        label="Private note",
        help_text="For senior reviewers and organisers.",
    )

    def __init__(self, *args: Any, round_number: int, **options: Any) -> None:
        super().__init__(*args, **options)
        self.scale = [(str(score), *words) for score, words in SCALES[round_number].items()][::-1]
        if round_number == 1:
            self.scale.append(("unsure", "Unsure", "No score. Another reviewer will be asked."))
        self.fields["score"] = forms.ChoiceField(choices=[row[:2] for row in self.scale])

    def clean_score(self) -> int | None:
        score = self.cleaned_data["score"]
        return None if score == "unsure" else int(score)


class DecisionForm(forms.Form):
    outcome = forms.ChoiceField(choices=DECISIONS.items())
    revision = forms.IntegerField()
    message = TextArea(rows=2, required=False, label="Message to the author")


class ReviewPolicyForm(forms.Form):
    round_1_reviews = forms.IntegerField(
        label="Scored reviews that a question needs in round 1",
        min_value=1,
        max_value=3,
        help_text="A mean of 3 or more goes to round 2. If all say discard, it is rejected. "
        "Otherwise the author is asked for changes.",
    )
