-- Which reference labels may be wrong? Most of these documents' neighbours agree on another class.
WITH docs AS (FROM run_documents(chosen_run()) WHERE label IS NOT NULL),
links AS (FROM run_edges(chosen_run())),
votes AS (
    SELECT source AS vertex_id, label AS suggested, sum(weight) / sum(sum(weight)) OVER (PARTITION BY source) AS share
    FROM (FROM links UNION ALL SELECT target, source, weight FROM links)
    JOIN (SELECT DISTINCT vertex_id, label FROM docs) AS voters ON voters.vertex_id = target
    GROUP BY source, label
)
SELECT id, label, suggested, share, left(text, 100) AS text
FROM docs JOIN votes USING (vertex_id)
WHERE share > 0.5 AND NOT list_contains(classes, suggested)
ORDER BY share DESC, doc_id
LIMIT 20;
