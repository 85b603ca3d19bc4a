package dev.dbops.e2e.charts;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.conformance.Conformance;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.Subject;
import org.junit.jupiter.api.Test;

/** Bitnami's etcd, with a root password. */
class BitnamiEtcdTest extends Conformance {
    @Override
    protected Subject subject() {
        return ChartSubjects.bitnamiEtcd(Chart.BITNAMI_ETCD);
    }

    @Test
    void theChartsDefaultOfOneMemberIsNotScaledOut() {
        Subject lone = ChartSubjects.bitnamiEtcd(Chart.BITNAMI_ETCD.set("replicaCount=1"));
        try (Deployed one = new Deployed(lone, new Lab(), Chart.ANY_VOLUME)) {
            one.awaitHealthy();

            one.isRefused("would bootstrap a second, empty cluster", "scale", "--replicas", "3");
        }
    }
}
