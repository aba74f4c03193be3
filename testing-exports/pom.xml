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

  <artifactId>tasklight-testing-exports</artifactId>
  <description>Reads exports back with other projects' readers, for the tests that check them</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <!-- Apart from the testing module, so that other tests need not load DuckDB. -->
  <dependencies>
    <dependency>
      <groupId>dev.tasklight</groupId>
      <artifactId>tasklight-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.5.6.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.36.2</version>
    </dependency>
  </dependencies>
</project>
