-- Which documents are like no other? Even their nearest neighbour is far.
WITH nearest AS (
    SELECT vertex_id, max(weight) AS similarity
    FROM (SELECT unnest([source, target]) AS vertex_id, weight FROM run_edges(chosen_run()))
    GROUP BY ALL
)
SELECT id, coalesce(similarity, 0) AS nearest_similarity, left(text, 100) AS text
FROM run_documents(chosen_run()) LEFT JOIN nearest USING (vertex_id)
ORDER BY nearest_similarity, doc_id
LIMIT 20;
