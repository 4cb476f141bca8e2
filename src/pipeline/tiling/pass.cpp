#include "pipeline/tiling/pass.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

#include "compute/moments.hpp"
#include "core/parallel.hpp"
#include "pipeline/tiling/groups.hpp"

namespace cloudsieve::tiling {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t samples_in_tile = 1024;

SpillFormat format_for(const std::string& name, const Planned& step, const Budget& budget) {
  const Plan& plan = step.plan;
  if (!plan.search) return {name, {step.incoming.require(plan.slider)}};
  std::vector<Field> fields(step.incoming.fields.begin(), step.incoming.fields.begin() + 3);
  for (const std::string& read : plan.reads) fields.push_back(step.incoming.require(read));
  SpillFormat format = spill_format(name, std::move(fields), budget);
  format.flagged_keys = plan.flagged_keys;
  return format;
}

/// As a bound, it gives that key again.
Number number_at(const Encoding& encoding, Key key) {
  if (is_float(encoding.type) || encoding.is_scaled()) return value_of(encoding, key);
  return static_cast<Number>(key) - static_cast<Number>(KeyCodec<Key>(encoding.type).sign);
}

/// NaN if nothing passes.
Number settled_bound(const Scan& scan, std::size_t column, const Encoding& encoding, Side side, const Bound& bound) {
  const auto number = static_cast<double>(bound.number);
  if (bound.kind == Bound::Kind::percentile) {
    const auto key = percentile_of_scanned(scan, column, encoding.type, number_keys(encoding.type), number);
    return key ? number_at(encoding, *key) : NAN;
  }
  const KeyRange keys = keys_within(encoding, measure_scanned(scan, column, encoding).spread, side, number);
  return keys.empty() ? NAN : number_at(encoding, side == Side::low ? keys.low : keys.high);
}

}  // namespace

SpillFormat spill_format(std::string name, std::vector<Field> fields, const Budget& budget) {
  return {std::move(name), std::move(fields), std::nullopt, std::max<std::uint64_t>(budget.tile / samples_in_tile, 1)};
}

void spill_file(ScratchSpace& scratch, const SpillFormat& format, std::size_t file, const GiveSlices& give) {
  SpillWriter writer(scratch, format, file);
  give(format.fields, std::bind_front(&SpillWriter::add, &writer));
  writer.finish();
}

Pass::Pass(ScratchSpace& scratch, std::string name, Planned step, std::size_t files, const Budget& budget,
           std::function<TiledReference()> reference)
    : scratch_(scratch),
      name_(std::move(name)),
      step_(std::move(step)),
      files_(files),
      budget_(budget),
      reference_(std::move(reference)),
      format_(format_for(name_, step_, budget)),
      found_(scratch, name_, searched_fields(step_.plan)) {}

void Pass::gather(std::size_t file, const GiveSlices& give) const {
  if (searches()) return spill_file(scratch_, format_, file, give);
  std::mutex mutex;
  std::vector<std::uint64_t> firsts;
  give(format_.fields, [&](std::uint64_t first, std::span<const Column> columns, formats::Rows rows) {
    scratch_.put(fmt::format("{}.points.{}.{}", name_, file, first), formats::packed({.columns = {columns[0]}}, rows));
    const std::scoped_lock lock(mutex);
    firsts.push_back(first);
  });
  std::ranges::sort(firsts);
  scratch_.put(fmt::format("{}.slices.{}", name_, file), firsts);
}

Scan Pass::scan_of_values() const {
  std::vector<std::string> names;
  for (std::size_t file = 0; file < files_; ++file) {
    for (const std::uint64_t first : scratch_.get<std::uint64_t>(fmt::format("{}.slices.{}", name_, file)))
      names.push_back(fmt::format("{}.points.{}.{}", name_, file, first));
  }
  return [this, names](const std::function<void(Piece)>& visit) {
    parallel_for(names.size(), [&](std::size_t i) {
      const ScratchSpace::Entry entry = scratch_.open(names[i]);
      Column values(format_.fields[0], entry.size() / size_of(format_.fields[0].encoding.type));
      entry.read_into(values.data(), 0, entry.size());
      visit({&values, 1});
    });
  };
}

const Spill& Pass::spill() const {
  return spill_.get([&] { return Spill(scratch_, format_, files_); });
}

const std::vector<Tile>& Pass::tiles() const {
  return tiles_.get([&] { return scratch_.get<Tile>(name_ + ".tiles"); });
}

void Pass::lay_out() const {
  std::vector<Xy> samples(spill().samples().begin(), spill().samples().end());
  bool is_float32 = format_.fields[0].encoding.type == ScalarType::float32;
  if (const Spill* others = reference_().spill) {
    samples.insert(samples.end(), others->samples().begin(), others->samples().end());
    is_float32 |= others->format().fields[0].encoding.type == ScalarType::float32;
  }
  const Reach reach = step_.step.kind->reach(step_.step);
  const bool has_radius = reach.kind == Reach::Kind::radius || reach.kind == Reach::Kind::links;
  scratch_.put(name_ + ".tiles", lay_tiles(samples, {static_cast<double>(budget_.tile) / format_.stride,
                                                     has_radius ? reach.size : 0, is_float32 ? 1e-6 : 1e-14}));
}

