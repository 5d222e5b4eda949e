from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clustering_core.clustering import ASIDE
from clustering_core.errors import InputError
from clustering_core.progress import SILENT
from clustering_core.workspace import tasks
from clustering_core.workspace.store import Store


@pytest.fixture
def run(finished_run):
    return finished_run()


@pytest.fixture
def editor(store, run):
    return store.edit(run, "")


@pytest.fixture
def now(run):
    """The clustering as a process that has just started would read it."""
    return lambda: Store().results.get(run, "")


def name_automatically(store, run, names):
    store.results.shelf(run).put_names(store.results.outcome(run, "").labels, names)


def snapshot(clustering):
    return clustering.labels.tolist(), clustering.groups, clustering.confidence.tolist()


def test_a_fit_comes_back_as_it_went_in(now, blobs):
    assert snapshot(now()) == snapshot(blobs)
    assert np.array_equal(now().space, blobs.space)
    assert (now().basis, now().notes) == (("vectors",), ("A note.",))
    assert now().record["losses"].tolist() == [3, 2]


def test_a_merge_keeps_the_users_name_and_every_groups_position(editor, now):
    editor.rename(1, " Pears ")
    editor.merge([0, 1])
    assert now().sizes.tolist() == [0, 22, 8]
    assert now().groups[1:] == ("Pears", "Group 3")


def test_several_names_are_one_edit_and_can_be_swapped(store, run, editor, now, blobs):
    editor.rename_all({0: "Group 2", 1: " Group 1 "})
    assert now().groups == ("Group 2", "Group 1", "Group 3")
    assert now().labels.tolist() == blobs.labels.tolist()
    assert store.results.history(run, "") == (["Renamed 2 groups"], [])


def test_groups_given_one_name_merge_into_the_largest(editor, now, blobs):
    editor.set_aside([29])
    editor.rename_all({2: "Group 2"})
    assert (now().sizes.tolist(), now().groups[1]) == ([12, 17, 0], "Group 2")
    assert now().labels[29] == ASIDE


def test_without_a_users_name_a_merge_keeps_that_of_the_largest(editor, now):
    editor.merge([2, 1])
    assert now().sizes.tolist() == [12, 18, 0]


def test_automatic_names_that_arrive_late_leave_the_users_alone(store, run, editor, now):
    labels = store.results.outcome(run, "").labels
    editor.rename(2, "red")
    editor.move([0], 1)
    before = store.results.stamp(run, "")
    store.results.shelf(run).put_names(labels, ("red", "green", "blue"))
    assert now().groups == ("red (2)", "green", "red")
    assert store.results.stamp(run, "") != before


def test_the_name_of_an_emptied_group_can_be_used_again(editor, now):
    editor.rename(0, "Apples")
    editor.rename(1, "Pears")
    editor.merge([0, 1])
    editor.rename(2, "Pears")
    assert now().groups[2] == "Pears"


def test_a_split_undoes_a_merge_and_only_the_new_part_awaits_a_name(store, run, editor, now):
    name_automatically(store, run, ("a", "b", "c"))
    editor.merge([0, 2])
    editor.rename(0, "Mine")
    editor.split(0)
    assert now().labels.tolist() == [0] * 12 + [1] * 10 + [3] * 8
    tasks.name_groups(store, SILENT, run, "")
    assert now().groups == ("Mine", "b", "c", "Group 4")


def test_moved_items_are_certain_and_can_found_a_group(store, run, editor, now):
    editor.move([0, 1], "Odd")
    editor.move([2], "Odd")
    assert now().groups[3] == "Odd"
    assert now().labels[:4].tolist() == [3, 3, 3, 0]
    assert now().confidence[:3].tolist() == [1, 1, 1]
    assert store.results.corrections(run, "") == 3


def test_items_set_aside_stay_so_through_a_regrouping(store, run, editor, now):
    editor.move([0], 1)
    editor.set_aside([0, 29])
    assert store.results.corrections(run, "") == 0
    editor.regroup(2)
    assert np.flatnonzero(now().labels == ASIDE).tolist() == [0, 29]
    assert (len(now().groups), now().sizes.sum()) == (2, 28)


def test_learning_gets_the_moves_as_examples_and_keeps_the_names(store, run, editor, now):
    def fit(clustering, pinned):
        assert pinned == {22: 3, 23: 3}
        return replace(clustering, labels=np.where(clustering.labels == 2, 3, clustering.labels))

    name_automatically(store, run, ("a", "b", "c"))
    editor.move([22, 23], "Found")
    editor.learn(fit)
    assert now().labels.tolist() == [0] * 12 + [1] * 10 + [3] * 8
    assert now().groups == ("a", "b", "c", "Found")


