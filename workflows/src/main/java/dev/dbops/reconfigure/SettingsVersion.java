package dev.dbops.reconfigure;

/** Refers to one of the two versions saved in an operation's Secret, so that the settings stay out of the history. */
public enum SettingsVersion {
    NEW,
    PREVIOUS
}
