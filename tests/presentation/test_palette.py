import numpy as np
import pytest

from clustering_core.presentation.palette import appearance, colours_for, group_colours


def smallest_gap(colours):
    """The least difference in Oklab between two of the colours, in any of the three visions."""
    looks = appearance(colours)
    gaps = np.linalg.norm(looks[:, :, None] - looks[:, None], axis=3)
    return (gaps + np.eye(len(colours))).min()


def test_the_measure_notices_a_classic_confusion():
    assert smallest_gap(["#d62728", "#2ca02c"]) < 0.05


@pytest.mark.parametrize(("k", "gap"), [(3, 0.12), (10, 0.06), (20, 0.05)])
def test_colour_blind_readers_can_tell_groups_apart(k, gap):
    assert smallest_gap(group_colours(k)) > gap


def test_a_group_keeps_its_colour_when_more_are_added():
    assert group_colours(1000)[:7] == group_colours(7)
    assert len(set(group_colours(200))) == 200


def test_groups_named_after_colours_wear_them():
    red, other, green, again, blue = colours_for(["Red", "mixed", "green", "red", "blue"])
    strongest = [np.argmax(list(bytes.fromhex(colour[1:]))) for colour in (red, green, blue)]
    assert strongest == [0, 1, 2]
    assert smallest_gap([red, other, green, again, blue]) > 0.06
    assert colours_for(["apple", "orange", "pear"]) == group_colours(3)


def test_the_colours_of_the_rainbow_are_told_apart_too():
    names = ["red", "orange", "yellow", "green", "blue", "purple", "pink"]
    assert smallest_gap(colours_for(names)) > 0.06
