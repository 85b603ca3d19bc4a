package dev.dbops.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks secrets in what a pod printed, before it can reach a history, a heartbeat or a log. */
public final class Redactor {
    private static final int MOST_CHARACTERS = 1500;
    private static final Pattern SENSITIVE = Pattern.compile("(?i)pass|pwd|secret|token|key|auth|credential");

    /** Secrets that the pod was not given by Kubernetes, known by what stands before them. */
    private static final Pattern INTRODUCED = Pattern.compile(
            "(?i)((?:password|passwd|pwd|secret|token)[\"']?\\s*[=:]\\s*|password\\s+(?=')|(?:requirepass|masterauth|primaryauth|auth-pass\\s+\\S+)\\s+)"
                    + "(?:'[^']*'|\"[^\"]*\"|\\S+)|(://[^/@\\s:]*:)[^/@\\s]+(?=@)");

    /** For a message that comes from no one pod. */
    public static final Redactor BY_PATTERN = new Redactor(Stream.empty());

    private final List<String> secrets;

    private Redactor(Stream<String> secrets) {
        this.secrets = secrets.flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Knows the values that the pod has from Secrets, as variables or as files. */
    public static Redactor of(KubernetesClient api, Pod pod) {
        Map<String, Map<String, String>> read = new HashMap<>();
        Function<String, Map<String, String>> secret = name ->
                read.computeIfAbsent(name, absent -> read(api, pod.getMetadata().getNamespace(), name));
        PodSpec spec = pod.getSpec();
        return new Redactor(Stream.concat(
                Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
                        .flatMap(container -> variables(container, secret)),
                spec.getVolumes().stream()
                        .flatMap(Redactor::secretsOf)
                        .flatMap(name -> secret.apply(name).values().stream())));
    }

    /** The end of what a command in the pod printed. */
    public static String quote(KubernetesClient api, Pod pod, String output) {
        try {
            String text = of(api, pod).line(output);
            return text.isEmpty() ? "it printed nothing" : "its last lines: " + text;
        } catch (KubernetesClientException unreadable) {
            return "what it printed is not shown, because " + Faults.describe(unreadable);
        }
    }

    /** Masked, on one line, and cut to its end. */
    public String line(String output) {
        String text = mask(output).strip().replaceAll("\\R", " | ").replaceAll("\\p{Cntrl}", " ");
        return text.substring(Math.max(0, text.length() - MOST_CHARACTERS));
    }

    public String mask(String output) {
        String text = secrets.stream().reduce(output, (masked, secret) -> masked.replace(secret, "***"));
        return INTRODUCED.matcher(text).replaceAll("$1$2***");
    }

    private static Stream<String> variables(Container container, Function<String, Map<String, String>> secret) {
        List<String> values = new ArrayList<>();
        for (EnvVar variable : container.getEnv()) {
            SecretKeySelector reference = variable.getValueFrom() == null
                    ? null
                    : variable.getValueFrom().getSecretKeyRef();
            if (reference != null) {
                values.add(secret.apply(reference.getName()).getOrDefault(reference.getKey(), ""));
            } else if (variable.getValue() != null
                    && SENSITIVE.matcher(variable.getName()).find()) {
                values.add(variable.getValue());
            }
        }
        for (EnvFromSource source : container.getEnvFrom()) {
            if (source.getSecretRef() != null) {
                values.addAll(secret.apply(source.getSecretRef().getName()).values());
            }
        }
        return values.stream();
    }

    private static Stream<String> secretsOf(Volume volume) {
        return Stream.concat(
                Stream.ofNullable(volume.getSecret()).map(source -> source.getSecretName()),
                Stream.ofNullable(volume.getProjected())
                        .flatMap(projected -> projected.getSources().stream())
                        .flatMap(source -> Stream.ofNullable(source.getSecret()))
                        .map(source -> source.getName()));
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
