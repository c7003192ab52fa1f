"""The game itself: tiles, melds, rules, referee, hints and scores. No I/O and no clock."""
