package dev.dbops.e2e.conformance;

/** MySQL 8.4 with Group Replication. */
class MySql84Test extends Conformance {
    @Override
    protected Subject subject() {
        return LabSubjects.mysql(Manifest.of("mysql").on("mysql-8.4"), "mysql-8.4");
    }
}
