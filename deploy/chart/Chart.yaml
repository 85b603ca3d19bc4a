apiVersion: v2
name: dbops
description: The dbops worker, which runs day-2 operations on databases as Temporal workflows
type: application
version: 0.3.0
appVersion: 0.3.0
