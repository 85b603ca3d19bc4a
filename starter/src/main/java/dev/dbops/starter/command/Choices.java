package dev.dbops.starter.command;

import dev.dbops.cluster.HazardCode;
import dev.dbops.expose.Exposure;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.reconfigure.Policy;
import java.util.Iterator;
import java.util.List;

/** The values that completion offers, for options that check their own text so as to word the refusal. */
public abstract class Choices implements Iterable<String> {
    private final List<?> values;

    private Choices(List<?> values) {
        this.values = values;
    }

    @Override
    public final Iterator<String> iterator() {
        return values.stream().map(Object::toString).iterator();
    }

    /** For --accept. */
    public static final class Hazards extends Choices {
        public Hazards() {
            super(HazardCode.refusing());
        }
    }

    /** For --approval. */
    public static final class Approvals extends Choices {
        public Approvals() {
            super(List.of(ApprovalPoint.values()));
        }
    }

    /** For --policy. */
    public static final class Policies extends Choices {
        public Policies() {
            super(List.of(Policy.values()));
        }
    }

    /** For --type. */
    public static final class ServiceTypes extends Choices {
        public ServiceTypes() {
            super(Exposure.TYPES);
        }
    }
}
