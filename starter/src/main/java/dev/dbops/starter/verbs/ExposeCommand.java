package dev.dbops.starter.verbs;

import dev.dbops.expose.ExposeRequest;
import dev.dbops.expose.Exposure;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Adds, changes or removes a Service of a KubeBlocks cluster.",
        footer = {
            "",
            "Examples:",
            "  dbops expose shop --name vpc --type LoadBalancer",
            "  dbops expose shop --name vpc --remove"
        })
public final class ExposeCommand extends OperationCommand {
    private static final Pattern PORT = Pattern.compile("(\\d{1,5})(?::(.+))?");

    @Option(
            names = "--name",
            paramLabel = "NAME",
            required = true,
            description = "The last part of the Service's name, which is CLUSTER-COMPONENT-NAME.")
    private String name = "";

    @Option(
            names = "--type",
            completionCandidates = ServiceTypes.class,
            paramLabel = "TYPE",
            description = "The Service type: ClusterIP (default), NodePort or LoadBalancer.")
    private @Nullable String type;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "The role of the pods to select (default: the primary's).")
    private @Nullable String role;

    @Option(
            names = "--port",
            paramLabel = "PORT[:TARGET]",
            description = "A Service port, with an optional target port (default: the component's ports). Repeatable.")
    private List<String> ports = new ArrayList<>();

    @Option(names = "--annotation", paramLabel = "KEY=VALUE", description = "Annotates the Service. Repeatable.")
    private Map<String, String> annotations = new TreeMap<>();

    @Option(names = "--remove", description = "Removes the Service.")
    private boolean remove;

    @Override
    protected OperationRequest request(Target target, Options options) {
        if (!remove) {
            List<Exposure.Port> parsed = ports.stream().map(ExposeCommand::port).toList();
            Exposure service = new Exposure(name, type, role, parsed, annotations, Map.of(), List.of(), null);
            return new ExposeRequest(target, options, List.of(service), List.of(), false);
        } else if (type != null || role != null || !ports.isEmpty() || !annotations.isEmpty()) {
            throw new Refusal("--remove takes only --name; leave out --type, --role, --port and --annotation");
        }
        return new ExposeRequest(target, options, List.of(), List.of(name), false);
    }

    private static Exposure.Port port(String text) {
        Matcher port = PORT.matcher(text);
        if (!port.matches()) {
            throw new Refusal("'" + text + "' is not a port; write it as 5432, 15432:5432 or 5432:postgresql");
        }
        return new Exposure.Port(
                "tcp-" + port.group(1), Integer.parseInt(port.group(1)), port.group(2), null, null, null);
    }

    static final class ServiceTypes implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Exposure.TYPES.iterator();
        }
    }
}
