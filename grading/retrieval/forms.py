"""The forms of the pages, which check the API's input too."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms

from curation.forms.fields import Lines
from grading.retrieval.access import live_datasets_of, offered_rankers
from grading.retrieval.actions.datasets import (
    LONGEST_DESCRIPTION,
    LONGEST_NAME,
    MOST_SAMPLES,
    import_dataset,
)
from grading.retrieval.actions.rankers import built_in_bm25
from grading.retrieval.actions.runs import start_runs, upload_run
from grading.retrieval.methods import beir
from grading.retrieval.methods.data import DEPTH
from grading.retrieval.methods.local import usual_prefixes
from grading.retrieval.models import RERANKERS, Dataset, Kind, Ranker, Run
from grading.retrieval.sources import reading
from stumper.accounts.models import Benchmark, User
from stumper.inference.access import offered_endpoints
from stumper.web import on_disk

PARTS = ("corpus", "queries", "qrels")


class Several(forms.TypedMultipleChoiceField):
    """Rows to tick, each with its label. The API sends a list of their ids."""

    widget = forms.CheckboxSelectMultiple
    takes_list = True

    def __init__(self, labels: Mapping[Any, str], **options: Any) -> None:
        rows = {str(row.pk): row for row in labels}
        choices = [(pk, labels[row]) for pk, row in rows.items()]
        super().__init__(choices=choices, coerce=lambda pk: rows[str(pk)], **options)


class DescriptionForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    description = forms.CharField(
        required=False, max_length=LONGEST_DESCRIPTION, widget=forms.Textarea({"rows": 3})
    )
    groups = Lines(rows=2, required=False, help_text="One on each line, such as legal or German.")
    language = forms.CharField(
        initial="en",
        required=False,
        max_length=20,
        help_text="A code such as en, de or ja, or none. BM25 takes its stems and stop words.",
    )
    sample_ids = Lines(
        rows=2,
        label="Samples",
        required=False,
        help_text=f"Up to {MOST_SAMPLES} query ids, one on each line. Researchers see these "
        "queries and their relevant documents, even if the set is private.",
    )

    def clean_language(self) -> str:
        return self.cleaned_data["language"] or "en"


def description_of(dataset: Dataset) -> dict[str, Any]:
    return {name: getattr(dataset, name) for name in DescriptionForm.base_fields}


class ImportForm(DescriptionForm):
    ADVANCED = ["split", "sample_ids"]
    field_order = ["name", "access", "file", *PARTS]

    access = forms.ChoiceField(
        choices=[
            ("private", "Private: researchers see its statistics, description, samples and totals"),
            ("open", "Open: researchers see its queries and results. This cannot be undone"),
        ],
        initial="private",
        required=False,
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        label="A zip of its BEIR folder", required=False, help_text="Or choose its three files."
    )
    corpus = forms.FileField(required=False, help_text="With _id, title and text.")
    queries = forms.FileField(required=False, help_text="With _id and text.")
    qrels = forms.FileField(label="Judgements", required=False, help_text="BEIR’s or TREC’s qrels.")
    split = forms.CharField(
        required=False, max_length=100, help_text="Of the judgements in a zip. By default, test."
    )

    def clean(self) -> None:
        given = {name for name in ("file", *PARTS) if name in self.files}
        if given not in ({"file"}, set(PARTS)):
            raise forms.ValidationError("Give either a zip, or a corpus, queries and judgements.")

    def save(self, actor: User, benchmark: Benchmark) -> Dataset:
        values = {name: self.cleaned_data[name] for name in DescriptionForm.base_fields}
        values["is_private"] = self.cleaned_data["access"] != "open"
        with self._contents() as contents:
            return import_dataset(actor=actor, benchmark=benchmark, contents=contents, **values)

    @contextmanager
    def _contents(self) -> Iterator[beir.Dataset]:
        if archive := self.cleaned_data["file"]:
            with reading(archive, self.cleaned_data["split"] or None) as contents:
                yield contents
            return
        with TemporaryDirectory() as folder:
            paths = []
            for part in PARTS:  # Under names that tell the files apart in a message.
                with on_disk(self.cleaned_data[part]) as path:
                    paths.append(path.rename(Path(folder, part + path.suffix)))
            corpus, queries, qrels = paths
            yield beir.read_dataset(corpus, queries, qrels)


class StartForm(forms.Form):
    def __init__(self, *args: Any, benchmark: Benchmark, **options: Any) -> None:
        super().__init__(*args, **options)
        self.rankers = {str(ranker.pk): ranker for ranker in offered_rankers()}
        named = [(pk, f"{r} · {r.get_kind_display()}") for pk, r in self.rankers.items()]
        self.fields["model"] = forms.ChoiceField(
            choices=[("bm25", "BM25"), *named],
            help_text="The administrator adds models. A private set needs an organiser’s approval.",
        )
        labels = {each: f"{each} ({each.access})" for each in live_datasets_of(benchmark)}
        self.fields["datasets"] = Several(labels, label="Data sets")

    def save(self, actor: User) -> list[Run]:
        ranker = self.rankers.get(self.cleaned_data["model"]) or built_in_bm25(actor)
        return start_runs(actor=actor, datasets=self.cleaned_data["datasets"], ranker=ranker)


class UploadForm(forms.Form):
    name = forms.CharField(
        label="System",
        max_length=LONGEST_NAME,
        help_text="Use one name for all its data sets. A later file replaces an earlier one.",
    )
    file = forms.FileField(
        label="TREC run file", help_text="Lines of: query, Q0, document, rank, score, run name."
    )

    def save(self, actor: User, dataset: Dataset) -> Run:
        with on_disk(self.cleaned_data["file"]) as path:
            return upload_run(
                actor=actor, dataset=dataset, name=self.cleaned_data["name"], path=path
            )


class RunChoice(forms.ModelChoiceField):
    def label_from_instance(self, run: Any) -> str:
        return f"{run.ranker}, run {run.pk}"


class FirstStageForm(forms.Form):
    depth = forms.IntegerField(label="Documents for each query", min_value=1, max_value=DEPTH)

    def __init__(self, *args: Any, dataset: Dataset, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial = {"run": dataset.first_stage_id, "depth": dataset.depth}
        runs = dataset.runs.filter(state=Run.State.FINISHED, first_stage=None)
        run = RunChoice(runs.select_related("ranker").order_by("pk"), empty_label=None)
        self.fields = {"run": run, **self.fields}


class ApprovalForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        labels = {each: f"{each}, at {each.place}" for each in offered_rankers()}
        self.fields["models"] = Several(labels, label="Approved models", required=False)


class RankerForm(forms.ModelForm):
    ADVANCED = ["query_prefix", "document_prefix", "batch_size", "most_characters", "revision"]

    class Meta:
        model = Ranker
        fields = [
            *("kind", "endpoint", "model_id", "name"),
            *("query_prefix", "document_prefix", "batch_size", "most_characters", "revision"),
        ]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        fields: dict[str, Any] = self.fields
        fields["kind"].choices = [c for c in Kind.choices if c[0] not in (Kind.BM25, Kind.UPLOADED)]
        fields["endpoint"].queryset = offered_endpoints().order_by("name")
        fields["endpoint"].empty_label = "None: it is a local model"
        fields["query_prefix"].strip = fields["document_prefix"].strip = False

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        is_given = values.get("query_prefix") or values.get("document_prefix")
        if not is_given and values.get("kind") not in RERANKERS:
            usual = usual_prefixes(values.get("model_id", ""))
            values["query_prefix"], values["document_prefix"] = usual
        return values
