"""The Flet screens. A screen shows state and sends commands; it decides nothing."""
