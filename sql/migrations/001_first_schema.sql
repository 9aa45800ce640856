-- Bulk tables have no keys: an index would make them ten times slower to write and eight times larger.
-- sql/statements/integrity.sql finds whatever a key would have refused.

CREATE TABLE graphclust_format (
    version INTEGER NOT NULL,  -- the number of the last migration applied
    measures VARCHAR[] NOT NULL,  -- those that have a column in run_scores
    definitions VARCHAR  -- a digest of the views and macros, which are made anew when it changes
);
INSERT INTO graphclust_format VALUES (0, [], NULL);

-- Ids are never used twice, so an id in a bookmark or a script cannot come to mean something else.
CREATE TABLE id_counters (kind VARCHAR NOT NULL, next_id INTEGER NOT NULL);
INSERT INTO id_counters VALUES
    ('content', 1), ('collection', 1), ('document', 0), ('vocabulary', 1), ('graph', 1), ('run', 1),
    ('study', 1);

-- A set of distinct inputs. Collections that differ only in ids, classes, columns or order share one.
CREATE TABLE contents (
    content_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    first_vertex_id INTEGER NOT NULL,  -- its vertices are numbered from here, in canonical order
    vertex_count INTEGER NOT NULL
);

CREATE TABLE vertices (
    content_id INTEGER NOT NULL,
    vertex_id INTEGER NOT NULL,
    text VARCHAR,
    structure VARCHAR  -- of a process model: its paths of node types, each with a count
);

-- An immutable snapshot of documents.
CREATE TABLE collections (
    collection_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    content_id INTEGER NOT NULL,
    parent_id INTEGER,  -- the collection to which documents were added to make this one
    name VARCHAR NOT NULL,
    document_count INTEGER NOT NULL,
    first_doc_id INTEGER NOT NULL,
    roles JSON NOT NULL,  -- the columns that were read as text, id and label
    has_ids BOOLEAN NOT NULL,  -- if not, the ids are the row numbers
    is_search_result BOOLEAN NOT NULL,
    created_at TIMESTAMP NOT NULL  -- UTC
);

CREATE TABLE collection_documents (
    collection_id INTEGER NOT NULL,
    doc_id INTEGER NOT NULL,
    vertex_id INTEGER NOT NULL,
    row_number INTEGER NOT NULL,  -- in the input, from 0
    id VARCHAR NOT NULL,
    classes VARCHAR[] NOT NULL,
    columns JSON
);

-- The user's columns with their own types, which JSON loses: an Arrow IPC stream, in input order.
CREATE TABLE collection_columns (collection_id INTEGER NOT NULL, arrow BLOB NOT NULL);

-- The files that a collection was read from. No export may overwrite one.
CREATE TABLE input_files (collection_id INTEGER NOT NULL, path BLOB NOT NULL, size BIGINT);

CREATE TABLE vocabularies (
    vocabulary_id INTEGER NOT NULL,
    content_id INTEGER NOT NULL,
    language VARCHAR NOT NULL,
    detected BOOLEAN NOT NULL,  -- whether this is the language that the texts themselves suggest
    tokenizer_version INTEGER NOT NULL
);

CREATE TABLE terms (
    vocabulary_id INTEGER NOT NULL,
    term_id INTEGER NOT NULL,
    term VARCHAR NOT NULL,  -- the stem
    word VARCHAR NOT NULL   -- its usual spelling in the texts
);

CREATE TABLE term_counts (
    vocabulary_id INTEGER NOT NULL,
    vertex_id INTEGER NOT NULL,
    term_ids INTEGER[] NOT NULL,
    counts INTEGER[] NOT NULL
);

-- Passages that many texts repeat. term_counts includes their words; vectors and names do not.
CREATE TABLE boilerplate (
    vocabulary_id INTEGER NOT NULL,
    examples VARCHAR[] NOT NULL,
    keys UBIGINT[] NOT NULL,  -- by which the passages are known in new texts
    vertices INTEGER[] NOT NULL,  -- with term_ids and counts, what is taken away; the content's first vertex is 0
    term_ids INTEGER[] NOT NULL,
    counts INTEGER[] NOT NULL
);

