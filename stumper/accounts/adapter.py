from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from stumper.accounts.actions.site import is_set_up
from stumper.accounts.audit import record
from stumper.accounts.models import User


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return is_set_up()

    def is_reauthentication_required(self, **details: Any) -> bool:
        """Someone who came through ORCID may have no password, code or address to be asked for."""
        return bool(self.get_reauthentication_methods(self.request.user))

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> Any:
        record(user, "account.signed_in", user, address=self.get_client_ip(request))
        return super().post_login(request, user, **details)
