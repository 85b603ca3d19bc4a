package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and compares Kubernetes quantities, such as 500m and 2Gi. */
public final class Quantities {
    private static final Pattern QUANTITY = Pattern.compile(
            "\\+?(\\d{1,20}(?:\\.\\d{0,9})?|\\.\\d{1,9})(?:[eE]([-+]?\\d{1,2})|([KMGTPE])i|([numkMGTPE]))?");

    private Quantities() {}

    public static BigDecimal parse(@Nullable String text) {
        Matcher parts = QUANTITY.matcher(String.valueOf(text));
        if (!parts.matches()) {
            throw new Refusal("'" + text + "' is not a quantity; write it as Kubernetes does, such as 500m, 2 or 10Gi");
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        if (parts.group(2) != null) {
            return number.scaleByPowerOfTen(Integer.parseInt(parts.group(2)));
        } else if (parts.group(3) != null) {
            return number.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(parts.group(3)) + 1));
        } else if (parts.group(4) != null) {
            return number.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(parts.group(4)) - 3));
        }
        return number;
    }

    /** Refuses a size below 1Mi, which nearly always means that the user left out the unit or typed 'm' instead of 'Mi'. */
    public static void requireBytes(String what, @Nullable String text) {
        if (parse(text).compareTo(parse("1Mi")) < 0) {
            throw new Refusal(what + " " + text + " is less than 1Mi; give it with a unit, such as 512Mi or 10Gi");
        }
    }

    /** Refuses a quantity that is impossibly large, or that Kubernetes would round (the stored value would then never match the request). */
    public static void requirePossible(String what, String text) {
        String most =
                switch (what) {
                    case "cpu" -> "10000";
                    case "memory" -> "1Pi";
                    default -> "1Ei";
                };
        if (compare(text, most) > 0) {
            throw new Refusal(what + " " + text + " is more than " + most + ", the maximum; check its unit");
        }
        if (parse(text).stripTrailingZeros().scale() > 3) {
            throw new Refusal(what + " " + text
                    + " would be rounded by Kubernetes; give a whole number of a smaller unit, such as "
                    + (what.equals("cpu") ? "1500m" : "1536Mi"));
        }
    }

    /** Formats a byte count for display, such as "1.5 MiB". */
    public static String formatBytes(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }

    public static int compare(String left, String right) {
        return parse(left).compareTo(parse(right));
    }
}
