#!/bin/sh
# A stand-in for the Management Center image, which the lab cannot have. It starts as that image does, by evaluating
# MC_INIT_CMD in its working directory, and then only answers the probes.
set -e
cd /opt/hazelcast/management-center
echo start >>/data/commands
eval "$MC_INIT_CMD"

root=/tmp/www
for option in $JAVA_OPTS; do
  case $option in -Dhazelcast.mc.contextPath=*) root=/tmp/www${option#*=} ;; esac
done
mkdir -p "$root"; echo UP >"$root/health"
httpd -p 8080 -h /tmp/www; httpd -p 8081 -h /tmp/www
trap 'exit 0' TERM
sleep 2147483647 & wait
