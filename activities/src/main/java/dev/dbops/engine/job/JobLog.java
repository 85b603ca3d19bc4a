package dev.dbops.engine.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.attempt.Faults;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A failed Job's last words, with the secrets that it was given masked: they end up in the history. */
public final class JobLog {
    private static final int LINES = 10;
    private static final int MOST_CHARACTERS = 1500;
    private static final Pattern SENSITIVE = Pattern.compile("(?i)pass|pwd|secret|token|key|auth|credential");

    private JobLog() {}

    static String lastLines(KubernetesClient api, Pod pod) {
        try {
            return quote(
                    api,
                    pod,
                    api.pods()
                            .inNamespace(pod.getMetadata().getNamespace())
                            .withName(Pods.name(pod))
                            .tailingLines(LINES)
                            .getLog());
        } catch (KubernetesClientException unreadable) {
            return "its log is not shown, because " + Faults.describe(unreadable);
        }
    }

    /** The end of what a command in the pod printed. */
    public static String quote(KubernetesClient api, Pod pod, String output) {
        try {
            String log = output;
            List<String> secrets = pod.getSpec().getContainers().stream()
                    .flatMap(container -> secrets(api, pod, container))
                    .flatMap(String::lines)
                    .filter(line -> !line.isBlank())
                    .sorted(Comparator.comparingInt(String::length).reversed())
                    .toList();
            for (String secret : secrets) {
                log = log.replace(secret, "***");
            }
            log = log.strip().replaceAll("\\R", " | ").replaceAll("\\p{Cntrl}", " ");
            return log.isEmpty()
                    ? "it printed nothing"
                    : "its last lines: " + log.substring(Math.max(0, log.length() - MOST_CHARACTERS));
        } catch (KubernetesClientException unreadable) {
            return "its log is not shown, because " + Faults.describe(unreadable);
        }
    }

    private static Stream<String> secrets(KubernetesClient api, Pod pod, Container container) {
        String namespace = pod.getMetadata().getNamespace();
        List<String> values = new ArrayList<>();
        for (EnvVar variable : container.getEnv()) {
            SecretKeySelector reference = variable.getValueFrom() == null
                    ? null
                    : variable.getValueFrom().getSecretKeyRef();
            if (reference != null) {
                values.add(read(api, namespace, reference.getName()).getOrDefault(reference.getKey(), ""));
            } else if (variable.getValue() != null
                    && SENSITIVE.matcher(variable.getName()).find()) {
                values.add(variable.getValue());
            }
        }
        for (EnvFromSource source : container.getEnvFrom()) {
            if (source.getSecretRef() != null) {
                values.addAll(
                        read(api, namespace, source.getSecretRef().getName()).values());
            }
        }
        return values.stream();
    }

    private static Map<String, String> read(KubernetesClient api, String namespace, String name) {
        Secret secret = api.secrets().inNamespace(namespace).withName(name).get();
        Map<String, String> values = new HashMap<>();
        if (secret != null && secret.getData() != null) {
            secret.getData()
                    .forEach((key, encoded) ->
                            values.put(key, new String(Base64.getDecoder().decode(encoded), UTF_8)));
        }
        return values;
    }
}
