-- Which clusters are closest, and might be merged?
WITH named AS (FROM clusters WHERE run_id = chosen_run())
SELECT source_cluster, a.name, target_cluster, b.name AS other_name, count(*) AS edges,
    sum(weight) / sqrt(a.size::DOUBLE * b.size) AS closeness
FROM edges_between(chosen_run())
JOIN named AS a ON a.cluster_id = source_cluster
JOIN named AS b ON b.cluster_id = target_cluster
GROUP BY source_cluster, a.name, a.size, target_cluster, b.name, b.size
ORDER BY closeness DESC, source_cluster, target_cluster
LIMIT 20;
