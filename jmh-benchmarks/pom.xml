<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skerry</groupId>
    <artifactId>skerry</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>skerry-jmh-benchmarks</artifactId>
  <description>Benchmarks</description>

  <properties>
    <nullaway.extra>-XepOpt:NullAway:CustomInitializerAnnotations=org.openjdk.jmh.annotations.Setup</nullaway.extra>
    <bench.java>java</bench.java>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
    <dependency>
      <groupId>io.skerry</groupId>
      <artifactId>skerry-server</artifactId>
    </dependency>
    <!-- For its libraries, and so that the launcher's jars are built before the matrix starts it. -->
    <dependency>
      <groupId>io.skerry</groupId>
      <artifactId>skerry-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.profiler</groupId>
      <artifactId>async-profiler</artifactId>
      <version>4.6</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>slow</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
              <systemPropertyVariables>
                <org.slf4j.simpleLogger.defaultLogLevel>warn</org.slf4j.simpleLogger.defaultLogLevel>
                <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- A Maven that runs on 25 selects no toolchain, and a bare "java" would be whichever is on the PATH. -->
    <profile>
      <id>own-jdk</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <bench.java>${java.home}/bin/java</bench.java>
      </properties>
    </profile>

    <profile>
      <id>bench</id>
      <properties>
        <jmh.args/>
        <matrix.args/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${bench.java}</executable>
                  <commandlineArgs>
                    ${argLine} -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xmx1g -Dcheckout=..
                    -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -classpath %classpath
                    io.skerry.benchmarks.gates.Bench gates.txt target/bench ${jmh.args} -- ${matrix.args}
                  </commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
