package dev.dbops.managementcenter.desired;

import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.spec.LocalAdmin;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The administrator's password. It is generated once, and then always read from the resource's Secret. */
public final class AdminPassword {
    private static final String LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    private static final int PAIRS = 12;
    private static final int PAIRS_IN_A_GROUP = 3;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Optional<String> stored;
    private final String salt;

    /** {@code live} is the resource's own Secret, if it exists. */
    public AdminPassword(Optional<Secret> live) {
        stored = live.flatMap(secret -> Inputs.value(secret, LocalAdmin.PASSWORD_KEY));
        salt = live.map(secret -> secret.getMetadata().getUid()).orElse("");
    }

    /** The Secret's entries. The argument file keeps the password off the command line of {@code hz-mc conf}. */
    Map<String, String> files() {
        String password = stored.orElseGet(() -> generate(RANDOM));
        if (password.chars().anyMatch(Character::isISOControl)) {
            throw new Refusal("the resource's Secret has a line break or other control character in '"
                    + LocalAdmin.PASSWORD_KEY + "' (correct it, or remove the key to have a password generated)");
        }
        return Map.of(
                LocalAdmin.USERNAME_KEY,
                LocalAdmin.USERNAME,
                LocalAdmin.PASSWORD_KEY,
                password,
                "admin.args",
                ConfigFiles.argument("username", LocalAdmin.USERNAME) + ConfigFiles.argument("password", password));
    }

    /** Changes with the stored password, and so restarts the pod. The Secret's UID salts it. */
    String digest() {
        return Digest.of(salt, stored.orElse(""));
    }

    /**
     * About 107 bits. Management Center requires a letter, a digit and a special character, and rejects sequences such as
     * aa, abc or 321. Alternating letters and digits avoids those.
     */
    static String generate(RandomGenerator random) {
        StringBuilder password = new StringBuilder();
        for (int pair = 0; pair < PAIRS; pair++) {
            if (pair > 0 && pair % PAIRS_IN_A_GROUP == 0) {
                password.append('-');
            }
            password.append(LETTERS.charAt(random.nextInt(LETTERS.length()))).append(random.nextInt(10));
        }
        return password.toString();
    }
}
