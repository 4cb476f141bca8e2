// A program that was copied with only the libraries that ldd lists has no PROJ.

#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

TEST(WithoutProj, ASystemIsCarriedThroughAndOnlyChangingItFails) {
  const ScratchDir folder;
  const auto run = [&](const std::string& setting, const std::string& arguments) {
    return run_shell("cd " + word(folder.path()) + " && " + setting + " " + program() + " " + arguments);
  };
  const std::string nowhere = "CLOUDSIEVE_PROJ=missing";
  folder.write("a.xyz", "700000 6600000 1\n700001 6600001 2\n");
  ASSERT_EQ(run("", "filter a.xyz --crs 2154 -o new.las").status, 0);
  ASSERT_EQ(run("", "filter new.las -o with.las").status, 0);

  const Outcome copied = run(nowhere, "filter new.las -o without.las");
  EXPECT_EQ(copied.status, 0);
  EXPECT_THAT(copied.error, HasSubstr("carried as it is"));
  EXPECT_TRUE(read_bytes(folder.path() / "with.las") == read_bytes(folder.path() / "without.las"));
  EXPECT_THAT(run(nowhere, "info new.las new.las --sor 1:2 --json").out, HasSubstr("Lambert-93"));

  const Outcome refused = run(nowhere, "info new.las --reproject 4326");
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.error, HasSubstr("CLOUDSIEVE_PROJ"));
}

}  // namespace
}  // namespace cloudsieve
