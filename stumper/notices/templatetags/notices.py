from django import template

from stumper.accounts.models import User

register = template.Library()


@register.simple_tag
def unread_notices(user: User) -> int:
    return user.notices.filter(is_read=False).count()
