"""How far to trust a clustering, in a sentence, from measures that need no reference classes."""

from graphclust.measures.scores import Scores
from graphclust.text.topicality import MIN_TOPICALITY

_CLEAR_RECOGNITION = 0.8


def verdict_on(scores: Scores) -> str | None:
    """None where there is too little text to tell."""
    topicality, recognition = scores["topicality"], scores["recognition"]
    if topicality is None:
        return None
    if topicality < MIN_TOPICALITY:
        return "No clear structure: the words go together little more than shuffled ones would, so trust no cluster."
    if recognition is None or not scores["clarity"]:
        return "The texts have topics, but this clustering does not tell them apart."
    evidence = f"the words of {recognition:.0%} of the texts lead back to their own cluster"
    if recognition >= _CLEAR_RECOGNITION:
        return f"Clear structure: {evidence}."
    return f"Blurred structure: there are topics, but only {evidence}."
