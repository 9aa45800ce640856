-- What a file with no tables may still hold of someone else's.
SELECT (SELECT count(*) FROM duckdb_views() WHERE NOT internal)
    + (SELECT count(*) FROM duckdb_functions() WHERE NOT internal)
    + (SELECT count(*) FROM duckdb_sequences())
    + (SELECT count(*) FROM duckdb_schemas() WHERE NOT internal AND schema_name <> 'main');
