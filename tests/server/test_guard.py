"""The guard around a stand-in application, called in this process."""

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from clustering_core.server.guard import Access, Guard, is_loopback

TOKEN = "open-sesame"


async def greet(websocket):
    await websocket.accept()
    await websocket.send_text("inside")
    await websocket.close()


def client(token=None, host="127.0.0.1:8501"):
    routes = [
        WebSocketRoute("/stream", greet),
        Route("/{rest:path}", lambda _: PlainTextResponse("inside"), methods=["GET", "PUT"]),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(Guard, access=lambda: Access(token))])
    return TestClient(app, base_url=f"http://{host}")


def answers(client, **headers):
    """Whether a page, a media file, an upload and the websocket each get through."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    calls = [("GET", "/"), ("GET", "/media/a.png"), ("PUT", "/_stcore/upload_file/1/2")]
    passed = [client.request(*call, headers=headers).text == "inside" for call in calls]
    try:
        url = f"ws://{client.base_url.netloc.decode()}/stream"
        with client.websocket_connect(url, headers=headers) as websocket:
            return [*passed, websocket.receive_text() == "inside"]
    except WebSocketDisconnect:
        return [*passed, False]


@pytest.mark.parametrize("host", ["127.0.0.1:8501", "localhost:8501", "[::1]:8501", "localhost"])
def test_this_machine_needs_no_token(host):
    assert all(answers(client(), host=host, origin=f"http://{host}"))


@pytest.mark.parametrize(
    "host", ["site.test:8501", "127.0.0.1.site.test", "localhost.site.test", "localhost:x", ""]
)
def test_a_foreign_host_is_refused(host):
    assert not any(answers(client(), host=host))


@pytest.mark.parametrize("origin", ["http://site.test", "http://127.0.0.1:9999", "null", ""])
def test_a_foreign_origin_is_refused_even_from_another_local_port(origin):
    assert not any(answers(client(), origin=origin))


def test_other_sites_may_link_here_but_not_embed():
    assert not any(answers(client(), sec_fetch_site="cross-site", sec_fetch_dest="iframe"))
    assert not any(answers(client(), sec_fetch_site="same-site", sec_fetch_dest="image"))
    assert answers(client(), sec_fetch_site="cross-site", sec_fetch_dest="document")[0]


@pytest.mark.parametrize("host", ["box.test:8501", "127.0.0.1:8501"])
def test_the_token_opens_everything_and_leaves_the_address_bar(host):
    visitor = client(TOKEN, host)
    assert not any(answers(visitor))
    for wrong in ("", "guess", "é"):
        assert visitor.get("/", params={"token": wrong}).status_code == 403
    arrival = visitor.get(f"/explore?run=7&token={TOKEN}")
    assert str(arrival.url) == f"http://{host}/explore?run=7"
    assert "HttpOnly" in arrival.history[0].headers["set-cookie"]
    assert all(answers(visitor))
    assert not any(answers(visitor, origin="http://site.test"))


def test_only_loopback_addresses_count_as_this_machine():
    hosts = ["localhost", "127.0.0.2", "::1", "0.0.0.0", "::", "192.0.2.1", "box", "", None]
    assert [host for host in hosts if is_loopback(host)] == hosts[:3]
