import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from stumper.inference.models import Endpoint
from tests.factories import make_model, make_question, work

QUESTION = {"answer": "4", "rationale": "Count.", "subject": "Counting", "category": "Math"}


def test_a_bad_image_is_refused_and_the_text_is_kept(client, benchmark, contributor):
    client.force_login(contributor)
    values = {**QUESTION, "text": "How many?", "image": SimpleUploadedFile("a.png", b"not one")}
    page = client.post(reverse("question-new", args=[benchmark.slug]), values)
    assert "image" in page.context["form"].errors
    assert "How many?" in page.text
    assert not benchmark.questions.exists()


def test_a_second_tab_does_not_overwrite_the_first_unannounced(client, benchmark, contributor):
    question = make_question(benchmark, contributor)
    client.force_login(contributor)
    url = reverse("question-edit", args=[benchmark.slug, question.pk])
    client.post(url, {**QUESTION, "text": "From the first tab", "based_on": 1})
    page = client.post(url, {**QUESTION, "text": "From the second tab", "based_on": 1})
    question.refresh_from_db()
    assert question.current.text == "From the first tab"
    assert "Revision 2 was saved while you were editing" in page.text
    assert "From the second tab" in page.text


def test_a_bad_row_is_named_and_nothing_is_imported(client, benchmark, organiser):
    client.force_login(organiser)
    upload = SimpleUploadedFile("set.csv", b"question,answer\nOne?,1\nTwo?,\n")
    page = client.post(
        reverse("questions-import", args=[benchmark.slug]), {"file": upload}, follow=True
    )
    assert "<td>The answer is missing.</td><td>3</td>" in page.text
    assert not benchmark.questions.exists()


def test_a_key_typed_in_place_of_its_variable_is_not_stored(client, administrator):
    client.force_login(administrator)
    values = {"name": "A", "base_url": "http://127.0.0.1:1/v1", "key_variable": "sk-abc123"}
    assert "not the key itself" in client.post(reverse("endpoint-new"), values).text
    assert not Endpoint.objects.exists()


@pytest.mark.parametrize(
    ("key", "said"), [("the-right-key", "It works"), ("wrong", "refused the API key")]
)
def test_trying_a_model_says_how_it_went(client, administrator, provider, monkeypatch, key, said):
    provider.options.api_key = "the-right-key"
    monkeypatch.setenv("TRIAL_KEY", key)
    endpoint = Endpoint.objects.create(name="A", base_url=provider.url, key_variable="TRIAL_KEY")
    model = make_model(provider, endpoint=endpoint)
    client.force_login(administrator)
    trial = client.post(reverse("model-try", args=[model.pk]))["Location"]
    work()
    assert said in client.get(trial).text
