"""Files in and out: saved work, exported code and tables, links."""
