package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the errors of backup and restore tools in a Job's log. A script such as "pg_dump | gzip" exits with 0 whatever the tool did. */
public final class ToolErrors {
    private static final Pattern ERROR = Pattern.compile(String.join(
            "|",
            "\\b(pg_dump|pg_dumpall|pg_restore|pg_basebackup|psql): (error|fatal):",
            "\\b(pg_dump|pg_dumpall|pg_restore): \\[archiver",
            "^(psql:\\S+ )?(ERROR|FATAL):  ",
            "\\b(mysqldump|mariadb-dump|mysqlpump): (Got err|Error|Couldn't|unknown|\\[ERROR])",
            "^ERROR \\d{4} \\(\\w+\\)",
            "\\b(xtrabackup|mariabackup|mariadb-backup): [Ee]rror|\\[ERROR] \\[MY-\\d+] \\[Xtrabackup]",
            "\\bERROR: \\[\\d{3}]:|^ERROR: \\d{4}/\\d\\d/\\d\\d",
            "^\\S+\\tFailed: |^Could not connect to (Redis|Valkey)|^SYNC with master failed",
            "^(gzip|zstd|xz|bzip2|tar|gpg|cp|mv|cat): .*(No space left|unexpected end|not in gzip|No such file|Permission denied|error)",
            "^(upload|download) failed: |^mc: <ERROR>",
            // The shell's own complaints, such as "sh: 1: x: not found", and its report of a child that was killed.
            "^\\S*sh: .*(not found|cannot create|can't create|No such file|Permission denied|Read-only file system|No space left)",
            "^(\\S*sh: .*\\d+ +)?(Killed|Terminated|Segmentation fault|Aborted)\\b(?! [a-z])"));

    /** A dump is whole without tablespaces, and one of all roles or databases always meets some that a new server has. */
    private static final Pattern HARMLESS =
            Pattern.compile("when trying to dump tablespaces|(role|database|schema|extension) \".*\" already exists"
                    + "|current user cannot be dropped|^\\++ ");

    private ToolErrors() {}

    public static boolean isError(String line) {
        return ERROR.matcher(line).find() && !HARMLESS.matcher(line).find();
    }

    /** Returns the errors in the logs of the pod's containers that have ended, reduced to known phrases, or empty if there are none. */
    public static Optional<String> in(KubernetesClient api, Pod pod) {
        return Pods.statuses(pod)
                .filter(status -> status.getState().getTerminated() != null)
                .flatMap(status -> PodLogs.search(api, pod, status.getName(), ToolErrors::isError).stream())
                .findFirst();
    }
}
