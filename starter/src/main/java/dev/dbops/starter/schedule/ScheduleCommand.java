package dev.dbops.starter.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.Text;
import dev.dbops.time.Times;
import io.temporal.client.schedules.ScheduleHandle;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        description = "Creates, lists, pauses, resumes and deletes recurring operations.",
        subcommands = {
            CreateSchedule.class,
            ScheduleCommand.Show.class,
            ScheduleCommand.Pause.class,
            ScheduleCommand.Resume.class,
            ScheduleCommand.Delete.class
        },
        footer = {"", "Example:", "  dbops schedule create nightly --cron '0 20 * * 1-5' -- stop dev-db"})
public final class ScheduleCommand extends Verb {
    private static final DateTimeFormatter WALL_CLOCK =
            DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm", Locale.ENGLISH);

    private final Map<String, Supplier<Verb>> verbs;

    public ScheduleCommand(Map<String, Supplier<Verb>> verbs) {
        this.verbs = verbs;
    }

    @Override
    protected Exit run() {
        throw new Refusal("give a subcommand: create, list, pause, resume or delete; see 'dbops schedule --help'");
    }

    static String nextRuns(ScheduleStatus schedule) {
        DateTimeFormatter format = WALL_CLOCK.withZone(Times.zone(schedule.zone()));
        return schedule.paused()
                ? "paused"
                : schedule.nextRuns().stream().map(format::format).collect(Collectors.joining(", "));
    }

    /** Base class of the subcommands of {@code dbops schedule}. */
    abstract static class Action extends Verb {
        @ParentCommand
        private ScheduleCommand parent;

        @Spec
        private CommandSpec spec;

        abstract void act();

        final Map<String, Supplier<Verb>> verbs() {
            return parent.verbs;
        }

        final Schedules schedules() {
            return new Schedules(temporal());
        }

        @Override
        protected final Exit run() {
            // Refuse options before the subcommand. They would be ignored, and an ignored --task-queue would target the
            // wrong Kubernetes cluster.
            if (!spec.parent().commandLine().getParseResult().matchedOptions().isEmpty()) {
                throw new Refusal(
                        "options before the subcommand would be ignored; put the options after 'dbops schedule "
                                + spec.name() + "'");
            }
            Verb unused = in(parent.environment());
            act();
            return Exit.OK;
        }
    }

    @Command(
            name = "list",
            description = "Lists the schedules, with their next runs and last result.",
            footer = {"", "Example:", "  dbops schedule list"})
    static final class Show extends Action {

        @Override
        void act() {
            List<ScheduleStatus> items = schedules().list();
            String table = Text.table("NAME,OPERATION,CRON,ZONE,NEXT RUNS,LAST RUN", items, Show::row);
            print(Map.of("items", items), () -> items.isEmpty() ? "No schedules." : table);
        }

        private static List<String> row(ScheduleStatus item) {
            return List.of(item.name(), item.operation(), item.cron(), item.zone(), nextRuns(item), lastRun(item));
        }

        private static String lastRun(ScheduleStatus schedule) {
            ScheduleStatus.LastRun last = schedule.lastRun();
            return (last == null ? "none" : requireNonNullElse(last.phase(), "unknown") + " (" + last.id() + ")")
                    + (schedule.missed() == 0 ? "" : "; " + schedule.missed() + " missed");
        }
    }

    /** A subcommand that acts on one existing schedule. */
    abstract static class Named extends Action {
        @Parameters(paramLabel = "NAME", description = "The schedule's name.")
        String name;

        /** Returns the Temporal handle of the named schedule, and refuses if the schedule does not exist. */
        final ScheduleHandle existing() {
            return schedules().handle(status().name());
        }

        final ScheduleStatus status() {
            return schedules().status(name);
        }
    }

    @Command(
            name = "pause",
            description = "Pauses a schedule. A run that has already started continues.",
            footer = {"", "Example:", "  dbops schedule pause nightly"})
    static final class Pause extends Named {
        @Override
        void act() {
            existing().pause("paused by " + environment().user());
            print(status(), () -> "Paused " + name + "; a run that has already started continues.");
        }
    }

    @Command(
            name = "resume",
            description = "Resumes a paused schedule. Runs that were missed during the pause are skipped.",
            footer = {"", "Example:", "  dbops schedule resume nightly"})
    static final class Resume extends Named {
        @Override
        void act() {
            existing().unpause("resumed by " + environment().user());
            ScheduleStatus resumed = status();
            print(resumed, () -> "Resumed " + name + "; next runs (" + resumed.zone() + "): " + nextRuns(resumed));
        }
    }

    @Command(
            name = "delete",
            description = "Deletes a schedule. A run that has already started continues.",
            footer = {"", "Example:", "  dbops schedule delete nightly"})
    static final class Delete extends Named {
        @Override
        void act() {
            ScheduleStatus deleted = status();
            schedules().handle(name).delete();
            print(deleted, () -> "Deleted " + name + "; a run that has already started continues.");
        }
    }
}
