<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dbops</groupId>
    <artifactId>dbops</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dbops-worker</artifactId>
  <description>The long-running process</description>

  <dependencies>
    <dependency>
      <groupId>dev.dbops</groupId>
      <artifactId>dbops-activities</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
  </dependencies>
</project>
