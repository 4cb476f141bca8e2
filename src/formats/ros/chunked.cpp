#include "formats/ros/chunked.hpp"

#include <zlib.h>

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/ros/compression.hpp"
#include "formats/ros/limits.hpp"

namespace cloudsieve::formats::ros {
namespace {

using Kind = Record::Kind;

/// Messages that lie outside any chunk are taken as chunks of about this size.
constexpr std::uint64_t loose_bytes = 1 << 20;

void check_size(std::uint64_t bytes, std::uint64_t limit) {
  if (bytes > limit) throw Error("its {} bytes are past the limit of {}", with_commas(bytes), with_commas(limit));
}

/// It is opened by stepping from record to record over the chunks' contents, which serves as well for a file whose end
/// is missing. Only a chunk without an index, or with a channel that nothing else defines, is unpacked for that.
class ChunkedFile final : public Storage {
 public:
  ChunkedFile(const StorageRequest& request, const Dialect& dialect, std::uint64_t first_record,
              std::optional<std::uint64_t> closed_from)
      : file_(request.file), cache_(request.cache), dialect_(dialect) {
    scan(first_record, closed_from, part_of(request.progress, 0, 0.5));
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      if (!chunks_[i].is_indexed && !chunks_[i].is_loose) look_inside(i);
      if (request.progress) request.progress(0.5 + 0.5 * static_cast<double>(i) / static_cast<double>(chunks_.size()));
    }
    find_missing_channels(part_of(request.progress, 1, 1));
    channels = std::move(definitions_.channels);
    for (const auto& [channel, schema] : definitions_.schema_of_channel)
      channels[channel].type = definitions_.schema_names[schema];
  }

  void list(std::size_t block, const Visitor& visit) const override {
    const Chunk& chunk = chunks_[block];
    if (!chunk.is_indexed) return walk(block, nullptr, visit);
    Region file(file_, 0, file_.size());
    for (std::uint64_t offset = chunk.record.next; offset < chunk.index_end;) {
      const Record index = dialect_.record_at(file, offset);
      each_entry(file, index, visit);
      offset = index.next;
    }
  }

  [[nodiscard]] std::string read(std::size_t block, const Entry& entry) const override {
    try {
      Region region = contents(block);
      const Record record = dialect_.record_at(region, entry.place);
      if (record.kind != Kind::message || record.channel != entry.channel)
        throw Error("its index points at the wrong record");
      check_size(record.size, max_unpacked_bytes);
      return std::string(region.view(record.data, record.size));
    } catch (const Error& error) {
      throw Error("the chunk at byte {} is damaged: {}", with_commas(chunks_[block].record.data), error.what());
    }
  }

 private:
  struct Chunk {
    Record record;
    std::uint64_t index_end = 0;
    bool is_indexed = false;  ///< Only once the record after its index has shown that to be whole.
    bool is_loose = false;
    bool is_cut = false;
    bool was_opened = false;
  };

  void scan(std::uint64_t offset, std::optional<std::uint64_t> closed_from, const Progress& progress) {
    Region file(file_, 0, file_.size());
    try {
      while (offset < file.size()) {
        const Record record = dialect_.record_at(file, offset);
        const bool is_cut = record.next > file.size();
        if (is_cut && record.kind != Kind::chunk) break;
        if (record.kind != Kind::index && follows_chunk(offset))
          chunks_.back().is_indexed = offset != chunks_.back().record.next;
        if (record.kind == Kind::footer) return;
        take(file, offset, record);
        offset = record.next;
        if (progress && record.kind == Kind::chunk)
          progress(static_cast<double>(record.data) / static_cast<double>(file.size()));
      }
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      // A record's header is short, so one that fails far from the end was not merely cut off.
      if (file.size() - offset > 4096) {
        return warnings.push_back(fmt::format("the record at byte {} of {} is damaged ({}), so it was read up to there",
                                              with_commas(offset), with_commas(file.size()), error.what()));
      }
    }
    if (offset == file.size() && closed_from && offset >= *closed_from) return;
    warnings.push_back(fmt::format("it was cut off at byte {}, and was read up to there", with_commas(file.size())));
  }

  [[nodiscard]] bool follows_chunk(std::uint64_t offset) const {
    return !chunks_.empty() && !chunks_.back().is_loose && chunks_.back().index_end == offset;
  }

  void take(Region& file, std::uint64_t offset, const Record& record) {
    if (record.kind == Kind::chunk) {
      chunks_.push_back({.record = record, .index_end = record.next, .is_cut = record.next > file.size()});
      chunks_.back().record.size = std::min(record.size, file.size() - record.data);
      blocks.emplace_back();
    } else if (record.kind == Kind::index && follows_chunk(offset)) {
      each_entry(file, record, [&](const Entry& entry) { note(blocks.back(), entry); });
      chunks_.back().index_end = record.next;
    } else if (record.kind == Kind::message) {
      if (chunks_.empty() || !chunks_.back().is_loose || chunks_.back().record.size > loose_bytes) {
        chunks_.push_back({.record = {.data = offset}, .is_loose = true, .was_opened = true});
        blocks.emplace_back();
      }
      chunks_.back().record.size = record.next - chunks_.back().record.data;
      note(blocks.back(), {record.time, 0, record.channel});
    } else {
      define(file, record, definitions_);
    }
  }

  static void note(Block& block, const Entry& entry) {
    block.note(entry);
    check_channels(block.channels.size());
  }

