package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A schema that is not ours. DBOPS_PAGILA names a directory with Pagila's pagila-schema.sql and pagila-data.sql. */
class PagilaTest {
    @Test
    void pagilaArrivesEqual() throws IOException {
        String directory = System.getenv("DBOPS_PAGILA");
        assumeTrue(directory != null, "skipped: DBOPS_PAGILA is not set");
        try (Migrating pg = Migrating.standalone(new Lab()).withEmpty()) {
            pg.sql("pg", "postgres", "create database pagila");
            for (String file : List.of("pagila-schema.sql", "pagila-data.sql")) {
                pg.sql("pg", "pagila", Files.readString(Path.of(directory, file)));
            }
            // The peer is PostgreSQL's own dump and restore, since the two versions print some definitions differently.
            String peer = "pg_dump -h " + pg.primary("pg").getStatus().getPodIP() + " pagila >/tmp/peer.sql";
            pg.sh("new", peer, "").expect(0);

            pg.run(0, "migrate", "pg", "--to", "new");
            pg.run(0, "migrate", "new", "--finish");

            pg.sh("new", "createdb peer && psql -Xq -v ON_ERROR_STOP=1 -f /tmp/peer.sql peer", "")
                    .expect(0);
            assertThat(pg.sql("new", "pagila", "select count(*) from rental")).isEqualTo("16044");
            assertThat(dump(pg, "pagila")).hasSizeGreaterThan(40_000).isEqualTo(dump(pg, "peer"));
        }
    }

    private static List<String> dump(Migrating pg, String database) {
        return pg.sh("new", "pg_dump " + database + " | grep -v 'restrict ' | sort", "")
                .expect(0)
                .out()
                .lines()
                .toList();
    }
}
