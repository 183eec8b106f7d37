from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from stumper.accounts.actions.site import is_set_up


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return is_set_up()
