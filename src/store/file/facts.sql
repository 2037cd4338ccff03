select key, json from cache.facts where repo = $repo;
