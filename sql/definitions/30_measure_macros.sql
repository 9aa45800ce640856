-- w(G_i) / |V_i|^theta for each cluster, where w(G) = |V| + the edge weights, and theta = ln w(G) / ln |V|.
CREATE OR REPLACE MACRO cluster_densities(run, graph := NULL) AS TABLE
WITH sizes AS (SELECT cluster_id, count(*) AS vertices FROM cluster_vertices(run) GROUP BY ALL),
inside AS (SELECT cluster_id, sum(weight) AS weight FROM induced_edges(run, graph := graph) GROUP BY ALL),
total AS (SELECT coalesce(sum(weight), 0) AS weight FROM run_edges(run, graph := graph)),
whole AS (
    SELECT coalesce(ln(vertex_count + weight) / nullif(ln(vertex_count), 0), 1) AS theta
    FROM run_graph(run, graph := graph), total
)
SELECT cluster_id, vertices, coalesce(weight, 0) AS edge_weight, (vertices + edge_weight) / vertices ** theta AS density
FROM sizes LEFT JOIN inside USING (cluster_id), whole
ORDER BY cluster_id;

-- An unassigned vertex is a cluster of its own, whose density is 1.
CREATE OR REPLACE MACRO expected_density(run, graph := NULL) AS (
    WITH assigned AS (SELECT count(DISTINCT vertex_id) AS assigned FROM cluster_vertices(run)),
    summed AS (
        SELECT coalesce(sum(vertices * density), 0) AS weighted, coalesce(sum(vertices), 0) AS members
        FROM cluster_densities(run, graph := graph)
    )
    SELECT (weighted + vertex_count - assigned) / (members + vertex_count - assigned)
    FROM run_graph(run, graph := graph), assigned, summed
);

-- Each reference class with its best cluster. An unassigned document is a cluster of its own, with no id.
CREATE OR REPLACE MACRO class_matches(run) AS TABLE
WITH labelled AS (SELECT doc_id, unnest(list_distinct(classes)) AS label FROM run_documents(run)),
members AS (FROM run_memberships(run)),
held AS (
    SELECT doc_id, cluster_id, CASE WHEN cluster_id IS NULL THEN doc_id END AS alone,
        count(*) OVER (PARTITION BY cluster_id, alone) AS cluster_size
    FROM (SELECT DISTINCT doc_id FROM labelled)
    LEFT JOIN members USING (doc_id)
)
SELECT label, size, cluster_id, count(*) / cluster_size AS "precision", count(*) / size AS recall,
    2 * count(*) / (size + cluster_size) AS f
FROM (SELECT *, count(*) OVER (PARTITION BY label) AS size FROM labelled)
JOIN held USING (doc_id)
GROUP BY label, size, cluster_id, alone, cluster_size
QUALIFY row_number() OVER (PARTITION BY label ORDER BY f DESC, cluster_id NULLS LAST) = 1
ORDER BY size DESC, label;

CREATE OR REPLACE MACRO f_measure(run) AS (SELECT sum(size * f) / sum(size) FROM class_matches(run));

-- Where each document is. Across collections it is known by (content, copy): its text or, in a bare graph, its id.
CREATE OR REPLACE MACRO document_places(run) AS TABLE
WITH members AS (FROM run_memberships(run)),
known AS (
    SELECT doc_id, id, text, row_number, CASE WHEN bool_and(text = '') OVER () THEN id ELSE text END AS content
    FROM run_documents(run)
),
numbered AS (SELECT *, row_number() OVER (PARTITION BY content ORDER BY row_number) AS copy FROM known)
SELECT doc_id, id, text, content, copy, cluster_id, coalesce(is_primary, true) AS is_primary
FROM numbered LEFT JOIN members USING (doc_id);

-- For each cluster of one run and each of another, the documents that they share. Sizes count those in both runs.
CREATE OR REPLACE MACRO run_overlap(run, other) AS TABLE
WITH a AS (FROM document_places(run)), b AS (FROM document_places(other)),
in_both AS (SELECT DISTINCT content, copy FROM a JOIN b USING (content, copy)),
a_sized AS (SELECT *, count(*) OVER (PARTITION BY cluster_id) AS size FROM a JOIN in_both USING (content, copy)),
b_sized AS (SELECT *, count(*) OVER (PARTITION BY cluster_id) AS size FROM b JOIN in_both USING (content, copy))
SELECT a.cluster_id, b.cluster_id AS other_cluster_id, count(*) AS shared, a.size, b.size AS other_size,
    count(*) / (a.size + b.size - count(*)) AS jaccard
FROM a_sized AS a JOIN b_sized AS b USING (content, copy)
GROUP BY a.cluster_id, b.cluster_id, a.size, b.size
ORDER BY shared DESC, a.cluster_id, b.cluster_id;

-- The runs that the example queries look at: by default the latest outside any study, and the nearest other one.
CREATE OR REPLACE MACRO chosen_run(run := NULL) AS coalesce(
    run, (SELECT max(run_id) FROM runs ANTI JOIN study_runs USING (run_id)), (SELECT max(run_id) FROM runs)
);

CREATE OR REPLACE MACRO other_run(run := NULL, other := NULL) AS coalesce(other, (
    SELECT b.run_id
    FROM runs AS a, runs AS b
    WHERE a.run_id = chosen_run(run) AND b.run_id <> a.run_id
    ORDER BY b.collection_id <> a.collection_id, abs(b.run_id - a.run_id), b.run_id
    LIMIT 1
));
