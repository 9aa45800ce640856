-- Definitions must work in DuckDB 1.x too. It cannot bind the `if` function as 2.0 stores it, so write CASE. Nor can it
-- decorrelate a SEMI JOIN or EXISTS that depends on a macro's argument, so write JOIN.

CREATE OR REPLACE VIEW documents AS
SELECT collection_id, doc_id, id, text, classes[1] AS label, classes, columns, row_number, vertex_id, structure
FROM collection_documents
JOIN vertices USING (vertex_id);

-- These two show each run's chosen level alone, so that a plain join counts nothing twice.
CREATE OR REPLACE VIEW clusters AS
SELECT run_id, cluster_id, name, size, keywords, representatives, score, density.value AS expected_density
FROM level_clusters
JOIN (SELECT run_id, level FROM runs) USING (run_id, level)
LEFT JOIN (FROM cluster_scores WHERE measure = 'expected_density') AS density USING (run_id, cluster_id);

CREATE OR REPLACE VIEW memberships AS
SELECT run_id, cluster_id, doc_id, strength, is_primary, vertex_id
FROM level_memberships
JOIN (SELECT run_id, level FROM runs) USING (run_id, level)
JOIN (SELECT doc_id, vertex_id FROM collection_documents) USING (doc_id);

-- The store fills in the list of measures.
CREATE OR REPLACE VIEW run_scores AS
SELECT *
FROM (
    SELECT run_id, collection_id, algorithm, parameters, graph_id, score_graph_id, uses_labels, cluster_count,
        parent_id, steps
    FROM runs
)
LEFT JOIN (PIVOT (SELECT run_id, measure, value FROM scores) ON measure IN ($measures) USING first(value))
    USING (run_id)
ORDER BY run_id;
