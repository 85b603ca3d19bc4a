package dev.dbops.sealing;

/**
 * The public half of a namespace's key. The private half stays in a Secret there.
 *
 * @param publicKey X.509, in Base64
 */
public record SealingKey(String namespace, String publicKey) {}
