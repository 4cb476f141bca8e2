#include <array>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/geotiff/geotiff.hpp"
#include "formats/geotiff/key_tags.hpp"
#include "formats/geotiff/tiff_writer.hpp"

namespace cloudsieve {
namespace {

using formats::TiffWriter;

constexpr std::uint32_t tile_side = 256;
constexpr std::size_t tile_cells = std::size_t{tile_side} * tile_side;
/// Compressed on all cores between two writes.
constexpr std::size_t tiles_at_once = 256;
/// Of tiles before they are compressed. A classic TIFF ends at 4 GiB.
constexpr double most_classic_bytes = 4e9;

enum Tag : std::uint16_t {
  pixel_scale = 33550,
  tie_point = 33922,
  key_directory = 34735,
  key_numbers = 34736,
  key_texts = 34737,
  gdal_metadata = 42112,
  gdal_no_data = 42113,
};

void declare_tags(const TiffWriter& tiff) {
  static std::array name{'G', 'e', 'o', '\0'};
  const auto list = [](Tag tag, TIFFDataType type) {
    const bool is_counted = type != TIFF_ASCII;
    return TIFFFieldInfo{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, is_counted, name.data()};
  };
  const std::array tags{list(pixel_scale, TIFF_DOUBLE), list(tie_point, TIFF_DOUBLE), list(key_directory, TIFF_SHORT),
                        list(key_numbers, TIFF_DOUBLE), list(key_texts, TIFF_ASCII),  list(gdal_metadata, TIFF_ASCII),
                        list(gdal_no_data, TIFF_ASCII)};
  tiff.check(TIFFMergeFieldInfo(tiff.get(), tags.data(), tags.size()) == 0);
}

void set_layout(const TiffWriter& tiff, std::uint32_t columns, std::uint32_t rows) {
  tiff.set(TIFFTAG_IMAGEWIDTH, columns);
  tiff.set(TIFFTAG_IMAGELENGTH, rows);
  tiff.set(TIFFTAG_TILEWIDTH, tile_side);
  tiff.set(TIFFTAG_TILELENGTH, tile_side);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, 1);
  tiff.set(TIFFTAG_BITSPERSAMPLE, 32);
  tiff.set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  tiff.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
  tiff.set(TIFFTAG_ZIPQUALITY, 1);
}

std::string escaped_for_xml(std::string_view text) {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  return escaped;
}

void set_meaning(const TiffWriter& tiff, const RasterGrid& raster, const formats::KeyTags& keys) {
  declare_tags(tiff);
  const std::array scale{raster.cell, raster.cell, 0.0};
  const std::array corner{0.0, 0.0, 0.0, raster.west(), raster.north(), 0.0};
  const auto set_list = [&](Tag tag, const auto& list) {
    if (!list.empty()) tiff.set(tag, static_cast<int>(list.size()), list.data());
  };
  set_list(pixel_scale, scale);
  set_list(tie_point, corner);
  set_list(key_directory, keys.directory);
  set_list(key_numbers, keys.numbers);
  if (!keys.texts.empty()) tiff.set(key_texts, keys.texts.c_str());
  // GDAL takes the escapes off twice.
  const std::string metadata =
      fmt::format(R"(<GDALMetadata><Item name="DESCRIPTION" sample="0" role="description">{}</Item></GDALMetadata>)",
                  escaped_for_xml(escaped_for_xml(printable(raster.description))));
  tiff.set(gdal_metadata, metadata.c_str());
  tiff.set(gdal_no_data, "nan");
}

/// A TIFF compresses on one thread, so each tile is made in a TIFF of its own, in memory.
std::string compressed_tile(const RasterGrid& raster, std::int64_t first_column, std::int64_t first_row) {
  const std::int64_t columns = raster.cells.columns();
  std::vector<float> cells(tile_cells, no_value);
  for (std::int64_t row = 0; row < std::min<std::int64_t>(tile_side, raster.cells.rows() - first_row); ++row) {
    std::copy_n(&raster.values[(first_row + row) * columns + first_column],
                std::min<std::int64_t>(tile_side, columns - first_column), &cells[row * tile_side]);
  }
  std::string bytes;
  const auto write_at = [&](std::uint64_t offset, std::string_view more) {
    bytes.resize(std::max(bytes.size(), offset + more.size()));
    bytes.replace(offset, more.size(), more);
  };
  const TiffWriter tiff(write_at, /*is_big=*/false);
  set_layout(tiff, tile_side, tile_side);
  tiff.check(TIFFWriteEncodedTile(tiff.get(), 0, cells.data(), tile_cells * sizeof(float)) >= 0);
  return bytes.substr(TIFFGetStrileOffset(tiff.get(), 0), TIFFGetStrileByteCount(tiff.get(), 0));
}

}  // namespace

bool names_geotiff(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().native());
  return ending == ".tif" || ending == ".tiff";
}

void check_geotiff_path(const std::filesystem::path& path, bool force) {
  if (!names_geotiff(path)) throw UsageError("{}: a raster's name must end in .tif or .tiff", path.string());
  check_writable(path, force);
}

std::vector<std::string> write_geotiff(const RasterGrid& raster, OutputFile& file, const Progress& progress) {
  std::vector<std::string> warnings;
  const auto columns = static_cast<std::uint32_t>(raster.cells.columns());
  const auto rows = static_cast<std::uint32_t>(raster.cells.rows());
  const std::size_t across = (columns + tile_side - 1) / tile_side;
  const std::size_t tiles = across * ((rows + tile_side - 1) / tile_side);
  const TiffWriter tiff([&](std::uint64_t offset, std::string_view bytes) { file.write_at(offset, bytes); },
                        static_cast<double>(tiles * tile_cells * sizeof(float)) > most_classic_bytes);
  set_layout(tiff, columns, rows);
  set_meaning(tiff, raster, formats::key_tags(raster.crs, warnings));

  for (std::size_t first = 0; first < tiles; first += tiles_at_once) {
    if (progress) progress(static_cast<double>(first) / static_cast<double>(tiles));
    std::vector<std::string> batch(std::min(tiles_at_once, tiles - first));
    parallel_for(batch.size(), [&](std::size_t i) {
      batch[i] = compressed_tile(raster, static_cast<std::int64_t>((first + i) % across * tile_side),
                                 static_cast<std::int64_t>((first + i) / across * tile_side));
    });
    for (std::size_t i = 0; i < batch.size(); ++i)
      tiff.check(TIFFWriteRawTile(tiff.get(), first + i, batch[i].data(), std::ssize(batch[i])) >= 0);
  }
  tiff.check(TIFFFlush(tiff.get()) != 0);
  return warnings;
}

}  // namespace cloudsieve
