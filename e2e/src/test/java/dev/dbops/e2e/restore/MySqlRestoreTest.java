package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlRestoreTest {
    @ParameterizedTest
    @CsvSource({"mariadb, mariadb", "mysql-8.4, mysql-classic"})
    void aDroppedTableIsReadBackAndATruncatedDumpFailsTheDrill(String image, String manifest) {
        Lab.needImage(image);
        String standalone = Lab.manifest(manifest)
                .replace("replicas: 2", "replicas: 1")
                .replaceAll(" +\\[ \"\\$name\" = mysql-0 ].*\n", "");
        try (Lab lab = new Lab().with("mysql", standalone)) {
            Backups.addMysqlDump(lab, "lab.local/" + image + ":1");
            sql(lab, "mysql-0", """
                    CREATE DATABASE shop; USE shop; CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, note TEXT); CREATE TABLE ticks (at DATETIME);
                    INSERT INTO orders WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i, 'paid' FROM n;
                    CREATE TRIGGER noted BEFORE INSERT ON orders FOR EACH ROW SET NEW.note = 'new';
                    CREATE EVENT tick ON SCHEDULE EVERY 1 SECOND DO INSERT INTO ticks VALUES (NOW());""");
            lab.ledger.addFlags("--fixed", "--host", "mysql-0.mysql-members");

            Backups.undisturbed(lab, "mysql", () -> {
                lab.dbops("backup", "mysql", "--verify").expect(0);
                assertThat(Backups.copies(lab)).isEmpty();
                sql(lab, "mysql-0", "RENAME TABLE shop.orders TO shop.dropped");
                lab.dbops("restore", "mysql", "--to", "new").expect(0);
            });

            assertThat(sql(lab, "new-0", "SELECT COUNT(*), @@event_scheduler FROM shop.orders"))
                    .isEqualTo("900\tOFF");
            assertThat(sql(lab, "mysql-0", "SHOW TABLES FROM shop")).isEqualTo("dropped\nticks");
            Backups.setScript(
                    lab,
                    "mysql-dump",
                    "mysqldump -h $HOST -u root --skip-extended-insert --databases shop >/tmp/whole; head -n 300 /tmp/whole | gzip >/dumps/$JOB.sql.gz");
            assertThat(lab.dbops("backup", "mysql", "--verify").expect(1).err())
                    .contains("the tables shop.ticks", "rows in shop.dropped");
        }
    }

    private static String sql(Lab lab, String pod, String statements) {
        return lab.kubectl(
                "exec",
                pod,
                "--",
                "env",
                "MYSQL_PWD=lab-only-password",
                "mysql",
                "-S",
                "/tmp/mysql.sock",
                "-uroot",
                "-Ne",
                statements);
    }
}
