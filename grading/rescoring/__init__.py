"""Taking runs over to a corrected release."""
