"""Reviews, errata and money on any page."""
