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

  <artifactId>tasklight-examples</artifactId>
  <description>Whole programs to copy from, which the tutorial shows</description>

  <!-- These files ship as sources. They are compiled here only to catch errors and warnings. -->
  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
    <!-- They are laid out to fit a page of the manual, with star imports and one-line ifs. -->
    <checkstyle.skip>true</checkstyle.skip>
    <spotless.skip>true</spotless.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-recorder</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- So that examples/Paths.java is the same path in a checkout and in the archive. -->
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <includes>
                <include>*.java</include>
              </includes>
              <!-- Without Error Prone, which would refuse a class that has no package. -->
              <compilerArgs combine.self="override">
                <arg>-proc:none</arg>
                <arg>-Xlint:all,-try</arg>
                <arg>-Werror</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
