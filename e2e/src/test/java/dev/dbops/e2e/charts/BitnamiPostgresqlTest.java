package dev.dbops.e2e.charts;

import dev.dbops.e2e.conformance.Conformance;
import dev.dbops.e2e.conformance.Subject;
import org.junit.jupiter.api.Test;

/** Bitnami's postgresql, with its default values. */
class BitnamiPostgresqlTest extends Conformance {
    @Override
    protected Subject subject() {
        return ChartSubjects.bitnamiPostgresql(Chart.BITNAMI_POSTGRESQL);
    }

    @Test
    void aSettingThatTheChartGivesAsAVariableIsRefusedWithTheNameOfItsValue() {
        database.isRefused("the Helm value audit.logConnections", "reconfigure", "--set", "log_connections=on");
    }
}
