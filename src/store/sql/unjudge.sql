-- Removes what was judged of one repository.
delete from terms where repo = $repo;
delete from verdicts where repo = $repo;
