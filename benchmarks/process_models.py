"""Clustering and ranking of process models at several weights of structure."""

import argparse

import numpy as np
from timing import representation

import graphclust as gc
from graphclust.readers import read_documents


def r_precision(documents, weight):
    vectors = representation(documents, structure_weight=weight).features().unit_vectors[documents.items.vertex]
    similarity = (vectors @ vectors.T).toarray()
    np.fill_diagonal(similarity, -1)
    process = np.array([classes[0] for classes in documents.classes])
    shares = []
    for own, row in zip(process, similarity, strict=True):
        best = np.argsort(-row, kind="stable")[: np.sum(process == own) - 1]
        shares.append(np.mean(process[best] == own))
    return np.mean(shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", help="of BPMN files, with a subfolder for each process")
    for folder in parser.parse_args().folders:
        documents = read_documents(folder)
        for weight in (0, 0.3, 1):
            usual, stars = (gc.cluster(documents, *name, structure_weight=weight) for name in ((), ("best-star",)))
            found = [
                f"{each.algorithm} F {each.scores['f_measure']:.3f} ({len(each.clusters)})" for each in (usual, stars)
            ]
            print(
                documents.name,
                f"weight {weight}",
                *found,
                f"R-precision {r_precision(documents, weight):.3f}",
                sep=", ",
            )
