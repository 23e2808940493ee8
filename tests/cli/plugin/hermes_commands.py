"""Gives each argument to `/dossier` as Hermes does, and then runs its scheduled jobs."""

import sys

from cron import jobs, scheduler
from hermes_cli import plugins
from tools import cronjob_tools  # noqa: F401

plugins.discover_plugins()
for line in sys.argv[1:]:
    print(plugins.get_plugin_command_handler("dossier")(line))
for job in jobs.list_jobs():
    print("job", job["name"], scheduler.run_job(job)[2])
