"""What past matches add up to: summaries, records, seasons and spreadsheets. No file or screen."""
