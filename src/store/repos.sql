-- One row per repository, by name, with how many files and tests it has.
select repos.*, coalesce(subjects, 0)::integer as subjects
from repos
left join (select repo, count(*) as subjects from signals group by repo) using (repo)
order by repo;
