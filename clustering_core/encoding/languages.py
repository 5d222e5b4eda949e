"""Telling languages apart by their scripts and their commonest words."""

import re
from collections.abc import Sequence

from clustering_core.arrays import sample_rows

FUNCTION_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "English": "the and of to is in it that for with was on are this have not you my but be",
        "German": "der die das und ist nicht ich ein eine mit von zu den für auf sich dem auch "
        "wir es im wird sind mein meine aber noch wurde bei nach sehr",
        "French": "le la les et est une un des du de que pas je pour dans qui sur avec au ce il "
        "nous vous mon ne en très mais sont été",
        "Spanish": "el la los las y es una un de que por para con del se en no mi muy pero al lo "
        "su está como más",
        "Italian": "il lo la gli le e è una un di che per con non del della sono mi ho molto ma "
        "nel alla più questo",
        "Portuguese": "o os as e é uma um de que para com não do da em na meu muito mas foi por "
        "mais está ao",
        "Dutch": "de het een en is van niet ik dat met voor op zijn te maar ook mijn heb naar er",
        "Swedish": "och är att det som en på för med inte jag av den har till ett og ikke jeg er",
        "Polish": "nie się jest na że w z i to do jak ale czy bardzo dla od przez",
        "Turkish": "ve bir bu için ile çok değil ama daha ben gibi olarak var",
        "Indonesian": "yang dan di ini itu dengan untuk tidak saya dari ke ada sangat akan",
    }.items()
}
_ENGLISH = FUNCTION_WORDS["English"]
_WORD = re.compile(r"[^\W\d_]+")
FOREIGN_SHARE = 0.03
FUNCTION_SHARE = 0.15
"""Running text has more of its own language's function words than this."""


def is_foreign(text: str) -> bool:
    """Whether the text is probably not English."""
    words = _WORD.findall(text[:1000].lower())
    beyond_ascii = sum(not word.isascii() for word in words)
    present = set(words)
    marks = max(len(present & common - _ENGLISH) for common in FUNCTION_WORDS.values())
    english = len(present & _ENGLISH)
    return beyond_ascii > len(words) / 5 or marks + min(beyond_ascii, 2) > max(english, 2)


def needs_multilingual(texts: Sequence[str]) -> bool:
    """Whether enough of the texts are in other languages than English."""
    rows = sample_rows(len(texts), 1000)
    return sum(is_foreign(texts[row]) for row in rows) > FOREIGN_SHARE * len(rows)


def main_language(texts: Sequence[str]) -> str | None:
    """The key of `FUNCTION_WORDS` that the texts are written in, if there is one."""
    sample = (texts[row][:1000].lower() for row in sample_rows(len(texts), 300))
    words = [word for text in sample for word in _WORD.findall(text)]
    counts = {name: sum(word in own for word in words) for name, own in FUNCTION_WORDS.items()}
    best = max(counts, key=lambda name: counts[name])
    return best if counts[best] > FUNCTION_SHARE * len(words) else None
