package dev.dbops.registry;

import dev.dbops.catalog.Catalog;
import dev.dbops.copy.CopyCleanupWorkflowImpl;
import dev.dbops.describe.DescribeWorkflowImpl;
import dev.dbops.doctor.DoctorWorkflowImpl;
import dev.dbops.drain.DrainWorkflowImpl;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.etcd.Etcd;
import dev.dbops.engine.mongodb.MongoDb;
import dev.dbops.engine.mysql.MySql;
import dev.dbops.engine.postgres.PlainPostgres;
import dev.dbops.engine.postgres.UnmanagedPostgres;
import dev.dbops.engine.postgres.migration.LiveMigrationActivities;
import dev.dbops.engine.postgres.patroni.Patroni;
import dev.dbops.engine.sentinel.PlainRedis;
import dev.dbops.engine.sentinel.SentinelKind;
import dev.dbops.engine.sentinel.UnmanagedRedis;
import dev.dbops.fleet.FleetTargetsWorkflowImpl;
import dev.dbops.fleet.FleetWorkflowImpl;
import dev.dbops.inventory.ClustersWorkflowImpl;
import dev.dbops.manifest.ManifestRecordWorkflowImpl;
import dev.dbops.migrate.MigrationActivities;
import dev.dbops.migrate.WatchPairingWorkflowImpl;
import dev.dbops.notify.NotifyWorkflowImpl;
import dev.dbops.operation.OperationType;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.cloudnativepg.CloudNativePgPlatform;
import dev.dbops.platform.kubeblocks.KubeBlocksPlatform;
import dev.dbops.platform.operators.OperatorsPlatform;
import dev.dbops.platform.workloads.WorkloadsPlatform;
import dev.dbops.sealing.CompareSealedWorkflowImpl;
import dev.dbops.sealing.SealingKeyWorkflowImpl;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Platform;
import dev.dbops.spi.UnmanagedServer;
import dev.dbops.watch.AutoStart;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lists every supported database, way of deploying one (such as an operator), and workflow. */
public final class Registry {
    /** The database engines, in the order in which they are tried against a pod template. */
    static final List<EngineKind> ENGINES = List.of(
            Patroni.KIND, new SentinelKind(), Etcd.KIND, MongoDb.KIND, MySql.KIND, PlainPostgres.KIND, PlainRedis.KIND);

    /** Read-only checks for databases that are recognised but have no matching engine. Each function takes the container's name. */
    static final Map<KnownDatabase, Function<String, UnmanagedServer>> UNMANAGED_SERVERS = Map.of(
            KnownDatabase.POSTGRESQL,
            UnmanagedPostgres::new,
            KnownDatabase.REDIS,
            UnmanagedRedis::new,
            KnownDatabase.MYSQL,
            MySql::unmanaged);

    public static final List<Class<?>> WORKFLOWS = Stream.concat(
                    Stream.of(OperationType.values())
                            .<Class<?>>map(type -> Catalog.of(type).workflow()),
                    Stream.of(
                            ClustersWorkflowImpl.class,
                            CopyCleanupWorkflowImpl.class,
                            CompareSealedWorkflowImpl.class,
                            SealingKeyWorkflowImpl.class,
                            DescribeWorkflowImpl.class,
                            DoctorWorkflowImpl.class,
                            DrainWorkflowImpl.class,
                            FleetTargetsWorkflowImpl.class,
                            FleetWorkflowImpl.class,
                            ManifestRecordWorkflowImpl.class,
                            NotifyWorkflowImpl.class,
                            WatchPairingWorkflowImpl.class))
            .toList();

    private Registry() {}

    /** Returns the supported ways of deploying a database. The last, plain workloads, is used only if no other finds the cluster's name. */
    public static List<Platform> platforms(KubernetesClient api, EngineKind.Finder engines) {
        return List.of(
                new KubeBlocksPlatform(api, engines),
                new CloudNativePgPlatform(api),
                new OperatorsPlatform(api, engines, new WorkloadsPlatform(api, engines)));
    }

    public static MigrationActivities migrations(Clusters clusters, Supplier<AutoStart> autoStart) {
        return new LiveMigrationActivities(clusters, autoStart);
    }
}
