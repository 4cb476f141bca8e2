#include "formats/ros/log.hpp"

#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/gzip.hpp"
#include "formats/reader.hpp"
#include "formats/ros/compression.hpp"
#include "formats/ros/limits.hpp"

namespace cloudsieve::formats::ros {
namespace {

constexpr std::size_t max_warnings_of_file = 3;

std::unique_ptr<Storage> open_storage(const std::filesystem::path& path, ChunkCache& cache, const Progress& progress) {
  InputFile file(path);
  const std::string packed = file.read_up_to(0, 4);
  const bool is_packed = packed == zstd_signature || packed.starts_with(gzip_signature);
  if (is_packed) file = (packed == zstd_signature ? unzstd : gunzip)(file, part_of(progress, 0, 0.8));
  const std::string start = file.read_up_to(0, 16);
  if (start.empty()) throw Error("the file is empty");
  const Format* format = recording_format_of(start);
  if (format == nullptr) throw Error("it is not what its name says: no recording starts with {}", excerpt(start));
  return format->storage({file, path, cache, part_of(progress, is_packed ? 0.8 : 0, 1)});
}

}  // namespace

Log::Log(std::span<const std::filesystem::path> files, const Progress& progress) {
  const auto count = static_cast<double>(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string label = files.size() > 1 ? files[i].filename().native() + ": " : "";
    try {
      storages_.push_back(open_storage(files[i], cache_, part_of(progress, i / count, (i + 1) / count)));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      // A recorder that is killed just after a split leaves a last file with nothing in it.
      if (i == 0 || i + 1 < files.size()) throw Error("{}{}", label, error.what());
      warnings_.push_back(fmt::format("{}it was left out, since {}", label, error.what()));
      continue;
    }
    const Storage& storage = *storages_.back();
    const std::size_t shown = std::min(storage.warnings.size(), max_warnings_of_file);
    for (const std::string& warning : std::span(storage.warnings).first(shown)) warnings_.push_back(label + warning);
    if (shown < storage.warnings.size())
      warnings_.push_back(fmt::format("{}it has {} more faults", label, storage.warnings.size() - shown));
    for (const Block& block : storage.blocks) {
      start_ = std::min(start_, block.start);
      end_ = std::max(end_, block.end);
    }
  }
}

std::vector<Channel> Log::channels() const {
  std::vector<Channel> all;
  for (const auto& storage : storages_) {
    for (const auto& [id, channel] : storage->channels) all.push_back(channel);
  }
  return all;
}

std::vector<Place> Log::list(const Filter& wanted, Nanoseconds from, Nanoseconds to, std::size_t most,
                             const Progress& progress) const {
  std::vector<Place> places;
  for (std::size_t file = 0; file < storages_.size(); ++file) {
    const Storage& storage = *storages_[file];
    std::set<std::uint32_t> ids;
    for (const auto& [id, channel] : storage.channels) {
      if (wanted(channel)) ids.insert(id);
    }
    const auto is_wanted = [&](std::uint32_t id) { return ids.contains(id); };
    for (std::size_t i = 0; i < storage.blocks.size(); ++i) {
      const Block& block = storage.blocks[i];
      if (block.end < from || block.start > to || std::ranges::none_of(block.channels, is_wanted)) continue;
      storage.list(i, [&](const Entry& entry) {
        if (entry.time < from || entry.time > to || !is_wanted(entry.channel)) return;
        if (places.size() == most) {
          throw Error("{} has more messages than the limit of {}", excerpt(storage.channels.at(entry.channel).topic),
                      with_commas(most));
        }
        places.push_back({entry, static_cast<std::uint32_t>(file), static_cast<std::uint32_t>(i)});
      });
      if (progress) progress((file + static_cast<double>(i) / storage.blocks.size()) / storages_.size());
    }
  }
  // Recorders write from several threads, so a file is only roughly in order.
  std::ranges::sort(places, {}, [](const Place& place) {
    return std::tuple(place.entry.time, place.file, place.block, place.entry.place);
  });
  return places;
}

const Channel& Log::channel_of(const Place& place) const {
  return storages_[place.file]->channels.at(place.entry.channel);
}

Message Log::read(const Place& place) const {
  Message message{storages_[place.file]->read(place.block, place.entry), channel_of(place).encoding == "cdr"};
  // rosbag2 may compress each message, in any storage. CDR itself starts with a zero.
  if (message.is_cdr && message.bytes.starts_with(zstd_signature)) {
    Unpacked unpacked = decompress("zstd", message.bytes, max_unpacked_bytes);
    if (!unpacked.is_whole) throw Error("its zstd data is cut off");
    message.bytes = std::move(unpacked.bytes);
  }
  return message;
}

bool has_type(const Channel& channel, std::string_view type) {
  const std::size_t slash = type.find('/');
  return (channel.encoding == "cdr" || channel.encoding == "ros1") &&
         (channel.type == type || channel.type == fmt::format("{}/msg{}", type.substr(0, slash), type.substr(slash)));
}

std::string_view without_slashes(std::string_view name) {
  return name.substr(std::min(name.find_first_not_of('/'), name.size()));
}

}  // namespace cloudsieve::formats::ros
