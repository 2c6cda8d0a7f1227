"""What a language model is shown of a result."""

from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.masked import masked
from topicgraph.analysis.quotes import marked_excerpt
from topicgraph.analysis.result import Result
from topicgraph.topics.naming.language_model import TEXT_LENGTH, TEXTS_SENT, Evidence


def topic_evidence(result: Result) -> list[Evidence]:
    """Each topic's top words and typical texts, masked whether or not the result is."""
    shown = masked(result)
    return [
        Evidence(
            result.topic_ids[topic],
            result.names[topic],
            shown.top_words[topic],
            [_telling_part(shown, row, topic) for row in rows],
        )
        for topic, rows in enumerate(example_rows(result, TEXTS_SENT))
    ]


def _telling_part(result: Result, row: int, topic: int) -> str:
    """The rest of a review is on other topics, so only the topic's passages are given."""
    text, marks = marked_excerpt(result, row, TEXT_LENGTH, topic)
    return " … ".join(text[start:end] for start, end in marks) or text
