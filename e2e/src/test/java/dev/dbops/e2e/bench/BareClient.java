package dev.dbops.e2e.bench;

import dev.dbops.e2e.Shell;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.spi.ToolProvider;

/** The least that a Java program can do to print a workflow's status. */
public final class BareClient {
    private BareClient() {}

    public static void main(String[] args) {
        System.out.println(WorkflowServiceStubs.newLocalServiceStubs()
                .blockingStub()
                .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                        .setNamespace("default")
                        .setExecution(WorkflowExecution.newBuilder().setWorkflowId(args[0]))
                        .build())
                .getWorkflowExecutionInfo()
                .getStatus());
        System.exit(0);
    }

    /** The command that runs it with the launcher's JVM options and a class-data archive of its own. */
    static List<String> tuned(String id) throws IOException {
        Path target = Shell.ROOT.resolve("e2e/target");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "cf",
                        target + "/bare.jar",
                        "-C",
                        target + "/test-classes",
                        "dev/dbops/e2e/bench");
        String classpath = target + "/bare.jar:"
                + Files.readString(Shell.ROOT.resolve("target/launch/starter.classpath"))
                        .strip();
        Function<String, List<String>> java = archive -> List.of(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                archive + target + "/bare.jsa",
                "-cp",
                classpath,
                BareClient.class.getName(),
                id);
        Shell.run(Map.of(), "", java.apply("-XX:ArchiveClassesAtExit=")).expect(0);
        return java.apply("-XX:SharedArchiveFile=");
    }
}