  static void check_channels(std::size_t count) {
    if (count > max_channels) throw Error("it has more channels than the limit of {}", with_commas(max_channels));
  }

  void define(Region& region, const Record& record, Definitions& definitions) const {
    if (record.kind != Kind::channel && record.kind != Kind::schema) return;
    check_size(record.size, max_definition_bytes);
    dialect_.define(record, region.view(record.data, record.size), definitions);
    check_channels(definitions.channels.size());
  }

  void each_entry(Region& file, const Record& index, const Visitor& visit) const {
    check_size(index.size, max_unpacked_bytes);
    const std::string_view entries = file.view(index.data, index.size);
    if (entries.size() % dialect_.entry_bytes != 0) throw Error("an index ends inside an entry");
    for (std::size_t at = 0; at < entries.size(); at += dialect_.entry_bytes) {
      Entry entry = dialect_.entry_at(&entries[at]);
      entry.channel = index.channel;
      visit(entry);
    }
  }

  [[nodiscard]] Region contents(std::size_t block) const {
    const Chunk& chunk = chunks_[block];
    const Record& record = chunk.record;
    if (record.compression.empty() && (record.crc == 0 || chunk.is_cut)) return {file_, record.data, record.size};
    const auto unpack = [&] {
      check_size(std::max(record.size, record.plain_size), max_unpacked_bytes);
      std::string bytes = file_.read(record.data, record.size);
      if (!record.compression.empty())
        bytes = decompress(record.compression, bytes, chunk.is_cut ? max_unpacked_bytes : record.plain_size).bytes;
      if (chunk.is_cut) return bytes;
      if (bytes.size() != record.plain_size)
        throw Error("it holds {} bytes, and promises {}", with_commas(bytes.size()), with_commas(record.plain_size));
      if (record.crc != 0 && crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != record.crc)
        throw Error("its checksum is wrong");
      return bytes;
    };
    return Region(cache_.get({this, block}, unpack, [](const std::string& bytes) { return bytes.capacity(); }));
  }

  void walk(std::size_t block, Definitions* definitions, const Visitor& visit) const {
    Region region = contents(block);
    for (std::uint64_t offset = 0; offset < region.size();) {
      Record record;
      try {
        record = dialect_.record_at(region, offset);
        if (record.next > region.size()) throw Error("a record runs past its end");
      } catch (const Error&) {
        if (chunks_[block].is_cut) return;
        throw;
      }
      if (record.kind == Kind::message) visit({record.time, offset, record.channel});
      if (definitions != nullptr) define(region, record, *definitions);
      offset = record.next;
    }
  }

  void look_inside(std::size_t block) {
    if (std::exchange(chunks_[block].was_opened, true)) return;
    try {
      blocks[block] = {};
      walk(block, &definitions_, [&](const Entry& entry) { note(blocks[block], entry); });
    } catch (const Error& error) {
      blocks[block] = {};
      warnings.push_back(fmt::format("the chunk at byte {} was left out, since {}",
                                     with_commas(chunks_[block].record.data), error.what()));
    }
  }

  [[nodiscard]] bool is_defined(std::uint32_t channel) const {
    const auto schema = definitions_.schema_of_channel.find(channel);
    return definitions_.channels.contains(channel) &&
           (schema == definitions_.schema_of_channel.end() || definitions_.schema_names.contains(schema->second));
  }

  /// Most writers define a channel beside its first message, and some in any chunk before that.
  void find_missing_channels(const Progress& progress) {
    std::set<std::uint32_t> missing;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      bool has_new = false;
      for (const std::uint32_t channel : blocks[i].channels)
        has_new |= !is_defined(channel) && missing.insert(channel).second;
      if (has_new) look_inside(i);
    }
    const auto are_found = [&] {
      std::erase_if(missing, [&](std::uint32_t channel) { return is_defined(channel); });
      return missing.empty();
    };
    for (std::size_t i = 0; !are_found() && i < blocks.size(); ++i) {
      look_inside(i);
      if (progress) progress(1);
    }
    if (!missing.empty())
      warnings.push_back(fmt::format("channel {} is never defined, so its messages were left out", *missing.begin()));
  }

  InputFile file_;
  ChunkCache& cache_;
  Dialect dialect_;
  std::vector<Chunk> chunks_;  ///< One for each block.
  Definitions definitions_;
};

}  // namespace

std::string_view Region::view(std::uint64_t offset, std::uint64_t count) {
  constexpr std::uint64_t read_ahead = 1024;
  if (offset > size_ || count > size_ - offset) throw Error("a record runs past the end");
  if (!held_ || offset < held_from_ || offset + count > held_from_ + held_->size()) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): without a file, all is held.
    held_ = std::make_shared<std::string>(file_->read(first_ + offset, std::clamp(read_ahead, count, size_ - offset)));
    held_from_ = offset;
  }
  return std::string_view(*held_).substr(offset - held_from_, count);
}

std::string_view Region::view_up_to(std::uint64_t offset, std::uint64_t count) {
  return view(offset, std::min(count, size_ - std::min(offset, size_)));
}

std::unique_ptr<Storage> open_chunked(const StorageRequest& request, const Dialect& dialect, std::uint64_t first_record,
                                      std::optional<std::uint64_t> closed_from) {
  return std::make_unique<ChunkedFile>(request, dialect, first_record, closed_from);
}

}  // namespace cloudsieve::formats::ros
