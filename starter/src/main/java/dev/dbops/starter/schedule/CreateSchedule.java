package dev.dbops.starter.schedule;

import com.google.common.collect.Lists;
import dev.dbops.describe.Description;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.hold.Holds;
import dev.dbops.operation.OperationRequest;
import dev.dbops.starter.command.NamespaceOption;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.schedule.Schedules.Launch;
import dev.dbops.starter.verbs.FleetCommand;
import dev.dbops.starter.view.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Creates a schedule. First checks that the target cluster exists, so that a typo is reported now and not at the first run. */
@Command(
        name = "create",
        description = "Creates a schedule that runs an operation, or a fleet run, at the times of a cron expression.",
        footer = {
            "",
            "Example:",
            "  dbops schedule create nightly --cron '0 20 * * 1-5' --zone Europe/Berlin \\",
            "      -- stop dev-db"
        })
final class CreateSchedule extends ScheduleCommand.Action {
    private static final List<String> FORBIDDEN_OPTIONS =
            List.of("--id", "--dry-run", "--detach", "--task-queue", "--output", "--help");

    @Parameters(index = "0", paramLabel = "NAME", description = "The schedule's name.")
    private String name;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "After --, the verb and its arguments, without 'dbops'.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--cron",
            paramLabel = "TEXT",
            required = true,
            description =
                    "A cron expression: minute, hour, day of month, month and weekday. Or @hourly, @daily, '@every 6h' and so on.")
    private String cron = "";

    @Option(names = "--zone", paramLabel = "ZONE", description = "The time zone of --cron (default: UTC).")
    private String zone = "UTC";

    @Mixin
    private NamespaceOption namespace;

    @Override
    void act() {
        Recurrence when = new Recurrence(cron, zone);
        List<String> words = new ArrayList<>(command);
        namespace.given().ifPresent(given -> words.add("--namespace=" + given));
        Predicate<Verb> schedulable = each -> each instanceof OperationCommand || each instanceof FleetCommand;
        Verb verb = parseInnerVerb(verbs(), words, schedulable, FORBIDDEN_OPTIONS);
        Launch launch = verb instanceof FleetCommand fleet
                ? launch(fleet.request())
                : launch(((OperationCommand) verb).request());
        ScheduleStatus created = schedules().create(name, when, launch);
        String next = "next runs (" + created.zone() + "): " + ScheduleCommand.nextRuns(created);
        print(created, () -> "Created " + name + " to " + Text.asVerb(launch.summary()) + "; " + next);
    }

    private Launch launch(OperationRequest request) {
        request.validate();
        Launch launch = new Launch(request.type().workflowType(), request, request.summary(), maxDelay(request));
        Description cluster = temporal().ask("Describe", request.target().ref(), Description.class);
        List<String> components = Lists.transform(cluster.components(), Description.ComponentView::name);
        if (!components.containsAll(request.target().components())) {
            throw new Refusal("--component names an unknown component; the components of "
                    + request.target().ref() + " are " + String.join(", ", components));
        }
        return launch;
    }

    private Launch launch(FleetRequest request) {
        request.validate();
        Launch launch = new Launch(FleetWorkflow.TYPE, request, request.summary(), maxDelay(request.operation()));
        notes().println("Clusters that match now: "
                + fleets().survey(request).targets().clusters().size()
                + ". The selector is evaluated again for each run.");
        return launch;
    }

    private static Duration maxDelay(OperationRequest request) {
        Holds holds = request.options().holds();
        if (holds.at() != null) {
            throw new Refusal("--at is for a single run; a schedule's times come from --cron");
        }
        return holds.maxDelay();
    }
}
