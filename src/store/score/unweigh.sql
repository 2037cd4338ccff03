delete from weights;
