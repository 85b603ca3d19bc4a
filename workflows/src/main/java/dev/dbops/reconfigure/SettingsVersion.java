package dev.dbops.reconfigure;

/** Selects the new or the previous settings. Both are saved in a Secret, so that the values stay out of the Temporal history. */
public enum SettingsVersion {
    NEW,
    PREVIOUS
}
