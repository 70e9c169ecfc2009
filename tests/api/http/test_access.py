"""Who may call, from where, and what the log keeps."""

import json

import pytest

from tests.servers import running_server, wait_until

KEY = "open-sesame-1234"
BEARER = {"Authorization": f"Bearer {KEY}"}
ORIGIN = "https://finance.example"
ROWS = {"rows": [{"text": "Confidential settlement"}]}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {
        "api_key": KEY,
        "cors_origins": f"{ORIGIN}, https://b.example",
        "root_path": "/ink/",
    }
    with running_server(tmp_path_factory.mktemp("access"), **settings) as server:
        yield server


@pytest.fixture
def stranger(guarded):
    with guarded.client() as client:
        yield client


def test_listens_on_loopback_by_default(server):
    sockets = server.sockets()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize("prefix", ["", "/ink"])
def test_every_route_but_health_needs_the_key(stranger, prefix):
    paths = stranger.get(f"{prefix}/openapi.json").json()["paths"]
    assert {"/metrics", "/budget/classify", "/v2/models/{name}/infer"} <= set(paths)
    for path, operations in paths.items():
        for method in operations:
            response = stranger.request(method, prefix + path.format(name="digits", version="1"))
            assert response.status_code == (200 if "/health/" in path else 401), path


@pytest.mark.parametrize("prefix", ["", "/ink"])
@pytest.mark.parametrize("path", ["/", "/static/examples/pupils.csv", "/docs", "/docs/favicon.png"])
def test_pages_are_open_whether_or_not_the_proxy_strips_the_prefix(stranger, prefix, path):
    assert stranger.get(prefix + path).status_code == 200


def test_bare_prefix_leads_to_the_page(stranger):
    assert stranger.get("/ink").headers["Location"] == "/ink/"


def test_static_files_end_at_their_folder(stranger):
    assert stranger.get("/static/%2e%2e/settings.py").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (BEARER, 200),
        ({"X-API-Key": KEY}, 200),
        ({"Authorization": f"Bearer {KEY[:-1]}"}, 401),
        ({"Authorization": f"Basic {KEY}"}, 401),
        ({"X-API-Key": "clé".encode()}, 401),
    ],
)
def test_key(stranger, headers, status):
    assert stranger.post("/budget/predict_proba", json=ROWS, headers=headers).status_code == status


def test_empty_key_stops_the_server_rather_than_opening_it(cli):
    result = cli("serve", "--port", "0", env={"INKLEDGER_API_KEY": ""}, fails=True)
    assert "INKLEDGER_API_KEY" in result.stderr


def test_cross_origin_access_only_where_configured(http, stranger):
    def allowed(client, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        response = client.options("/digits/predict", headers=headers)
        return response.headers.get("Access-Control-Allow-Origin")

    assert allowed(stranger, ORIGIN) == ORIGIN
    assert allowed(stranger, "https://other.example") is None
    assert allowed(http, ORIGIN) is None


def test_log_has_one_line_a_request_and_none_of_its_contents(guarded, stranger):
    responses = [
        stranger.post("/budget/predict_proba", json=ROWS, headers=BEARER),
        stranger.post("/budget/predict_proba", json={"rows": ["Confidential"]}, headers=BEARER),
        stranger.get(f"/Confidential?key={KEY}", headers={"X-Request-ID": 'Confidential "id"'}),
        stranger.get("/models", headers=BEARER | {"X-Request-ID": "from-the-proxy"}),
    ]
    wait_until(lambda: "from-the-proxy" in guarded.log.read_text())
    log = guarded.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    for response in responses:
        matching = [line for line in lines if line.get("id") == response.headers["X-Request-ID"]]
        assert [line["status"] for line in matching] == [response.status_code]
    assert "Confidential" not in log
    assert KEY not in log
