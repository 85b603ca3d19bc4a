/** The dbops command line. It talks to Temporal, either directly or through Kubernetes, and never to a database. */
@NullMarked
package dev.dbops.starter;

import org.jspecify.annotations.NullMarked;
