"""This computer's addresses and ports. Nothing here sends a packet."""

import errno
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from engine.errors import BadInput, system_cause
from engine.messages import Message

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8550
PORTS_TO_TRY = 20

# Home routers' ranges, the commonest first.
HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
# Parts of the names of adapters that lead to containers, virtual machines and VPNs.
VIRTUAL_ADAPTERS = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual"),
    *("hyper-v", "wsl", "tun", "tap", "wg", "wireguard", "tailscale", "zerotier", "vpn"),
)


def lan_addresses() -> list[str]:
    """The addresses at which a phone on the same Wi-Fi may find this computer, likeliest first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = any(part in adapter.nice_name.lower() for part in VIRTUAL_ADAPTERS)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            # One that the whole internet can reach is used only if the user names it.
            if not (address.is_global or address.is_loopback or address.is_unspecified):
                elsewhere = [address not in network for network in HOME_NETWORKS]
                ranked.append((address.is_link_local, virtual, elsewhere, str(address)))
    return [address for *_, address in sorted(ranked) if _is_usable(address)]


def _is_usable(address: str) -> bool:
    """Windows lists the address of an adapter that is disconnected, but lets nothing bind to it."""
    with socket.socket() as probe, suppress(OSError):
        probe.bind((address, 0))
        return True
    return False


def listen(address: str, port: int) -> socket.socket:
    """Listen on the port, or on the next free one. Port 0 is any free port."""
    last = min(port + PORTS_TO_TRY - 1, 65535)
    for candidate in range(port, last + 1):
        try:
            return socket.create_server((address, candidate))
        except OSError as error:
            # Windows answers "access denied" for a port that is reserved or held exclusively.
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise BadInput(
                    Message(
                        "cannot-listen",
                        "This computer can't listen at {address}: {cause}.",
                        address=address,
                        cause=system_cause(error),
                    )
                ) from error
    raise BadInput(
        Message(
            "ports-busy",
            "Ports {first} to {last} are busy or not allowed. Choose another with --port.",
            first=port,
            last=last,
        )
    )
