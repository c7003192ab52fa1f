"""Getting ready: players, rules, the camera, phones and settings."""
