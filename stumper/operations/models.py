from django.db import models


class Heartbeat(models.Model):
    """The last word from the workers of one machine."""

    machine = models.CharField(max_length=255, unique=True)
    at = models.DateTimeField()
    missing_keys = models.JSONField()  # Endpoints' variables that its environment lacks.
