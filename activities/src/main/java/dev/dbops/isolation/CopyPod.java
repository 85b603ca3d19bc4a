package dev.dbops.isolation;

import com.google.common.base.Strings;
import dev.dbops.cluster.Names;
import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Edits the pod spec of a copy, in place, so that it can neither reach its source nor be placed by the source's pods.
 *
 * @param original the metadata of the source's pod template
 * @param headless the copy's Service that gives its pods their DNS names
 */
record CopyPod(
        Copy copy, PodSpec pod, HasMetadata source, ObjectMeta original, List<String> sourceMembers, String headless) {
    private static final Pattern POD_FIELD = Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");
    private static final String BACKUP_VARIABLES =
            "(USE_)?WAL[EG]?_(?!LEVEL).*|PGBACKREST_.*|BACKUP_(SCHEDULE|NUM_TO_RETAIN)|CLONE_.*|STANDBY_(WITH|HOST|PORT|WAL|SCOPE).*|LOG_S3_BUCKET";

    List<String> dropSidecars(Container database) {
        List<Container> dropped = new ArrayList<>(pod.getContainers());
        dropped.remove(database);
        pod.getInitContainers().stream()
                .filter(each -> "Always".equals(each.getRestartPolicy()))
                .forEach(dropped::add);
        pod.getContainers().removeAll(dropped);
        pod.getInitContainers().removeAll(dropped);
        Set<String> used = new HashSet<>();
        for (Container each : Pods.allContainers(pod)) {
            each.getVolumeMounts().forEach(mount -> used.add(mount.getName()));
            each.getVolumeDevices().forEach(device -> used.add(device.getName()));
        }
        pod.getVolumes().removeIf(volume -> !used.contains(volume.getName()));
        return dropped.stream().map(Container::getName).toList();
    }

    /** The copy has none of the source's labels or annotations, so a variable that reads one gets its value. */
    void inlinePodFields() {
        Pods.allContainers(pod).forEach(each -> each.getEnv().forEach(this::inlinePodField));
    }

    private void inlinePodField(EnvVar variable) {
        var field =
                variable.getValueFrom() == null ? null : variable.getValueFrom().getFieldRef();
        Matcher path = POD_FIELD.matcher(field == null ? "" : field.getFieldPath());
        if (path.matches()) {
            ObjectMeta metadata = original;
            String value = (path.group(1).equals("labels") ? metadata.getLabels() : metadata.getAnnotations())
                    .get(path.group(2));
            if (value != null) {
                variable.setValueFrom(null);
                variable.setValue(value.replace("$", "$$"));
            }
        }
    }

    void useImage(Container database) {
        String old = database.getImage();
        if (copy.image() != null) {
            Pods.allContainers(pod).stream()
                    .filter(each -> old.equals(each.getImage()))
                    .forEach(each -> each.setImage(copy.image()));
        }
    }

    void confine(CopyTemplate template, SourceAddresses addresses) {
        Map.of(
                        "hostNetwork",
                        Boolean.TRUE.equals(pod.getHostNetwork()),
                        "hostPID",
                        Boolean.TRUE.equals(pod.getHostPID()),
                        "hostIPC",
                        Boolean.TRUE.equals(pod.getHostIPC()))
                .forEach((field, set) -> {
                    if (set) {
                        throw template.refusal(
                                "spec.template.spec." + field, "would let the copy reach the source on their node");
                    }
                });
        template.database().getPorts().forEach(port -> port.setHostPort(null));
        Set<String> dropped = template.removeVariables(BACKUP_VARIABLES);
        if (!dropped.isEmpty()) {
            template.note(copy.title() + " has none of the variables " + Names.list(dropped)
                    + ", which lead to the source's backups");
        }
        renameHosts(template);
        template.refuseMention(
                addresses.unaliased(),
                "names an address of the source, which the copy could then reach; use the Service's short name");
        String domain = template.find(Pattern.compile("\\.svc\\.[-a-z0-9.]+"))
                .map(MatchResult::group)
                .orElse("");
        if (!addresses.services().isEmpty()) {
            pod.getHostAliases().add(0, addresses.alias(domain));
        }
        pod.setEnableServiceLinks(false);
        if (copy.scratch()) {
            // A drill must not preempt other pods.
            pod.setPriorityClassName(null);
            pod.setPriority(null);
        }
        spreadAmongOwnPods();
    }

    /** Makes scripts that name the source's pods, or its pods' DNS names, name the copy's. */
    private void renameHosts(CopyTemplate template) {
        if (!(source instanceof StatefulSet set)) {
            return;
        }
        String service = Strings.nullToEmpty(set.getSpec().getServiceName());
        Pattern podHost = Pattern.compile("([)}]|\\$\\w+|-\\d+)\\." + Pattern.quote(service) + "(?![-\\w])");
        Pattern serviceVariable =
                Pattern.compile("^(\\w*(?:SERVICE|SVC|HEADLESS|DOMAIN)\\w*=)" + Pattern.quote(service) + "(?![-\\w])");
        template.rewrite(text -> {
            String edited = service.isEmpty()
                    ? text
                    : serviceVariable
                            .matcher(podHost.matcher(text).replaceAll("$1." + headless))
                            .replaceAll("$1" + headless);
            for (int index = 0; index < sourceMembers.size(); index++) {
                edited = edited.replaceAll(
                        "(?<![-\\w/])" + Pattern.quote(sourceMembers.get(index)) + "(?![-\\w])",
                        copy.name() + "-" + index);
            }
            return edited;
        });
    }

    /** Rules that keep the source's members apart now keep the copy's apart. Left alone, they could leave the copy no node. */
    private void spreadAmongOwnPods() {
        Map<String, String> labels = original.getLabels();
        LabelSelector own = new LabelSelector(List.of(), CopyTemplate.labels(copy));
        Stream.ofNullable(pod.getAffinity())
                .flatMap(affinity -> Stream.ofNullable(affinity.getPodAntiAffinity()))
                .flatMap(anti -> Stream.concat(
                        anti.getRequiredDuringSchedulingIgnoredDuringExecution().stream(),
                        anti.getPreferredDuringSchedulingIgnoredDuringExecution().stream()
                                .map(WeightedPodAffinityTerm::getPodAffinityTerm)))
                .filter(term -> Namespace.selects(term.getLabelSelector(), labels))
                .forEach((PodAffinityTerm term) -> term.setLabelSelector(own));
        pod.getTopologySpreadConstraints().stream()
                .filter(rule -> Namespace.selects(rule.getLabelSelector(), labels))
                .forEach(rule -> rule.setLabelSelector(own));
    }
}
