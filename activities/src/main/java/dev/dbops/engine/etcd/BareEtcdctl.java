package dev.dbops.engine.etcd;

import static java.util.Objects.requireNonNullElse;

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
import org.jspecify.annotations.Nullable;

/** Builds etcdctl's command line from the pod spec alone, for images without a shell, such as the official etcd image since 3.5.7. */
record BareEtcdctl(Pod pod, Container container) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

    /** Returns the value of an etcd flag, or of the matching ETCD_* variable, from the container's spec. $(NAME) is not expanded. */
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
            // etcdctl rejects a flag if the matching ETCDCTL_* variable is also set.
            if (container.getEnv().stream().noneMatch(env -> env.getName().equals(variable("ETCDCTL", flag)))) {
                value.ifPresent(text -> command.add("--" + flag + "=" + text));
            }
        });
        command.addAll(List.of(arguments));
        return command;
    }

    /** Fails if ETCDCTL_ENDPOINTS points to another server, whose reply would be mistaken for this pod's. A flag cannot override it. */
    private void requireAimedAtThisMember() {
        String own =
                "localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?]|" + Pattern.quote(Pods.name(pod)) + "(\\.[^,:]*)?"
                        + "|\\[?" + Pattern.quote(String.valueOf(pod.getStatus().getPodIP())) + "]?";
        String endpoints = Containers.env(container, "ETCDCTL_ENDPOINTS").orElse(null);
        if (endpoints != null
                && !expand(endpoints, container.getEnv()).matches("((\\w+://)?(" + own + "):\\d+/?(,|$))+")) {
            throw new IllegalStateException(
                    "its image has no shell, and ETCDCTL_ENDPOINTS points to a server other than " + Pods.name(pod)
                            + "; remove that variable, or set it to the pod's own address");
        }
    }

    private Optional<String> expanded(String flag) {
        return setting(container, flag).map(text -> expand(text, container.getEnv()));
    }

    /** Expands $(NAME) as the kubelet does: a variable may refer to earlier ones, and an unknown reference is left alone. */
    private String expand(String text, List<EnvVar> variables) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found ->
                        Matcher.quoteReplacement(requireNonNullElse(value(found.group(1), variables), found.group())));
    }

    private @Nullable String value(String name, List<EnvVar> variables) {
        EnvVar env = variables.stream()
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElse(null);
        if (env != null && env.getValue() != null) {
            return expand(env.getValue(), variables.subList(0, variables.indexOf(env)));
        } else if (env == null
                || env.getValueFrom() == null
                || env.getValueFrom().getFieldRef() == null) {
            return null;
        }
        return switch (env.getValueFrom().getFieldRef().getFieldPath()) {
            case "metadata.name" -> Pods.name(pod);
            case "metadata.namespace" -> pod.getMetadata().getNamespace();
            case "status.podIP" -> pod.getStatus().getPodIP();
            default -> null;
        };
    }

    static String variable(String prefix, String flag) {
        return prefix + "_" + flag.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
