package dev.dbops.platform.cloudnativepg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.Managers;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.Count;
import dev.dbops.workload.DeploymentComponent;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A CloudNativePG Pooler. dbops reads its Deployment but writes the Pooler, since the operator would revert the Deployment. */
record Pooler(Resource<GenericKubernetesResource> resource, ManagedComponent deployment)
        implements ManagedComponent, Stoppable {
    private static final String CONNECTED = PostgresServer.FIND
            + "sql postgres -c \"select distinct usename from pg_stat_activity where client_addr is not null and backend_type = 'client backend'\"";

    /** Returns the Pooler as a component, or empty until CloudNativePG has created the Pooler's Deployment. */
    static Optional<Pooler> of(KubernetesClient api, HasMetadata pooler) {
        String namespace = Pods.namespace(pooler);
        String name = Pods.name(pooler);
        return Lookup.find(api.apps().deployments(), namespace, name).map(found -> {
            ComponentSpec spec = WorkloadsCluster.specOf(name.equals(Instances.NAME) ? "pooler" : name, found);
            return new Pooler(
                    ClusterApi.kind("Pooler").in(api, namespace).withName(name),
                    new DeploymentComponent(api, spec, RoleBlind.byChoice(spec.firstContainer())));
        });
    }

    @Override
    public String name() {
        return deployment.name();
    }

    @Override
    public Engine engine() {
        return deployment.engine();
    }

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        GenericKubernetesResource pooler = resource.require();
        ComponentState state = deployment.read(kubernetes, ref);
        Workload made = state.workload();
        String mark = mark(pooler);
        Count count = count(pooler);
        boolean propagated = made.replicas() == count.value() && (mark == null || mark.equals(made.restartMark()));
        Workload workload = new Workload(
                "Pooler " + Pods.name(pooler),
                made.rollout(),
                Sets.union(made.traits(), Set.of(Workload.Trait.OPERATED, Workload.Trait.TAKES_IMAGES)),
                count.value(),
                count.beforeStop(),
                made.template(),
                null,
                Managers.deployer(pooler).orElse(null),
                null,
                mark,
                propagated ? made.pending() : "the operator has not yet passed the change on to " + made.title(),
                null,
                null,
                null);
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload,
                pooler,
                state.podSpec(),
                state.expected(),
                state.pods(),
                state.outdated(),
                null,
                state.layout());
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return deployment.watched();
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        return Optional.empty();
    }

    @Override
    public void setReplicas(int from, int to) {
        edit((pooler, patch) -> count(pooler).change(from, to, "someone else", "Pooler " + name(), patch));
    }

    @Override
    public Optional<Obstacle> templateObstacle(TemplateValue value) {
        return Obstacle.of("dbops does not change a Pooler's pods; edit the Pooler's spec.template yourself");
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        throw new Refusal(templateObstacle(to).orElseThrow().reason());
    }

    @Override
    public void releaseRollout() {}

    @Override
    public void markRestart(@Nullable String mark) {
        edit((pooler, patch) -> {
            if (!Objects.equals(mark(pooler), mark)) {
                patch.at("/spec/template/metadata/annotations").put(ClusterObject.RESTARTED_AT, mark);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        throw new Refusal("dbops does not change a Pooler's settings; change its spec.pgbouncer.parameters");
    }

    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        deployment.requestVolumeSize(volume, claims, size);
    }

    @Override
    public void stop(@Nullable StopRecord record) {
        edit((pooler, patch) -> count(pooler).stop(patch));
    }

    @Override
    public void start(int replicas) {
        edit((pooler, patch) -> count(pooler).start(replicas, patch));
    }

    @Override
    public void forgetStop() {
        edit((pooler, patch) -> count(pooler).forgetStop(patch));
    }

    private void edit(BiConsumer<GenericKubernetesResource, Patch> change) {
        Patch.borrowing(resource, PatchType.JSON_MERGE, change, pooler -> false);
    }

    private static Count count(GenericKubernetesResource pooler) {
        return new Count(
                pooler, "instances", Document.of(pooler).at("/spec/instances").asInt(1));
    }

    private static @Nullable String mark(GenericKubernetesResource pooler) {
        JsonNode annotations = Document.of(pooler).at("/spec/template/metadata/annotations");
        return annotations.path(ClusterObject.RESTARTED_AT).textValue();
    }

    /**
     * Warns of operator-managed passwords that a switchover can break. On a new primary, CloudNativePG sets each password again, so one that
     * is plain text in its Secret gets a new SCRAM salt. PgBouncer's cached keys then fail until a client logs in again.
     */
    static Optional<String> passwordCaveat(ComponentState state, Pod primary) {
        var result = Scripts.run(state, primary, ClusterObject.CONTAINER, "users", CONNECTED, Duration.ofSeconds(15));
        List<String> connected = result.output().lines().toList();
        List<String> plain = secretNames(ClusterObject.of(state.resource())).stream()
                .flatMap(name -> Lookup.find(state.api().secrets(), state.namespace(), name).stream())
                .filter(secret -> connected.contains(field(secret, "username"))
                        && !field(secret, "password").matches("SCRAM-SHA-256\\$.*|md5\\p{XDigit}{32}"))
                .map(secret -> field(secret, "username") + " (Secret " + Pods.name(secret) + ")")
                .toList();
        String caveat = "the operator may give the password of " + Names.list(plain)
                + " a new salt on the new primary, and the Pooler's connected clients would then fail once;"
                + " put the password's SCRAM hash in that Secret, or connect as a role whose password the operator does not manage";
        return plain.isEmpty() ? Optional.empty() : Optional.of(caveat);
    }

    static Map<String, String> managedPasswords(ComponentState state) {
        Map<String, String> passwords = new HashMap<>(Map.of("postgres", ""));
        secretNames(ClusterObject.of(state.resource())).stream()
                .flatMap(name -> Lookup.find(state.api().secrets(), state.namespace(), name).stream())
                .forEach(secret -> passwords.put(field(secret, "username"), field(secret, "password")));
        return passwords;
    }

    private static List<String> secretNames(ClusterObject cluster) {
        JsonNode spec = cluster.spec();
        List<String> names = new ArrayList<>();
        if (spec.path("enableSuperuserAccess").asBoolean()) {
            names.add(spec.at("/superuserSecret/name").asText(cluster.name() + "-superuser"));
        }
        names.add(spec.path("bootstrap")
                .valueStream()
                .map(method -> method.at("/secret/name").asText())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(cluster.name() + "-app"));
        spec.at("/managed/roles")
                .forEach(role -> names.add(role.at("/passwordSecret/name").asText()));
        return names.stream().filter(name -> !name.isEmpty()).distinct().toList();
    }

    private static String field(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }
}
