"""Markup and mail through the whole job."""

import html

import numpy as np
import pytest

import graphclust as gc
from tests.examples import sample

TEXTS = [text.split(". ")[0] + "." for text in sample()[0]]
SENDERS = [("Ada Brandt", "Quillon"), ("Omar Diaz", "Vantor"), ("Lin Okoro", "Helixa"), ("Eva Novak", "Ombra")]


def as_mail(text, row, marked=False):
    name, firm = SENDERS[row % 4]
    parts = ["Hello team,", text, f"Kind regards,\n{name}\nBuyer, {firm} Ltd\nwww.{firm.lower()}.com"]
    if marked:
        return "".join(f'<p class="MsoNormal">{html.escape(part).replace(chr(10), "<br>")}</p>' for part in parts)
    return "\n\n".join(parts)


@pytest.mark.parametrize("marked", [False, True])
def test_mail_has_the_terms_of_its_message_and_keeps_its_stored_text(db, marked):
    mails = [as_mail(text, row, marked) for row, text in enumerate(TEXTS)]
    db.run(mails)
    run, bare = db.get_run(), gc.cluster(TEXTS)
    assert np.sort(run.graph.edges[2]) == pytest.approx(np.sort(bare.graph.edges[2]), abs=1e-5)
    shown = {word for each in run.clusters for word in [*each.keywords, *each.name.split()]}
    assert shown.isdisjoint(["Brandt", "Diaz", "Okoro", "Novak", "Quillon", "regards", "www", "com", "MsoNormal"])
    assert list(run.documents.texts) == mails and "<p" not in run.explore().documents([0])["text"][0]
    assert "signatures or quoted replies in 150" in " ".join(run.notes())
    assert len(db.search("Vantor").hits) == 38 and not db.search("MsoNormal").hits
    assigned = run.assign([TEXTS[7], as_mail(TEXTS[7], 2, not marked)])
    assert assigned.similarity[0] == assigned.similarity[1] and assigned.labels[1] == run.labels[7]


def test_signatures_can_be_kept():
    kept = gc.cluster([as_mail(text, row) for row, text in enumerate(TEXTS)], keep_boilerplate=True)
    assert gc.f_measure([row % 4 for row in range(150)], kept) > 0.9 and not kept.notes()


def test_the_notes_say_when_the_clusters_are_languages(db):
    spanish = [
        f"El equipo de la ciudad ganó el partido con un gol en el minuto {word}"
        for word in " ".join(TEXTS).split()[:60]
    ]
    db.run(sample()[0] + list(dict.fromkeys(spanish)), keep_boilerplate=True)
    notes = db.get_run().notes()
    assert notes[0].startswith("Languages: en 150, es ") and "multilingual" in notes[1]
