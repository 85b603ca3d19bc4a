package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.copy.Copy;
import dev.dbops.engine.Probes;
import dev.dbops.engine.postgres.ManagedPostgresCopy;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyNetwork;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Endpoints;
import io.fabric8.kubernetes.api.model.EndpointsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gives a copy of a Patroni cluster its own scope, labels and dynamic configuration. Patroni's settings may be in variables, files or a script's
 * here-document, so they are edited as text. A key that must not apply is renamed, which is valid in any syntax, since Patroni ignores unknown keys.
 */
record PatroniCopy(PatroniApi api, PostgresCopy postgres) implements ManagedPostgresCopy {
    private static final Pattern CONFIGURATION =
            Pattern.compile("\\b(bootstrap|postgresql|kubernetes|restapi|scope)[\"']?:");
    private static final Pattern LEADS_TO_SOURCE =
            Pattern.compile("(?<![-\\w.])(standby_cluster|method|recovery_conf|create_replica_methods?|callbacks"
                    + "|pre_promote|before_stop|slots|pause|labels|scope_label)(?=[\"']?:)");
    private static final Pattern SCOPE =
            Pattern.compile("(?m)((?<![-\\w.])scope[\"']?:[ \\t]*(?:&\\w+ +)?[\"']?)((?:\\$\\{[^}]*}|[^\\s\"',}])+)");
    private static final Pattern SCOPE_VARIABLE = Pattern.compile("\\b(?:PATRONI_)?SCOPE=[\"']?([^\\s\"']*)");
    private static final Pattern ASSIGNED =
            Pattern.compile("(?<!\\w)((PATRONI_)?(SCOPE|KUBERNETES_(LABELS|SCOPE_LABEL)))=");
    private static final Pattern OTHER_DCS = Pattern.compile(
            "(?m)(^|[\\s{,\"'])(etcd3?|consul|zookeeper|exhibitor)[\"']?:(\\s|\\{|$)|\\b(PATRONI_)?(ETCD3?|CONSUL|ZOOKEEPER|EXHIBITOR)_(HOST|URL|PROXY|SRV|DISCOVERY)\\w*=");
    private static final Pattern UNSUPPORTED = Pattern.compile("(?m)^\\s*(raft|citus):|PATRONI_(RAFT|CITUS)_");
    private static final Pattern ENDPOINTS = Pattern.compile("(?i)use_endpoints[\"']?[=:]\\s*[\"']?(true|on|yes|1)");
    private static final Pattern ROLE_LABEL = Pattern.compile("(?i)role_label[\"']?[=:]\\s*[\"']?([-\\w./]+)");
    private static final String INLINE = "PATRONI_CONFIGURATION";

    @Override
    public boolean managesRoles() {
        return true;
    }

    @Override
    public void isolate(CopyTemplate template, ComponentState source, Namespace namespace) {
        Copy copy = template.copy();
        template.refuseMention(UNSUPPORTED, "sets up Raft or Citus, whose other members the copy would join");
        String sourceScope = template.find(SCOPE_VARIABLE)
                .map(found -> found.group(1))
                .or(() -> template.find(SCOPE).map(found -> found.group(2)))
                .orElseThrow(
                        () -> template.refusal(
                                "the image of container " + postgres.container(),
                                "sets Patroni's scope, so the copy could join the source; set PATRONI_SCOPE in the template instead"));
        boolean inKubernetes = template.find(OTHER_DCS).isEmpty();
        boolean spilo = Containers.imageName(template.database()).startsWith("spilo")
                || template.find(Pattern.compile("^SPILO_")).isPresent();
        boolean unprefixed = !template.removeVariables("SCOPE").isEmpty() || spilo;
        boolean endpoints = template.find(ENDPOINTS).isPresent()
                || (spilo
                        && template.find(Pattern.compile("KUBERNETES_USE_CONFIGMAPS="))
                                .isEmpty());
        // dbops cannot see which scopes another DCS holds, so there the scope is one that nobody can have used.
        String scope = inKubernetes ? copy.name() : copy.name() + "-" + copy.id();

        template.removeVariables("(PATRONI_)?(SCOPE|KUBERNETES_(LABELS|SCOPE_LABEL))");
        template.rewrite(text -> ASSIGNED.matcher(isolated(text, scope, copy)).replaceAll("SOURCE_$1="));
        PostgresCopy.stopArchiving(template);
        for (String prefix : unprefixed ? List.of("PATRONI_", "") : List.of("PATRONI_")) {
            template.setVariable(prefix + "SCOPE", scope);
            if (inKubernetes) {
                template.setVariable(
                        prefix + "KUBERNETES_LABELS",
                        Payloads.json().valueToTree(CopyTemplate.labels(copy)).toString());
                template.setVariable(prefix + "KUBERNETES_SCOPE_LABEL", CopyTemplate.CLUSTER);
            }
        }
        template.labelsRolesWith(
                template.find(ROLE_LABEL).map(found -> found.group(1)).orElse(spilo ? "spilo-role" : "role"));
        template.rewrite(text -> text.startsWith(INLINE + "=") ? inline(text, template, inKubernetes) : text);
        if (inKubernetes) {
            claimKeys(template, namespace, sourceScope, endpoints);
        } else {
            template.note(copy.title() + " has the Patroni scope " + scope
                    + ", and starts from bootstrap.dcs, not from the source's dynamic configuration");
        }
    }

