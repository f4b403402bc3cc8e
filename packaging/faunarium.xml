<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-faunarium-run">
    <comment>Faunarium run</comment>
    <glob pattern="*.fauna"/>
  </mime-type>
</mime-info>
