import ifaddr
import pytest

from crawl_site.server.addresses import list_allowed_hosts, list_lan_addresses, normalize_public_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", ""),
        (" HTTPS://Crawl.Example.org/ ", "https://crawl.example.org"),
        ("https://crawl.example.org:443", "https://crawl.example.org"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_normalize_public_url_returns_origin(url, expected):
    assert normalize_public_url(url) == expected


@pytest.mark.parametrize(
    "url",
    ["example.org", "ftp://example.org", "https://example.org/crawl", "http://a:b", "http:"],
)
def test_normalize_public_url_rejects_invalid_url(url):
    with pytest.raises(SystemExit, match="STRETCHKEEPER_URL must be"):
        normalize_public_url(url)


def test_list_lan_addresses_sorts_virtual_adapters_last(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "vboxnet0": "192.168.56.1",
        "eth0": "169.254.3.4",
        "eth1": ("fe80::1", 0, 0),
        "wg0": "10.8.0.2",
        "wlan0": "192.168.1.20",
    }
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert list_lan_addresses() == ["192.168.1.20", "10.8.0.2", "192.168.56.1"]
    assert "192.168.1.20" in list_allowed_hosts("", "http://192.168.1.20:8000")
    assert "192.168.1.20" not in list_allowed_hosts("", "")
