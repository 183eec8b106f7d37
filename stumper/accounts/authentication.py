from rest_framework.authentication import TokenAuthentication as HeaderAuthentication
from rest_framework.exceptions import AuthenticationFailed

from stumper.accounts.models import ApiToken, User, hash_token


class TokenAuthentication(HeaderAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
        if token := tokens.filter(token_hash=hash_token(key)).first():
            return token.user, token
        raise AuthenticationFailed("This token is unknown or has been revoked.")
