import pytest
import stopwordsiso

from topicgraph.errors import TopicGraphError
from topicgraph.text import stop_words
from topicgraph.text.languages import CODES
from topicgraph.text.preprocessor import Preprocessor, TextOptions

TICKETS = {
    "en": ["The bill for my computer is wrong", "I can't work, the system is down"],
    "de": ["Ich kann mich nicht mit dem Passwort anmelden", "Die Rechnung ist leider zu hoch"],
    "es": ["No puedo entrar en mi cuenta desde ayer", "La factura de este mes es muy alta"],
    "fr": ["Je ne peux pas ouvrir mon compte", "La facture est trop élevée pour nous"],
    "pt": ["Não consigo entrar na minha conta", "A fatura deste mês veio com um erro"],
    "it": ["Non riesco ad accedere al mio conto", "La fattura di questo mese è troppo alta"],
    "ru": ["Я не могу войти в свой аккаунт", "Почему мне не вернули деньги за заказ"],
    "hi": ["मेरा पासवर्ड काम नहीं करता", "यह बिल बहुत ज़्यादा है"],
    "zh": ["为什么我们无法登录账户", "这个订单已经可以退款"],
}


def fit(docs, **options):
    return Preprocessor.fit(docs, TextOptions(**{"min_df": 1, **options}))[0]


@pytest.mark.parametrize("code", TICKETS)
def test_the_language_is_detected(code):
    assert fit(TICKETS[code]).languages == [code]


def test_stop_lists_spare_what_tickets_are_about():
    assert fit(TICKETS["en"]).vocabulary == ["bill", "computer", "down", "system", "work", "wrong"]
    assert "cuenta" in fit(TICKETS["es"]).vocabulary
    assert "деньги" in fit(TICKETS["ru"]).vocabulary


def test_a_mixed_corpus_loses_each_languages_stop_words_but_not_false_friends():
    english = [*TICKETS["en"], "The price tag is on the hat"]
    preprocessor = fit(english * 20 + TICKETS["de"] * 8 + TICKETS["es"] * 4)
    assert preprocessor.languages == ["en", "de", "es"]
    assert {"the", "nicht", "desde"}.isdisjoint(preprocessor.vocabulary)
    assert {"tag", "hat", "rechnung", "factura"} <= set(preprocessor.vocabulary)


def test_keywords_that_other_lists_happen_to_hold_are_english():
    preprocessor = fit(["car pan ton", "war hat tag", "printer jammed", "mac os net"] * 30)
    assert preprocessor.languages == ["en"]
    assert len(preprocessor.vocabulary) == 11


@pytest.mark.parametrize(
    ("language", "codes", "kept"),
    [
        ("German", ["de"], ["the"]),
        ("de-AT", ["de"], ["the"]),
        (["en", "german"], ["en", "de"], []),
        ("en, de", ["en", "de"], []),
        ("none", [], ["the", "und", "x"]),
    ],
)
def test_a_named_language_is_used(language, codes, kept):
    preprocessor = fit(["the card und x"], language=language)
    assert (preprocessor.languages, preprocessor.vocabulary) == (codes, ["card", *kept])


def test_every_published_list_can_be_named():
    assert set(CODES) <= stopwordsiso.langs()


def test_own_stop_words_are_spelled_by_the_tokenizer():
    preprocessor = fit(["ACME Corp's card 404 客户端"], stop_words=["Acme Corp", 404, "客户端"])
    assert preprocessor.vocabulary == ["card"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_own_stop_words_come_from_a_file(tmp_path, encoding):
    (tmp_path / "stop.txt").write_bytes("café\r\n\r\nacme\r\n".encode(encoding))
    assert fit(["the Acme café card"], stop_words=str(tmp_path / "stop.txt")).vocabulary == ["card"]


def test_an_unreadable_stop_word_file_is_explained(tmp_path):
    with pytest.raises(TopicGraphError, match=r"stop_words: cannot read"):
        fit(["card"], stop_words=str(tmp_path / "stop.txt"))
    (tmp_path / "stop.txt").write_bytes("café".encode("cp1252"))
    with pytest.raises(TopicGraphError, match="Save it as UTF-8"):
        fit(["card"], stop_words=str(tmp_path / "stop.txt"))


def test_the_english_list_is_scikit_learns():
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    assert set(stop_words._ENGLISH.split()) == ENGLISH_STOP_WORDS
