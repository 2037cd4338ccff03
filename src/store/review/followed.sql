-- One row per test that has another file or full name than it had.
select o.file as old_file, o.full_name as old_name, n.file, n.full_name as name
from test_pairs
join sides o on o.id = old_id
join sides n on n.id = new_id
where o.file <> n.file or o.full_name <> n.full_name;
