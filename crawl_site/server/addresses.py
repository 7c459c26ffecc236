"""The public URL, host names and IP addresses of this server."""

import socket
import sys
from ipaddress import IPv4Address
from urllib.parse import urlsplit

lazy import ifaddr

# Passes the result of `--lan` to the settings, in this process and in its workers.
LAN_URL_VARIABLE = "STRETCHKEEPER_LAN_URL"
_DEFAULT_PORTS = frozendict(http=80, https=443)
# Adapters of containers, virtual machines and VPNs, which other devices cannot reach.
_VIRTUAL_ADAPTER_PREFIXES = (
    *("docker", "br-", "veth"),
    *("vir", "vbox", "vmnet", "vmware", "hyper-v"),
    *("tun", "utun"),
)


def normalize_public_url(url: str) -> str:
    """Return `url` as an Origin header spells it ("" if blank), or exit if it is invalid."""
    if not url.strip():
        return ""
    try:
        parts = urlsplit(url.strip().lower().rstrip("/"))
        is_default_port = parts.port == _DEFAULT_PORTS[parts.scheme]
        if not parts.hostname or parts.path or parts.query or parts.fragment or parts.username:
            raise ValueError(url)
    except KeyError, ValueError:
        sys.exit(
            "STRETCHKEEPER_URL must be an address with no path, "
            f"such as https://crawl.example.org, not {url!r}."
        )
    netloc = parts.netloc.rpartition(":")[0] if is_default_port else parts.netloc
    return f"{parts.scheme}://{netloc}"


def list_allowed_hosts(public_url: str, lan_url: str) -> list[str]:
    """Return loopback, the host of `public_url` and, if `lan_url` is set, the LAN host names."""
    hosts = ["localhost", "127.0.0.1", "[::1]"]
    if host := urlsplit(public_url).hostname:
        hosts.append(f"[{host}]" if ":" in host else host)
    if lan_url:
        hostname = socket.gethostname().removesuffix(".local")
        hosts += [*list_lan_addresses(), hostname, f"{hostname}.local"]
    return hosts


def list_lan_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, with the likeliest home network first."""
    sort_keys = sorted(
        (
            adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTER_PREFIXES),
            not address.is_private,
            not str(address).startswith("192.168."),
            str(address),
        )
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4)
        if not (address.is_loopback or address.is_link_local)
    )
    return [address for *_, address in sort_keys]
