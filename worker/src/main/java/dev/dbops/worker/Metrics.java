package dev.dbops.worker;

import com.uber.m3.tally.RootScopeBuilder;
import com.uber.m3.tally.Scope;
import dev.dbops.platform.Clusters;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.temporal.common.reporter.MicrometerClientStatsReporter;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Collects the metrics of the Temporal SDK, the JVM and dbops' operations, and serves them in Prometheus format. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final Scope scope;
    private volatile @Nullable BackupGauges backups;

    Metrics() {
        registry.config().meterFilter(new Buckets());
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        scope = new RootScopeBuilder()
                .reporter(new MicrometerClientStatsReporter(registry))
                .reportEvery(com.uber.m3.util.Duration.ofSeconds(1));
    }

    void addBackupsOf(Clusters clusters) {
        backups = new BackupGauges(clusters, registry);
    }

    String scrape() {
        Optional.ofNullable(backups).ifPresent(BackupGauges::refresh);
        return registry.scrape();
    }

    /** Sets the histogram buckets. Micrometer's default is about 70 buckets ending at 30 s, which is too many, and too short for operations. */
    private static final class Buckets implements MeterFilter {
        @Override
        public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
            DoubleStream seconds = id.getName().startsWith("dbops_")
                    ? DoubleStream.of(1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600)
                    : DoubleStream.of(0.01, 0.05, 0.25, 1, 5, 30);
            return DistributionStatisticConfig.builder()
                    .percentilesHistogram(false)
                    .serviceLevelObjectives(seconds.map(limit -> limit * 1e9).toArray())
                    .build()
                    .merge(config);
        }
    }
}
