"""A finished round in review: its moments, its turns one by one, and a picture of it."""
