-- One row per thing that someone has defined in the attached file.
select table_name as name from duckdb_tables() where database_name = 'useless'
union all select view_name from duckdb_views() where database_name = 'useless' and not internal
union all select schema_name from duckdb_schemas() where database_name = 'useless' and schema_name <> 'main'
union all select sequence_name from duckdb_sequences() where database_name = 'useless';
