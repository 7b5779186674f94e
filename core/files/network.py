"""Whether an address reaches this computer only."""

from ipaddress import ip_address


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False
