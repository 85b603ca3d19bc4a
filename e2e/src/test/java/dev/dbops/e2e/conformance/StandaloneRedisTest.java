package dev.dbops.e2e.conformance;

/** One Redis 7.0. */
class StandaloneRedisTest extends Conformance {
    @Override
    protected Subject subject() {
        return PlainSubjects.redis();
    }
}
