"""What a player has to know before scanning a code."""

from engine.messages import Message

CERTIFICATE_NOTICE = Message(
    "certificate-notice",
    "The phone must be on the same Wi-Fi as this computer. Its browser will warn that the "
    "connection is not private, because Tilesight made its own certificate. "
    "Tap Advanced and then Proceed, or on an iPhone Show Details and then Visit This Website.",
)
PLAIN_NOTICE = Message(
    "plain-notice",
    "Plain links bring no warning, but someone on this Wi-Fi who listens in could see a rack "
    "or take over a link.",
)
WINDOWS_FIREWALL_NOTICE = Message(
    "windows-firewall-notice",
    "If the page never loads: Windows calls a new Wi-Fi network Public, and keeps phones out. "
    "In Settings, under Network & internet and Wi-Fi, make this network Private.",
)
