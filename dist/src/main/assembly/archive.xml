<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/main/bin/dbops</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <!-- The name by which kubectl finds a plugin. -->
      <source>src/main/bin/dbops</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-dbops</destName>
      <fileMode>0755</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docker-compose.yml</include>
        <include>deploy/**</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <!-- What only the worker needs is kept off the command line's class path. The two lists are the same. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>dev.dbops:dbops-worker</exclude>
        <exclude>dev.dbops:dbops-activities</exclude>
        <exclude>io.fabric8:kubernetes-client</exclude>
        <exclude>io.prometheus:*</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/worker</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.dbops:dbops-worker</include>
        <include>dev.dbops:dbops-activities</include>
        <include>io.fabric8:kubernetes-client</include>
        <include>io.prometheus:*</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
