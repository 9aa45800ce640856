-- Which clusters hold together least? They keep the smallest share of their edge weight inside.
WITH outward AS (
    SELECT cluster_id, sum(weight) AS outside
    FROM (SELECT unnest([source_cluster, target_cluster]) AS cluster_id, weight FROM edges_between(chosen_run()))
    GROUP BY ALL
)
SELECT cluster_id, name, size, density,
    2 * edge_weight / nullif(2 * edge_weight + coalesce(outside, 0), 0) AS share_inside
FROM cluster_densities(chosen_run())
JOIN (FROM clusters WHERE run_id = chosen_run()) USING (cluster_id)
LEFT JOIN outward USING (cluster_id)
ORDER BY share_inside, cluster_id
LIMIT 20;
