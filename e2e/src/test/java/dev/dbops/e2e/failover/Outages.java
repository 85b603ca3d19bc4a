package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes the members of one cluster away behind dbops' back, and tries to bring them back. */
record Outages(Lab lab, String cluster) implements AutoCloseable {
    /** A container's first process cannot be frozen from inside, unless the pod shares its processes. */
    static String exposed(String manifest) {
        return manifest.replaceFirst("(?m)^      containers:", "      shareProcessNamespace: true\n$0");
    }

    void signal(String pod, String signal, String programs) {
        lab.exec(
                pod,
                "for p in /proc/[0-9]*; do if grep -qsxE '" + programs + "' $p/comm; then kill -" + signal
                        + " ${p#/proc/} || true; fi; done");
    }

    /** Replaces the pods with ones that cannot be scheduled. The pods after those can start. */
    void strand(String... pods) {
        replace("\"nodeSelector\": {\"no\": \"such-node\"}", "\"nodeSelector\": null", pods);
    }

    /** Replaces the pods with ones made with the first piece of pod spec, which the second then takes back. */
    void replace(String spec, String undo, String... pods) {
        patchTemplate(spec);
        lab.kubectl(Stream.concat(Stream.of("delete", "pod"), Stream.of(pods)).toArray(String[]::new));
        Shell.eventually(() -> assertThat(lab.uids(cluster)).containsKeys(pods));
        patchTemplate(undo);
    }

    private void patchTemplate(String spec) {
        lab.kubectl(
                "patch",
                "statefulset",
                cluster,
                "-p",
                "{\"spec\": {\"updateStrategy\": {\"type\": \"OnDelete\", \"rollingUpdate\": null}, \"template\": {\"spec\": {"
                        + spec + "}}}}");
        Shell.eventually(() -> assertThat(lab.kubectl(
                        "get",
                        "statefulset",
                        cluster,
                        "-o",
                        "jsonpath={.metadata.generation} {.status.observedGeneration}"))
                .matches("(\\d+) \\1"));
    }

    /** Waits until a failover is refused with these words. */
    void awaitRefusal(String words) {
        Shell.eventually(() -> assertThat(
                        lab.dbops("failover", cluster, "--dry-run").expect(2).all())
                .contains(words));
    }

    String failOver(String... flags) {
        Shell.Result result = lab.dbops(
                Stream.concat(Stream.of("failover", cluster), Stream.of(flags)).toArray(String[]::new));
        System.out.println(result.all());
        return result.expect(0).all();
    }

    /** Does what would normally start the members again, and checks that it does not. */
    void staysFenced(String... pods) {
        List<String> before = Stream.of(pods).map(pod -> Pods.uid(pod(pod))).toList();
        Stream.of(pods).forEach(pod -> lab.kubectl("delete", "pod", pod, "--force", "--wait=false"));
        Shell.pause(Duration.ofSeconds(3));
        assertThat(Stream.of(pods).map(this::pod))
                .allMatch(pod ->
                        Pods.finished(pod) || pod.getSpec().getNodeName() == null) // a placeholder is never scheduled
                .extracting(Pods::uid)
                .isEqualTo(before);
    }

    /** Runs a script in a pod of its own, with the member's volume at /data, as docs/failover.md describes. */
    String onVolumeOf(String member, String image, String script) {
        lab.apply("""
                {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "rescue"}, "spec": {"terminationGracePeriodSeconds": 0,
                 "containers": [{"name": "rescue", "image": "%s", "command": ["sleep", "600"], "volumeMounts": [{"name": "data", "mountPath": "/data", "readOnly": true}]}],
                 "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data-%s"}}]}}""".formatted(image, member));
        lab.kubectl("wait", "--for=condition=Ready", "pod/rescue", "--timeout=2m");
        String output = lab.exec("rescue", script);
        lab.kubectl("delete", "pod", "rescue");
        return output;
    }

    List<String> members(Predicate<String> test) {
        return lab.uids(cluster).keySet().stream().sorted().filter(test).toList();
    }

    Pod pod(String name) {
        return Lab.API.pods().inNamespace(lab.namespace).withName(name).get();
    }

    /** A fenced pod would keep its namespace from being deleted. */
    @Override
    public void close() {
        lab.close();
        lab.pods(cluster).stream()
                .filter(Pods::fenced)
                .forEach(pod ->
                        lab.kubectl("patch", "pod", Pods.name(pod), "-p", "{\"metadata\": {\"finalizers\": null}}"));
    }
}
