import psutil
import pytest


@pytest.fixture
def private_network():
    cards = psutil.net_if_addrs().values()
    addresses = {each.address for card in cards for each in card if each.netmask}
    assert addresses <= {"127.0.0.1", "::1"}, "Run this through scripts/test-deploy."
