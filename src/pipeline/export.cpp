#include "pipeline/export.hpp"

#include "core/error.hpp"
#include "formats/float_position.hpp"
#include "formats/writer.hpp"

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
      marked.stored<T>()[i] = formats::is_kept(snapshot.kept, i) ? classes.stored<T>()[i] : static_cast<T>(mark);
    }
  });
  classes = std::move(marked);
  snapshot.kept = std::move(all);
}

/// With the type that the position had. A file's table knows it already, but not that of a cloud made from arrays.
Table header_of(Pipeline& pipeline) {
  ResidentCloud& cloud = pipeline.cloud();
  Table header = cloud.header();
  if (cloud.is_writable() && cloud.schema().position != pipeline.stack().schema().position) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      header.columns.push_back(cloud.download(*cloud.schema().columns[axis]));
    formats::note_float32_position(header);
    header.columns.clear();
  }
  return header;
}

}  // namespace

bool is_unlisted(const ResidentCloud& cloud, const Field& field) {
  const auto index = find_field(cloud.source_fields(), field.name);
  return field.on_request && index && cloud.source_fields()[*index].on_request;
}

bool is_saved_unasked(const ResidentCloud& cloud, const Field& field) {
  // A score that took the place of one of the file's fields is saved in any case, or the field would be lost.
  return !field.on_request || (find_field(cloud.source_fields(), field.name) && !is_unlisted(cloud, field));
}

Snapshot take_snapshot(Pipeline& pipeline, const SnapshotOptions& options) {
  pipeline.finish();
  ResidentCloud& cloud = pipeline.cloud();
  Snapshot snapshot{header_of(pipeline), cloud.in_file_order(pipeline.stack().mask())};
  snapshot.table.crs = pipeline.crs();
  snapshot.table.moved = pipeline.moved();
  for (const ColumnPtr& column : pipeline.stack().schema().columns) {
    const Field& field = column->field();
    const bool on_request = options.scores ? is_unlisted(cloud, field) : !is_saved_unasked(cloud, field);
    if (on_request && !options.all_fields) continue;
    pipeline.make_exact({&column, 1});
    snapshot.table.columns.emplace_back(cloud.download(*column)).field.on_request = on_request;
  }
  if (options.mark) mark_rejected(snapshot, cloud.in_file_order(cloud.live()), *options.mark);
  return snapshot;
}

}  // namespace cloudsieve
