"""One REDIS_URL for both Celery and redis-py, which read its scheme and its options differently."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

_SCHEMES = {"valkey": "redis", "valkeys": "rediss", "redis+socket": "unix"}


@dataclass(frozen=True)
class BrokerAddress:
    url_for_redis_py: str
    url_for_celery: str


def read_broker_url(url: str) -> BrokerAddress:
    parts = urlsplit(url.strip())
    scheme = _SCHEMES.get(parts.scheme, parts.scheme)
    if scheme not in ("redis", "rediss", "unix"):
        raise ImproperlyConfigured("REDIS_URL must begin with redis://, rediss://, valkey://, valkeys:// or unix://.")
    options: dict[str, Any] = dict(parse_qsl(parts.query))
    in_path = "" if scheme == "unix" else parts.path.strip("/")
    database = options.pop("db", None) or options.pop("virtual_host", None) or in_path or "0"
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    if tls and scheme != "rediss":
        raise ImproperlyConfigured(f"REDIS_URL has {min(tls)}, but no TLS. Begin it with rediss://.")
    if scheme == "rediss":
        # Left to itself, Celery checks no certificate.
        checks = tls.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        tls = {"ssl_check_hostname": str(checks != "none").lower()} | tls | {"ssl_cert_reqs": checks}
    others = {name: value for name, value in options.items() if name not in tls}

    if scheme == "unix":
        place = f"{parts.netloc}{parts.path}"
        return BrokerAddress(f"unix://{place}?db={database}", f"redis+socket://{place}?virtual_host={database}")
    place = f"{scheme}://{parts.netloc}/{database}"
    return BrokerAddress(f"{place}?{urlencode(others | tls)}".rstrip("?"), f"{place}?{urlencode(tls)}".rstrip("?"))
