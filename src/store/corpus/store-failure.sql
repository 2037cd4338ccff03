-- A repository that has rows keeps them. Without its fingerprint, the next run that can read it replaces them.
delete from repos where repo = $repo and failure is not null and not stale;
update repos set failure = $failure, stale = true, fingerprint = null where repo = $repo;
insert into repos (repo, root, url, failure, stale, named_by)
select $repo, $root, $url, $failure, false, 'manifest' where $repo not in (select repo from repos);
