package dev.dbops.starter.verbs;

import dev.dbops.cluster.Quantities;
import dev.dbops.migrate.MigrateRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Moves a PostgreSQL into another cluster, such as one of a new major version, with a short pause and a way back.",
        footer = {
            "",
            "Examples:",
            "  dbops migrate pg --to pg17 --image postgres:17.6 --dry-run",
            "  dbops migrate pg --to pg17 --approval primary",
            "  dbops migrate pg --finish"
        })
public final class MigrateCommand extends OperationCommand {
    @Option(
            names = "--to",
            paramLabel = "NEW",
            description = "An empty cluster in the same namespace, or the name of the one that --image creates.")
    private @Nullable String to;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Creates NEW in the likeness of the source, with this image.")
    private @Nullable String image;

    @Option(
            names = "--service",
            paramLabel = "NAME",
            description = "Moves this Service (default: all that select the source and can be moved). Repeatable.")
    private List<String> services = new ArrayList<>();

    @Option(
            names = "--keep-for",
            paramLabel = "TIME",
            description = "Ends the way back this long after the cut-over (default: 24h).")
    private @Nullable Duration keepFor;

    @Option(
            names = "--max-wal",
            paramLabel = "BYTES",
            description =
                    "Gives up when the replication keeps this much WAL, such as 20Gi (default: as much as is still free).")
    private @Nullable String maxWal;

    @Option(
            names = "--finish",
            description = "Ends the way back. The cluster without the clients stays fenced, and is not deleted.")
    private boolean finish;

    @Override
    protected OperationRequest request(Target target, Options options) {
        Long bytes = maxWal == null
                ? null
                : Quantities.parse(maxWal)
                        .min(BigDecimal.valueOf(Long.MAX_VALUE))
                        .longValue();
        return new MigrateRequest(target, options, to, image, services, keepFor, bytes, finish);
    }
}
