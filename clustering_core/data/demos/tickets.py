"""demo:tickets: every combination of topic and mood, written equally often over one year."""

import re
from datetime import date, timedelta
from itertools import product
from random import Random

import pandas as pd

from clustering_core.data.demos import ticket_phrases as phrases

_COPIES = 40
_NEW_YEAR = date(2025, 1, 1)
# The day of the year on which a topic peaks, and the share of its messages in that peak.
_PEAKS = {"returns": (20, 0.5), "app": (170, 0.7), "delivery": (340, 0.55)}
_PEAK_DAYS = 22


def write_tickets() -> pd.DataFrame:
    """The columns text, date, label_topic and label_mood, in order of date."""
    rng = Random(0)
    rows = [
        (_message(topic, mood, rng), _day(topic, rng).isoformat(), topic, mood)
        for topic, mood in list(product(phrases.FACTS, phrases.VERDICTS)) * _COPIES
    ]
    rng.shuffle(rows)
    rows.sort(key=lambda row: row[1])
    return pd.DataFrame(rows, columns=["text", "date", "label_topic", "label_mood"])


def _message(topic: str, mood: str, rng: Random) -> str:
    sentences = [
        *rng.sample(phrases.OPENINGS[mood], rng.random() < 0.7),
        *rng.sample(phrases.FACTS[topic], 1 + (rng.random() < 0.4)),
        rng.choice(phrases.VERDICTS[mood]),
        *rng.sample(phrases.CLOSINGS[mood], rng.random() < 0.6),
    ]
    slots = {"subject": phrases.SUBJECTS[topic], "product": rng.choice(phrases.PRODUCTS)}
    written = (
        re.sub("<(.*?)>", lambda choice: rng.choice(choice[1].split("|")), sentence.format(**slots))
        for sentence in sentences
    )
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in written)


def _day(topic: str, rng: Random) -> date:
    peak, share = _PEAKS.get(topic, (0, 0))
    day = rng.gauss(peak, _PEAK_DAYS) if rng.random() < share else rng.uniform(0, 365)
    return _NEW_YEAR + timedelta(days=int(day) % 365)
