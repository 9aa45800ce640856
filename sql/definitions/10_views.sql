-- Definitions must work in DuckDB 1.x too. It cannot bind the `if` function as 2.0 stores it, so write CASE. Nor can it
-- decorrelate a SEMI JOIN or EXISTS that depends on a macro's argument, so write JOIN.

CREATE OR REPLACE VIEW documents AS
SELECT collection_id, doc_id, id, text, classes[1] AS label, classes, columns, row_number, vertex_id, structure
FROM collection_documents
JOIN vertices USING (vertex_id);

-- These two show each run's chosen level alone, so that a plain join counts nothing twice.
CREATE OR REPLACE VIEW clusters AS
SELECT run_id, cluster_id, name, size, keywords, representatives, score, density.value AS expected_density,
    parent_id, stability, summary, named_by
FROM level_clusters
JOIN (SELECT run_id, level FROM runs) USING (run_id, level)
LEFT JOIN (FROM cluster_scores WHERE measure = 'expected_density') AS density USING (run_id, cluster_id);

CREATE OR REPLACE VIEW memberships AS
SELECT run_id, cluster_id, doc_id, strength, is_primary, vertex_id
FROM level_memberships
JOIN (SELECT run_id, level FROM runs) USING (run_id, level)
JOIN (SELECT doc_id, vertex_id FROM collection_documents) USING (doc_id);

-- The outline: a row for each topic, with its theme. In a flat run, each cluster is both.
CREATE OR REPLACE VIEW topic_tree AS
SELECT runs.run_id, theme.cluster_id AS theme_id, theme.name AS theme_name, theme.size AS theme_size,
    theme.stability AS theme_stability, topic.cluster_id AS topic_id, topic.name AS topic_name,
    topic.size AS topic_size, topic.stability AS topic_stability, topic.keywords,
    theme.summary AS theme_summary, topic.summary AS topic_summary
FROM runs
JOIN level_clusters AS topic ON topic.run_id = runs.run_id AND topic.level = topic_level
JOIN level_clusters AS theme ON theme.run_id = runs.run_id AND theme.level = theme_level
    AND theme.cluster_id = CASE WHEN theme_level = topic_level THEN topic.cluster_id ELSE topic.parent_id END
ORDER BY runs.run_id, theme_id, topic_id;

CREATE OR REPLACE VIEW document_topics AS
SELECT run_id, doc_id, theme_id, theme_name, topic_id, topic_name, strength
FROM (SELECT run_id, level, doc_id, cluster_id AS topic_id, strength FROM level_memberships WHERE is_primary)
JOIN (SELECT run_id, topic_level AS level FROM runs) USING (run_id, level)
JOIN topic_tree USING (run_id, topic_id);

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
