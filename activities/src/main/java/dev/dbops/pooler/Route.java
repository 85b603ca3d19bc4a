package dev.dbops.pooler;

/** Where a pooler sends a database's connections. */
record Route(String host, String port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
