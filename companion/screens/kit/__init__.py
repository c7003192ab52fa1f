"""What every screen is drawn with: colours, type, buttons, tiles and pictures."""
