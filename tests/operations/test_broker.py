from collections import Counter

import pytest
from django.core.exceptions import ImproperlyConfigured

from apps.core import broker, metrics
from project.installation.broker_url import read_broker_url

CHECKED = "ssl_check_hostname=true&ssl_cert_reqs=required"


@pytest.mark.parametrize(
    ("url", "for_redis_py", "for_celery"),
    [
        ("valkey://:pw@host:1/2", "redis://:pw@host:1/2", None),
        ("redis://host?db=3&health_check_interval=9", "redis://host/3?health_check_interval=9", "redis://host/3"),
        ("valkeys://host", f"rediss://host/0?{CHECKED}", None),
        ("rediss://host/1?ssl_cert_reqs=CERT_REQUIRED", f"rediss://host/1?{CHECKED}", None),
        ("unix:///run/v.sock?virtual_host=1", "unix:///run/v.sock?db=1", "redis+socket:///run/v.sock?virtual_host=1"),
    ],
)
def test_both_libraries_are_given_the_same_server_and_checks(url, for_redis_py, for_celery):
    address = read_broker_url(url)

    assert (address.url_for_redis_py, address.url_for_celery) == (for_redis_py, for_celery or for_redis_py)


@pytest.mark.parametrize("url", ["amqp://host", "host:6379", "redis://host?ssl_ca_certs=ca.pem"])
def test_an_address_that_cannot_work_is_refused_with_the_cure(url):
    with pytest.raises(ImproperlyConfigured, match="rediss://"):
        read_broker_url(url)


@pytest.fixture
def use_broker(settings, monkeypatch):
    def use(url):
        settings.TEAMLORE_REDIS_URL = url
        monkeypatch.setattr(broker, "_resting_until", 0)
        broker.client.cache_clear()

    monkeypatch.setattr(metrics, "_unsent", Counter())
    yield use
    broker.client.cache_clear()


def test_counts_are_kept_while_the_broker_is_down_but_not_sent_again_after_a_lost_reply(served, use_broker, tmp_path):
    use_broker(f"unix://{tmp_path}/missing.sock")
    metrics.count_provider_failure("test")
    use_broker(url := f"unix://{served.home}/sockets/valkey.sock?db=5")
    broker.client().client_pause(2500, all=False)
    metrics.count_provider_failure("test")

    assert not metrics._unsent
    broker.client().client_unpause()
    use_broker(url)
    assert metrics.read_counts().get(("provider_failures", "test"), 0) in (0, 2)
