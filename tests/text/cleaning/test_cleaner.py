"""What the cleaner learns from a corpus, and what holds for every text."""

import json
import random
import time

import pytest

from topicgraph import TopicGraphError
from topicgraph.text.cleaning.cleaner import KINDS, RULES, Cleaner, describe

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
NOTICE = "Acme Ltd is registered in England, number 123. Please think before you print."


def made_up(rng, count):
    return ["".join(rng.choices(SYLLABLES, k=3)) for _ in range(count)]


def corpus(count=400, themes=8):
    """Sentences whose theme is ``row % themes``."""
    rng = random.Random(0)
    words = [made_up(rng, 40) for _ in range(themes)]
    return [" ".join(rng.sample(words[row % themes], 7)).capitalize() + "." for row in range(count)]


def senders(count):
    rng = random.Random(1)
    jobs = ["Head of Sales", "Office Manager", "Buyer"]
    people = (made_up(rng, 3) for _ in range(count))
    return [(f"{a} {b}".title(), rng.choice(jobs), f"{c.title()} Ltd") for a, b, c in people]


def cleaned(texts, **options):
    return Cleaner.fit(texts, **options).clean(texts)


def some(texts, form, share=0.12):
    rng = random.Random(2)
    return [
        form.format(text, rng.randrange(10**5)) if rng.random() < share else text for text in texts
    ]


SAID = corpus()


@pytest.mark.parametrize(
    "form",
    [
        "{}\n\n" + NOTICE,
        "{} " + NOTICE,
        "{} " + NOTICE + " Our reference is {}.",
        "{}\nRef {} via the web form\n" + NOTICE.replace(" in ", "\nin "),
        "CAUTION: this came from outside the firm. {}",
        "Describe the problem\n{}\nAnything else",
        "{} 本邮件仅供指定收件人使用。请勿转发。",
    ],
)
def test_a_passage_in_unrelated_texts_goes(form):
    texts = some(SAID, form)
    result = cleaned(texts)
    assert result.texts == SAID
    assert result.removed == {"boilerplate": sum(map(str.__ne__, texts, SAID))}
    assert cleaned(texts, keep=["boilerplate"]).texts == texts


def test_a_footer_goes_where_no_full_stop_comes_before_it():
    said = [text.rstrip(".") for text in SAID]
    assert cleaned(some(said, "{} " + NOTICE)).texts == said


@pytest.mark.parametrize("count", [6, 200])
@pytest.mark.parametrize(
    "form",
    [
        "{}\n\nKind regards,\n{}\n{}\n{}",
        "{} Kind regards, {} {} {}",
        "{}\n\nStay curious,\n{}\n{}\n{}",
        "{} Stay curious, {} {} {}",
        "{}\n{}\n{}\n{}",
        "{}\n{}\n{} and first aider\n{}",
        "{} {} | {} | {}",
        "{} -- {} {} {}",
        "{} Thanks, {}, {}, {}. " + NOTICE,
        "{}\nStay curious,\n{}\n{}\n{}\n\n" + NOTICE,
        "{} Stay curious, {}, {}, {}. " + NOTICE,
    ],
)
def test_signatures_go_whoever_signs_and_however(form, count):
    rng, people = random.Random(3), senders(count)
    texts = [form.format(text, *rng.choice(people)) for text in SAID]
    assert cleaned(texts).texts == SAID
    if NOTICE not in form:
        assert cleaned(texts, keep=["signatures"]).texts == texts


def test_what_recurs_and_is_content_stays():
    rng = random.Random(4)
    subjects = [" ".join(made_up(rng, 4)).title() for _ in range(8)]
    stock = [f"{subject.capitalize()} again." for subject in subjects]
    corpora = {
        "a theme's own sentence": [f"{t} {stock[i % 8]}" for i, t in enumerate(SAID)],
        "a subject line": [f"{subjects[i % 8]}\n{t}" for i, t in enumerate(SAID)],
        "a category": [
            f"{t}\n{subjects[i % 8]}\nTeam {'ABCDEFGH'[i % 8]}" for i, t in enumerate(SAID)
        ],
        "repeats": SAID + ["The economy and the war in general."] * 400,
        "stock sentences": [" ".join(rng.sample(stock, 2)) for _ in range(400)],
        "forms": [f"{rng.choice(stock)} Order {rng.choice(SYLLABLES[:30])}." for _ in range(400)],
        "an answer": [
            *some(SAID, "{} The delivery was very fast.", 0.06),
            "The delivery was very fast.",
        ],
        "a common turn of phrase": some([t.rstrip(".") for t in SAID], "{} with my credit card"),
    }
    assert [name for name, texts in corpora.items() if cleaned(texts).texts != texts] == []


def test_boilerplate_stays_in_a_text_that_says_nothing_else():
    assert Cleaner.fit(some(SAID, "{} " + NOTICE)).clean([NOTICE]).texts == [NOTICE]


def test_the_corpus_decides_what_an_at_sign_is():
    text = ["@Lazy fails, ask @bo"]
    assert Cleaner.fit(some(SAID, "{} @acme")).clean(text).texts == ["fails, ask"]
    assert Cleaner.fit(SAID).clean(text).texts == ["fails, ask @bo"]
    assert Cleaner.fit(some(SAID, "@Autowired {}")).clean(text).texts == text


