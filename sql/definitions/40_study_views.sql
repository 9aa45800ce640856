-- A row for each run of each study. `settings` spells the options other than the encoding and the vocabulary.
CREATE OR REPLACE VIEW study_scores AS
SELECT study_id, run_id, algorithm, weighting, vocabulary, settings, options, run_scores.* EXCLUDE (run_id, algorithm)
FROM study_runs
JOIN (
    SELECT run_id, options, parameters ->> 'weighting' AS weighting,
        coalesce((options ->> 'vocabulary')::DOUBLE, 100) AS vocabulary,
        coalesce(array_to_string(list_transform(
            list_filter(json_keys(options), lambda name: name NOT IN ('weighting', 'vocabulary')
                AND (options ->> name) <> 'transition-point'),
            lambda name: name || '=' || (options ->> name)
        ), ', '), '') AS settings
    FROM runs
) USING (run_id)
JOIN run_scores USING (run_id);

CREATE OR REPLACE VIEW study_algorithms AS
SELECT study_id, algorithm, count(*) AS runs, avg(cluster_count) AS clusters,
    avg(cohesion) AS cohesion, avg(coupling) AS coupling, avg(silhouette) AS silhouette, avg(ssb) AS ssb,
    avg(ssw) AS ssw, avg(davies_bouldin) AS davies_bouldin, avg(clarity) AS clarity, avg(f_measure) AS f_measure
FROM study_scores
WHERE NOT uses_labels
GROUP BY study_id, algorithm;

-- Each internal measure against F: on each scoring graph, and pooled where score_graph_id is NULL.
-- A subset is an algorithm, 'real' for all that do not use the labels, or 'all'.
CREATE OR REPLACE VIEW study_graph_correlations AS
WITH members AS (
    SELECT study_id, run_id, directions, value AS f, subset, graph
    FROM studies
    JOIN study_runs USING (study_id)
    JOIN runs USING (run_id)
    JOIN (FROM scores WHERE measure = 'f_measure' AND value IS NOT NULL) USING (run_id),
        unnest([algorithm, CASE WHEN uses_labels THEN NULL ELSE 'real' END, 'all']) AS subsets (subset),
        unnest([score_graph_id, 0]) AS scopes (graph)
    WHERE subset IS NOT NULL
),
reach AS (SELECT study_id, subset, graph, max(f) AS best_f, avg(f) AS mean_f FROM members GROUP BY ALL),
-- Equivalent encodings repeat a point, so each distinct one is taken once, with its weight.
points AS (
    SELECT study_id, subset, graph, measure, directions ->> measure AS better, value AS x, f, count(*) AS weight
    FROM members JOIN scores USING (run_id)
    WHERE better IS NOT NULL AND x IS NOT NULL
    GROUP BY study_id, subset, graph, measure, better, x, f
),
ranked AS (
    SELECT *,
        sum(weight) OVER (whole ORDER BY x) - sum(weight) OVER same_x / 2 - sum(weight) OVER whole / 2 AS x_rank,
        sum(weight) OVER (whole ORDER BY f) - sum(weight) OVER same_f / 2 - sum(weight) OVER whole / 2 AS f_rank,
        x - sum(weight * x) OVER whole / sum(weight) OVER whole AS x_centred,
        f - sum(weight * f) OVER whole / sum(weight) OVER whole AS f_centred,
        sum(weight) OVER whole - sum(weight) OVER same_x AS x_untied,
        sum(weight) OVER whole - sum(weight) OVER same_f AS f_untied,
        sum(weight) OVER whole AS runs_in_all,
        dense_rank() OVER (whole ORDER BY f) - 1 AS f_place,
        count(*) OVER whole AS place_count,
        x = CASE WHEN better = 'higher' THEN max(x) OVER whole ELSE min(x) OVER whole END AS is_picked
    FROM points
    WINDOW whole AS (PARTITION BY study_id, subset, graph, measure),
        same_x AS (PARTITION BY study_id, subset, graph, measure, x),
        same_f AS (PARTITION BY study_id, subset, graph, measure, f)
),
-- Kendall's discordant pairs, without visiting all pairs. The places of two values of F first differ in one bit. So
-- for each bit, among the points that agree on the bits above it, count those with a 1 that precede one with a 0.
discordant AS (
    SELECT study_id, subset, graph, measure, sum(weight * ones_before) FILTER (NOT is_one) AS discordant_pairs
    FROM (
        SELECT *, sum(weight * is_one::INTEGER) OVER (
            PARTITION BY study_id, subset, graph, measure, bit, f_place >> (bit + 1)
            ORDER BY x, f ROWS UNBOUNDED PRECEDING
        ) AS ones_before
        FROM (
            SELECT study_id, subset, graph, measure, x, f, weight, f_place, bit, (f_place >> bit) % 2 = 1 AS is_one
            FROM (SELECT *, unnest(range(length(bin(place_count)))) AS bit FROM ranked)
        )
    )
    GROUP BY ALL
),
series AS (
    SELECT study_id, subset, graph, measure, better, sum(weight)::INTEGER AS runs,
        least(count(DISTINCT x), count(DISTINCT f)) AS distinct_points,
        count(*) >= 3 AND distinct_points >= 2 AS is_defined,
        sum(weight * x_rank * f_rank) / sqrt(sum(weight * x_rank ** 2) * sum(weight * f_rank ** 2)) AS rho,
        sum(weight * x_centred * f_centred) / sqrt(sum(weight * x_centred ** 2) * sum(weight * f_centred ** 2)) AS r,
        sum(weight * x_untied) / 2 AS x_pairs, sum(weight * f_untied) / 2 AS f_pairs,
        sum(weight * (x_untied + f_untied - (runs_in_all - weight))) / 2 AS untied_pairs,
        sum(weight * f) FILTER (is_picked) / sum(weight) FILTER (is_picked) AS picked_f
    FROM ranked
    GROUP BY study_id, subset, graph, measure, better
)
SELECT study_id, subset, nullif(graph, 0) AS score_graph_id, measure, better, runs, distinct_points,
    CASE WHEN is_defined THEN rho END AS spearman,
    CASE WHEN is_defined THEN (untied_pairs - 2 * discordant_pairs) / sqrt(x_pairs * f_pairs) END AS kendall,
    CASE WHEN is_defined THEN r END AS pearson,
    greatest(best_f - picked_f, 0) AS f_lost, greatest(best_f - mean_f, 0) AS f_lost_by_chance
