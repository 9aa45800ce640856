-- Which cluster of one run became which of another? An empty cluster stands for the unassigned.
SELECT pairs.cluster_id, a.name, other_cluster_id, b.name AS other_name, shared, jaccard
FROM run_overlap(chosen_run(), other_run()) AS pairs
LEFT JOIN (FROM clusters WHERE run_id = chosen_run()) AS a ON a.cluster_id = pairs.cluster_id
LEFT JOIN (FROM clusters WHERE run_id = other_run()) AS b ON b.cluster_id = other_cluster_id
ORDER BY shared DESC, pairs.cluster_id, other_cluster_id;
