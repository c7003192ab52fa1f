"""How the camera has moved since the table last settled."""
