"""Start the app and open it in the browser."""

import argparse
import asyncio
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import IPv4Address

from companion.app import open_site
from companion.cameras.names import PHONE
from companion.commands.arguments import add_data_dir_argument
from companion.folder import LINK_FILE
from companion.server.link_notices import CERTIFICATE_NOTICE
from companion.server.network import DEFAULT_PORT
from companion.server.roles import CAMERA
from companion.server.serving import serving
from companion.server.site import Services
from engine.errors import BadInput
from engine.messages import Message, joined, phrase

HIGHEST_PORT = 65534  # phones need the next one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        help=phrase(
            "the port to serve on; if it is busy, the next free one (default: %(default)s)"
        ),
    )
    parser.add_argument("--no-browser", action="store_true", help=phrase("don't open the browser"))
    add_data_dir_argument(parser)
    parser.add_argument(
        "--lan",
        action="store_true",
        help=phrase("let phones in, and show the code for a camera phone"),
    )
    parser.add_argument(
        "--lan-address",
        type=_address,
        metavar="ADDRESS",
        help=phrase("this computer's address on the phones' network, if it has several"),
    )


def run(args: argparse.Namespace) -> int:
    # Windows' own event loop stops listening for good when one phone's connection is reset.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with suppress(KeyboardInterrupt), runner:
        runner.run(_serve(args))
    return 0


async def _serve(args: argparse.Namespace) -> None:
    async with serving(open_site, args.data_dir, args.port, args.lan_address) as server:
        with suppress(NotImplementedError):  # Windows has only Ctrl+C, which the runner handles
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, server.services.quit)
        if args.port and not server.url.endswith(f":{args.port}"):
            print(phrase("Port {port} is busy, so this is the next free one.", port=args.port))
        # What is not a terminal may be a log, which is no place for a secret.
        shown = server.link if sys.stdout.isatty() else server.url
        print(phrase("Tilesight is at {url} (Ctrl+C stops it)", url=shown), flush=True)
        if shown != server.link:
            file = args.data_dir / LINK_FILE
            print(phrase("It opens only by the link in {file}", file=file), flush=True)
        if args.lan:
            _invite_a_camera(server.services)
        if not args.no_browser:
            # Some browsers don't return until they are closed.
            threading.Thread(
                target=webbrowser.open, args=[server.link_for_once], daemon=True
            ).start()
        await server.stopped.wait()


def _invite_a_camera(services: Services) -> None:
    try:
        link = services.phones.link(CAMERA)
    except BadInput as error:  # the app is of use without phones
        print(joined(phrase("Phones can't join yet."), error.message), file=sys.stderr)
        return
    if services.feed.status.source is None:
        services.feed.use(PHONE)
    if sys.stdout.isatty() and _is_printable(code := link.qr_text):  # it holds a secret too
        invitation = phrase("To use a phone as the camera, scan this code with it.")
        print("", invitation, CERTIFICATE_NOTICE, "", code, sep="\n", flush=True)
    else:
        advice = phrase("For the camera's QR code, choose A phone as the camera in the app.")
        print(advice, flush=True)


def _is_printable(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding)
    except UnicodeError:
        return False
    return True


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > HIGHEST_PORT:
        raise argparse.ArgumentTypeError(
            Message(
                "not-a-port", "{text!r} is not a port; try {usual}", text=text, usual=DEFAULT_PORT
            )
        )
    return int(text)


def _address(text: str) -> str:
    with suppress(ValueError):
        if not IPv4Address(text).is_unspecified:
            return text
    raise argparse.ArgumentTypeError(
        Message("not-an-address", "{text!r} is not an address such as 192.168.1.20", text=text)
    )
