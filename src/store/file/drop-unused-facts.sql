delete from cache.facts where repo = $repo and key not in (select unnest(string_split($kept, ' ')));
