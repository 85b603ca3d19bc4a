package dev.dbops.configuration;

/**
 * One key of a ConfigMap or a Secret.
 *
 * @param configMap the name of the ConfigMap or Secret
 */
public record FileRef(String configMap, String name, boolean secret) {
    public FileRef(String configMap, String name) {
        this(configMap, name, false);
    }

    /** Returns the kind and name of the object that holds the file, such as "ConfigMap pg-settings". */
    public String holder() {
        return (secret ? "Secret " : "ConfigMap ") + configMap;
    }

    @Override
    public String toString() {
        return configMap + "/" + name;
    }
}
