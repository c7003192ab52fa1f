"""A stand-in for the home network, between a browser and the server's listeners for phones."""

from urllib.parse import urlsplit

from companion.server import phones
from companion.server.gate import Gate

NAME = "laptop.test"  # a browser trusts a page on localhost with more than one on the Wi-Fi


class WiFi:
    """Give the browser the plain listener as its proxy, and it finds that under NAME."""

    def __init__(self, monkeypatch):
        self.is_up = True
        self.bytes_sent = 0
        monkeypatch.setattr(phones, "Gate", lambda app, _: self._before(Gate(app, [NAME])))

    def _before(self, gate):
        async def carry(scope, receive, send):
            is_lost = not self.is_up

            async def sent(message):
                nonlocal is_lost
                is_lost |= not self.is_up
                if not is_lost:
                    headers = message.get("headers", ())
                    self.bytes_sent += len(message.get("body", b""))
                    self.bytes_sent += sum(len(name + value) + 4 for name, value in headers)
                    await send(message)

            if not is_lost:
                await gate({**scope, "path": urlsplit(scope["path"]).path}, receive, sent)
            # What is lost is never answered, as when packets vanish.
            while is_lost and (await receive())["type"] != "http.disconnect":
                pass

        return carry