CREATE TABLE embeddings (
    content_id INTEGER NOT NULL,
    vertex_id INTEGER NOT NULL,
    model VARCHAR,  -- its name on the hub, or a digest of its folder; NULL for vectors that came with the documents
    text_key VARCHAR,  -- a digest of what the model read
    vector FLOAT[] NOT NULL
);

CREATE TABLE graphs (
    graph_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,  -- of the content, the parameters and the version of the code that built it
    content_id INTEGER NOT NULL,
    parameters JSON NOT NULL,
    vertex_count INTEGER NOT NULL,  -- isolated vertices included
    edge_count BIGINT NOT NULL,
    complete_from DOUBLE  -- the graph holds every pair that is at least this similar
);

-- Each edge once, between vertex ids, with source < target and a positive weight.
CREATE TABLE edges (
    graph_id INTEGER NOT NULL,
    source INTEGER NOT NULL,
    target INTEGER NOT NULL,
    weight DOUBLE NOT NULL
);

-- Where each vertex stands on the map. It is made when a run is first explored.
CREATE TABLE layouts (
    graph_id INTEGER NOT NULL,
    version INTEGER NOT NULL,  -- of the code that laid it out
    vertex_id INTEGER NOT NULL,
    x FLOAT NOT NULL,
    y FLOAT NOT NULL
);

CREATE TABLE runs (
    run_id INTEGER NOT NULL,
    collection_id INTEGER NOT NULL,
    parent_id INTEGER,  -- the run that this one was derived from
    algorithm VARCHAR NOT NULL,
    options JSON NOT NULL,     -- what was asked for; the same options repeat the run
    parameters JSON NOT NULL,  -- every value that was used, the derived ones included
    steps JSON NOT NULL,       -- what was done after the algorithm, in order: merges, additions, choices of level
    seed INTEGER NOT NULL,
    graph_id INTEGER,  -- the graph that was clustered, if any
    score_graph_id INTEGER NOT NULL,
    level INTEGER NOT NULL,  -- the chosen one; 0 is the coarsest
    level_count INTEGER NOT NULL,
    cluster_count INTEGER NOT NULL,
    uses_labels BOOLEAN NOT NULL,
    version VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL  -- UTC
);

CREATE TABLE level_clusters (
    run_id INTEGER NOT NULL,
    level INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    size INTEGER NOT NULL,  -- in documents
    keywords VARCHAR[] NOT NULL,
    representatives INTEGER[] NOT NULL,  -- doc ids
    score DOUBLE  -- the algorithm's own, if it has one
);

-- An unassigned document has no row.
CREATE TABLE level_memberships (
    run_id INTEGER NOT NULL,
    level INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL,
    doc_id INTEGER NOT NULL,
    strength FLOAT NOT NULL,
    is_primary BOOLEAN NOT NULL
);

-- Scores are those of the chosen level.
CREATE TABLE scores (
    run_id INTEGER NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE,
    reason VARCHAR  -- why the value is NULL
);

CREATE TABLE cluster_scores (
    run_id INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE
);

-- A grid of runs over one collection.
CREATE TABLE studies (
    study_id INTEGER NOT NULL,
    collection_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,  -- of the collection and the points, by which an interrupted study is found again
    grid JSON NOT NULL,
    point_count INTEGER NOT NULL,
    directions JSON NOT NULL,  -- for each internal measure, whether higher or lower is better
    created_at TIMESTAMP NOT NULL  -- UTC
);

-- The points that are done. Studies with a point in common share its run.
CREATE TABLE study_runs (
    study_id INTEGER NOT NULL,
    point VARCHAR NOT NULL,  -- a digest of its algorithm and options
    run_id INTEGER,
    refusal VARCHAR  -- why there is no run
);
