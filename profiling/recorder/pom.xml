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

  <artifactId>tasklight-recorder</artifactId>
  <description>Per-thread event rings, regions, counters and the profile string</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
  </properties>

  <dependencies>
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
</project>
