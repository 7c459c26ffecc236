"""The trash: deleted campaigns, dungeons, crawls and tables can be restored for 30 days."""
