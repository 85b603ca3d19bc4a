/** The dbops command line. It connects only to Temporal, never to Kubernetes. */
@NullMarked
package dev.dbops.starter;

import org.jspecify.annotations.NullMarked;
