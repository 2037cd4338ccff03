-- Removes what was observed of one repository.
delete from repos where repo = getvariable('repo');
delete from files where repo = getvariable('repo');
delete from tests where repo = getvariable('repo');
delete from signals where repo = getvariable('repo');
delete from likeness where repo = getvariable('repo');
delete from problems where repo = getvariable('repo');
