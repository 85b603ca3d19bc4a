package dev.dbops.starter.view;

import dev.dbops.operation.OperationStatus;

/** Shows an operation as it goes. */
public interface ProgressView {
    void show(OperationStatus status);

    void finish(OperationStatus status);
}
