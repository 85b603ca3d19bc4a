package dev.dbops.platform.operators;

import dev.dbops.cluster.Obstacle;
import dev.dbops.operation.OperationType;
import dev.dbops.platform.operators.Operator.Fields;
import dev.dbops.platform.operators.Operator.Resource;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes the workloads that one operator creates for a cluster. */
interface Operator {
    /** Returns the operator's name, as "dbops describe" shows it. */
    String name();

    /** Describes the workload's place in its cluster, or returns empty if this operator did not create the workload. */
    Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace);

    /** Returns the container with any command or variable added that dbops needs to detect the database, but that the operator's template omits. */
    default Container asStarted(Part part, Container container) {
        return container;
    }

    /** Returns the message that explains why dbops cannot find this database's primary, and so cannot switch over. */
    default String withoutRoles(Part database) {
        return "dbops recognises no database in its pod template; give the workload the annotation dbops.dev/engine or dbops.dev/profile";
    }

    /** Returns the reason that this operator could lose data while a member restarts, or empty if a restart is safe. */
    default Optional<Obstacle> restartObstacle(Part database, int members) {
        return Optional.empty();
    }

    /**
     * The fields of an operator's custom resource that control one workload.
     *
     * @param storage null where the workload has no volume to expand
     */
    record Fields(
            String stop,
            String replicas,
            String resources,
            String image,
            String settings,
            @Nullable String storage) {

        /** Returns the custom resource's field that controls what the operation would change, or null if the operator does not control that. */
        @Nullable
        String changedBy(OperationType operation) {
            return switch (operation) {
                case STOP, START -> stop;
                case SCALE -> replicas;
                case RESIZE -> resources;
                case UPGRADE, ROLLOUT -> image;
                case RECONFIGURE -> settings;
                case EXPAND -> storage;
                default -> null;
            };
        }
    }

    /** An operator's custom resource, as inferred from its workloads. */
    record Resource(Operator operator, String kind, String name) {
        String title() {
            return kind + " " + name + " of " + operator.name() + "'s operator";
        }
    }

    /**
     * One workload that an operator has created.
     *
     * @param cluster the operator's custom resource after which dbops names the cluster
     * @param owner the custom resource whose spec controls the workload; it differs from cluster for, say, a RedisSentinel
     */
    record Part(HasMetadata workload, Resource cluster, Resource owner, Type type, Fields fields) {
        enum Type {
            DATABASE,
            /** A StatefulSet with a single member, from an operator that creates one StatefulSet per member. */
            MEMBER,
            /** A workload that holds part of a sharded database, such as Redis Cluster. */
            SHARDS,
            /** A workload that holds no database data: Sentinels, a connection pooler or a backup server. */
            HELPER
        }

        Part(HasMetadata workload, Resource owner, Type type, Fields fields) {
            this(workload, owner, owner, type, fields);
        }

        Operator operator() {
            return owner.operator();
        }

        boolean holdsData() {
            return type != Type.HELPER;
        }
    }
}
