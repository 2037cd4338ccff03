select file, content_hash from stored.files where repo = $repo;
