-- One row a study, the oldest first.
SELECT study_id, studies.created_at, collections.name AS collection, document_count AS documents,
    array_to_string(json_keys(grid, '$.algorithms'), ', ') AS algorithms, point_count AS points,
    count(run_id) AS runs, count(*) = point_count AS finished, collection_id
FROM studies
JOIN collections USING (collection_id)
JOIN study_runs USING (study_id)
GROUP BY study_id, studies.created_at, collection, documents, algorithms, point_count, collection_id
HAVING runs > 0
ORDER BY study_id;