def test_a_handle_may_be_a_full_name():
    rng, people = random.Random(5), senders(6)
    assert cleaned([f"@{rng.choice(people)[0]} {text}" for text in SAID]).texts == SAID
    assert cleaned([f"@Acme {text}" for text in SAID]).texts == SAID


def test_token_lists_and_blanks_pass_through():
    docs = [["n/a"], ("@acme", "&amp;"), "", "  ", []]
    result = cleaned(docs)
    assert result.texts == docs
    assert not result.no_answer.any()
    assert cleaned([]).no_answer.shape == (0,)


MESSY = [
    *some(some(SAID, "@acme {} :smile: &amp;\nThanks,\nAda", 0.3), "{}\n" + NOTICE),
    "n/a",
    *["This is an automated message, so do not reply."] * 12,
    "See XXXX at https://example.com/a",
    "Fine.\nOn 3/3/25 09:14, Ada wrote:\n> Hello",
]


def test_each_kind_has_its_switch():
    assert tuple(cleaned(MESSY).removed) == KINDS
    for kind in KINDS:
        assert set(cleaned(MESSY, keep=[kind]).removed) == set(KINDS) - {kind}
    assert cleaned(MESSY, keep=KINDS).texts == MESSY
    with pytest.raises(TopicGraphError, match=r"keep: 'signature' .* signatures"):
        Cleaner.fit(MESSY, keep=["signature"])


def test_neither_order_nor_company_matters():
    texts = some(corpus(3000), "{} " + NOTICE) + MESSY
    cleaner = Cleaner.fit(texts)
    assert Cleaner.fit(texts[::-1] + texts[:50]) == cleaner
    assert [cleaner.clean([text]).texts[0] for text in MESSY] == cleaner.clean(MESSY).texts


def test_a_saved_cleaner_reads_alike_and_holds_no_text():
    cleaner = Cleaner.fit(MESSY, keep=["debris"])
    saved = json.dumps(cleaner.to_dict())
    assert "registered" not in saved
    assert Cleaner.from_dict(json.loads(saved)) == cleaner
    with pytest.raises(TopicGraphError, match="Upgrade"):
        Cleaner.from_dict(json.loads(saved) | {"rules": RULES + 1})
    for damaged in (None, {}, {"rules": RULES}, json.loads(saved) | {"edges": [[0, 1, 2, "a"]]}):
        with pytest.raises(TopicGraphError, match="damaged"):
            Cleaner.from_dict(damaged)


def test_a_cleaner_of_the_first_rules_reads_as_it_did():
    texts = ["See XXXX at https://example.com/a"]
    old = Cleaner.from_dict(Cleaner.fit(SAID).to_dict() | {"rules": 1})
    assert Cleaner.from_dict(old.to_dict()).clean(texts).texts == texts


def test_the_sentence_names_each_kind_and_the_setting():
    assert describe({}) == ""
    assert describe({"non_answers": 1, "history": 1200}) == (
        "Removed quoted history from 1,200 rows and non-answers from 1 row; "
        "keep=['history', 'non_answers'] leaves them in."
    )


PIECES = [
    *"<>[]{}(*!|:@&\\=-_#.",
    *["{{", "**", "![", "](", "@[", "<@", "[~", "&amp;", "\\n", "\\u00e9", "=C3", "--"],
    *[" ", "\n", "\r\n", "\n> ", "\u2068", "\u200e", "\u0301", "\ud800", "\x00", "İ", "。", "字"],
    *["a", "A", "1", "Ada ", "Ada Quill, ", "Thanks, ", "Regards\n", "no ", "Ã©", "â€", ":a:"],
    *["On 3/3/25 9:14 ", "Ada wrote:", "schrieb ", "From: a@b ", "Subject: ", "To: ", "<br>"],
    *["<at>", "</p>", "<https://", "This email is ", "confidential ", "Sent from my iPhone "],
    *["X", "XL", "x", "XX/", "www.", "a.de/", "/", "a@b.", "[url]", "[name ", "{$1", "[**"],
    *[".png ", "Hi ", "left ", NOTICE],
]


def test_time_is_linear_in_long_and_odd_texts():
    """Sixteen times the length would take a quadratic rule 256 times as long."""
    rng = random.Random(6)
    cleaner = Cleaner.fit([f"{text}\nAda Quill\nAcme Ltd" for text in MESSY] + MESSY)
    assert cleaner.passages

    def seconds(text):
        start = time.process_time()
        assert len(cleaner.clean([text]).texts) == 1
        return time.process_time() - start

    units = PIECES + ["".join(rng.choices(PIECES, k=rng.randint(2, 4))) for _ in range(40)]
    for unit in units:
        # The ends hold every cue, so that every rule reads the text.
        start, end = ("".join(rng.sample(PIECES[:-1], 3)) for _ in range(2))
        end += " Thanks @a <b:\n[ é & iPhone confidential left"
        short, long = (start + unit * (size // len(unit)) + end for size in (2_000, 32_000))
        assert any(seconds(long) < 64 * seconds(short) + 0.02 for _ in range(3)), (start, unit, end)


def test_odd_texts_can_be_fitted_and_only_ever_shrink():
    rng = random.Random(7)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(0, 30))) for _ in range(1500)]
    result = cleaned(texts)
    assert all(len(after) <= len(text) for text, after in zip(texts, result.texts, strict=True))
    assert all(not text for text, flag in zip(result.texts, result.no_answer, strict=True) if flag)
