package dev.dbops.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloneSlotTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_basebackup -D $PGDATA -R -C -S slot_1",
                "pg_basebackup -h pg-0 \\\n  --create-slot --slot=one",
                "pg_basebackup -PRC -S one"
            })
    void theseCreateASlot(String script) {
        assertThat(CloneSlot.isCreatedBy(script)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_basebackup -R -c fast -S made_earlier",
                "pg_basebackup -R\ntar -C /tmp -x",
                "pg_basebackup -Ft -D - | tar -C $PGDATA -x",
                "# pg_basebackup -C -S one\npg_basebackup",
                "psql -c \"select pg_drop_replication_slot('one')\"; pg_basebackup -C -S one"
            })
    void theseNeedNoSlotDropped(String script) {
        assertThat(CloneSlot.isCreatedBy(script)).isFalse();
    }
}
