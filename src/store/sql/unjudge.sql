-- Removes what was judged of one repository.
delete from terms where repo = getvariable('repo');
delete from verdicts where repo = getvariable('repo');
