#include "formats/copc/copc.hpp"
#include "formats/dxf/dxf.hpp"
#include "formats/e57/e57.hpp"
#include "formats/format.hpp"
#include "formats/kitti/kitti.hpp"
#include "formats/las/las.hpp"
#include "formats/npy/npy.hpp"
#include "formats/pcd/pcd.hpp"
#include "formats/ply/ply.hpp"
#include "formats/ptx/ptx.hpp"
#include "formats/ros/ros.hpp"
#include "formats/text/text.hpp"

namespace cloudsieve::formats {

std::span<const Format> format_table() {
  // First bytes are tried in this order, so a format with a signature stands before one that is only recognised.
  static const std::vector<Format> table{
      {.name = "LAS",
       .endings = {{".laz", laz_writer}, {".las", las_writer}, {".copc.laz", copc_writer}},
       .open = open_las,
       .recognises = [](std::string_view start) { return start.starts_with("lasf"); },
       .signature = "\"LASF\"",
       .fixed_names = true,
       .has_crs = true,
       .quantised = true},
      {.name = "E57",
       .endings = {{".e57"}},
       .open = open_e57,
       .recognises = [](std::string_view start) { return start.starts_with("astm-e57"); },
       .signature = "\"ASTM-E57\""},
      {.name = "PLY",
       .endings = {{".ply", ply_writer}},
       .open = open_ply,
       .recognises = starts_like_ply,
       .signature = "\"ply\"",
       .byte_colour = true},
      {.name = "NumPy",
       .endings = {{".npy", npy_writer}},
       .open = open_npy,
       .recognises = [](std::string_view start) { return start.starts_with("\x93numpy"); },
       .signature = "NumPy's signature",
       .first_rows = first_npy_rows},
      {.name = "ROS bag",
       .endings = {{".bag"}, {".bag.active"}},
       .open = open_frames,
       .recognises = [](std::string_view start) { return start.starts_with("#rosbag v"); },
       .storage = open_bag},
      {.name = "rosbag2",
       .endings = {{".db3"}, {".db3.zstd"}},
       .open = open_frames,
       .recognises = [](std::string_view start) { return start.starts_with("sqlite format 3"); },
       .storage = open_sqlite},
      {.name = "MCAP",
       .endings = {{".mcap"}, {".mcap.zstd"}},
       .open = open_frames,
       .recognises = [](std::string_view start) { return start.starts_with("\x89mcap"); },
       .storage = open_mcap},
      {.name = "PCD",
       .endings = {{".pcd", pcd_writer}},
       .open = open_pcd,
       .recognises = starts_like_pcd,
       .organized = true,
       .byte_colour = true},
      {.name = "PTX", .endings = {{".ptx"}}, .open = open_ptx, .recognises = starts_like_ptx},
      {.name = "KITTI", .endings = {{".bin", kitti_writer}}, .open = open_kitti, .first_rows = first_kitti_rows},
      {.name = "text",
       .endings = {{".csv", csv_writer},
                   {".xyz", xyz_writer},
                   {".txt", txt_writer},
                   {".pts", pts_writer},
                   {".asc"},
                   {".tsv"},
                   {".xyzi"},
                   {".xyzn"},
                   {".xyzrgb"}},
       .open = open_text,
       .first_rows = first_text_rows,
       .untyped = true},
      {.name = "DXF", .endings = {{".dxf", dxf_writer}}, .untyped = true},
  };
  return table;
}

}  // namespace cloudsieve::formats
