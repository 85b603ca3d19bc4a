package dev.dbops.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A worker process for one lab's namespace, with only the account and the rights that the Helm chart makes. */
public final class ChartWorker implements AutoCloseable {
    private final Lab lab;
    private final Path kubeconfig;
    private final LabWorker worker;

    /** @param platform the chart's name for the rights to add, such as "kubeblocks" */
    public ChartWorker(Lab lab, String platform) throws IOException {
        this(lab, List.of(platform + ".enabled=true"));
    }

    /** The same with any of the chart's values, such as "rbac.nodes=true". */
    public ChartWorker(Lab lab, List<String> values) throws IOException {
        this.lab = lab;
        lab.apply(Shell.run(
                        "helm",
                        "template",
                        "dbops",
                        Shell.ROOT.resolve("deploy/chart").toString(),
                        "--namespace=" + lab.namespace,
                        "--show-only=templates/serviceaccount.yaml",
                        "--show-only=templates/rbac.yaml",
                        "--set=image.repository=unused,temporal.address=unused:7233",
                        "--set=namespaces={" + lab.namespace + "}," + String.join(",", values))
                .expect(0)
                .out());
        JsonNode config = Shell.run("kubectl", "config", "view", "--minify", "--flatten", "-o", "json")
                .expect(0)
                .json();
        config.withObject("/users/0/user")
                .removeAll()
                .put("token", lab.kubectl("create", "token", "dbops", "--duration=3h"));
        kubeconfig = Files.writeString(Files.createTempFile("worker", ".kubeconfig"), config.toString());
        worker = new LabWorker(Map.of("KUBECONFIG", kubeconfig.toString()), "--namespaces", lab.namespace);
        lab.use(worker);
    }

    /** Takes the rules that name this resource from the worker, until the result is run. */
    public Runnable forbid(String resource) {
        var role = Lab.API.rbac().roles().inNamespace(lab.namespace).withName(roleName());
        var rules = role.require().getRules();
        role.edit(each -> new RoleBuilder(each)
                .removeMatchingFromRules(rule -> rule.getResources().contains(resource))
                .build());
        return () -> role.edit(each -> new RoleBuilder(each).withRules(rules).build());
    }

    private String roleName() {
        return "dbops:" + lab.namespace;
    }

    @Override
    public void close() {
        worker.close();
        kubeconfig.toFile().delete();
        Shell.run("kubectl", "delete", "clusterrole,clusterrolebinding", roleName());
    }
}
