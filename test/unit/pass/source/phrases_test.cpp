// In each source, `@` stands before the token that a location would name.
#include "pass/source/phrases.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "pass/source/labels.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Marked {
  explicit Marked(const std::string& marked)
      : tokens(std::string(marked).erase(marked.find('@'), 1)),
        index(Tokens(marked.substr(0, marked.find('@'))).size()) {}

  std::string text(std::optional<Phrase> phrase) const {
    if (!phrase) return "none";
    std::string joined;
    for (size_t i = phrase->first; i <= phrase->last; i++) joined += tokens.text(i);
    return joined;
  }

  std::vector<std::string> texts(const std::vector<Phrase>& phrases) const {
    std::vector<std::string> all(phrases.size());
    std::ranges::transform(phrases, all.begin(), [&](Phrase each) { return text(each); });
    return all;
  }

  Tokens tokens;
  size_t index;
};

std::string conditionIn(const std::string& source) {
  const Marked marked(source);
  const std::optional<Condition> found = conditionAround(marked.tokens, marked.index);
  return found ? marked.text(found->phrase) : "none";
}

std::optional<bool> holdsForNextIn(const std::string& source) {
  const Marked marked(source);
  return conditionAround(marked.tokens, marked.index)->holds_for_next;
}

std::string macroIn(const std::string& source) {
  const Marked marked(source);
  return marked.text(macroAt(marked.tokens, marked.index));
}

std::vector<std::string> labelsIn(const std::string& source) {
  const Marked marked(source);
  return marked.texts(labelsBefore(marked.tokens, marked.index));
}

TEST(Tokens, CountBytesAndEveryKindOfLineEnd) {
  const Tokens tokens("a /* é */ b\r\n\tc\rd\n  \\\n e");
  EXPECT_EQ(tokens.at({1, 12}), 1);
  EXPECT_EQ(tokens.at({2, 2}), 2);
  EXPECT_EQ(tokens.at({3, 1}), 3);
  EXPECT_EQ(tokens.at({5, 2}), 4);
  EXPECT_EQ(tokens.at({1, 3}), std::nullopt);
}

TEST(Tokens, LeaveOutDirectivesAndKeepLiteralsWhole) {
  const Tokens tokens("#define A(x) \\\n (x\n\")\" '(' 1'000 R\"x()\")x\" // (\n#error don't\nz");
  ASSERT_EQ(tokens.size(), 5);
  EXPECT_EQ(tokens.text(3), "R\"x()\")x\"");
  EXPECT_EQ(tokens.text(4), "z");
}

TEST(Tokens, PairABraceThatEachArmOfAnIfOpens) {
  const Tokens tokens("{\n#if A\n{\n#else\n{\n#endif\n} }");
  EXPECT_EQ(tokens.partner(0), 4);
}

TEST(Conditions, EndAtTheOperatorsAroundThem) {
  EXPECT_EQ(conditionIn("while (p && ((*p)->hash @!= hash || b)) ;"), "(*p)->hash!=hash");
  EXPECT_EQ(conditionIn("x = a[i, j] @< f(b, c) ? d : e;"), "a[i,j]<f(b,c)");
  EXPECT_EQ(conditionIn("if (q) @a and b();"), "a");
  EXPECT_EQ(conditionIn("return v.@empty() || b;"), "v.empty()");
  EXPECT_EQ(conditionIn("for (i = 0; i @< n; i++) ;"), "i<n");
  EXPECT_EQ(conditionIn("if (int n = f(); n @> 0) ;"), "n>0");
  EXPECT_EQ(conditionIn("while ((p = @next())) ;"), "p=next()");
}

TEST(Conditions, TellTemplatesFromComparisons) {
  EXPECT_EQ(conditionIn("if (@is<A, B<C&&>>(x)) ;"), "is<A,B<C&&>>(x)");
  EXPECT_EQ(conditionIn("if (a @< b && c > (d)) ;"), "a<b");
}

TEST(Conditions, KeepTheirNegation) {
  EXPECT_EQ(conditionIn("if (!@p) ;"), "!p");
  EXPECT_EQ(conditionIn("if (a && !((b @< c))) ;"), "!((b<c))");
}

