-- One row per file or test whose finding differs from the remembered one: files first, then by how far the score moved.
select
    repo, file, line, full_name as test,
    earlier.finding as finding_before, verdicts.finding as finding,
    earlier.score as score_before, verdicts.score as score
from earlier
join verdicts using (repo, file, unit)
left join tests using (repo, file, unit)
where earlier.finding <> verdicts.finding
order by unit > 0, round(abs(verdicts.score - earlier.score), 1) desc, repo, file, unit;
