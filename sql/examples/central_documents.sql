-- Which three documents are at the heart of each cluster?
WITH ties AS (
    SELECT cluster_id, vertex_id, sum(weight) AS weight_inside
    FROM (SELECT cluster_id, unnest([source, target]) AS vertex_id, weight FROM induced_edges(chosen_run()))
    GROUP BY cluster_id, vertex_id
    QUALIFY row_number() OVER (PARTITION BY cluster_id ORDER BY weight_inside DESC, vertex_id) <= 3
)
SELECT cluster_id, name, id, weight_inside, left(text, 100) AS text
FROM (SELECT DISTINCT ON (vertex_id) * FROM run_documents(chosen_run()) ORDER BY row_number)
JOIN ties USING (vertex_id)
JOIN (FROM clusters WHERE run_id = chosen_run()) USING (cluster_id)
ORDER BY cluster_id, weight_inside DESC, id;
