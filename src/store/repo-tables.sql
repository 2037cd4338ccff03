-- One row per table whose rows belong to repositories.
select table_name as name
from duckdb_tables()
where database_name = current_database() and schema_name = 'stored' and regexp_matches(sql, '[( ]repo VARCHAR')
order by name;
