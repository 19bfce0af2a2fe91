"""This machine's network interfaces."""

import ipaddress
import socket

import psutil


def interface_of(host: str) -> str | None:
    """The name of this machine's network interface with that address."""
    wanted = ipaddress.ip_address(host)
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family in (socket.AF_INET, socket.AF_INET6):
                address = ipaddress.ip_address(entry.address.partition("%")[0])
                if address == wanted or (address.is_loopback and wanted.is_loopback):
                    return name
    return None
