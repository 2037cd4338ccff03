-- One row per table of the attached file.
select table_name as name from duckdb_tables() where database_name = 'useless';
