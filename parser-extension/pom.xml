<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.inlet</groupId>
    <artifactId>inlet-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>inlet-parser-extension</artifactId>
  <description>SQL text to typed nodes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.inlet</groupId>
      <artifactId>inlet-errors</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-planner_2.12</artifactId>
      <version>${flink.version}</version>
      <exclusions>
        <!-- Used only to build Flink. -->
        <exclusion>
          <groupId>org.scala-lang</groupId>
          <artifactId>scala-compiler</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.immutables</groupId>
          <artifactId>value</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
