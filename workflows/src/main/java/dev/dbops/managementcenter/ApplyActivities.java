package dev.dbops.managementcenter;

import io.temporal.activity.ActivityInterface;

@ActivityInterface(namePrefix = "ManagementCenter")
public interface ApplyActivities {
    /** Makes every check that the resource's workflow would, and only then stores it and wakes that workflow. */
    Revision store(CenterManifest manifest);
}
