<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skerry</groupId>
    <artifactId>skerry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skerry-api</artifactId>
  <description>Store: the interfaces to the data, their value types and errors</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>
</project>
