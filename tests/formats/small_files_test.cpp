#include <malloc.h>

#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

TEST(SmallFiles, CostLittleMemoryEach) {
  constexpr std::size_t count = 200;
  const ScratchDir folder;
  const auto file = folder.write("a.las", LasFile{}.add_random(12).bytes());
  std::vector<Table> tables{load(file)};
  const std::size_t before = mallinfo2().uordblks;
  for (std::size_t i = 0; i < count; ++i) tables.push_back(load(file));
  EXPECT_LT(mallinfo2().uordblks, before + count * 20'000);
  for (const Field& field : tables[0].fields())
    EXPECT_TRUE(holds(tables[count / 2], field.name, values_of(tables[0], field.name)));
}

}  // namespace
}  // namespace cloudsieve
