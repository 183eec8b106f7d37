"""Well-known providers: their starting values, and where they differ from OpenAI."""

from dataclasses import dataclass, field
from typing import Any

from stumper.errors import InputError
from stumper.inference.models import ModelConfig


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    key_variable: str = ""
    token_parameter: str = "max_tokens"
    stream: bool = True
    # Local servers queue calls rather than refuse them, so their limit cannot be found.
    max_in_flight: int | None = None
    always: dict[str, Any] = field(default_factory=dict)  # Sent with every call.
    web_search: dict[str, Any] | None = None  # Its own way to ask for that.
    ignores: tuple[str, ...] = ()  # Settings that have no effect on its Chat Completions.


PRESETS = {
    "openai": Preset(
        "OpenAI",
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        token_parameter="max_completion_tokens",
        always={"store": False},  # A project may be set to log every call.
    ),
    "anthropic": Preset(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        ignores=("reasoning_effort", "web_search"),
    ),
    "gemini": Preset(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"
    ),
    "openrouter": Preset(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        # It would cut the middle out of a question that is too long for a small model.
        always={"plugins": [{"id": "context-compression", "enabled": False}]},
        web_search={"plugins": [{"id": "web"}]},
    ),
    "deepseek": Preset(
        "DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", ignores=("web_search",)
    ),
    "vllm": Preset("vLLM", "http://localhost:8000/v1"),
    "llama.cpp": Preset("llama.cpp", "http://localhost:8080/v1", max_in_flight=4),
    "ollama": Preset("Ollama", "http://localhost:11434/v1", max_in_flight=4),
}
_BY_URL = {preset.base_url: preset for preset in PRESETS.values()}
_UNKNOWN = Preset("", "", stream=False)


def preset_at(base_url: str) -> Preset:
    return _BY_URL.get(base_url, _UNKNOWN)


def model_defaults(base_url: str) -> dict[str, str | bool]:
    preset = preset_at(base_url)
    return {"token_parameter": preset.token_parameter, "stream": preset.stream}


def refuse_ignored_settings(model: ModelConfig) -> None:
    """Results would otherwise be published under a setting that had no effect."""
    preset = preset_at(model.endpoint.base_url)
    for name in preset.ignores:
        if getattr(model, name) and model.api == ModelConfig.Api.CHAT:
            raise InputError(
                f"{preset.name} would ignore the {name.replace('_', ' ')} setting. "
                "Leave it out, or give the provider's own option as an extra parameter."
            )
