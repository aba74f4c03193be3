<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tasklight</groupId>
    <artifactId>tasklight-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tasklight-benchmarks</artifactId>
  <description>Benchmarks beside their peers</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- The corpus is judged by what its threads waited for, so it must have the cores to itself. -->
    <forkCount>1</forkCount>
    <jmh.version>1.37</jmh.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-workloads</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-recorder</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-trace</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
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
        <executions>
          <!-- A pass of its own, which keeps JMH's generated code away from the linters. -->
          <execution>
            <id>jmh</id>
            <phase>process-classes</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*Cost.java</include>
              </includes>
              <useIncrementalCompilation>false</useIncrementalCompilation>
              <staleMillis>-2000000000</staleMillis>
              <generatedSourcesDirectory>${project.build.directory}/jmh</generatedSourcesDirectory>
              <annotationProcessorPaths>
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
