package dev.dbops.cluster;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A container's requests and limits, by resource name. */
public record Resources(Map<String, String> requests, Map<String, String> limits) {
    public Resources {
        requests = Collections.unmodifiableMap(new TreeMap<>(requests));
        limits = Collections.unmodifiableMap(new TreeMap<>(limits));
    }

    /** Returns a copy with a new CPU or memory request. Any limit is set equal to it, unless the limit was above the old request and is still enough. */
    public Resources requesting(String resource, String amount) {
        Map<String, String> newRequests = new TreeMap<>(requests);
        Map<String, String> newLimits = new TreeMap<>(limits);
        String request = newRequests.put(resource, amount);
        String limit = limits.get(resource);
        if (limit != null
                && (request == null
                        || Quantities.compare(limit, request) == 0
                        || Quantities.compare(limit, amount) < 0)) {
            newLimits.put(resource, amount);
        }
        return new Resources(newRequests, newLimits);
    }

    /** Returns whether the requests and limits are numerically equal. Comparing text would fail, since the API server rewrites 1000m as 1. */
    public boolean means(Resources other) {
        return includes(other) && other.includes(this);
    }

    /** Returns whether these resources contain all of the other's requests and limits, with equal values. A LimitRange may add more to a pod. */
    public boolean includes(Resources other) {
        return includes(requests, other.requests) && includes(limits, other.limits);
    }

    public String describe() {
        return describe("requests", requests) + " and " + describe("limits", limits);
    }

    private static String describe(String kind, Map<String, String> amounts) {
        String list =
                Names.list(amounts.entrySet().stream().map(String::valueOf).toList());
        return amounts.isEmpty() ? "no " + kind : kind + " " + list;
    }

    private static boolean includes(Map<String, String> all, Map<String, String> some) {
        return some.entrySet().stream()
                .allMatch(entry -> all.containsKey(entry.getKey())
                        && Quantities.compare(entry.getValue(), requireNonNull(all.get(entry.getKey()))) == 0);
    }
}
