<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
    <magic><match type="string" offset="0" value="LASF"/></magic>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>Compressed LAS point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/e57">
    <comment>E57 point cloud</comment>
    <glob pattern="*.e57"/>
    <magic><match type="string" offset="0" value="ASTM-E57"/></magic>
  </mime-type>
  <mime-type type="application/vnd.ply">
    <comment>PLY point cloud or mesh</comment>
    <glob pattern="*.ply"/>
    <magic><match type="string" offset="0" value="ply\nformat "/></magic>
  </mime-type>
  <!-- Photo CD has the same ending, so the first bytes decide. -->
  <mime-type type="application/x-pcd">
    <comment>PCD point cloud</comment>
    <glob pattern="*.pcd"/>
    <magic><match type="string" offset="0" value="# .PCD"/></magic>
  </mime-type>
</mime-info>
