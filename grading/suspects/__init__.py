"""Questions that the stored runs call into doubt."""
