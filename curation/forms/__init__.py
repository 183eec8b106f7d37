"""Forms for authors and for organisers."""
