"""Forms for reviewers and organisers."""
