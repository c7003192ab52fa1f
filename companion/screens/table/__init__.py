"""The table screen: a round as it is played, readable from across the table."""
