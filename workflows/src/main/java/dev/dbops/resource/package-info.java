/** What the command line and the worker must agree on to work through Kubernetes: the resources and the gateway's protocol. */
@NullMarked
package dev.dbops.resource;

import org.jspecify.annotations.NullMarked;