    private static String isolated(String text, String scope, Copy copy) {
        if (!CONFIGURATION.matcher(text).find()) {
            return text;
        }
        String edited = SCOPE.matcher(LEADS_TO_SOURCE.matcher(text).replaceAll("source_$1"))
                .replaceAll("$1" + scope);
        // With one member, every commit would wait for a standby.
        return copy.scratch()
                ? edited.replaceAll(
                        "(?<![-\\w.])(synchronous_mode(_strict)?|synchronous_standby_names)(?=[\"']?:)", "source_$1")
                : edited;
    }

    /** Patroni ignores its other variables if this one holds its configuration. */
    private static String inline(String assignment, CopyTemplate template, boolean inKubernetes) {
        try {
            YAMLMapper yaml = new YAMLMapper();
            JsonNode configuration = yaml.readTree(assignment.substring(INLINE.length() + 1));
            if (!configuration.isObject()) {
                throw template.refusal(
                        "the variable " + INLINE,
                        "comes from a Secret or is not YAML, so its scope cannot be changed; mount it as a file instead");
            } else if (!inKubernetes) {
                return assignment;
            }
            configuration
                    .withObject("/kubernetes")
                    .put("scope_label", CopyTemplate.CLUSTER)
                    .putPOJO("labels", CopyTemplate.labels(template.copy()));
            return INLINE + "=" + yaml.writeValueAsString(configuration);
        } catch (JsonProcessingException unreadable) {
            throw template.refusal("the variable " + INLINE, "is not YAML, so its scope cannot be changed");
        }
    }

    /** Reserves the objects that Patroni keeps its state in, and seeds the dynamic configuration, which may have changed since bootstrap.dcs. */
    private static void claimKeys(CopyTemplate template, Namespace namespace, String sourceScope, boolean endpoints) {
        Copy copy = template.copy();
        Function<ObjectMeta, HasMetadata> key = metadata -> endpoints
                ? new EndpointsBuilder().withMetadata(metadata).build()
                : new ConfigMapBuilder().withMetadata(metadata).build();
        Stream.of(endpoints ? "" : "-leader", "-config", "-failover", "-sync", "-failsafe")
                .forEach(suffix -> template.reserve(key.apply(CopyTemplate.metadata(copy, copy.name() + suffix))));
        if (endpoints) {
            // Patroni points the Service that has its scope's name at the primary.
            namespace.services().stream()
                    .filter(service -> Pods.name(service).equals(sourceScope))
                    .forEach(service -> template.add(CopyNetwork.service(copy, copy.name(), Map.of(), service)));
        }
        Class<? extends HasMetadata> kind = endpoints ? Endpoints.class : ConfigMap.class;
        Optional<String> dynamic = sourceScope.matches("[-a-z0-9.]+")
                ? namespace.find(kind, sourceScope + "-config").flatMap(found -> Pods.annotation(found, "config"))
                : Optional.empty();
        dynamic.ifPresentOrElse(
                json -> {
                    ObjectMeta metadata = CopyTemplate.metadata(copy, copy.name() + "-config");
                    metadata.setAnnotations(
                            Map.of("config", PostgresCopy.withoutArchiving(isolated(json, copy.name(), copy))));
                    template.generate(key.apply(metadata));
                },
                () -> template.note(copy.title()
                        + " starts from bootstrap.dcs, because the source's dynamic configuration was not found"));
    }

    @Override
    public Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age) {
        String scope = api.read(state, member, "/patroni").at("/patroni/scope").asText();
        if (!scope.equals(copy.name()) && !scope.equals(copy.name() + "-" + copy.id())) {
            throw new PermanentFailure(
                    "Patroni in " + Pods.name(member) + " does not have the scope that dbops gave it" + Failures.NEXT
                            + "make the image's entry point use PATRONI_SCOPE, and check the source's members with 'dbops describe'");
        }
        return postgres.secure(
                state,
                member,
                copy,
                age,
                () -> api.call(
                        state, member, "POST", "/restart", Payloads.json().createObjectNode()));
    }

    @Override
    public void beforeRemoval(ComponentState state, Copy copy) {
        String scope = copy.name() + "-" + copy.id();
        Probes.onEach(
                state.running(postgres.container()).stream()
                        .filter(pod -> Containers.env(Pods.container(pod, postgres.container()), "PATRONI_SCOPE")
                                .equals(Optional.of(scope)))
                        .toList(),
                pod -> Optional.of(api.call(state, pod, "FORGET", scope, null)));
    }
}
