"""Whole words as typed, one form each and no particle, in Thai, Turkish, Korean and Hindi."""

import json

import pytest

from topicgraph.text.options import TextOptions
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.text.rules import Rules


def fit(texts, language):
    return Preprocessor.fit(texts.split("|"), TextOptions(language), phrases=True)[0]


@pytest.mark.parametrize(
    ("language", "texts", "terms"),
    [
        ("th", "จำกัดวงเงินครับ|น้ำนะคะ|น\u0e4d\u0e49\u0e32", "จำกัด วงเงิน น้ำ"),
        ("tr", "KIRIK|KIRIK|kırık|KIRIKLAR|kırıklar mı|NASIL", "kırık"),
        ("tr", "İADE|IADE|iade|IŞIK|ışık|Trendyol|Trendyol'dan", "iade ışık trendyol"),
        ("ko", "배송이|배송을|배송은|배송에서는|가격도|가격이", "배송 가격"),
        ("ko", "고양이|고양이가|고양이를|속도|속도가|종이|문의", "고양이 속도 종이 문의"),
        (
            "ko",
            "앱이|앱에서|iPhone을|환불해 주세요|환불이|좋은|'화면' 은",
            "앱 iphone 환불 좋은 화면",
        ),
        ("hi", "फिल्म|फिल्म|फ़िल्म|\u095eिल्मों|हिंदी|हिन्दी|पांच|पांच|पाँच जी", "फिल्म हिंदी पांच"),
    ],
)
def test_a_word_is_one_term(language, texts, terms):
    assert sorted(fit(texts, language).vocabulary) == sorted(terms.split())


def test_a_form_that_was_never_seen_is_read():
    reader = Preprocessor.from_dict(json.loads(json.dumps(fit("배송이|배송을", "ko").to_dict())))
    assert reader.tokenize("배송까지") == ["배송"]


@pytest.mark.parametrize(
    ("language", "known", "new"),
    [
        ("th", "จำกัด", "จำกัด"),
        ("ko", "배송", "배송을"),
        ("tr", "kirik", "kırık"),
        ("hi", "फिल्म", "फ़िल्म"),
    ],
)
def test_the_first_rules_still_read_as_they_did(language, known, new):
    state = fit(known, language).to_dict()
    old = Preprocessor.from_dict(state | {"rules": Rules(version=1).to_dict()})
    assert Preprocessor.from_dict(state).encode([new]).corpus.lengths.tolist() == [1]
    assert old.encode([new]).corpus.lengths.tolist() == [0]
