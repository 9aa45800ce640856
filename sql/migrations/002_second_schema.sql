-- All the languages of the texts, the main one first.
ALTER TABLE vocabularies ADD COLUMN languages VARCHAR[];
UPDATE vocabularies SET languages = [language];

-- The language that each text was read in, and what was taken out of it. NULL in counts from format 1.
ALTER TABLE term_counts ADD COLUMN language VARCHAR;
ALTER TABLE term_counts ADD COLUMN has_markup BOOLEAN;
ALTER TABLE term_counts ADD COLUMN has_mail BOOLEAN;  -- a greeting, signature, disclaimer or quoted reply
ALTER TABLE term_counts ADD COLUMN has_links BOOLEAN;
ALTER TABLE term_counts ADD COLUMN has_boilerplate BOOLEAN;  -- a passage that many texts repeat

-- The two levels that are shown. They are the same level in a flat run, and in one from format 1.
ALTER TABLE runs ADD COLUMN theme_level INTEGER DEFAULT 0;
ALTER TABLE runs ADD COLUMN topic_level INTEGER DEFAULT 0;
UPDATE runs SET theme_level = level, topic_level = level;

ALTER TABLE level_clusters ADD COLUMN summary VARCHAR;  -- a sentence from a namer
-- 'user', 'function', or 'model ' and its name; NULL for a built-in name.
ALTER TABLE level_clusters ADD COLUMN named_by VARCHAR;

ALTER TABLE level_clusters ADD COLUMN stability DOUBLE;  -- from 0 to 1; NULL in a study, and from format 1
ALTER TABLE level_clusters ADD COLUMN parent_id INTEGER;  -- the cluster one level up that holds most of it
UPDATE level_clusters SET parent_id = parents.parent_id
FROM (
    SELECT run_id, level, cluster_id, first(parent_id ORDER BY shared DESC, parent_id) AS parent_id
    FROM (
        SELECT fine.run_id, fine.level, fine.cluster_id, coarse.cluster_id AS parent_id, count(*) AS shared
        FROM level_memberships AS fine
        JOIN level_memberships AS coarse
            ON coarse.run_id = fine.run_id AND coarse.doc_id = fine.doc_id AND coarse.level = fine.level - 1
        GROUP BY ALL
    )
    GROUP BY ALL
) AS parents
WHERE (level_clusters.run_id, level_clusters.level, level_clusters.cluster_id)
    = (parents.run_id, parents.level, parents.cluster_id);

UPDATE level_clusters SET named_by = 'unknown';  -- Format 1 did not mark a user's names.
