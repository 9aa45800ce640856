-- How do the algorithms compare on cohesion, coupling, silhouette, SSB, SSW and Davies-Bouldin?
SELECT algorithm, count(*) AS runs, avg(cluster_count) AS clusters,
    avg(COLUMNS(['cohesion', 'coupling', 'silhouette', 'ssb', 'ssw', 'davies_bouldin', 'f_measure']))
FROM run_scores
SEMI JOIN (FROM runs WHERE run_id = chosen_run()) USING (collection_id, score_graph_id)
WHERE NOT uses_labels AND steps = '[]'
GROUP BY algorithm
ORDER BY algorithm;
