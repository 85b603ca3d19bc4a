package dev.dbops.engine.etcd;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.engine.NextPod;
import dev.dbops.engine.StartScript;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that etcd would start with if its pod were recreated from the current template, ConfigMaps and Secrets. */
record EtcdNextStart(NextPod next, StartScript script) {

    EtcdNextStart(NextPod next, String container) {
        this(next, new StartScript(next, next.container(container)));
    }

    /** Returns a data-loss hazard if a recreated pod's data-dir would not be {@code directory}, which the running etcd uses. */
    Optional<Hazard> movedFrom(Pod pod, String directory) {
        return setting("data-dir")
                .filter(path -> path.startsWith("/") && directory.startsWith("/"))
                .filter(path -> !next.findsAgain(pod, script.container().getName(), directory, path))
                .map(path -> HazardCode.DATA_LOSS.of(
                        Pods.name(pod) + " would look for its data in " + path + " at its next start, and not find it",
                        "restore the previous data-dir and its mount"));
    }

    Optional<Hazard> forcesNewCluster(int members) {
        boolean forces = setting("force-new-cluster").orElse("").matches("(?i)true|t|1") && members > 1;
        String why = "each member would start with force-new-cluster, leave the cluster and take writes on its own";
        return forces
                ? Optional.of(HazardCode.DATA_LOSS.of(why, "remove force-new-cluster from etcd's settings first"))
                : Optional.empty();
    }

    Optional<Hazard> overQuota(long size) {
        return setting("quota-backend-bytes").flatMap(quota -> overQuota(quota, size));
    }

    static Optional<Hazard> overQuota(String quota, long size) {
        String why = "etcd would start with quota-backend-bytes " + quota + ", but its database has " + size + " bytes";
        return quota.matches("[1-9]\\d{0,17}") && Long.parseLong(quota) < size
                ? Optional.of(HazardCode.BLOCKS_WRITES.of(
                        why, "raise quota-backend-bytes, or first run etcdctl compact and etcdctl defrag"))
                : Optional.empty();
    }

    /** Returns the value that a setting would have at etcd's next start. If etcd has a config file, it ignores flags and variables. */
    Optional<String> setting(String flag) {
        Optional<String> file = given("config-file");
        if (file.isEmpty()) {
            return given(flag);
        }
        String text = next.file(script.container(), file.get()).orElse("");
        Matcher line = Pattern.compile("(?m)^" + flag + ": *[\"']?([^\"'\\s]+)").matcher(text);
        return line.find() ? Optional.of(line.group(1)) : Optional.empty();
    }

    /** Returns the value of an etcd flag or ETCD_* variable. A flag counts only if every etcd command in the startup scripts has it. */
    private Optional<String> given(String flag) {
        Set<Optional<String>> written = new HashSet<>();
        script.starts("etcd").forEach(call -> written.add(valueOf(flag, call.arguments())));
        List<String> args = script.container().getArgs();
        if (!args.isEmpty() && args.get(0).startsWith("--")) {
            written.add(valueOf(flag, args));
        }
        if (written.stream().allMatch(Optional::isEmpty)) {
            String variable = BareEtcdctl.variable("ETCD", flag);
            boolean conditional =
                    script.lines().stream().anyMatch(line -> line.matches(".*(\\s|&&)" + variable + "=.*"))
                            && flag.equals("force-new-cluster");
            return conditional ? Optional.empty() : script.expand("$" + variable);
        }
        return written.size() == 1 ? written.iterator().next().flatMap(script::expand) : Optional.empty();
    }

    private static Optional<String> valueOf(String flag, List<String> arguments) {
        for (int at = 0; at < arguments.size(); at++) {
            String[] parts = arguments.get(at).split("=", 2);
            if (parts[0].matches("--?" + flag)) {
                boolean bare =
                        at + 1 == arguments.size() || arguments.get(at + 1).startsWith("-");
                return Optional.of(parts.length == 2 ? parts[1] : bare ? "true" : arguments.get(at + 1));
            }
        }
        return Optional.empty();
    }
}
