-- Which reference classes were found, and which were missed?
SELECT label, matches.size, cluster_id, name, "precision", recall, f
FROM class_matches(chosen_run()) AS matches
LEFT JOIN (FROM clusters WHERE run_id = chosen_run()) USING (cluster_id)
ORDER BY f DESC, label;
