-- Which run is best? Runs are ranked only against those scored on the same graph.
SELECT collection_id, score_graph_id, rank() OVER best AS rank, run_id, algorithm, cluster_count,
    f_measure, clarity, modularity, expected_density, silhouette, coverage
FROM run_scores
WHERE NOT uses_labels
WINDOW best AS (PARTITION BY score_graph_id, collection_id ORDER BY f_measure DESC, clarity DESC)
ORDER BY score_graph_id, collection_id, rank, run_id;
