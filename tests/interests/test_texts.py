from itertools import product

import pytest

import clustering_core as cc
from clustering_core.analysis.metrics import nmi
from clustering_core.interests.mentions import mentions


def test_topic_and_sentiment(tickets, score):
    result = cc.cluster(tickets, by=["topic", "sentiment"])
    assert score(result["topic"], tickets, "label_topic") >= 0.8
    assert score(result["sentiment"], tickets, "label_mood") >= 0.7
    frame = result.to_frame()
    assert frame[frame["label_mood"] == "angry"]["cluster_sentiment"].mode()[0] == "More negative"


def test_words_need_not_occur_in_the_texts(tickets):
    frame = cc.cluster(tickets, by="mood=angry,happy,neutral").to_frame()
    assert (frame["cluster_mood"] == frame["label_mood"]).mean() > 0.9


def test_a_word_that_matches_nothing_is_empty(tickets):
    result = cc.cluster(tickets, by="t=account,app,billing,delivery,returns,astronomy")
    assert result.clustering.sizes.tolist() == [120] * 5 + [0]


def test_names_that_no_encoder_knows_are_matched_literally_and_by_company():
    firms = {"Zorvex": "harbour", "Quillim": "uplands"}
    rows = list(product(firms, ["invoice is wrong", "app crashes", "parcel is late"], range(10)))
    texts = [
        f"The {problem}, case {n}. Sent from {firms[firm]}. {firm * (n > 2)}"
        for firm, problem, n in rows
    ]
    frame = cc.cluster(texts, by="firm=Zorvex,Quillim").to_frame()
    assert frame["cluster_firm"].tolist() == [firm for firm, _, _ in rows]


def test_short_words_must_stand_alone():
    used = mentions(["An article on Arts", "An article", "Two invoices"], ["art", "invoice"]) > 0
    assert used.tolist() == [[True, False], [False, False], [False, True]]


def test_word_groups_heed_only_their_words():
    rows = list(product(["refund", "courier"], ["cats purr", "rockets fly"], range(4)))
    result = cc.cluster([f"{b} {b} {a} {n}" for a, b, n in rows], by="terms:refund,courier:2")
    assert nmi([a for a, _, _ in rows], result.labels) == 1


SENTENCES = {
    "en": [
        "The parcel is late",
        "I cannot find the invoice",
        "The app does not start",
        "Thank you",
    ],
    "de": [
        "Das Paket ist zu spät",
        "Ich finde die Rechnung nicht",
        "Die App startet nicht",
        "Danke",
    ],
    "fr": ["Le colis est en retard", "Je ne trouve pas la facture", "L'appli ne va pas", "Merci"],
    "ru": ["Посылка опаздывает", "Я не нашёл счёт", "Приложение не работает", "Спасибо"],
    "zh": ["包裹迟到了", "我找不到发票", "应用无法启动", "谢谢"],
}


@pytest.mark.parametrize("by", ["language:5", "language"])
def test_language(by):
    rows = [(name, a, b) for name, own in SENTENCES.items() for a, b in product(own, own) if a != b]
    result = cc.cluster([f"{a}. {b}." for _, a, b in rows], by=by)
    assert nmi([name for name, _, _ in rows], result.labels) > 0.95


def test_style():
    plain = [f"{a}, and {b.lower()}." for a, b in product(SENTENCES["en"], repeat=2)]
    loud = [text.upper().replace(",", "!!").replace(".", "!!!") for text in plain]
    assert nmi([0] * 16 + [1] * 16, cc.cluster(plain + loud, by="style:2").labels) == 1


def test_one_language_is_one_group(tickets):
    result = cc.cluster(tickets, by="language")
    assert result.clustering.sizes.tolist() == [len(tickets)]
    assert "No second language" in result.clustering.notes[0]


def test_a_second_language_stands_apart_from_varied_english(tickets):
    german = [f"{a}. {b}." for a, b in product(SENTENCES["de"][:3], SENTENCES["de"])]
    result = cc.cluster([*tickets.items.texts[:100], *german], by="language")
    assert result.labels.tolist() == [0] * 100 + [1] * 12


def test_names_do_not_depend_on_the_order_of_the_rows():
    texts = ["refund pear", "refund apple", "refund fig", "courier oak", "courier elm"]
    names = [cc.cluster(each, by="terms:refund,courier:2").groups for each in (texts, texts[::-1])]
    assert names == [("refund, apple, fig", "courier, elm, oak")] * 2
