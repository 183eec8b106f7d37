"""Planning, comparing and exporting releases. The writes are in `curation.actions.releases`."""
