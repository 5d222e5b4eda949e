"""Splitting texts into words, in scripts with and without spaces."""

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clustering_core.encoding.languages import FUNCTION_WORDS

_CHINESE_STOP_WORDS = """的 了 是 在 和 与 及 或 也 都 就 而 被 把 将 对 为 从 到 于 以 之
其 这 那 我 你 他 她 它 我们 你们 他们 这个 那个 一个 没有 不 有
吗 呢 吧 啊 等 很 还 又 让 称 上 下 中 后 前 个"""
_FILLERS = """s t d m ll re ve don didn doesn isn aren ain wasn weren hasn haven hadn couldn
wouldn shouldn won does did doing just got"""

STOP_WORDS = ENGLISH_STOP_WORDS.union(
    _CHINESE_STOP_WORDS.split(), _FILLERS.split(), *FUNCTION_WORDS.values()
)

_HAN = regex.compile(r"(\p{Han}+)")
_WORD = regex.compile(r"\p{Katakana}[\p{Katakana}ー]*|\w+|\p{Extended_Pictographic}")


def tokenize(text: str) -> list[str]:
    """Lower-case words and emoji, in order. Runs of Chinese characters are segmented."""
    words = []
    for at, part in enumerate(_HAN.split(text.lower())):
        if at % 2:
            import rjieba

            words += rjieba.cut(part)
        else:
            words += _WORD.findall(part)
    return words
