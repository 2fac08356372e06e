"""The auditor's console: pages rendered on the server, under /console."""
