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
    /** The platform's name in dbops describe. */
    String name();

    /** Empty unless this operator created the workload. The namespace's other workloads only help to tell its cluster. */
    Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace);

    /** The workload's first container, plus what engine detection needs and the operator leaves out of the template. */
    default Container asStarted(Part part, Container container) {
        return container;
    }

    /** Why dbops cannot switch over this database. */
    default String withoutRoles(Part database) {
        return "its pod template shows no engine that dbops knows; give it the annotation dbops.dev/engine or dbops.dev/profile";
    }

    /** Why the operator could lose data while a member of a database with roles is replaced. */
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

        /** Null if the operation changes nothing that the operator controls. */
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
     * @param cluster the resource after which its cluster is named
     * @param owner the resource whose spec controls the workload
     */
    record Part(HasMetadata workload, Resource cluster, Resource owner, Type type, Fields fields) {
        enum Type {
            DATABASE,
            /** One member of a database that has a StatefulSet for each. */
            MEMBER,
            /** Some members of a database that has several primaries. */
            SHARDS,
            /** Sentinels, a pooler or a backup server. */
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
