<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-network-playground">
    <comment>Network Playground file</comment>
    <icon name="network-playground"/>
    <glob pattern="*.playground"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
