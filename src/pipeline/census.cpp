#include "pipeline/census.hpp"

#include <vector>

#include "formats/writer.hpp"

namespace cloudsieve {

Census take_census(Pipeline& pipeline) {
  constexpr int least = INT16_MIN;
  constexpr int greatest = UINT16_MAX;
  pipeline.finish();
  const Schema& schema = pipeline.stack().schema();
  const auto index = find_field(schema.fields(), "classification");
  if (!index) return {};
  const Column classes = pipeline.cloud().download(*schema.columns[*index]);
  const std::vector<std::uint8_t> kept = pipeline.cloud().in_file_order(pipeline.stack().mask());

  std::vector<std::uint64_t> counts(greatest - least + 1);
  const Encoding& encoding = classes.field.encoding;
  visit_type(encoding.type, [&]<class T>(T) {
    const std::span<const T> stored = classes.stored<T>();
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const double code = static_cast<double>(stored[i]) * encoding.scale + encoding.offset;
      if (!(code >= least && code <= greatest) || static_cast<int>(code) != code) continue;
      counts[static_cast<int>(code) - least] += formats::is_kept(kept, i) ? 1 : 0;
    }
  });
  Census census;
  for (int code = least; code <= greatest; ++code) {
    if (counts[code - least] > 0) census[code] = counts[code - least];
  }
  return census;
}

}  // namespace cloudsieve
