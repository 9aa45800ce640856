SELECT study_id, collections.name AS collection, document_count, point_count, grid, directions, (
    SELECT coalesce(json_group_object(refusal, count), '{}')
    FROM (SELECT refusal, count(*) AS count FROM study_runs WHERE study_id = studies.study_id GROUP BY ALL)
    WHERE refusal IS NOT NULL
) AS refused
FROM studies
JOIN collections USING (collection_id)
WHERE study_id = coalesce($1, study_id) AND study_id IN (SELECT study_id FROM study_runs WHERE run_id IS NOT NULL)
ORDER BY study_id DESC
LIMIT 1;
