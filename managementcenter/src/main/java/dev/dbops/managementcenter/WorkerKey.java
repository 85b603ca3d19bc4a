package dev.dbops.managementcenter;

/**
 * The key for which a manifest is encrypted. Its private half is only in one worker's memory.
 *
 * @param taskQueue one that only that worker polls
 * @param publicKey RSA, as X.509 in Base64
 */
public record WorkerKey(String taskQueue, String publicKey) {}
