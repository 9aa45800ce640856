-- Which documents bridge two clusters? They are strongly tied both to their own and to another.
WITH links AS (FROM run_edges(chosen_run())),
inside AS (FROM cluster_vertices(chosen_run()) WHERE is_primary),
named AS (FROM clusters WHERE run_id = chosen_run()),
pulls AS (
    SELECT source AS vertex_id, cluster_id, sum(weight) AS pull
    FROM (FROM links UNION ALL SELECT target, source, weight FROM links)
    JOIN inside ON inside.vertex_id = target
    GROUP BY source, cluster_id
)
SELECT id, own_cluster.name AS cluster, other_cluster.name AS other_cluster,
    own.pull AS weight_inside, other.pull AS weight_across, left(text, 100) AS text
FROM run_documents(chosen_run())
JOIN (FROM pulls SEMI JOIN inside USING (vertex_id, cluster_id)) AS own USING (vertex_id)
JOIN pulls AS other ON other.vertex_id = own.vertex_id AND other.cluster_id <> own.cluster_id
JOIN named AS own_cluster ON own_cluster.cluster_id = own.cluster_id
JOIN named AS other_cluster ON other_cluster.cluster_id = other.cluster_id
ORDER BY least(own.pull, other.pull) DESC, doc_id, other.cluster_id
LIMIT 20;
