"""The running match: commands go in through `AppState.submit`, and one frozen `View` comes out."""
