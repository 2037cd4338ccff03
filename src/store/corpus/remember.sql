-- The verdicts as they are before rescoring.
create or replace temporary table earlier as select repo, file, unit, score, finding from verdicts;
