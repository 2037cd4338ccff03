select kind, file, specifier from lookups where repo = $repo;
