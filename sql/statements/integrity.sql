-- One row for each kind of fault in the database. A sound one gives none.
FROM (VALUES
    ('collections whose documents are missing or repeated', (
        SELECT count(*) FROM collections
        LEFT JOIN (
            SELECT collection_id, count(*) AS found, count(DISTINCT doc_id) AS different FROM documents GROUP BY ALL
        ) USING (collection_id)
        WHERE found IS DISTINCT FROM document_count OR different <> found)),
    ('documents with no collection', (
        SELECT count(*) FROM collection_documents ANTI JOIN collections USING (collection_id))),
    ('graphs whose edges are missing or repeated', (
        SELECT count(*) FROM graphs
        LEFT JOIN (SELECT graph_id, count(*) AS found FROM edges GROUP BY ALL) USING (graph_id)
        WHERE coalesce(found, 0) <> edge_count)),
    ('edges that are malformed or outside their graph', (
        SELECT count(*) FROM edges
        LEFT JOIN graphs USING (graph_id)
        LEFT JOIN contents USING (content_id)
        WHERE (first_vertex_id <= source AND source < target AND weight > 0
            AND target < first_vertex_id + contents.vertex_count) IS NOT TRUE)),
    ('runs whose collection or graph is missing', (
        SELECT count(*) FROM runs
        WHERE collection_id NOT IN (SELECT collection_id FROM collections)
            OR score_graph_id NOT IN (SELECT graph_id FROM graphs)
            OR graph_id NOT IN (SELECT graph_id FROM graphs))),
    ('runs whose clusters or scores are missing', (
        SELECT count(*) FROM runs
        LEFT JOIN (SELECT run_id, count(*) AS found FROM clusters GROUP BY ALL) USING (run_id)
        WHERE coalesce(found, 0) <> cluster_count OR run_id NOT IN (SELECT run_id FROM scores))),
    ('clusters whose size is not their number of members', (
        SELECT count(*) FROM level_clusters
        FULL JOIN (
            SELECT run_id, level, cluster_id, count(*) AS found FROM level_memberships GROUP BY ALL
        ) USING (run_id, level, cluster_id)
        WHERE found IS DISTINCT FROM size)),
    ('memberships of no document', (
        SELECT count(*) FROM level_memberships ANTI JOIN collection_documents USING (doc_id))),
    ('clusters or scores of no run', (
        SELECT count(*) FROM (
            SELECT run_id FROM level_clusters UNION SELECT run_id FROM scores UNION SELECT run_id FROM cluster_scores
        ) ANTI JOIN runs USING (run_id)))
) AS checks (fault, count)
WHERE count > 0;
