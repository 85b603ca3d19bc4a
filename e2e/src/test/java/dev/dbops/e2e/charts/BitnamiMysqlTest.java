package dev.dbops.e2e.charts;

import dev.dbops.e2e.conformance.Conformance;
import dev.dbops.e2e.conformance.Subject;

/** Bitnami's mysql, with its default values. */
class BitnamiMysqlTest extends Conformance {
    @Override
    protected Subject subject() {
        return ChartSubjects.bitnamiMysql(Chart.BITNAMI_MYSQL);
    }
}