bool Pass::matters_to(std::size_t tile, const std::function<bool(std::size_t)>& is_wanted) const {
  if (links() || has_computed_bound() || step_.plan.sum_up) return true;
  return std::ranges::any_of(spill().slices(), [&](const SpilledSlice& slice) {
    return is_wanted(slice.file) && tiles()[tile].own.touches(slice.box);
  });
}

void Pass::search(std::size_t tile, SharedEngine& engine, const Progress& progress) const {
  const SearchedTile searched =
      search_tile({step_, spill(), reference_(), engine, budget_.most}, tiles()[tile], progress);
  if (links()) note_groups(scratch_, name_, tile, searched);
  found_.put(tile, searched.own, searched.ranks, searched.columns);
  if (!searched.warnings.empty())
    scratch_.put(fmt::format("{}.warnings.{}", name_, tile), Json::to_cbor(searched.warnings));
}

std::vector<Number> Pass::settle_bounds() const {
  std::vector<Number> numbers(2);
  if (!has_computed_bound()) return numbers;
  const std::vector<Field>& fields = searches() ? found_.fields() : format_.fields;
  const std::size_t column = require_field(fields, step_.plan.slider, step_.incoming.name);
  const Scan scan = searches() ? found_.scan(tile_count()) : scan_of_values();
  const Threshold threshold = threshold_of(step_.step);
  for (const auto& [side, bound] : {std::pair{Side::low, threshold.low}, {Side::high, threshold.high}}) {
    if (bound.is_computed())
      numbers[static_cast<std::size_t>(side)] = settled_bound(scan, column, fields[column].encoding, side, bound);
  }
  return numbers;
}

Findings Pass::sum_up() const {
  if (!searches()) return {};
  const TiledReference reference = reference_();
  Findings findings = step_.plan.sum_up ? step_.plan.sum_up(found_.scan(tile_count()), reference.name) : Findings{};
  const auto warn = [&](const std::string& warning) {
    if (std::ranges::count(findings.warnings, warning) == 0) findings.warnings.push_back(warning);
  };
  std::ranges::for_each(reference.warnings, warn);
  for (std::size_t tile = 0; tile < tile_count(); ++tile) {
    if (const std::string name = fmt::format("{}.warnings.{}", name_, tile); scratch_.has(name))
      std::ranges::for_each(Json::from_cbor(scratch_.get<std::uint8_t>(name)).get<std::vector<std::string>>(), warn);
  }
  return findings;
}

void Pass::settle() const {
  scratch_.put(name_ + ".bounds", settle_bounds());
  if (links()) scratch_.put(name_ + ".sizes", join_groups(scratch_, name_, spill(), found_, tiles()));
  const Findings findings = sum_up();
  Json json{{"values", Json::array()}, {"warnings", findings.warnings}};
  for (const auto& [key, value] : findings.values)
    json["values"].push_back(Json::array({key, std::get<double>(value)}));
  scratch_.put(name_ + ".findings", Json::to_cbor(json));
  scratch_.drop(name_ + ".points.");
}

Settled Pass::read_settled() const {
  Settled settled;
  const std::vector<Number> numbers = scratch_.get<Number>(name_ + ".bounds");
  const Threshold threshold = threshold_of(step_.step);
  for (const auto& [side, bound] : {std::pair{Side::low, threshold.low}, {Side::high, threshold.high}}) {
    if (const auto i = static_cast<std::size_t>(side); bound.is_computed()) settled.bounds[i] = numbers[i];
  }
  const Json json = Json::from_cbor(scratch_.get<std::uint8_t>(name_ + ".findings"));
  for (const Json& value : json["values"])
    settled.findings.values.push_back({value[0].get<std::string>(), value[1].get<double>()});
  settled.findings.warnings = json["warnings"].get<std::vector<std::string>>();
  if (links())
    settled.findings.kept = std::make_shared<std::vector<GroupsOfSize>>(scratch_.get<GroupsOfSize>(name_ + ".sizes"));
  return settled;
}

std::shared_ptr<const Settled> Pass::settled_for(std::size_t file, std::uint64_t first, std::uint64_t count) const {
  auto settled = std::make_shared<Settled>(settled_.get([&] { return read_settled(); }));
  if (!searches()) return settled;
  const std::uint32_t from = spill().slice_from(file, first);
  const std::uint32_t end = spill().slice_from(file, first + count);
  const auto of_slice = [&](std::uint32_t slice) {
    return found_.of_slice(spill(), slice, tiles(), links() ? joined_groups(scratch_, name_) : nullptr);
  };
  if (end == from + 1) {
    settled->searched = of_slice(from);
    return settled;
  }
  std::uint64_t size = 0;
  for (std::uint32_t slice = from; slice < end; ++slice) size += spill().slices()[slice].size;
  settled->searched = formats::make_table(found_.fields(), size).columns;
  std::uint64_t next = 0;
  for (std::uint32_t slice = from; slice < end; next += spill().slices()[slice++].size) {
    const std::vector<Column> columns = of_slice(slice);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t width = size_of(columns[i].field.encoding.type);
      std::memcpy(settled->searched[i].data() + next * width, columns[i].data(), columns[i].size() * width);
    }
  }
  return settled;
}

}  // namespace cloudsieve::tiling
