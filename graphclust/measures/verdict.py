"""How far to trust a clustering, in a sentence, from measures that need no reference classes."""

from graphclust.measures.scores import Scores

# Shuffled words give up to about 1: the parts of an address or a hyphenated word still travel together.
_MIN_TOPICALITY = 1.15
_CLEAR_RECOGNITION = 0.8


def verdict_on(scores: Scores) -> str | None:
    """None where there is too little text to tell."""
    topicality, recognition = scores["topicality"], scores["recognition"]
    if topicality is None:
        return None
    if topicality < _MIN_TOPICALITY:
        return "No clear structure: the words go together little more than shuffled ones would, so trust no cluster."
    if recognition is None or not scores["clarity"]:
        return "The texts have topics, but this clustering does not tell them apart."
    evidence = f"the words of {recognition:.0%} of the texts lead back to their own cluster"
    if recognition >= _CLEAR_RECOGNITION:
        return f"Clear structure: {evidence}."
    return f"Blurred structure: there are topics, but only {evidence}."
