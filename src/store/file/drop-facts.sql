delete from cache.facts where repo in $repos;
