-- A macro's arguments are pasted into its body, where a caller's `run_id` would come to mean our own column.
-- So arguments are read in `asked`, a SELECT with no FROM, or passed on to a macro that comes first in its FROM.

CREATE OR REPLACE MACRO run_documents(run) AS TABLE
WITH asked (run_id) AS (SELECT run)
FROM documents JOIN (SELECT collection_id FROM runs JOIN asked USING (run_id)) USING (collection_id);

CREATE OR REPLACE MACRO run_memberships(run) AS TABLE
WITH asked (run_id) AS (SELECT run)
FROM memberships JOIN asked USING (run_id);

-- The vertices of each cluster. A vertex is in the primary cluster of most of its copies, and in any other that
-- holds more than half of them.
CREATE OR REPLACE MACRO cluster_vertices(run) AS TABLE
WITH held AS (FROM run_memberships(run)),
copies AS (SELECT vertex_id, doc_id, count(*) OVER (PARTITION BY vertex_id) AS copy_count FROM run_documents(run)),
winners AS (
    SELECT vertex_id, first(cluster_id ORDER BY votes DESC, cluster_id NULLS LAST) AS winner
    FROM (
        SELECT vertex_id, cluster_id, count(*) AS votes
        FROM copies LEFT JOIN (SELECT doc_id, cluster_id FROM held WHERE is_primary) USING (doc_id)
        GROUP BY ALL
    )
    GROUP BY ALL
)
SELECT cluster_id, vertex_id, cluster_id IS NOT DISTINCT FROM winner AS is_primary
FROM held JOIN copies USING (vertex_id, doc_id) JOIN winners USING (vertex_id)
GROUP BY cluster_id, vertex_id, winner, copy_count
HAVING cluster_id = winner OR 2 * count(*) > copy_count;

-- The run's scoring graph, unless another graph of the same documents is named.
CREATE OR REPLACE MACRO run_graph(run, graph := NULL) AS TABLE
WITH asked (run_id, other) AS (SELECT run, graph::INTEGER)
FROM graphs
JOIN (SELECT coalesce(other, score_graph_id) AS graph_id FROM runs JOIN asked USING (run_id)) USING (graph_id);

CREATE OR REPLACE MACRO run_edges(run, graph := NULL) AS TABLE
SELECT source, target, weight FROM run_graph(run, graph := graph) JOIN edges USING (graph_id);

-- The edges that lie inside a cluster, once for each cluster that holds both ends.
CREATE OR REPLACE MACRO induced_edges(run, graph := NULL) AS TABLE
WITH inside AS (FROM cluster_vertices(run))
SELECT cluster_id, source, target, weight
FROM run_edges(run, graph := graph)
JOIN inside ON vertex_id = source
JOIN (SELECT vertex_id AS target, list(cluster_id) AS target_clusters FROM inside GROUP BY ALL) USING (target)
WHERE list_contains(target_clusters, cluster_id);

CREATE OR REPLACE MACRO cluster_subgraph(run, cluster, graph := NULL) AS TABLE
WITH asked (cluster_id) AS (SELECT cluster),
named AS (SELECT vertex_id, arg_min(id, row_number) AS id FROM run_documents(run) GROUP BY ALL)
SELECT source, target, weight, a.id AS source_id, b.id AS target_id
FROM induced_edges(run, graph := graph)
JOIN asked USING (cluster_id)
JOIN named AS a ON a.vertex_id = source
JOIN named AS b ON b.vertex_id = target
ORDER BY source, target;

-- The edges whose ends have different primary clusters, each once, with source_cluster < target_cluster.
CREATE OR REPLACE MACRO edges_between(run, graph := NULL) AS TABLE
WITH inside AS (FROM cluster_vertices(run) WHERE is_primary)
SELECT least(a.cluster_id, b.cluster_id) AS source_cluster, greatest(a.cluster_id, b.cluster_id) AS target_cluster,
    CASE WHEN a.cluster_id < b.cluster_id THEN source ELSE target END AS source,
    CASE WHEN a.cluster_id < b.cluster_id THEN target ELSE source END AS target,
    weight
FROM run_edges(run, graph := graph)
LEFT JOIN inside AS a ON a.vertex_id = source
LEFT JOIN inside AS b ON b.vertex_id = target
-- Written so, because the planner would take a plain comparison as a reason to join all pairs of vertices first.
WHERE source_cluster < target_cluster;

-- The documents linked to the one with this id, the most similar first.
CREATE OR REPLACE MACRO neighbors(run, document, graph := NULL) AS TABLE
WITH asked (id) AS (SELECT document::VARCHAR),
docs AS (FROM run_documents(run)),
links AS (FROM run_edges(run, graph := graph)),
centre AS (SELECT vertex_id AS centre FROM docs JOIN asked USING (id)),
held AS (FROM run_memberships(run) WHERE is_primary)
SELECT id, weight, cluster_id, text, doc_id
FROM (
    SELECT target AS vertex_id, weight FROM links JOIN centre ON centre = source
    UNION ALL
    SELECT source, weight FROM links JOIN centre ON centre = target
)
JOIN docs USING (vertex_id)
LEFT JOIN held USING (doc_id)
ORDER BY weight DESC, doc_id;
