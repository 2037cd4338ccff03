/** The rows of the `thresholds` table. triggers.sql and likeness.sql show how each is compared. */
export const THRESHOLDS = {
  // Likeness. Very short files resemble one another by chance.
  similar_lines: 8,
  similar_share: 0.5,
  idiom_files: 5,
  harness_files: 3,

  // Triggers, in order of precedence.
  cannot_fail_share: 0.5,
  overlap_share: 0.9,
  // A few greps among many checks of behaviour do not make a file a source inspection.
  inspection_share: 0.5,
  restating: 0.6,
  dependency_share: 0.5,

  oversized_source_lines: 1500,
  oversized_test_lines: 1000,
  oversized_mock_burden: 0.5,
  oversized_weak: 0.5,

  literal_share: 0.5,
  literal_blocks: 5,
  snapshots: 3,
  snapshot_share: 0.5,
  digests: 5,
  // One test that checks a value or two of a data module has not transcribed it.
  unit_data_literals: 3,

  review_score: 35,
  review_module_mocks: 10,
  review_share: 0.7,
  review_cannot_fail_tests: 3,
  review_restating_tests: 3,
};