FROM series JOIN discordant USING (study_id, subset, graph, measure) JOIN reach USING (study_id, subset, graph);

-- One end of a 95% interval. For one series it is Fisher's, with the standard errors of Bonett and Wright (2000).
-- For a mean over several graphs it is Student's.
CREATE OR REPLACE MACRO interval_end(side, mean, deviation, graphs, variance_times_size, size) AS CASE
    WHEN graphs > 1 THEN greatest(-1, least(1, mean + side * deviation / sqrt(graphs)
        * coalesce([12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306][graphs - 1], 1.96 + 2.6 / (graphs - 1))))
    WHEN graphs = 1 AND size > 0 THEN
        tanh(atanh(mean * (1 - 1e-12)) + side * 1.96 * sqrt(variance_times_size / size))
END;

-- Pooled over all graphs, and the mean within each. `agreement` is Spearman's, negated where lower is better.
CREATE OR REPLACE VIEW study_correlations AS
SELECT study_id, subset, scope, measure, better, runs, CASE WHEN scope = 'within' THEN graphs END AS graphs,
    CASE WHEN better = 'higher' THEN spearman ELSE -spearman END AS agreement, f_lost, f_lost_by_chance,
    spearman,
    interval_end(-1, spearman, spearman_sd, means.graphs, 1 + spearman ** 2 / 2, size - 3) AS spearman_low,
    interval_end(1, spearman, spearman_sd, means.graphs, 1 + spearman ** 2 / 2, size - 3) AS spearman_high,
    kendall,
    interval_end(-1, kendall, kendall_sd, means.graphs, 0.437, size - 4) AS kendall_low,
    interval_end(1, kendall, kendall_sd, means.graphs, 0.437, size - 4) AS kendall_high,
    pearson,
    interval_end(-1, pearson, pearson_sd, means.graphs, 1, size - 3) AS pearson_low,
    interval_end(1, pearson, pearson_sd, means.graphs, 1, size - 3) AS pearson_high
FROM (
    SELECT study_id, subset, CASE WHEN score_graph_id IS NULL THEN 'pooled' ELSE 'within' END AS scope, measure, better,
        sum(runs)::INTEGER AS runs, count(spearman) AS graphs,
        max(distinct_points) FILTER (spearman IS NOT NULL) AS size,
        avg(COLUMNS(['spearman', 'kendall', 'pearson', 'f_lost', 'f_lost_by_chance'])),
        stddev(spearman) AS spearman_sd, stddev(kendall) AS kendall_sd, stddev(pearson) AS pearson_sd
    FROM study_graph_correlations
    GROUP BY study_id, subset, scope, measure, better
) AS means;
