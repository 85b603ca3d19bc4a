package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.dbops.engine.Scripts;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The switch that stops all writes to a cluster. Each fence has a token, and every change names the token that it expects, so a step
 * that runs late or twice does nothing.
 *
 * <p>At most one side takes writes, because of two rules. A side is opened only under the token that it had before the other side was
 * fenced, and only once that other fence is firm. And a firm fence is lifted only after the other side's token has been renewed.
 */
final class Fence {
    private static final String SWAP = Sql.file("swap-fence");
    private static final String TOKEN = "select shobj_description(to_regrole('dbops_migrate_fence'), 'pg_authid')";
    private static final String PROVISIONAL = "provisional ";

    private Fence() {}

    static String newToken() {
        return UUID.randomUUID().toString();
    }

    static String provisional(String token) {
        return PROVISIONAL + token;
    }

    /** Whether the other side cannot have been opened on the strength of this fence. */
    static boolean isProvisional(String token) {
        return token.startsWith(PROVISIONAL);
    }

    /** Returns the shell command that replaces one token by another. Null stands for no fence. */
    static String swap(@Nullable String expected, @Nullable String next) {
        return Sql.run(
                "postgres",
                Sql.with("expected", Strings.nullToEmpty(expected))
                        + Sql.with("next", Strings.nullToEmpty(next))
                        + SWAP);
    }

    /** Returns the shell commands that raise a provisional fence, which the pod lifts by itself after this time unless it has become firm. */
    static String raiseFor(String token, Duration time) {
        return "lapse() {\nsleep " + time.toSeconds() + "\n[ \"$(" + Sql.run("postgres", TOKEN) + ")\" = "
                + Scripts.quote(provisional(token)) + " ] || return\n" + swap(provisional(token), null)
                + "}\ndetach lapse\n" + swap(null, provisional(token));
    }

    /** Makes sure that no attempt in progress can open this side. Fails if one has. */
    static void renew(Side side) {
        side.primary().sh(swap(requireNonNull(side.state().fence()), newToken()));
    }

    static void lift(Side side) {
        side.primary().sh(swap(requireNonNull(side.state().fence()), null));
    }
}
