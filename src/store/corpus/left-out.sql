-- One row per part of a repository that was left out on purpose.
select repo, path, reason, files from stored.left_out where repo in $repos order by repo, reason, path;
