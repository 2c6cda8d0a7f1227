"""The language of each text, of a corpus with a minority, and of its topics' names."""

import json
from itertools import product
from string import ascii_uppercase

import numpy as np
import pytest

from topicgraph.fitting.reading import Reader
from topicgraph.text.options import TextOptions
from topicgraph.text.text_languages import text_languages
from topicgraph.topics.counts import TermCounts

SUBJECTS = {
    "en": ["the breakfast", "our room"],
    "de": ["das Frühstück", "unser Zimmer"],
    "es": ["el desayuno", "nuestra habitación"],
    "zh": ["早餐", "房间"],
}
REMARKS = {
    "en": "was cold again|is too small|was not cheap|is very nice|was never ready|has been fine",
    "de": "war wieder kalt|ist zu klein|war nicht billig|ist sehr schön|war nie fertig|wird teuer",
    "es": "estaba muy frío|es tan pequeño|no fue barato|es bonito|nunca está listo|ha sido caro",
    "zh": "太冷|太小|很贵|干净|漂亮|便宜",
}


def said(code):
    """Six texts on the breakfast, and then six on the room."""
    return [" ".join(pair) for pair in product(SUBJECTS[code], REMARKS[code].split("|"))]


def fit(texts):
    reader, reading = Reader.fit(texts, TextOptions(), phrases=True)
    return reader, reading.unsorted


def test_each_text_gets_its_language_or_script():
    texts = [text for code in SUBJECTS for text in said(code)]
    terse = {"Frühstück kalt": "de", "desayuno": "es", "அறை சிறியது": "tamil", "12": "", "Zork": ""}
    found = text_languages([*texts, *terse], list(SUBJECTS))
    assert found.tolist() == [*np.repeat(list(SUBJECTS), 12), *terse.values()]
    assert text_languages(["ログイン失敗", "我的房间"], ["zh", "ja"]).tolist() == ["ja", "zh"]
    assert len(text_languages([], ["en", "de"])) == 0


@pytest.mark.parametrize("code", ["de", "es", "zh"])
def test_a_minority_of_one_in_twenty_is_found(code):
    english = [f"{text} in wing {wing}" for text in said("en") for wing in ascii_uppercase[:19]]
    assert fit(english + said(code))[0].preprocessor.languages == ["en", code]
    assert fit(english + said(code)[:2])[0].preprocessor.languages == ["en"]


@pytest.mark.parametrize(
    ("codes", "names"),
    [("de es zh en", ["breakfast", "room"]), ("de es de en", ["frühstück", "zimmer"])],
)
def test_names_are_in_the_commonest_language(codes, names):
    reader, reading = fit([text for code in codes.split() for text in said(code)])
    parts, vocabulary = np.arange(48) // 6 % 2, reader.preprocessor.vocabulary
    terms = reader.count_terms(reading.inputs(), parts, 2)
    terms = TermCounts.restore(json.loads(json.dumps(terms.state())), vocabulary)
    assert terms.names(np.arange(2), vocabulary, {}) == names
    assert terms.parent_names(np.arange(2), vocabulary) == names
    split = terms.joined(terms, emptied=np.arange(2))
    assert split.names(np.array([0, 1, 0, 1]), vocabulary, {}) == names


def test_a_topic_with_no_text_in_that_language_is_named_in_its_own():
    reader, reading = fit(said("en")[:6] * 3 + said("de")[6:] * 2)
    vocabulary = reader.preprocessor.vocabulary
    terms = reader.count_terms(reading.inputs(), np.arange(30) // 18, 2)
    names = terms.names(np.arange(2), vocabulary, {})
    assert "breakfast" in names[0]
    assert "zimmer" in names[1]


def test_a_stem_of_two_languages_is_spelled_in_the_main_one():
    texts = said("en") * 3 + said("de") + ["the room is better"] * 2 + ["das Bett ist klein"] * 5
    vocabulary = fit(texts)[0].preprocessor.vocabulary
    assert "better" in vocabulary
    assert "bett" not in vocabulary
