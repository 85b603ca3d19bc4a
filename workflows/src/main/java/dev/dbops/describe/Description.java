package dev.dbops.describe;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.Template.ContainerSpec;
import dev.dbops.hazard.DataSafety;
import dev.dbops.migrate.Pairing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The output of {@code dbops describe}. {@code queue} lists the ids of the cluster's operations, starting with the running one. {@code backups} is null if it has no backup. */
public record Description(
        String namespace,
        String cluster,
        String server,
        String platform,
        String state,
        List<ComponentView> components,
        List<String> queue,
        @Nullable BackupAges backups,
        @Nullable Pairing migration) {
    private static final Pattern TAG = Pattern.compile("^[^@]*:([^:/@]+)(?:@|$)");

    /**
     * One component in the output of {@code dbops describe}. {@code problem} is null if the component is healthy.
     *
     * @param version the operator's service version, else what a server with fixed roles reports, else the tag of the database's image in the template
     * @param checked whether the database itself was queried. If not, having no problem means only that the pods are Ready.
     */
    public record ComponentView(
            String name,
            String engine,
            String workload,
            int replicas,
            @Nullable String problem,
            List<MemberView> members,
            List<Hazard> hazards,
            @Nullable String version,
            boolean checked,
            @Nullable NoPrimary noPrimary) {}

    /**
     * What is known of a component that has no primary.
     *
     * @param quorum why the database promotes nobody by itself; null if the survivors were not asked
     * @param survivors the members that reported a position, the most advanced first
     */
    public record NoPrimary(@Nullable String quorum, List<Survivor> survivors, String advice) {}

    /**
     * One member in the output of {@code dbops describe}. {@code problem} is null if the member is healthy.
     *
     * @param image the image of the database container in the running pod
     */
    public record MemberView(
            String name,
            Role role,
            boolean ready,
            @Nullable Long lagBytes,
            @Nullable String problem,
            @Nullable Lag lag,
            @Nullable String image,
            @Nullable String node,
            @Nullable String zone) {}

    public static Description of(Cluster cluster, List<String> queue) {
        return of(cluster, queue, Map.of());
    }

    public Description with(BackupAges ages) {
        return new Description(namespace, cluster, server, platform, state, components, queue, ages, migration);
    }

    Description with(@Nullable Pairing pairing) {
        return new Description(namespace, cluster, server, platform, state, components, queue, backups, pairing);
    }

    static boolean lacksPrimary(Component component) {
        return component.hasRoles()
                && !component.hasFixedRoles()
                && component.members().size() > 1
                && !component.anyMember(Member::leads);
    }

    static Description of(Cluster cluster, List<String> queue, Map<String, NoPrimary> withoutPrimary) {
        return new Description(
                cluster.ref().namespace(),
                cluster.ref().name(),
                cluster.server(),
                cluster.platform(),
                cluster.availability().state(),
                cluster.components().stream()
                        .map(each -> view(each, withoutPrimary.get(each.name())))
                        .toList(),
                queue,
                null,
                null);
    }

    private static ComponentView view(Component component, @Nullable NoPrimary noPrimary) {
        List<Hazard> hazards = hazards(component);
        boolean unchecked = component.database().unasked()
                || hazards.stream().anyMatch(hazard -> hazard.is(HazardCode.UNCHECKED) && hazard.blocking());
        return new ComponentView(
                component.name(),
                component.database().engine(),
                component.title(),
                component.replicas(),
                problem(component),
                component.members().stream()
                        .map(member -> new MemberView(
                                member.name(),
                                member.role(),
                                member.ready(),
                                lag(member, noPrimary)
                                        .filter(lag -> lag.unit() == Lag.Unit.BYTES)
                                        .map(Lag::amount)
                                        .orElse(null),
                                member.detail(),
                                lag(member, noPrimary).orElse(null),
                                image(component, member.running()),
                                member.node(),
                                member.zone()))
                        .toList(),
                hazards,
                version(component),
                !unchecked,
                noPrimary);
    }

    /** Returns the component's first problem. A missing primary comes before its cause. */
    private static @Nullable String problem(Component component) {
        String problem = component.problem().orElse(null);
        String missing = component.name() + " has no primary";
        return lacksPrimary(component) && !missing.equals(problem) ? missing + ": " + problem : problem;
    }

    /** Returns the member's lag behind the primary, or behind the last position known of a primary that is gone. */
    private static Optional<Lag> lag(Member member, @Nullable NoPrimary noPrimary) {
        Stream<Survivor> survivors = noPrimary == null ? Stream.empty() : noPrimary.survivors().stream();
        return Optional.ofNullable(member.lag())
                .or(() -> survivors
                        .filter(each -> each.name().equals(member.name()))
                        .findFirst()
                        .map(Survivor::lag));
    }

    private static @Nullable String image(Component component, @Nullable Template template) {
        for (ContainerSpec container : template == null ? List.<ContainerSpec>of() : template.containers()) {
            if (container.name().equals(component.database().container())) {
                return container.image();
            }
        }
        return null;
    }

    private static @Nullable String version(Component component) {
        Template template = component.workload().template();
        if (template.serviceVersion() != null) {
            return template.serviceVersion();
        } else if (component.database().version() != null) {
            return component.database().version();
        }
        Matcher tag = TAG.matcher(requireNonNullElse(image(component, template), ""));
        return tag.find() ? tag.group(1) : null;
    }

    /** Returns the hazards that {@code dbops describe} shows: the component's general hazards, and the hazards of stopping it. */
    private static List<Hazard> hazards(Component component) {
        Survey survey = component.survey();
        if (survey == null) {
            return List.of();
        }
        Set<Hazard> hazards = new LinkedHashSet<>();
        DataSafety.ofStopping(component).ifPresent(hazards::add);
        hazards.addAll(survey.hazards());
        hazards.addAll(survey.hazards(Survey.Event.NEXT_START, component.memberNames()));
        return List.copyOf(hazards);
    }
}
