"""Signing in through ORCID or another OpenID Connect service, as allauth's settings."""

from typing import Any

import environ


def providers_from(env: environ.Env) -> dict[str, Any]:
    def client(prefix: str) -> dict[str, str]:
        return {"client_id": env.str(f"{prefix}_CLIENT_ID"), "secret": env.str(f"{prefix}_SECRET")}

    providers: dict[str, Any] = {}
    if env.str("STUMPER_ORCID_CLIENT_ID", ""):
        providers["orcid"] = {"APP": {**client("STUMPER_ORCID"), "name": "ORCID"}}
    if url := env.str("STUMPER_OIDC_URL", ""):
        name = env.str("STUMPER_OIDC_NAME", "your institution")
        service = {"provider_id": "sso", "name": name, "settings": {"server_url": url}}
        providers["openid_connect"] = {
            "APP": client("STUMPER_OIDC") | service,
            "OAUTH_PKCE_ENABLED": True,
        }
    return providers
