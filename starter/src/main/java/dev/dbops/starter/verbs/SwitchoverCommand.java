package dev.dbops.starter.verbs;

import dev.dbops.cluster.Quantities;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.switchover.SwitchoverRequest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Promotes a caught-up replica to primary, and makes the old primary a replica.",
        footer = {"", "Examples:", "  dbops switchover pg", "  dbops switchover pg --candidate pg-2"})
public final class SwitchoverCommand extends OperationCommand {
    @Option(
            names = "--candidate",
            paramLabel = "POD",
            description =
                    "The replica to promote (default: the one with the least lag). Repeatable, once per component.")
    private List<String> candidates = new ArrayList<>();

    @Option(
            names = "--max-lag",
            paramLabel = "BYTES",
            description = "The most replication lag that the candidate may have, such as 4096 or 16Mi (default: 1Mi).")
    private @Nullable String maxLag;

    @Override
    protected OperationRequest request(Target target, Options options) {
        BigDecimal most = BigDecimal.valueOf(Long.MAX_VALUE);
        Long bytes = maxLag == null ? null : Quantities.parse(maxLag).min(most).longValue();
        return new SwitchoverRequest(target, options, candidates, bytes, List.of());
    }
}
