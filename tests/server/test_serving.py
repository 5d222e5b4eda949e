import socket

import pytest

from clustering_core.cli.main import main
from clustering_core.server.serving import Server


def listening_on(address):
    return Server({"server.address": address, "server.port": 9}.get)


@pytest.mark.parametrize(("address", "link"), [("127.0.0.1", "127.0.0.1:9"), ("::1", "[::1]:9")])
def test_on_loopback_there_is_no_token_and_paths_may_be_read(address, link):
    assert listening_on(address).link() == f"http://{link}/"
    assert listening_on(address).is_local


@pytest.mark.parametrize("address", [None, "0.0.0.0", "::", "192.0.2.1"])
def test_beyond_loopback_the_link_has_a_fresh_token_and_paths_are_closed(address):
    server = listening_on(address)
    token = server.access.token
    assert len(token) >= 32
    assert server.link().endswith(f":9/?token={token}")
    assert not server.is_local
    assert listening_on(address).access.token != token


def test_a_port_in_use_is_one_sentence(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["app", "--port", str(port), "--no-browser"]) == 2
    assert capsys.readouterr().err.startswith(f"Regroup cannot listen on port {port} of 127.0.0.1")
