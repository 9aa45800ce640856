-- Which documents moved between two runs? They did not go where most of their old cluster went.
WITH old AS (FROM document_places(other_run()) WHERE is_primary),
new AS (FROM document_places(chosen_run()) WHERE is_primary),
moves AS (
    SELECT new.id, new.text, old.cluster_id AS was, new.cluster_id AS now, count(*) OVER (PARTITION BY was, now) AS flow
    FROM old JOIN new USING (content, copy)
),
ranked AS (SELECT *, dense_rank() OVER (PARTITION BY was ORDER BY flow DESC, now) AS place FROM moves)
SELECT id, a.name AS old_cluster, b.name AS new_cluster, left(text, 100) AS text
FROM ranked
LEFT JOIN (FROM clusters WHERE run_id = other_run()) AS a ON a.cluster_id = was
LEFT JOIN (FROM clusters WHERE run_id = chosen_run()) AS b ON b.cluster_id = now
WHERE CASE WHEN was IS NULL OR now IS NULL THEN was IS DISTINCT FROM now ELSE place > 1 END
ORDER BY was, now, id;
