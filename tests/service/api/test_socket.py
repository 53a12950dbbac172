import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

from benchmarks.live_soak import stalled_client
from tests.serving import enter, eventually, hit, start_match


def clients(api):
    return api.ok("GET", "/health")["tables"][0]["clients"]


def test_the_state_and_its_changes_add_up_to_the_state(api):
    start_match(api)
    with api.follow() as hear:
        state = hear()["state"]
        assert state == api.state()
        api.ok("PATCH", "/tables/1/overlay", json={"accent": "#112233"})
        enter(api, hit("2"))
        while (message := hear())["type"] != "ruling":
            state |= message.get("change", {})
        assert state == api.state()
        assert message["shot"]["ruling"]["foul"]
        assert hear("heartbeat")["now"] > message["now"]


def test_an_expired_clock_is_announced(api):
    start_match(api, clock={"seconds": 1})
    with api.follow() as hear:
        hear("state")
        api.ok("POST", "/tables/1/clock/start")
        assert eventually(lambda: hear().get("change", {}).get("clock", {}).get("expired"))


def test_a_missing_or_deleted_table_closes_the_socket(api):
    with pytest.raises(ConnectionClosed, match="4404"), api.follow("9") as hear:
        hear()
    with api.follow() as hear:
        hear("state")
        api.ok("DELETE", "/tables/1")
        hear("deleted")
        with pytest.raises(ConnectionClosed):
            hear()


def test_a_stalled_client_is_dropped_and_holds_nobody_up(api, monkeypatch):
    monkeypatch.setattr("service.api.hub.STALLED_S", 3)
    start_match(api)
    with stalled_client(api), api.follow() as hear:
        hear("state")  # it is counted as soon as it connects, but hears nothing sent before this
        eventually(lambda: clients(api) == 2)
        for _ in range(100):  # far more than the system's buffers hold
            api.service.feed.send("1", "filler", text="x" * 200_000)
            hear("filler")
        enter(api, hit("1"))
        assert hear("ruling")["shot"]["n"] == 0
        eventually(lambda: clients(api) == 1)


def test_overlays_are_counted_in_the_health_and_the_metrics(api):
    with api.follow(query="?role=overlay") as overlay, api.follow() as console:
        overlay(), console()
        assert api.ok("GET", "/health")["tables"][0]["overlays"] == 1
        families = text_string_to_metric_families(api.get(f"{api.url}/metrics").text)
        values = {sample.name: sample.value for family in families for sample in family.samples}
        assert [values[f"cueref_{name}"] for name in ("overlays", "clients", "dropped_frames_total")] == [1, 2, 0]
    eventually(lambda: clients(api) == 0)
