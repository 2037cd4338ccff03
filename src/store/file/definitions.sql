-- One row per macro or type of the attached file. Listing these is slow, so they are apart from tables.sql.
select function_name as name from duckdb_functions() where database_name = 'useless' and not internal
union all select type_name from duckdb_types() where database_name = 'useless' and not internal;
