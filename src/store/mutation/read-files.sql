-- One row per file, with the field names of the JSON report.
select * rename (unique_kills as "unique") from mutation.file_kills;
