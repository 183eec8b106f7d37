from typing import Any

from django import forms

from curation.forms.fields import TextArea
from curation.models import Revision
from curation.models.assignments import ReviewPolicy
from reviewers.actions.chasing import GRACE
from reviewers.scales import SCALES
from stumper.accounts.models import Benchmark


class ReviewForm(forms.Form):
    score = forms.ChoiceField(choices=[(str(n), n) for n in (*SCALES[2], "unsure")])
    is_verified = forms.BooleanField(
        required=False,
        label="I verified the rationale, step by step",
        help_text="Otherwise your review says that you only skimmed it.",
    )
    feedback = TextArea(
        rows=4,
        required=False,
        label="Feedback to the author",
        help_text="Needed for a score below 3.",
    )
    note = TextArea(
        rows=2,
        required=False,
        label="Private note",
        help_text="For senior reviewers and organisers.",
    )

    def __init__(
        self, *args: Any, round_number: int, is_draft: bool = False, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.scale = [(str(score), *words) for score, words in SCALES[round_number].items()][::-1]
        if round_number == 1:
            self.scale.append(("unsure", "Unsure", "No score. Another reviewer will be asked."))
        choices = [row[:2] for row in self.scale]
        self.fields["score"] = forms.ChoiceField(choices=choices, required=not is_draft)

    def review(self) -> dict[str, Any]:
        score = self.cleaned_data["score"]
        return {**self.cleaned_data, "score": None if score == "unsure" else int(score)}


class SolutionForm(forms.Form):
    answer = forms.CharField(label="Your answer", max_length=2000, required=False)

    def __init__(self, *args: Any, revision: Revision, **options: Any) -> None:
        super().__init__(*args, **options)
        if revision.choices:
            letters = [(letter, letter) for letter, _ in revision.lettered_choices]
            self.fields["answer"] = forms.ChoiceField(
                label="Your answer", choices=letters, widget=forms.RadioSelect, required=False
            )

    def gives_up(self) -> bool:
        return "give_up" in self.data

    def clean_answer(self) -> str:
        if self.gives_up():
            return ""
        if not self.cleaned_data["answer"]:
            raise forms.ValidationError("Give an answer, or say that you cannot.")
        return str(self.cleaned_data["answer"])


class CommentForm(forms.Form):
    text = TextArea(rows=2, label="Your comment")
    is_private = forms.BooleanField(required=False, label="Hide it from the authors")


class CredentialsForm(forms.Form):
    degree = forms.CharField(
        label="Highest degree",
        max_length=200,
        help_text="With its field, institution and year, so that an organiser can check it.",
    )
    subjects = forms.CharField(
        max_length=500,
        help_text="Separated by commas, such as: topology, number theory, mathematics.",
    )
    affiliation = forms.CharField(
        max_length=200,
        required=False,
        help_text="Separate several with semicolons. Subjects and affiliation go on your profile.",
    )


class ConflictForm(forms.Form):
    party = forms.CharField(
        label="E-mail address or institution",
        max_length=254,
        help_text="You are not told whether they take part. Only an organiser can remove it.",
    )


class ReviewPolicyForm(forms.Form):
    round_1_reviews = forms.IntegerField(
        label="Scored reviews that a question needs in round 1", min_value=1, max_value=3
    )
    breaks_ties = forms.BooleanField(
        required=False, label="Ask for a third review when one of two passes and the other does not"
    )
    rule = forms.ChoiceField(
        label="A question goes to round 2 when",
        choices=ReviewPolicy.Rule.choices,
        help_text="If not, the author is asked for changes. If all say discard, it is rejected.",
    )
    pass_mark = forms.IntegerField(min_value=1, max_value=5)
    days_to_review = forms.IntegerField(
        label="Days for a review",
        min_value=1,
        max_value=365,
        help_text=f"Then comes a reminder, and {GRACE.days} days later it returns to the pool.",
    )
    solves_first = forms.BooleanField(
        required=False,
        label="Solve first: reviewers answer before they see the key",
        help_text="For assignments from now on. An answer that differs from the key is flagged.",
    )
    separates_institutions = forms.BooleanField(
        required=False, label="Nobody reviews an author from their own institution"
    )
    needs_confirmation = forms.BooleanField(
        required=False, label="Only reviewers whose degree and subjects are confirmed get questions"
    )
    shows_names = forms.BooleanField(
        required=False,
        label="Authors and reviewers see each other's names",
        help_text="For questions begun from now on. Earlier ones stay anonymous.",
    )


def review_policy_of(benchmark: Benchmark) -> dict[str, Any]:
    policy = ReviewPolicy.of(benchmark)
    stored = forms.model_to_dict(policy, list(ReviewPolicyForm.base_fields))
    return stored | {"shows_names": bool(policy.shows_names_since)}
