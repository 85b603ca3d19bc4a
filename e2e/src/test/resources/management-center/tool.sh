#!/bin/sh
# Stands in for hz-mc and mc-conf.sh: records each command, and the argument files that it names.
echo "${0##*/} $*" >>/data/commands
for argument; do
  case $argument in @*) cat "${argument#@}" >/data/arguments ;; esac
done
