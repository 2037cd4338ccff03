-- One row per site, with the field names of the JSON report.
select * rename (unique_kills as "unique") from mutation.test_kills order by file, unit;
