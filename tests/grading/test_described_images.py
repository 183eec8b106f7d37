import json

import pytest

from grading.actions.runs import start_run
from grading.conditions import conditions_of
from stumper.errors import InputError
from stumper.images import clean_image
from tests.factories import make_content, make_model, make_release, work
from tests.pictures import png


def release_with(benchmark, organiser, description):
    text, image = "What is 1 + 1? See the figure.", clean_image(png())
    pictured = make_content(text=text, answer="2", image=image, image_description=description)
    return make_release(benchmark, organiser, [pictured, make_content(text="What is 2 + 2?")])


def test_a_text_model_gets_descriptions_and_the_run_says_so(benchmark, organiser, provider):
    model = make_model(provider, benchmark)
    release = release_with(benchmark, organiser, "A red square")
    run = start_run(actor=organiser, release=release, model=model, describe_images=True)
    work()
    sent = json.dumps(provider.requests)
    assert ("Image: A red square" in sent, "base64" in sent) == (True, False)
    assert conditions_of(run)["Questions"] == "All, with descriptions in place of images"

    plain = start_run(actor=organiser, release=release, model=model)
    assert (plain.is_text_only, run.is_text_only) == (True, False)
    assert plain.prompt != run.prompt


def test_another_description_is_another_question(benchmark, organiser, provider):
    model = make_model(provider, benchmark)
    for description in ("A red square", "A blue square"):
        release = release_with(benchmark, organiser, description)
        start_run(actor=organiser, release=release, model=model, describe_images=True)
        work()
    assert len(provider.requests) == 3
    assert "A blue square" in json.dumps(provider.requests[-1])


def test_an_image_is_never_just_left_out(benchmark, organiser, provider):
    release, model = release_with(benchmark, organiser, ""), make_model(provider, benchmark)
    with pytest.raises(InputError, match="without a description: 1"):
        start_run(actor=organiser, release=release, model=model, describe_images=True)
