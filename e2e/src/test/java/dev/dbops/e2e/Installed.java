package dev.dbops.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The chart with its defaults, serving one lab's namespace, as 'e2e/lab install-dbops' installs it. The lab's commands then go through Kubernetes. */
public final class Installed implements AutoCloseable {
    /** The release's namespace. */
    public final String home;

    private final Lab lab;
    private final List<Path> kubeconfigs = new ArrayList<>();

    /** The lab must have its own task queue. */
    public Installed(Lab lab) {
        this.lab = lab;
        this.home = "dbops-" + lab.namespace;
        Shell.Result installed = Shell.run(
                Map.of("DBOPS_TASK_QUEUE", lab.namespace),
                "",
                List.of(Shell.ROOT.resolve("e2e/lab").toString(), "install-dbops", lab.namespace));
        if (installed.exit() != 0) {
            close();
        }
        installed.expect(0);
        lab.setEnv("TEMPORAL_ADDRESS", "");
    }

    /** A service account with a kubeconfig of its own, whose context has the lab's namespace. */
    public record Account(String name, Map<String, String> env) {
        public Shell.Result dbops(String... args) {
            return run("", Lab.DBOPS, args);
        }

        public Shell.Result kubectl(String... args) {
            return run("", "kubectl", args);
        }

        public Shell.Result apply(String yaml) {
            return run(yaml, "kubectl", "apply", "-f", "-");
        }

        public Shell.Result run(String input, String program, String... args) {
            return Shell.run(
                    env,
                    input,
                    Stream.concat(Stream.of(program), Stream.of(args)).toList());
        }
    }

    /** Returns an account that has one of the chart's roles: viewer, operator or approver. */
    public Account withRole(String account, String role) {
        lab.kubectl(
                "create",
                "rolebinding",
                account + "-" + role,
                "--clusterrole=" + home + "-" + role,
                "--serviceaccount=" + lab.namespace + ":" + account);
        return account(account);
    }

    /** Returns an account that may do anything to Operations, and these verbs to one database. Calling it again replaces the verbs. */
    public Account allowed(String account, String database, String verbs) {
        lab.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: %1$s}
                rules:
                  - {apiGroups: [dbops.dev], resources: [operations, operations/status], verbs: ["*"]}
                  - {apiGroups: [dbops.dev], resources: [databases], resourceNames: [%2$s], verbs: [%3$s]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: %1$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}
                subjects: [{kind: ServiceAccount, name: %1$s, namespace: %4$s}]
                """.formatted(account, database, verbs, lab.namespace));
        return account(account);
    }

    public Account account(String account) {
        lab.apply("apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: " + account + "}");
        JsonNode config = Shell.run("kubectl", "config", "view", "--minify", "--flatten", "-o", "json")
                .expect(0)
                .json();
        config.withObject("/users/0/user")
                .removeAll()
                .put("token", lab.kubectl("create", "token", account, "--duration=3h"));
        config.withObject("/contexts/0/context").put("namespace", lab.namespace);
        try {
            Path file = Files.writeString(Files.createTempFile(account, ".kubeconfig"), config.toString());
            kubeconfigs.add(file);
            return new Account(
                    "system:serviceaccount:" + lab.namespace + ":" + account,
                    Map.of(
                            "KUBECONFIG",
                            file.toString(),
                            "DBOPS_TASK_QUEUE",
                            lab.namespace,
                            "TEMPORAL_ADDRESS",
                            "",
                            "DBOPS_USER",
                            "somebody-else"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Runs the temporal program inside the worker's pod, which is the only place from which its Temporal can be reached. */
    public Shell.Result temporal(String... args) {
        List<String> command =
                new ArrayList<>(List.of("kubectl", "-n", home, "exec", "dbops-0", "-c", "temporal", "--", "temporal"));
        command.addAll(List.of(args));
        return Shell.run(Map.of(), "", command);
    }

    /** Changes values of the release, and waits for its pods. */
    public void upgrade(String values) {
        Shell.run(
                        "helm",
                        "upgrade",
                        "dbops",
                        Shell.ROOT.resolve("deploy/chart").toString(),
                        "-n",
                        home,
                        "--reuse-values",
                        "--wait",
                        "--set",
                        values)
                .expect(0);
    }

    @Override
    public void close() {
        Shell.run("helm", "uninstall", "dbops", "-n", home);
        Shell.run("kubectl", "delete", "namespace", home, "--wait=false");
        // With no worker left, an unfinished Operation's finalizer would keep the namespace for ever.
        Shell.run(
                "sh",
                "-c",
                "kubectl -n $0 get operations -o name | xargs -r kubectl -n $0 patch --type=merge -p '{\"metadata\":{\"finalizers\":null}}'",
                lab.namespace);
        kubeconfigs.forEach(file -> file.toFile().delete());
    }
}