TEST(Conditions, AreNotOtherExpressions) {
  EXPECT_EQ(conditionIn("if (f(@MAX(a, b))) ;"), "none");
  EXPECT_EQ(conditionIn("for (i = @MAX(a, b); ; ) ;"), "none");
  EXPECT_EQ(conditionIn("x = a && @b;"), "none");
}

TEST(Conditions, InANegatedGroupSayWhenTheNextCodeRuns) {
  EXPECT_EQ(holdsForNextIn("if (@a && b) ;"), std::nullopt);
  EXPECT_EQ(holdsForNextIn("if (!(@a && b)) ;"), true);
  EXPECT_EQ(holdsForNextIn("CHECK(@a || b);"), false);
  EXPECT_EQ(holdsForNextIn("if (!(a && @b)) ;"), false);
  EXPECT_EQ(holdsForNextIn("if (!(a && @b) || c) ;"), true);
}

TEST(Macros, AreNamesThatCouldBeOne) {
  EXPECT_EQ(macroIn("{ @check(a, b); }"), "check(a,b)");
  EXPECT_EQ(macroIn("{ f(); @next; }"), "next");
  EXPECT_EQ(macroIn("x = @LIMIT + 1;"), "LIMIT");
  EXPECT_EQ(macroIn("use(@derived);"), "none");
  EXPECT_EQ(macroIn("{ @delete (p); }"), "none");
  EXPECT_EQ(macroIn("p->@call(x);"), "none");
}

TEST(Labels, AreFoundPastDeclarations) {
  EXPECT_THAT(labelsIn("{ case A: case ns::B: { int unset; x = @f(c ? d : e);"),
              ElementsAre("caseA", "casens::B"));
  EXPECT_THAT(labelsIn("{ default: again: @f();"), ElementsAre("default"));
  EXPECT_THAT(labelsIn("; op_add: @f();"), ElementsAre("op_add"));
  EXPECT_THAT(labelsIn("} vmcase(OP_ADD) { @f();"), ElementsAre("vmcase(OP_ADD)"));
  EXPECT_THAT(labelsIn("; CASE(A): CASE(B): @f();"), ElementsAre("CASE(A)", "CASE(B)"));
}

TEST(Labels, AreNotThoseOfTheArmBefore) {
  EXPECT_THAT(labelsIn("{ case A: f(); break; @BINARY(add);"), IsEmpty());
  EXPECT_THAT(labelsIn("{ case A: f(); } @g();"), IsEmpty());
}

TEST(Labels, OfEmptyArmsAreThoseOfThatSwitchAlone) {
  const Marked marked(
      "@switch (a) { case 1: break; case 2: switch (b) { case 3: break; } default: break; }");
  const Phrase head = *statementHeadAt(marked.tokens, marked.index);
  EXPECT_EQ(marked.text(head), "switch(a)");
  EXPECT_THAT(marked.texts(labelsOfEmptyArms(marked.tokens, head)), ElementsAre("case1"));
}

TEST(Phrases, LieWithinAnyText) {
  EXPECT_TRUE(rc::check([] {
    const auto words = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "(", ")", "{", "}", "[", "]", "<", ">", "!", "&&", "||", "?", ":", ";", "=", "a", "A", "if",
        "for", "switch", "case", "break", "goto", "'", "/*", "\n#else\n", "R\"("));
    std::string source;
    for (const std::string& word : words) source += word + " ";
    const Tokens tokens(source);
    for (size_t i = 0; i < tokens.size(); i++) {
      std::vector<Phrase> found = labelsBefore(tokens, i);
      for (const auto& each : {conditionAround(tokens, i, true), choiceAround(tokens, i)}) {
        if (each) found.push_back(each->phrase);
      }
      for (const auto& each : {macroAt(tokens, i), statementHeadAt(tokens, i)}) {
        if (each) found.push_back(*each);
      }
      for (const Phrase phrase : found) {
        RC_ASSERT(phrase.first <= phrase.last && phrase.last < tokens.size());
      }
    }
  }));
}

}  // namespace
}  // namespace pathprof
