/** The C# words that lead to no code of the repository. */
import type { Vocabulary } from '../analysis/reach-by-words.js';

export const VOCABULARY: Vocabulary = {
  keywords: `namespace class record struct enum interface public private protected internal sealed static readonly const
    override async await void var new return else do in is not and or as out ref params case default break continue
    throw try catch finally true false null this get set init value nameof with when bool byte char decimal double float
    int long object short string uint ulong Task`,
  runner:
    /^(?:Fact|Theory|InlineData|Test|TestCase|TestFixture|TestClass|TestMethod|DataRow|SetUp|TestInitialize|Assert|That|Is|(?:Are)?(?:Not)?(?:Equal|Same)|EqualTo|(?:Is)?(?:True|False|Null|NotNull|Empty)|Throws|Should|Be|BeTrue|BeFalse|HaveCount|ShouldBe)$/,
  standard: `List Dictionary HashSet Math Max Min Abs Round Length Count Add Remove Contains StartsWith EndsWith Trim
    ToUpper ToLower Substring Split Where Select Sum Any All First ToList ToArray IsNullOrEmpty Exception
    ArgumentException InvalidOperationException`,
  // A variable or parameter after its type, a lambda's parameter, a property, or a constant.
  declarations:
    /\b(?=\w)(?<=[\w>\]?]\s+)(?<!\b(?:return|in|await|is|throw)\s+)[a-z_]\w*(?=\s*(?:[=;,)]|in\b))|\b[a-z_]\w*(?=\s*=>)|\b[A-Z]\w*(?=\s*\{\s*get\b)|\b(?=\w)(?<=\bconst\s+\w+\s+)\w+/g,
  spansFiles: /\bpartial\s+(?:class|record|struct)\b|\busing\s+(?:static\b|\w+\s*=)/,
};
