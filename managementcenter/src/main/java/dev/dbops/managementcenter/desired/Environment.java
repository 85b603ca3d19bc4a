package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.spec.HazelcastCluster;
import dev.dbops.managementcenter.spec.Ldap;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds the Management Center container's environment. The image runs MC_INIT_CMD in a shell, so that variable must never hold user input. */
final class Environment {
    private Environment() {}

    static List<EnvVar> of(ManagementCenterSpec spec, Login login, Optional<AdminPassword> admin, LoginStep step) {
        List<EnvVar> variables = new ArrayList<>();
        variables.add(plain("MC_INIT_CMD", "sh /config/init.sh || exit 1"));
        if (spec.licenseSecret().isPresent()) {
            var key = new SecretKeySelector("license-key", spec.licenseSecret().get(), null);
            var source = new EnvVarSourceBuilder().withSecretKeyRef(key);
            variables.add(new EnvVar("MC_LICENSE", null, source.build()));
        }
        variables.add(plain("JAVA_OPTS", String.join(" ", javaOptions(spec))));
        List<String> clusters =
                spec.hazelcastClusters().stream().map(HazelcastCluster::name).toList();
        if (!clusters.isEmpty()) {
            variables.add(plain("DBOPS_CLUSTERS", String.join(" ", clusters)));
        }
        admin.ifPresent(password -> variables.add(plain("DBOPS_ADMIN", password.digest())));
        login.scriptStep(step).ifPresent(scriptStep -> {
            variables.add(plain("DBOPS_LOGIN_STEP", scriptStep));
            variables.add(plain("DBOPS_LOGIN", login.wanted()));
            if (scriptStep.equals("set-up")) {
                variables.addAll(ldap(spec.ldap().orElseThrow()));
            }
        });
        return variables;
    }

    private static List<String> javaOptions(ManagementCenterSpec spec) {
        List<String> options = new ArrayList<>(List.of(
                "-Dhazelcast.mc.healthCheck.enable=true",
                "-Dhazelcast.mc.lock.skip=true",
                "-Dhazelcast.mc.tls.enabled=false",
                "-Dmancenter.ssl=false",
                "-Dhazelcast.mc.phone.home.enabled=false"));
        if (spec.externalConnectivity().ingress() != null) {
            options.add(
                    "-Dhazelcast.mc.contextPath=" + spec.externalConnectivity().rootPath());
        }
        options.addAll(spec.jvm().args());
        return options;
    }

    private static List<EnvVar> ldap(Ldap ldap) {
        return List.of(
                plain("DBOPS_LDAP_URL", ldap.url()),
                plain("DBOPS_LDAP_USER_DN", ldap.userDN()),
                plain("DBOPS_LDAP_GROUP_DN", ldap.groupDN()),
                plain("DBOPS_LDAP_USER_FILTER", ldap.userSearchFilter()),
                plain("DBOPS_LDAP_GROUP_FILTER", ldap.groupSearchFilter()),
                plain("DBOPS_LDAP_ADMIN_GROUPS", String.join(",", ldap.adminGroups())),
                plain("DBOPS_LDAP_USER_GROUPS", String.join(",", ldap.userGroups())),
                plain("DBOPS_LDAP_READ_ONLY_GROUPS", String.join(",", ldap.readonlyUserGroups())),
                plain("DBOPS_LDAP_METRICS_GROUPS", String.join(",", ldap.metricsOnlyGroups())),
                plain("DBOPS_LDAP_NESTED_GROUPS", ldap.nestedGroupSearch().toString()));
    }

    /** Escapes $ as $$, because the kubelet expands $(NAME) in a value. */
    private static EnvVar plain(String name, String value) {
        return new EnvVar(name, value.replace("$", "$$"), null);
    }
}
