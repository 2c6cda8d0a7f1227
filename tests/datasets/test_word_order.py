from hypothesis import given
from hypothesis import strategies as st

from topicgraph.datasets.word_order import restore_order

WORDS = st.lists(st.sampled_from(["oil", "oily", "engine", "engineer", "a"]), min_size=1)


def test_a_bag_takes_the_order_of_its_own_text_with_lemmas_matched():
    texts = ["Pray, then read.", "The engines burnt OIL, and engineers said: oil leaks!"]
    bags = [["engine", "engineers", "leak", "oil", "oil", "say"], ["read", "pray"]]
    first, second = restore_order(bags, texts)
    first.remove("say")  # No prefix ties it to "said", so it may be anywhere.
    assert first == ["engine", "oil", "engineers", "oil", "leak"]
    assert second == ["pray", "read"]


@given(WORDS, WORDS)
def test_every_word_is_kept_whatever_the_text_or_the_bags_order(bag, text):
    (restored,) = restore_order([bag], [" ".join(text)])
    assert sorted(restored) == sorted(bag)
    assert [restored] == restore_order([bag[::-1]], [" ".join(text)])
