-- Removes what was judged of some repositories.
delete from terms where repo in $repos;
delete from verdicts where repo in $repos;
