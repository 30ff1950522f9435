<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>sandbox</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>sandbox</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>target/lib</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>target</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>inlet-sandbox.jar</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
