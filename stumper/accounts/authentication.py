"""API tokens, and how far each reaches."""

from django.utils import timezone
from rest_framework.authentication import TokenAuthentication as HeaderAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from stumper.accounts.models import ApiToken, User, hash_token


class TokenAuthentication(HeaderAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user", "benchmark").filter(user__is_active=True)
        if not (token := tokens.filter(token_hash=hash_token(key)).first()):
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        if token.expires_at and token.expires_at <= timezone.now():
            raise AuthenticationFailed("This token has expired.")
        return token.user, token


class WithinScope(BasePermission):
    """A token can only narrow what its owner's roles allow."""

    def has_permission(self, request: Request, view: object) -> bool:
        token, route = request.auth, request.resolver_match
        if not (isinstance(token, ApiToken) and route):
            return False
        if token.scope == ApiToken.Scope.METRICS and route.url_name != "api-metrics":
            raise PermissionDenied("This token is only for /api/metrics/.")
        if token.scope != ApiToken.Scope.WRITE and request.method not in SAFE_METHODS:
            raise PermissionDenied("This token can only read.")
        is_elsewhere = token.benchmark and route.kwargs.get("slug") != token.benchmark.slug
        if is_elsewhere and route.url_name != "api-benchmarks":
            raise PermissionDenied("This token is for another benchmark.")
        return True
