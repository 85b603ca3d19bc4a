package dev.dbops.managementcenter.spec;

import java.util.List;

/** Why a resource cannot be run as it stands. Each problem begins with the field or object at fault. */
public final class InvalidSpec extends RuntimeException {
    public InvalidSpec(String problem) {
        super(problem);
    }

    public static void throwIfAny(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new InvalidSpec(String.join("; ", problems));
        }
    }
}
