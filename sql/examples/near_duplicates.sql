-- Which texts are nearly the same? These are the heaviest edges.
WITH docs AS (SELECT DISTINCT ON (vertex_id) * FROM run_documents(chosen_run()) ORDER BY row_number)
SELECT a.id, b.id AS other_id, weight, left(a.text, 60) AS text, left(b.text, 60) AS other_text
FROM run_edges(chosen_run())
JOIN docs AS a ON a.vertex_id = source
JOIN docs AS b ON b.vertex_id = target
ORDER BY weight DESC, source, target
LIMIT 20;
