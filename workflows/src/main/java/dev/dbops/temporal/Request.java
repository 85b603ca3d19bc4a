package dev.dbops.temporal;

/**
 * A workflow's input. Its constructor throws a refusal for bad input, so the command line and the worker check alike.
 */
public interface Request {}
