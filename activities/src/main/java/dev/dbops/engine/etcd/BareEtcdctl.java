package dev.dbops.engine.etcd;

import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** etcdctl's command line in an image with no shell, as etcd's own has been since 3.5.7. The pod's spec is all there is to go by. */
record BareEtcdctl(Pod pod, Container container) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

    /** One of etcd's flags, or its variable, as it is written. */
    static Optional<String> setting(Container container, String flag) {
        return Containers.flag(container, "--" + flag).or(() -> Containers.env(container, variable("ETCD", flag)));
    }

    List<String> command(String... arguments) {
        requireAimedAtThisMember();
        String url =
                expanded("listen-client-urls").orElse("http://127.0.0.1:2379").replaceAll(",.*", "");
        Map<String, Optional<String>> flags = new LinkedHashMap<>();
        flags.put("endpoints", Optional.of(url.replaceAll("//(0\\.0\\.0\\.0|\\[::]):", "//127.0.0.1:")));
        if (url.startsWith("https:")) {
            flags.put("insecure-skip-tls-verify", Optional.of("true"));
            flags.put("insecure-transport", Optional.of("false"));
            flags.put("cert", expanded("cert-file"));
            flags.put("key", expanded("key-file"));
        }
        List<String> command = new ArrayList<>(List.of("etcdctl"));
        flags.forEach((flag, value) -> {
            // etcdctl refuses a flag that a variable also gives.
            if (container.getEnv().stream().noneMatch(env -> env.getName().equals(variable("ETCDCTL", flag)))) {
                value.ifPresent(text -> command.add("--" + flag + "=" + text));
            }
        });
        command.addAll(List.of(arguments));
        return command;
    }

    /** Nothing can override the variable, and another member's answer would be taken for this one's. */
    private void requireAimedAtThisMember() {
        String own = String.join(
                "|",
                "localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?]",
                Pattern.quote(Pods.name(pod)) + "(\\.[^,:]*)?",
                "\\[?" + Pattern.quote(String.valueOf(pod.getStatus().getPodIP())) + "]?");
        if (Containers.env(container, "ETCDCTL_ENDPOINTS")
                .map(text -> expand(text, container.getEnv()))
                .filter(endpoints -> !endpoints.matches("((\\w+://)?(" + own + "):\\d+/?(,|$))+"))
                .isPresent()) {
            throw new IllegalStateException(
                    "its image has no shell, and ETCDCTL_ENDPOINTS aims etcdctl elsewhere than at " + Pods.name(pod)
                            + "; remove that variable, or let it name only the pod itself");
        }
    }

    private Optional<String> expanded(String flag) {
        return setting(container, flag).map(text -> expand(text, container.getEnv()));
    }

    /** As the kubelet does: a variable may refer to those before it, and an unknown reference stays as it is. */
    private String expand(String text, List<EnvVar> variables) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(variables.stream()
                        .filter(env -> env.getName().equals(found.group(1)))
                        .findFirst()
                        .flatMap(env -> Optional.ofNullable(env.getValue())
                                .map(value -> expand(value, variables.subList(0, variables.indexOf(env))))
                                .or(() -> field(env)))
                        .orElse(found.group())));
    }

    private Optional<String> field(EnvVar variable) {
        return Optional.ofNullable(variable.getValueFrom())
                .map(source -> source.getFieldRef())
                .flatMap(reference -> switch (reference.getFieldPath()) {
                    case "metadata.name" -> Optional.of(Pods.name(pod));
                    case "metadata.namespace" ->
                        Optional.ofNullable(pod.getMetadata().getNamespace());
                    case "status.podIP" -> Optional.ofNullable(pod.getStatus().getPodIP());
                    default -> Optional.empty();
                });
    }

    static String variable(String prefix, String flag) {
        return prefix + "_" + flag.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
