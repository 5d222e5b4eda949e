import pytest

import clustering_core as cc
from clustering_core import pipeline
from clustering_core.interests.syntax import make_request


@pytest.mark.parametrize(
    ("demo", "asked", "cause"),
    [
        ("wine", {"k": 179}, "more than the 178 items"),
        ("wine", {"k": 0}, "between 1 and"),
        ("wine", {"seed": -1}, "seed"),
        ("wine", {"by": "color"}, "needs pictures, but this is a table"),
        ("wine", {"by": "x=a,b"}, "needs pictures or texts"),
        ("wine", {"by": "columns:colour"}, 'no column "colour"'),
        ("wine", {"by": "columns:label_cultivar"}, "reference label"),
        ("wine", {"examples": {"x": {"1": "a", "999": "b"}}}, '"999"'),
        ("wine", {"examples": {"x": {"1": "a", "2": "a"}}}, "two different groups"),
        ("tickets", {"by": "mood=angry"}, "at least two words"),
        ("tickets", {"by": "mood=angry,Angry"}, '"angry" more than once'),
        ("tickets", {"by": "topic keep:hue"}, "no augmentation 'hue'"),
        ("tickets", {"by": "1=a,b", "discover": 1}, "Two groupings"),
    ],
)
def test_an_impossible_request_names_its_cause(demo, asked, cause):
    with pytest.raises(cc.InputError, match=cause):
        pipeline.check(cc.load(f"demo:{demo}"), make_request(**asked))
