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

  <artifactId>tasklight-runtime</artifactId>
  <description>The task-graph API and the engine that runs it</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-comm</artifactId>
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
      <artifactId>tasklight-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Compares the API of this module and of the two below it with that of the last release. -->
    <profile>
      <id>api</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <version>0.27.0</version>
            <configuration>
              <oldVersion>
                <file>
                  <path>${project.basedir}/../config/released-api.jar</path>
                </file>
              </oldVersion>
              <newVersions>
                <configurationFile>
                  <path>${project.build.directory}/${project.build.finalName}.jar</path>
                </configurationFile>
                <configurationFile>
                  <path>${project.basedir}/../profiling/recorder/target/tasklight-recorder-${project.version}.jar</path>
                </configurationFile>
                <configurationFile>
                  <path>${project.basedir}/../profiling/trace/target/tasklight-trace-${project.version}.jar</path>
                </configurationFile>
              </newVersions>
              <parameter>
                <onlyModified>true</onlyModified>
                <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
                <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
              </parameter>
            </configuration>
            <executions>
              <!-- Most interfaces have only our implementations, and so may gain methods. -->
              <execution>
                <id>called</id>
                <phase>package</phase>
                <goals>
                  <goal>cmp</goal>
                </goals>
                <configuration>
                  <parameter>
                    <excludes>
                      <exclude>*.internal</exclude>
                    </excludes>
                    <overrideCompatibilityChangeParameters>
                      <overrideCompatibilityChangeParameter>
                        <compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange>
                        <binaryCompatible>true</binaryCompatible>
                        <sourceCompatible>true</sourceCompatible>
                        <semanticVersionLevel>MINOR</semanticVersionLevel>
                      </overrideCompatibilityChangeParameter>
                    </overrideCompatibilityChangeParameters>
                  </parameter>
                </configuration>
              </execution>
              <!-- Programs implement these, so a new method needs a default. -->
              <execution>
                <id>implemented</id>
                <phase>package</phase>
                <goals>
                  <goal>cmp</goal>
                </goals>
                <configuration>
                  <parameter>
                    <includes>
                      <include>dev.tasklight.Codec</include>
                      <include>dev.tasklight.LongTemplate$Body</include>
                      <include>dev.tasklight.Template$Body</include>
                      <include>dev.tasklight.World$Main</include>
                      <include>dev.tasklight.profile.Counters$Labels</include>
                      <include>dev.tasklight.trace.TraceVisitor</include>
                    </includes>
                  </parameter>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
