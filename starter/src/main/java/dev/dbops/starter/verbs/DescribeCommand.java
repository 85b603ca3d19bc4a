package dev.dbops.starter.verbs;

import static com.google.common.base.Strings.nullToEmpty;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.describe.Description;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.NamespaceOption;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.ClustersText;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Shows a cluster's health, members, roles, replication lag, images, nodes, hazards, backups and queued operations.",
        footer = {"", "Example:", "  dbops describe pg -n shop"})
public final class DescribeCommand extends Verb {
    @Parameters(paramLabel = "CLUSTER", description = "The cluster's name, as 'dbops clusters' shows it.")
    private String cluster;

    @Mixin
    private NamespaceOption namespace;

    @Override
    protected Exit run() {
        ClusterRef ref = new ClusterRef(namespace.resolve(environment()), cluster);
        Description description = temporal().ask("Describe", ref, Description.class);
        print(description, () -> text(description));
        return Exit.OK;
    }

    private static String text(Description cluster) {
        boolean noPrimary = cluster.components().stream().anyMatch(component -> component.noPrimary() != null);
        StringBuilder text = new StringBuilder(cluster.namespace() + "/" + cluster.cluster() + " on " + cluster.server()
                + ": " + (noPrimary ? "NO PRIMARY" : cluster.state()) + "\n");
        for (Description.ComponentView component : cluster.components()) {
            String title = component.name() + " (" + component.workload() + ", engine " + component.engine() + ", "
                    + component.replicas() + " replicas): " + health(component);
            text.append(Text.plain(title).indent(0));
            if (!component.members().isEmpty()) {
                String table =
                        Text.table("MEMBER,ROLE,READY,LAG,IMAGE,NODE,ZONE,", component.members(), DescribeCommand::row);
                text.append(table.indent(2));
            }
            if (component.noPrimary() != null) {
                text.append(survivors(component.noPrimary()).indent(2));
            }
            for (var hazard : component.hazards()) {
                text.append(Text.plain(StatusText.hazard(hazard)).indent(2));
            }
        }
        if (cluster.backups() != null) {
            text.append("Last backup: " + ago(cluster.backups().backupAgeSeconds()) + ". Last drill that passed: "
                    + ago(cluster.backups().drillAgeSeconds()) + ".\n");
        }
        if (cluster.migration() != null) {
            text.append(
                    Text.plain("Migration: " + cluster.migration().describe()).indent(0));
        }
        return text + "Queue: " + (cluster.queue().isEmpty() ? "empty" : Names.list(cluster.queue()));
    }

    private static String ago(@Nullable Long seconds) {
        return seconds == null ? "none" : ClustersText.age(seconds) + " ago";
    }

    private static String survivors(Description.NoPrimary found) {
        List<String> lines = new ArrayList<>();
        found.survivors()
                .forEach(each -> lines.add("Position of " + each.name() + ": " + each.position()
                        + (each.ineligible() == null ? "" : "; it " + each.ineligible())));
        if (found.quorum() != null) {
            lines.add("Quorum: " + found.quorum());
        }
        lines.add(found.advice());
        return lines.stream().map(Text::plain).collect(Collectors.joining("\n"));
    }

    private static List<String> row(Description.MemberView member) {
        return List.of(
                member.name(),
                member.role().name().toLowerCase(Locale.ROOT),
                member.ready() ? "yes" : "no",
                lag(member),
                nullToEmpty(member.image()),
                nullToEmpty(member.node()),
                nullToEmpty(member.zone()),
                onlyLags(member) ? "lags" : nullToEmpty(member.problem()));
    }

    /** Returns the component's health as text. Replication lag is shortened to "pg-1 lags", because the table of members shows the amount. */
    private static String health(Description.ComponentView component) {
        String problem = component.problem();
        if (problem == null) {
            return component.replicas() == 0 ? "stopped" : component.checked() ? "healthy" : "Ready, not checked";
        }
        return component.members().stream()
                .filter(member -> problem.equals(member.name() + " " + member.problem()) && onlyLags(member))
                .map(member -> member.name() + " lags")
                .findFirst()
                .orElse(problem);
    }

    private static boolean onlyLags(Description.MemberView member) {
        return ("lags by " + lag(member)).equals(member.problem());
    }

    private static String lag(Description.MemberView member) {
        return Objects.toString(member.lag(), "");
    }
}
