-- One row per file of a repository that was read in part or not at all.
select * exclude (repo) from problems where repo = $repo order by file;
