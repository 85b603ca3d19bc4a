package dev.dbops.starter.verbs;

import com.google.common.primitives.Booleans;
import com.google.common.primitives.Ints;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.starter.command.OperationCommand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        description = "Changes the number of members.",
        footer = {"", "Examples:", "  dbops scale pg --replicas 5", "  dbops scale shop --offline shop-db-1"})
public final class ScaleCommand extends OperationCommand {
    @Option(
            names = "--replicas",
            paramLabel = "N",
            converter = MemberCount.class,
            description = "The new number of members.")
    private @Nullable Integer replicas;

    @Option(
            names = "--offline",
            paramLabel = "POD",
            description = "Removes this specific member. KubeBlocks only. Repeatable.")
    private List<String> offline = new ArrayList<>();

    @Option(
            names = "--online",
            paramLabel = "POD",
            description = "Adds back a member removed with --offline. Repeatable.")
    private List<String> online = new ArrayList<>();

    @Override
    protected OperationRequest request(Target target, Options options) {
        if (Booleans.countTrue(replicas != null, !offline.isEmpty(), !online.isEmpty()) != 1) {
            throw new Refusal("scale needs exactly one kind of change; give one of --replicas, --offline and --online");
        }
        return new ScaleRequest(target, options, replicas, null, offline, online);
    }

    /** Refuses "+1", which Java would read as 1, so that a user who means one more member would remove all but one. */
    static final class MemberCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            Integer count = Ints.tryParse(text);
            if (count == null) {
                throw new TypeConversionException(
                        "'" + text + "' is not a number of members; give the new total, such as 3");
            }
            return count;
        }
    }
}
