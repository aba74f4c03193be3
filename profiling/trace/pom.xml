<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tasklight</groupId>
    <artifactId>tasklight-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tasklight-trace</artifactId>
  <description>The trace format, its streaming reader, the clock model and the merge</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <argLine>${quick.jvm}</argLine>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The testing module writes traces with this one, so it cannot be a dependency. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${maven.multiModuleProjectDirectory}/testing/src/main/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