def test_a_new_edit_replaces_the_undone_ones(store, run, editor, now):
    editor.rename(0, "A")
    editor.set_aside([3])
    editor.undo()
    assert store.results.history(run, "") == (["Renamed Group 1 to A"], ["Set 1 item aside"])
    editor.move([4, 5], 2)
    editor.redo()
    done = ["Renamed Group 1 to A", "Moved 2 items to Group 3"]
    assert store.results.history(run, "") == (done, [])
    assert now().labels[3] == 0


@pytest.mark.parametrize(
    ("edit", "arguments", "cause"),
    [
        ("rename", (0, "  "), "cannot be empty"),
        ("rename", (0, "Group 2"), "already called Group 2"),
        ("rename", (7, "x"), "no longer exists"),
        ("rename_all", ({0: "x", 1: " "},), "cannot be empty"),
        ("rename_all", ({0: "x", 7: "y"},), "no longer exists"),
        ("merge", ([1, 1],), "at least two"),
        ("split", (2, 9), "8 cannot be split into 9"),
        ("move", ([], 0), "Select some"),
        ("move", ([30], 0), "not in this collection"),
        ("move", ([0], -1), "no longer exists"),
        ("set_aside", (range(30),), "At least one item"),
        ("regroup", (31,), "more than the 30 items"),
        ("learn", (None,), "Move a few items first"),
    ],
)
def test_an_impossible_edit_changes_nothing(store, run, editor, edit, arguments, cause):
    with pytest.raises(InputError, match=cause):
        getattr(editor, edit)(*arguments)
    assert store.results.history(run, "") == ([], [])


def test_a_restarted_run_keeps_its_edits(store, run, editor, now, blobs):
    editor.rename(0, "Mine")
    store.results.put(run, replace(blobs, labels=blobs.labels[::-1]))
    assert (now().groups[0], now().labels[0]) == ("Mine", 0)


def test_eight_sessions_at_once_lose_no_edit(run, now):
    def session(row):
        editor = Store().edit(run, "")
        editor.move([row], f"Own {row}")
        editor.set_aside([12 + row])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(session, range(8)))
    assert [now().groups[label] for label in now().labels[:8]] == [f"Own {r}" for r in range(8)]
    assert np.flatnonzero(now().labels == ASIDE).tolist() == list(range(12, 20))


groups = st.integers(0, 4)
rows = st.lists(st.integers(0, 29), min_size=1, max_size=12)
names = st.sampled_from(["A", "A (2)", "Group 1", "<script>", "=1+1", "名"])
edits = st.one_of(
    st.tuples(st.just("rename"), groups, names),
    st.tuples(st.just("rename_all"), st.dictionaries(groups, names, min_size=1)),
    st.tuples(st.just("merge"), st.lists(groups, min_size=2, max_size=3)),
    st.tuples(st.just("split"), groups, st.integers(2, 3)),
    st.tuples(st.just("move"), rows, groups | names),
    st.tuples(st.just("set_aside"), rows),
    st.tuples(st.just("regroup"), st.integers(1, 4)),
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(edits, min_size=2, max_size=6))
def test_any_edits_all_undone_give_the_start(store, finished_run, blobs, edits):
    run = finished_run()
    editor, states = store.edit(run, ""), [snapshot(blobs)]
    for edit, *arguments in edits:
        with suppress(InputError):
            getattr(editor, edit)(*arguments)
            states.append(snapshot(store.results.get(run, "")))
    for labels, names, _ in states:
        assert len(set(names)) == len(names) > max(labels)
    for state in [*states[-2::-1], states[0]]:
        editor.undo()
        assert snapshot(store.results.get(run, "")) == state
    for state in [*states[1:], states[-1]]:
        editor.redo()
        assert snapshot(store.results.get(run, "")) == state


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.integers(0, 2), names, min_size=1), min_size=1, max_size=3))
def test_every_item_ends_under_the_name_typed_for_its_group(store, finished_run, forms):
    run = finished_run()
    for form in forms:
        before = store.results.get(run, "")
        typed = {group: name for group, name in form.items() if before.sizes[group]}
        store.edit(run, "").rename_all(typed)
        after = store.results.get(run, "")
        expected = [typed.get(group, before.groups[group]) for group in before.labels]
        assert [after.groups[group] for group in after.labels] == expected
