package dev.dbops.notify;

/**
 * Something to tell of one run. The words come from its status when they are posted.
 *
 * @param event {@link #APPROVAL} or {@link #ENDED}
 * @param approvals how many it had been given by then, which tells one wait for approval from the next
 */
public record Notice(String id, String runId, String event, int approvals) {
    public static final String APPROVAL = "approval";
    public static final String ENDED = "ended";
}
