/** The Swift words that lead to no code of the repository. */
import type { Vocabulary } from '../analysis/reach-by-words.js';

export const VOCABULARY: Vocabulary = {
  keywords: `class struct enum final private fileprivate public static mutating override func init let var return else guard
    in case default break continue throw throws try catch do async await true false nil self super _`,
  runner:
    /^(?:XCTestCase|XCTAssert(?:True|False|Nil|NotNil|Equal|NotEqual|GreaterThan|LessThan)?|XCTFail|setUp|tearDown|@Test|@Suite|#expect)$/,
  standard: 'Int Double String Bool Error Equatable count isEmpty append map filter uppercased lowercased min max abs',
  // A name after a keyword, or a parameter's name before its type. Looking ahead first, and not far back, keeps it linear.
  declarations:
    /\b(?=\w)(?<=\b(?:let|var|func|case|for|class|struct|enum)\s+)\w+|\b(?=\w+\s*:)(?<=\bfunc\s+\w+\([^)]{0,1000})\w+/g,
  spansFiles: /\bextension\s/,
};
