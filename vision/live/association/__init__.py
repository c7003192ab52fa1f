"""Which of the tiles now seen are the tiles already known."""
