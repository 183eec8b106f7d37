"""The official client understands everything that the simulated provider sends."""

import json
from typing import Literal

import openai
import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent

from stumper.simulated import simulated_provider
from stumper.simulated.exchange import Prompt
from stumper.simulated.judge import judge
from stumper.simulated.sums import solve

SUM = "What is 20 + 22?"
quick = settings(derandomize=True, max_examples=50, deadline=None, database=None)


class Verdict(pydantic.BaseModel):
    extracted_final_answer: str
    reasoning: str
    correct: Literal["yes", "no"]


@pytest.fixture
def provider():
    with simulated_provider(accuracy=1) as provider:
        yield provider


@pytest.fixture
def client(provider):
    with openai.OpenAI(base_url=provider.url, api_key="test", max_retries=0) as client:
        yield client


def user(content):
    return [{"role": "user", "content": content}]


def ask(client, content, model="m", **extra):
    reply = client.chat.completions.create(model=model, messages=user(content), **extra)
    return reply.choices[0].message.content


def judge_call(response, key="Paris", alternatives=("Lutetia",)):
    case = {"question": SUM, "key": key, "alternatives": alternatives, "response": response}
    return f"Judge this.\n{json.dumps(case, ensure_ascii=False)}"


def test_a_chat_reply_is_the_same_plain_and_streamed(client):
    create = client.chat.completions.create
    plain = ChatCompletion.model_validate(create(model="m", messages=user(SUM)).to_dict())
    stream = create(
        model="m", messages=user(SUM), stream=True, stream_options={"include_usage": True}
    )
    *chunks, last = [ChatCompletionChunk.model_validate(chunk.to_dict()) for chunk in stream]

    text = plain.choices[0].message.content
    assert "\nAnswer: 42\n" in text
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == text
    assert chunks[-1].choices[0].finish_reason == "stop"
    assert last.usage.completion_tokens == plain.usage.completion_tokens


@pytest.mark.parametrize("content", [SUM, user(SUM), user([{"type": "input_text", "text": SUM}])])
def test_the_responses_api_gives_the_same_reply_as_chat(client, content):
    response = client.responses.create(model="m", input=content, instructions="Be brief.")
    assert Response.model_validate(response.to_dict()).output_text == ask(client, SUM)


@pytest.mark.parametrize(("truncate", "status"), [(0, "completed"), (1, "incomplete")])
def test_a_streamed_response_has_valid_events(provider, client, truncate, status):
    provider.options.truncate = truncate
    adapter = pydantic.TypeAdapter(ResponseStreamEvent)
    stream = client.responses.create(model="m", input=SUM, stream=True)
    events = [adapter.validate_python(event.to_dict()) for event in stream]

    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert events[-1].type == f"response.{status}"
    deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
    assert "".join(deltas) == events[-1].response.output_text
    assert bool(deltas) != truncate


def test_the_clients_stream_helper_assembles_a_response(client):
    with client.responses.stream(model="m", input=SUM) as stream:
        assert "\nAnswer: 42\n" in stream.get_final_response().output_text


def test_a_wrong_key_gets_a_401_that_does_not_repeat_it(provider, client):
    provider.options.api_key = "Secret"
    for call in (client.models.list, lambda: ask(client, SUM)):
        with pytest.raises(openai.AuthenticationError) as caught:
            call()
        assert caught.value.code == "invalid_api_key"
        assert "test" not in str(caught.value)
    assert "Answer: 42" in ask(client.with_options(api_key="Secret"), SUM)


def test_the_answer_hook_speaks_first_but_never_judges(provider, client):
    provider.options.answer = lambda model, text: text.upper() if model == "loud" else None
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}
    assert ask(client, [{"type": "text", "text": "hello"}, image], "loud") == "HELLO"
    assert "Answer: 42" in ask(client, SUM, "quiet")
    assert json.loads(ask(client, judge_call("Answer: Paris"), "loud"))["correct"] == "yes"


@pytest.mark.parametrize(
    ("response", "extracted", "correct"),
    [
        ("Answer: paris", "paris", "yes"),
        ("Answer: Rome\nNo, wait.\nExact Answer: LUTETIA \nConfidence: 5%", "LUTETIA", "yes"),
        ("Answer: 42", "42", "no"),
        ("Paris is lovely. GRADE: C", "None", "no"),
    ],
)
def test_the_judge_gives_one_verdict_however_it_is_asked(client, response, extracted, correct):
    text = judge_call(response)
    chat = client.chat.completions.parse(model="m", messages=user(text), response_format=Verdict)
    verdicts = [
        chat.choices[0].message.parsed,
        client.responses.parse(model="m", input=text, text_format=Verdict).output_parsed,
        *map(
            Verdict.model_validate_json,
            [
                ask(client, text),
                ask(client, text, response_format={"type": "json_object"}),
                client.responses.create(model="m", input=text).output_text,
            ],
        ),
    ]
    assert {(v.extracted_final_answer, v.correct) for v in verdicts} == {(extracted, correct)}


@pytest.mark.parametrize(("answer", "correct", "grade"), [(42, "yes", "C"), (43, "no", "I")])
def test_other_tools_prompts_are_judged_from_the_sum(client, answer, correct, grade):
    text = f"{SUM}\nAnswer: {answer}"
    chat = client.chat.completions.parse(model="m", messages=user(text), response_format=Verdict)
    assert chat.choices[0].message.parsed.correct == correct
    assert ask(client, f"{text}\nEnd with GRADE: C or I").endswith(f"GRADE: {grade}")


@quick
@given(st.text().filter(lambda key: key.strip() and "\n" not in key))
def test_the_judge_accepts_any_key_as_its_own_answer(key):
    verdict = judge(Prompt("m", judge_call(f"Answer: {key}", key), None, 0))
    assert json.loads(verdict)["correct"] == "yes"


@quick
@given(st.integers(), st.integers(), st.integers(), st.booleans())
def test_accuracy_decides_whether_a_sum_is_right(a, b, seed, right):
    reply = solve(f"What is {a} + {b}?", "m", seed, accuracy=right)
    assert (f"\nAnswer: {a + b}\n" in reply) == right
