#include "pipeline/export.hpp"

#include "core/error.hpp"

namespace cloudsieve {
namespace {

void mark_rejected(Snapshot& snapshot, Selection all, std::uint8_t mark) {
  Table& table = snapshot.table;
  const auto index = find_field(table.fields(), "classification");
  Column& classes = index ? table.columns[*index] : table.add({"classification", {ScalarType::uint8}});
  const Encoding encoding = classes.field.encoding;
  if (encoding.is_scaled() || (encoding.type == ScalarType::int8 && mark > 127)) {
    throw Error("the classification of {} cannot hold class {}", table.name, mark);
  }
  Column marked(classes.field, table.size);
  visit_type(encoding.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < table.size; ++i) {
      marked.stored<T>()[i] = (snapshot.kept[i / 8] >> i % 8 & 1) != 0 ? classes.stored<T>()[i] : static_cast<T>(mark);
    }
  });
  classes = std::move(marked);
  snapshot.kept = std::move(all);
}

}  // namespace

Snapshot take_snapshot(Pipeline& pipeline, const SnapshotOptions& options) {
  pipeline.finish();
  ResidentCloud& cloud = pipeline.cloud();
  Snapshot snapshot{cloud.header(), cloud.in_file_order(pipeline.stack().mask())};
  for (const ColumnPtr& column : pipeline.stack().schema().columns) {
    // A score that took the place of one of the file's fields is saved in any case, or the field would be lost.
    const bool is_wanted =
        !column->is_score || options.scores || find_field(cloud.source_fields(), column->field().name);
    if (is_wanted) snapshot.table.columns.push_back(cloud.download(*column));
  }
  if (options.mark) mark_rejected(snapshot, cloud.in_file_order(cloud.live()), *options.mark);
  return snapshot;
}

}  // namespace cloudsieve
