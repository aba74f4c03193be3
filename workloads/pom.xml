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

  <artifactId>tasklight-workloads</artifactId>
  <description>The bundled programs</description>

  <dependencies>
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
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>blas</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>lapack</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-comm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
