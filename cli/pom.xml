<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skerry</groupId>
    <artifactId>skerry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skerry-cli</artifactId>
  <description>The command line, which wires the parts together</description>

  <dependencies>
    <dependency>
      <groupId>io.skerry</groupId>
      <artifactId>skerry-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.skerry</groupId>
      <artifactId>skerry-gateway-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>skerry-cli</finalName>
    <plugins>
      <!-- bin/skerry runs the jars that this lists, and takes the file's time for that of the build. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
