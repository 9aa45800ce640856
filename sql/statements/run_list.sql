-- One row a run, the oldest first.
SELECT run_id, runs.created_at, collections.name AS collection, document_count AS documents, algorithm, options, steps,
    cluster_count AS clusters, expected_density, f_measure, runs.parent_id, collection_id, score_graph_id, uses_labels,
    study_id
FROM runs
JOIN collections USING (collection_id)
LEFT JOIN (SELECT run_id, min(study_id) AS study_id FROM study_runs GROUP BY run_id) USING (run_id)
LEFT JOIN (
    SELECT run_id,
        first(value) FILTER (measure = 'expected_density') AS expected_density,
        first(value) FILTER (measure = 'f_measure') AS f_measure
    FROM scores GROUP BY run_id
) USING (run_id)
ORDER BY run_id;
