import sqlite3

import numpy as np
import pytest

from clustering_core.data.items import Texts
from clustering_core.encoding import cache
from clustering_core.encoding.encode import Job, through_cache
from clustering_core.encoding.models import ENGLISH
from clustering_core.progress import SILENT

pytestmark = pytest.mark.usefixtures("home")


def encode(keys, computed, stop_after=None):
    def compute(missing):
        for at in missing:
            if len(computed) == stop_after:
                raise KeyboardInterrupt
            computed.append(keys[at])
            yield [at], [np.array([[ord(keys[at]), 1.0]])]

    return through_cache(Job(network=ENGLISH, keys=keys, stage=""), "meaning", compute, SILENT)


def test_repeated_and_cached_items_are_encoded_once():
    computed = []
    assert encode("aba", computed)[:, 0].tolist() == [97, 98, 97]
    assert encode("cab", computed)[:, 0].tolist() == [99, 97, 98]
    assert sorted(computed) == ["a", "b", "c"]


def test_an_interrupted_run_keeps_what_it_encoded():
    computed = []
    with pytest.raises(KeyboardInterrupt):
        encode("abcd", computed, stop_after=2)
    encode("abcd", computed)
    assert computed == list("abcd")


def test_a_damaged_entry_is_rebuilt(home):
    encode("ab", [])
    with sqlite3.connect(home / "features" / "vectors.sqlite") as db:
        db.execute("UPDATE vectors SET vector = x'00000000' WHERE item = 'a'")
    db.close()
    computed = []
    assert encode("ab", computed)[:, 0].tolist() == [97, 98]
    assert computed == ["a"]


def test_a_damaged_file_is_rebuilt(home):
    encode("ab", [])
    (home / "features" / "vectors.sqlite").write_bytes(b"not a database" * 100)
    assert encode("ab", [])[:, 0].tolist() == [97, 98]


def test_forgetting_items_removes_their_openings_and_altered_copies_too(home):
    from clustering_core.encoding.features import Features

    texts = Texts(("A long story. " * 40, "Short And Sweet"))
    features = Features(texts)
    features.view(["meaning", "opening"], {"lowercase": 1}, np.arange(2))
    cache.forget(texts.keys)
    with sqlite3.connect(home / "features" / "vectors.sqlite") as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (0,)
    db.close()
