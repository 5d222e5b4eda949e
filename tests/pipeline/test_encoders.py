import pytest

import clustering_core as cc
from clustering_core import pipeline
from clustering_core.encoding import hub
from clustering_core.encoding.models import ENCODERS
from clustering_core.request import Request


@pytest.mark.parametrize(("kind", "demo"), [("images", "digits"), ("texts", "tickets")])
def test_a_chosen_encoder_is_the_only_download(kind, demo, monkeypatch):
    monkeypatch.setattr(hub, "is_on_disk", lambda model: False)
    collection = cc.load(f"demo:{demo}")
    for name, network in ENCODERS[kind].items():
        downloads = pipeline.expected(collection, Request(encoder=name)).downloads
        assert list(downloads) == [network.model.name]


def test_a_chosen_encoder_makes_the_groups_and_places_new_items():
    texts = ["a ripe apple", "a sweet pear", "the train is late", "the bus is delayed"]
    result = cc.cluster(texts, k=2, encoder="minilm")
    assert result.clustering.basis == ("minilm",)
    assert result.labels[0] == result.labels[1] != result.labels[2] == result.labels[3]
    assert result.apply(["a late tram"]).labels[0] == result.labels[2]


@pytest.mark.parametrize(
    ("demo", "settings", "cause"),
    [
        ("tickets", {"encoder": "siglip2"}, "for texts; choose from minilm"),
        ("wine", {"encoder": "minilm"}, "numbers need none"),
        ("tickets", {"encoder": "minilm", "by": "topic"}, "encoders of their own"),
    ],
)
def test_an_encoder_that_would_not_be_used_is_refused(demo, settings, cause):
    with pytest.raises(cc.InputError, match=cause):
        cc.cluster(f"demo:{demo}", **settings)
