-- `--since` narrows one report, not the database.
update files set reported = true where not reported;
