#!/usr/bin/env python
import os
import sys

from crawl_site.cli import run_management_command

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crawl_site.settings")
    run_management_command(sys.argv)
