import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torchvision.transforms.v2 import functional as tv

from clustering_core.augmentations import colors, geometry, policies
from clustering_core.augmentations.images import augment_images
from clustering_core.augmentations.registry import AUGMENTATIONS
from clustering_core.errors import InputError

NAMES = [name for name, entry in AUGMENTATIONS.items() if entry.kind == "images"]
POLICIES = {"weak": policies.weak, "strong": policies.strong, **policies.SINGLE_OPERATIONS}


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def pictures(count=4, height=16, width=16):
    return torch.randint(256, (count, 3, height, width), generator=seeded()) / 255


def sorted_pixels(batch):
    return batch.flatten(2).sort().values


@pytest.mark.parametrize("name", NAMES)
def test_each_picture_gets_its_own_randomness(name):
    copies = pictures(1, 64, 64).repeat(16, 1, 1, 1)
    changed = augment_images(copies, {name: 0.6}, seeded())
    assert len(changed.unique(dim=0)) > 1
    assert torch.equal(changed, augment_images(copies, {name: 0.6}, seeded()))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.floats(0, 1)), st.integers(4, 21), st.integers(4, 21)
)
def test_any_recipe_keeps_shape_and_range_and_leaves_the_input_alone(recipe, height, width):
    batch = pictures(2, height, width)
    changed = augment_images(batch, recipe, seeded())
    assert changed.shape == batch.shape
    assert changed.min() >= 0 and changed.max() <= 1 + 1e-6
    assert torch.equal(batch, pictures(2, height, width))


def test_the_order_of_a_recipe_has_no_effect():
    one = augment_images(pictures(), {"hue": 1, "rotate": 1}, seeded())
    assert torch.equal(one, augment_images(pictures(), {"rotate": 1, "hue": 1}, seeded()))


@pytest.mark.parametrize("name", ["flip", "shuffle"])
def test_rearranging_keeps_the_colour_histogram_exactly(name):
    batch = pictures(8, 18, 22)
    changed = augment_images(batch, {name: 1}, seeded())
    assert not torch.equal(changed, batch)
    assert torch.equal(sorted_pixels(changed), sorted_pixels(batch))


def test_a_quarter_turn_moves_whole_pixels():
    turned = geometry.resample(pictures(), geometry.rotation(torch.full((4,), math.pi / 2)))
    torch.testing.assert_close(turned, pictures().rot90(1, (2, 3)), atol=1e-5, rtol=0)


def test_recolouring_is_never_slight():
    red = torch.tensor([1.0, 0, 0]).view(1, 3, 1, 1).repeat(200, 1, 1, 1)
    changed = augment_images(red, {"recolor": 0.1}, seeded())
    assert (changed - red).abs().sum(dim=1).min() >= 0.99


def test_background_and_subject_hide_opposite_parts():
    batch = pictures(4, 33, 33)
    framed, hidden = (augment_images(batch, {n: 1}, seeded()) for n in ("background", "subject"))
    centre, corner = (..., 16, 16), (..., 0, 0)
    assert torch.equal(framed[centre], batch[centre]) and torch.equal(hidden[corner], batch[corner])
    assert (framed[corner] != batch[corner]).all() and (hidden[centre] != batch[centre]).all()


@pytest.mark.parametrize(
    ("ours", "theirs", "value"),
    [
        (colors.turn_hue, tv.adjust_hue, -0.3),
        (colors.saturate, tv.adjust_saturation, 1.4),
        (colors.brighten, tv.adjust_brightness, 0.7),
        (colors.contrast, tv.adjust_contrast, 1.3),
        (colors.solarize, tv.solarize, 0.5),
    ],
)
def test_colour_changes_match_torchvision(ours, theirs, value):
    changed = ours(pictures(), torch.full((4,), value))
    torch.testing.assert_close(changed, theirs(pictures(), value), atol=1e-3, rtol=0)


def test_tone_changes_match_torchvision():
    dull = (pictures(2, 64, 64) ** 1.5 * 200).byte()
    torch.testing.assert_close(colors.autocontrast(dull / 255), tv.autocontrast(dull / 255))
    posterized = colors.posterize(dull / 255, torch.full((2,), 4.0))
    torch.testing.assert_close(posterized, tv.posterize(dull, 4) / 255)
    evened = colors.equalize(dull / 255)
    assert evened.flatten().quantile(0.5) == pytest.approx(0.5, abs=0.03)
    assert (evened.flatten(2).gather(2, dull.flatten(2).argsort()).diff() >= 0).all()


@pytest.mark.parametrize("name", POLICIES)
def test_published_views_change_pictures_within_range(name):
    changed = POLICIES[name](pictures(32), seeded())
    assert changed.min() >= 0 and changed.max() <= 1 + 1e-6
    assert (changed - pictures(32)).abs().mean() > 0.01


@pytest.mark.parametrize(
    ("recipe", "message"),
    [({"swap": 1}, "no augmentation 'swap'"), ({"hue": 2}, "between 0 and 1")],
)
def test_bad_recipes_are_refused(recipe, message):
    with pytest.raises(InputError, match=message):
        augment_images(pictures(), recipe, seeded())
