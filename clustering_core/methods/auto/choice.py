"""`auto`'s choice among the groupings that it considers."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from clustering_core.analysis.kmeans import fill_empty_groups, inertia, kmeans
from clustering_core.analysis.separation import separation
from clustering_core.analysis.terrain import Terrain
from clustering_core.arrays import Floats, Ints
from clustering_core.methods.auto.candidates import CLEAN, challengers, cost
from clustering_core.methods.auto.refine import refined

TRIAL_ROUNDS = 4
LEAST_GAIN = 0.01
NOISY_ITEMS = 10
MOST_LOSS = 0.1
SCATTERED_LEAK = 0.02
DEEP_GAPS = 0.6
JOINING_RESTARTS = 100
JOINING_CENTRES = 2000
"""The most centres over all those restarts."""


def best(terrain: Terrain, favourite: Ints, words: csr_array | None) -> Ints:
    """The favourite, unless the two best challengers beat it on average; then the better of those.

    One cheap cut alone often runs real groups together, and on few items all cuts are noisy.
    All are refined first, since merged fragments have ragged borders.
    """
    k, no_misfit = int(favourite.max()) + 1, np.zeros(len(favourite))
    # Distinct rows can coincide once they are normalised, which leaves fewer fragments than groups.
    starts = (fill_empty_groups(one, no_misfit, k) for one in (favourite, *challengers(terrain, k)))
    favourite, *others = (refined(terrain, start, words, TRIAL_ROUNDS) for start in starts)
    bar = cost(terrain.graph, favourite)
    gains = np.array([max(bar - cost(terrain.graph, labels), -MOST_LOSS) for labels in others])
    beaten = np.sort(gains)[-2:].mean() > LEAST_GAIN + NOISY_ITEMS / len(favourite)
    return others[gains.argmax()] if beaten else favourite


def joined_islands(terrain: Terrain, favourite: Ints, x: Floats, seed: int) -> Ints | None:
    """The tightest groups in the features `x`, or None where links can judge groups better.

    Among more islands than groups, any way of joining them cuts no links. Only distance says
    which belong together.
    """
    graph, k = terrain.graph, int(favourite.max()) + 1
    finer = graph.settled(terrain.cut(terrain.by_links, 2 * k))
    clean, scattered = graph.cut(graph.settled(favourite)).leak < CLEAN, graph.cut(finer).leak
    if not clean and scattered > SCATTERED_LEAK:
        return None
    # Islands trap k-means in poor optima; on the fragments many restarts cost little.
    centres, restarts = terrain.centres(x), min(JOINING_RESTARTS, JOINING_CENTRES // k)
    start = kmeans(centres[terrain.fragments], k, seed, restarts=restarts).centres
    options = favourite, kmeans(x, k, seed).labels, kmeans(x, len(start), init=start).labels
    tightest = min(options, key=lambda labels: inertia(x, labels))
    islands = connected_components(graph.links)[0]
    if clean and (islands > k or graph.cut(tightest).leak < CLEAN / 50):
        return tightest
    # A long, thin group also cuts cleanly into many pieces, but k-means finds no gaps in it.
    has_gaps = scattered <= SCATTERED_LEAK and separation(terrain.points, tightest) > DEEP_GAPS
    return tightest if has_gaps else None
