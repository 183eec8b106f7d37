"""Starting values for well-known providers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    key_variable: str = ""
    token_parameter: str = "max_tokens"
    stream: bool = True
    # Local servers queue calls rather than refuse them, so their limit cannot be found.
    max_in_flight: int | None = None


PRESETS = {
    "openai": Preset(
        "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "max_completion_tokens"
    ),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Preset(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"
    ),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "deepseek": Preset("DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "vllm": Preset("vLLM", "http://localhost:8000/v1"),
    "llama.cpp": Preset("llama.cpp", "http://localhost:8080/v1", max_in_flight=4),
    "ollama": Preset("Ollama", "http://localhost:11434/v1", max_in_flight=4),
}


def model_defaults(base_url: str) -> dict[str, str | bool]:
    for preset in PRESETS.values():
        if preset.base_url == base_url:
            return {"token_parameter": preset.token_parameter, "stream": preset.stream}
    return {}
