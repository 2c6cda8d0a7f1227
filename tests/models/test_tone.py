import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgraph.analysis.opinions import NEUTRAL
from topicgraph.models.tone.tone_lesson import primer, teach_tone
from topicgraph.models.tone.tone_reader import Cues, ToneReader, word_keys
from topicgraph.vectors.teacher import load_teacher


def reviews(subjects, praise, blame, form="{} {}."):
    good = [form.format(subject, said) for subject in subjects for said in praise]
    return good, [form.format(subject, said) for subject in subjects for said in blame]


GOOD, BAD = reviews(
    ["The kettle is", "Our guide was", "The garden was", "This chair is"],
    ["a treat", "first class", "splendid", "not bad", "very pleasant", "well worth it"],
    ["a shambles", "hopeless", "not very nice", "dreadful"],
)


@pytest.fixture(scope="module")
def reader():
    return teach_tone(GOOD + BAD, ["en"], load_teacher(None, True, "cpu"))


def test_it_tells_praise_from_complaint_and_has_a_middle(reader):
    assert not {*GOOD, *BAD} & set(primer().sentences)
    assert reader.read(GOOD).min() > 0 > reader.read(BAD).max()
    warm = [text for text in GOOD if "not bad" not in text]  # That is lukewarm.
    assert np.mean(reader.read(warm) > NEUTRAL) > 0.9
    assert np.mean(reader.read(BAD) < -NEUTRAL) > 0.9
    plain = ["We went in June.", "It has a lid.", "My sister lives in Leeds.", ""]
    assert np.abs(reader.read(plain)).max() < NEUTRAL


def test_negation_turns_a_word_as_far_as_its_clause_goes(reader):
    turned = ["wasn't very clean", "never helpful", "not cheap, dirty", "no pool and rude staff"]
    kept = ["never any problems", "not at all noisy", "not big, but lovely"]
    assert (reader.read(turned) < 0).all()
    assert (reader.read(kept) > 0).all()


def test_a_negation_that_ends_its_clause_turns_the_words_before_it():
    reader = ToneReader(Cues.of(["de"]), word_keys(["gefällt"]), np.ones(1))
    texts = ["gefällt mir", "gefällt mir nicht", "gefällt mir nicht nur", "gefällt, oder nicht?"]
    assert np.sign(reader.read(texts)).tolist() == [1, -1, 1, 1]


def test_other_languages_learn_from_the_teacher_and_not_from_english_words():
    teacher = load_teacher(None, False, "cpu")
    german = reviews(
        ["Das Bad war", "Der Garten war", "Das Essen war"],
        ["wunderbar", "sehr schön", "nicht schlecht"],
        ["furchtbar", "schlecht", "nicht schön"],
    )
    chinese = reviews(
        ["房间", "服务", "早餐"], ["很好", "非常棒"], ["很差", "太糟糕了", "不好"], "{}{}。"
    )
    for language, (good, bad) in {"de": german, "zh": chinese}.items():
        reader = teach_tone(good + bad, [language], teacher)
        assert reader.read(good).min() > 0 > reader.read(bad).max()
        assert not np.isin(word_keys(["awful"]), reader.keys).any()


def test_english_needs_no_teacher_and_no_order():
    reader = teach_tone(GOOD + BAD, ["en"], None)
    assert np.sign(reader.read(["A splendid kettle", "A dreadful kettle"])).tolist() == [1, -1]
    again = teach_tone((GOOD + BAD)[::-1], ["en"], None)
    np.testing.assert_array_equal(reader.weights, again.weights)


def test_its_state_is_arrays_and_json(reader):
    state = {
        name: part if isinstance(part, np.ndarray) else json.loads(json.dumps(part))
        for name, part in reader.state().items()
    }
    restored, rest = ToneReader.take_from(state | {"seed": 0})
    np.testing.assert_array_equal(restored.read(BAD), reader.read(BAD))
    assert ToneReader.take_from(rest) == (None, {"seed": 0})


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from([*GOOD[:4], *BAD[:4], "not", "!", "good " * 99]) | st.text(), max_size=5
    )
)
def test_a_tone_depends_on_its_text_alone(reader, texts):
    tones = reader.read(texts)
    np.testing.assert_allclose(tones, [reader.read([text])[0] for text in texts], atol=1e-6)
    assert (np.abs(tones) <= 1).all()
