// Where the shares of size classes lie, however an instrument or a trade writes the classes.
#include "tests/sieve/curves.hpp"

namespace grainpack {
namespace {

using namespace test;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(SieveClasses, AClassMayBeNamedByItsTwoSieves) {
  expect_sand({
      {"Passing sieve (mm),Retained on sieve (mm),Percent by "
       "mass\n2,1,25\n1,0.5,62.5\n0.5,0.25,12.5\n"},
      {"Fraction (um),Mass (g)\n+2000,0\n-2000+1000,100\n-1000 +500,250\n-500/+250,50\n-250,0\n"},
      {"Size (um),Mass (g)\n+2000,0\n+1000,100\n+500,250\n+250,50\n-250,0\n"},
      {"Size (mm),Retained (g)\n>2,0\n>1,100\n>0.5,250\n>0.25,50\n<0.25,0\n"},
      {"Size (mm),Mass (g)\n<0.25,0\n<0.5,50\n<1,250\n<2,100\n"},
      {"Passing size (mm),% retained,% passing\n2,0,100\n1,25,75\n0.5,62.5,12.5\n0.25,12.5,0\n"},
      {"Size (mm),Retained (g)\n2,0\n1,100\n0.5,250\n0.25,50\n<0.25,0\n<0.075,0\n"},
      {"Size (mm),Passing\n2,100\n1,75\n0.5,12.5\n0.25,0\n<0.25,100\n"},
      {"Size (mm);Retained (%)\npan;0,0\n0,25-0,5;12,5\n0,5-1;62,5\n1-2;25,0\n>2,0;0,0\n"},
      {"Size (mm);Q3 [%]\n<0,25;0\n< 0,5;12,5\n<1;75\n<2;100\n"},
  });
  expect_refusal("Size (mm),Passing\n2,100\n1,75\n0.5,<1\n0.25,<0.1\n", "is not a share");
}

TEST(SieveClasses, OpenClassesLieOffTheCurve) {
  for (const std::string text : {
           "Passing (mm),Retained on (mm),% by mass\n-,2,5\n2,1,40\n1,0.5,40\n0.5,,15\n",
           "From (mm),To (mm),%\n,0.5,15\n0.5,1,40\n1,2,40\n2,,5\n",
           "Fraction (um),Mass (g)\n+2000,5\n-2000+1000,40\n-1000+500,40\n-500,15\n",
           "Size class [mm];p3 [%];Q3 [%]\n< 0,5;15;15\n0,5 - 1;40;55\n1 - 2;40;95\n> 2;5;100\n",
           "Size class [mm],1-Q3 [%]\n<0.5,85\n0.5-1,45\n1-2,5\n",
           "Size (mm),Passing\n<0.5,15\n1,55\n2,95\n",
           "From (um),To (um),p3 [%]\n0,500,15\n500,1000,40\n1000,2000,40\n2000,1000000,5\n",
           "From (um),To (um),Q3 [%]\n0,500,15\n500,1000,55\n1000,2000,95\n2000,1000000,100\n",
       }) {
    expect_curve({text}, {{0.5, 0.15}, {1, 0.55}, {2, 0.95}});
  }
  expect_curve({"Size (mm),Mass %\n0.002-0.063,10\n0.063-2,60\n2-200,30\n"},
               {{0.002, 0}, {0.063, 0.1}, {2, 0.7}, {200, 1}});
}

TEST(SieveClasses, TheirOwnSharesShowAtWhichEdgeARunningTotalStands) {
  const std::string at_lower_edge =
      "Lower (mm),Upper (mm),Diff. volume %,Cum. < volume "
      "%\n0.25,0.5,12.5,0\n0.5,1,62.5,12.5\n1,2,25,75\n";
  expect_sand({
      {at_lower_edge},
      {at_lower_edge, {.column = "Cum"}},
      {"Size (mm),Mass (g),% passing\n1-2,100,75\n0.5-1,250,12.5\n0.25-0.5,50,0\n"},
      {"Size (mm),Volume %,Cum. oversize %\n0.25-0.5,12.5,87.5\n0.5-1,62.5,25\n1-2,25,0\n"},
      {"Lower size (mm),Volume %,Q3 (%)\n0.25,12.5,12.5\n0.5,62.5,75\n1,25,100\n2,0,100\n"},
  });
  expect_curve({"Centre size (mm),Volume %,Cum. %\n1,20,20\n4,50,70\n16,30,100\n"},
               {{0.5, 0}, {2, 0.2}, {8, 0.7}, {32, 1}});
  EXPECT_THAT(parse(at_lower_edge).warnings, IsEmpty());
  EXPECT_THAT(parse("Size (mm),Passing\n1-2,75\n0.5-1,12.5\n0.25-0.5,0\n").warnings,
              Contains(HasSubstr("taken at the upper edge")));
  // Another sample beside it shows nothing.
  expect_sand(
      {{"Size (mm),A %,B passing\n0.25-0.5,50,12.5\n0.5-1,10,75\n1-2,40,100\n", {.column = "B"}}});
}

TEST(SieveClasses, ATableMayGoOnElsewhere) {
  expect_sand({
      {"Size (um),% Volume Under,Size (um),% Volume Under\n250,0,1000,75\n500,12.5,2000,100\n"},
      {"Size (mm),Retained (g)\n2,0\n1,100\n\nSize (mm),Retained (g)\n0.5,250\n0.25,50\nPan,0\n"},
      {"Sieving\nSize (mm),% passing\n2,100\n1,75\n\nHydrometer\nDiameter (um),% "
       "finer\n500,12.5\n250,0\n"},
      {"Size (mm),Passing\n2,100\n1,75\n1,75\n0.5,12.5\n0.25,0\n"},
  });
  for (const std::string text : {
           "Size (mm),Passing\n8,100\n4,0\n\nSize (mm),Passing\n2,100\n1,0\n",
           "Size (mm),A passing,Size (mm),B passing\n8,100,2,50\n4,60,1,0\n",
           "Gravel\nSize (mm),Retained (g)\n8,0\n4,9\n\nSand\nSize (mm),Retained (g)\n2,0\n1,7\n",
           "Sample 1\nSize (mm),Passing\n8,100\n4,60\n\nSample 2\nSize (mm),Passing\n2,50\n1,0\n",
       }) {
    expect_refusal(text, "several samples");
  }
}

TEST(SieveClasses, WithAUnitTheLetterPhiIsADiameter) {
  expect_sand({
      {"\u03a6,Passing\n2,100\n1,75\n0.5,12.5\n0.25,0\n", {.unit = mm}},
      {"\u03a6,Passing\n-1,100\n0,75\n1,12.5\n2,0\n", {.unit = mm}},
  });
}

}  // namespace
}  // namespace grainpack
