"""What a language model is shown of a result."""

from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.masked import masked
from topicgraph.analysis.quotes import excerpt
from topicgraph.analysis.result import Result
from topicgraph.topics.naming.language_model import TEXT_LENGTH, TEXTS_SENT, Evidence


def topic_evidence(result: Result) -> list[Evidence]:
    """Each topic's top words and typical texts, masked whether or not the result is."""
    shown = masked(result)
    return [
        Evidence(topic_id, name, words, [excerpt(shown, row, TEXT_LENGTH) for row in rows])
        for topic_id, name, words, rows in zip(
            result.topic_ids,
            result.names,
            shown.top_words,
            example_rows(result, TEXTS_SENT),
            strict=True,
        )
    ]
