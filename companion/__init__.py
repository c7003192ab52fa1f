"""What players run: the command line, the server and the screens."""
