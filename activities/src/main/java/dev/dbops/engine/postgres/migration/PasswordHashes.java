package dev.dbops.engine.postgres.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Tests a password against one of PostgreSQL's hashes. SCRAM hashes are salted, so two of the same password differ. */
final class PasswordHashes {
    private static final Pattern SCRAM =
            Pattern.compile("SCRAM-SHA-256\\$([1-9]\\d{0,6}):([\\w+/]+=*)\\$([\\w+/]+=*):[\\w+/]+=*");

    private PasswordHashes() {}

    static boolean isScram(@Nullable String hash) {
        return hash != null && hash.startsWith("SCRAM-SHA-256$");
    }

    /** {@code password} may itself be a hash, as PostgreSQL allows. */
    @SuppressWarnings("deprecation") // MD5 is PostgreSQL's choice
    static boolean matches(@Nullable String hash, String role, String password) {
        Matcher scram = SCRAM.matcher(Strings.nullToEmpty(hash));
        if (!scram.matches()) {
            return password.equals(hash) || ("md5" + Hashing.md5().hashString(password + role, UTF_8)).equals(hash);
        }
        try {
            PBEKeySpec salted = new PBEKeySpec(
                    password.toCharArray(),
                    Base64.getDecoder().decode(scram.group(2)),
                    Integer.parseInt(scram.group(1)),
                    256);
            byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(salted)
                    .getEncoded();
            byte[] stored = Hashing.sha256()
                    .hashBytes(Hashing.hmacSha256(key)
                            .hashString("Client Key", UTF_8)
                            .asBytes())
                    .asBytes();
            return password.equals(hash)
                    || Base64.getEncoder().encodeToString(stored).equals(scram.group(3));
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            return false;
        }
    }
}
