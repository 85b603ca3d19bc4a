package dev.dbops.managementcenter;

/**
 * A worker's public key for encrypting ManagementCenter manifests. The private key exists only in that worker's memory.
 *
 * @param taskQueue a task queue that only that worker polls
 * @param publicKey RSA, as X.509 in Base64
 */
public record WorkerKey(String taskQueue, String publicKey) {}
