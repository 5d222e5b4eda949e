import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from clustering_core.data.wording import listed
from pages.widgets.text import JOINER, distinct, duration, plain, size


@given(st.text(st.sampled_from("ab1 \n*_`[]()!<>&#;:@\\~$-.|/w"), min_size=1))
def test_markdown_finds_nothing_but_the_text(text):
    tokens = [t for block in MarkdownIt().parse(plain(text)) for t in block.children or ()]
    assert {token.type for token in tokens} <= {"text"}
    assert "".join(t.content for t in tokens).replace(JOINER, "") == " ".join(text.split())


@pytest.mark.parametrize("shortcut", [":smile:", ":material/home:", "www.a.org", "a@b.org"])
def test_shortcuts_are_broken_up(shortcut):
    assert shortcut not in plain(shortcut).replace("\\", "")


def test_amounts_read_plainly():
    waits = [duration(seconds) for seconds in (0.2, 45, 200, 7300)]
    assert waits == ["1 second", "45 seconds", "3 minutes", "2 hours"]
    assert [size(88_000_000), size(1_540_000_000)] == ["88 MB", "1.5 GB"]
    assert [listed(["a"]), listed(["a", "b", "c"])] == ["a", "a, b and c"]
    assert distinct({1: "x", 2: "y", 3: "x"}) == {1: "x", 2: "y", 3: "x (2)"}
