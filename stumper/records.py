"""A base for rows that are never changed or deleted."""

from typing import Any, NoReturn

from django.db import models

REFUSAL = "These rows are permanent. Correct one by adding another."


class PermanentQuerySet(models.QuerySet):
    def update(self, **values: Any) -> NoReturn:
        raise TypeError(REFUSAL)

    def delete(self) -> NoReturn:
        raise TypeError(REFUSAL)


class Permanent(models.Model):
    objects = PermanentQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(REFUSAL)
        super().save(*args, **options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError(REFUSAL)
